"""`mofc new-plugin`: a package to start from."""

import shlex
import sys
from typing import Annotated

import typer

from mofc.cli import options

KINDS = "objective, environment, encoder, communicator, critic, scalarizer, actor or solver."


def new_plugin(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="Of the part, and of its new folder.")
    ],
    kind: Annotated[str, typer.Option("--kind", metavar="KIND", help=KINDS)] = "objective",
    json: options.Json = False,
) -> None:
    """Write an installable plugin package with a passing test."""
    from mofc import scaffold

    folder = scaffold.new_plugin(name, kind)
    commands = [
        shlex.join([sys.executable, "-m", "pip", "install", "-e", f"./{folder}"]),
        options.command(*scaffold.TRY_WITH[kind].format(name=name).split()),
    ]
    if json:
        options.print_json({"folder": str(folder), "next": commands})
    else:
        typer.echo(f"Wrote {folder}/. Edit its module, test it with pytest, and then:")
        typer.echo("\n".join(f"  {command}" for command in commands))
