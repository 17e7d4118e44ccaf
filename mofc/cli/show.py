"""`mofc show`: one part's options, or one recipe's TOML."""

from typing import Annotated

import typer

from mofc.cli import options


def show(
    name: Annotated[str, typer.Argument(metavar="NAME", help="From `mofc list`, or a TOML file.")],
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Show a part's options, or a recipe with every default spelt out."""
    from mofc.composition.catalogue import describe
    from mofc.display.catalogue import print_descriptions

    options.load_plugins(plugins)
    if json:
        options.print_json({"parts": describe(name)})
    else:
        print_descriptions(describe(name))
