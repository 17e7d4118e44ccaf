"""`mofc list`: what is installed."""

from typing import Annotated

import typer

from mofc.cli import options


def list_(
    kind: Annotated[
        str | None, typer.Argument(metavar="[KIND]", help="Such as recipes, objectives or solvers.")
    ] = None,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """List the installed recipes, parts, solvers, formats and suites."""
    from mofc.composition.catalogue import list_parts
    from mofc.display.catalogue import print_parts

    options.load_plugins(plugins)
    (options.print_json if json else print_parts)(list_parts(kind))
