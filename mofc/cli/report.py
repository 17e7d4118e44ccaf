"""`mofc report`: figures and tables for a paper."""

from pathlib import Path
from typing import Annotated

import typer

from mofc.cli import options


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR…", help="Runs and sweeps.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder. Default: report-N.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Redraw saved results: curves and fronts as PDF, and tables as LaTeX and CSV."""
    from mofc.api import paper
    from mofc.display.comparison_table import print_comparison
    from mofc.display.console import print_lines

    found, files = paper.report(*folders, out=out)
    if json:
        options.print_json({"comparison": found.to_json(), "files": list(map(str, files))})
    else:
        print_comparison(found)
        print_lines("", "Wrote " + ", ".join(map(str, files)))
