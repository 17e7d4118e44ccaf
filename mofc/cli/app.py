"""The `mofc` command. Commands import the library only when they run, so that help is instant."""

import logging
import sys

import typer

from mofc.cli.check import check
from mofc.cli.evaluate import evaluate
from mofc.cli.list import list_
from mofc.cli.new_plugin import new_plugin
from mofc.cli.pareto import pareto
from mofc.cli.report import report
from mofc.cli.show import show
from mofc.cli.solve import solve
from mofc.cli.sweep import sweep
from mofc.cli.train import train
from mofc.cli.ui import ui
from mofc.cli.view import view
from mofc.errors import MofcError, printable

app = typer.Typer(
    help="Multi-objective multi-agent reinforcement learning and planning on grids.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

COMMANDS: dict = {
    "train": train,
    "sweep": sweep,
    "evaluate": evaluate,
    "pareto": pareto,
    "solve": solve,
    "check": check,
    "view": view,
    "report": report,
    "ui": ui,
    "list": list_,
    "show": show,
    "new-plugin": new_plugin,
}
for name, command in COMMANDS.items():
    app.command(name, short_help=command.__doc__)(command)  # which is then wrapped, and not cut


class _Warnings(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(f"Warning: {super().format(record)}")


def main() -> None:
    (handler := logging.StreamHandler()).setFormatter(_Warnings())
    logging.basicConfig(handlers=[handler])
    try:
        app()
    except MofcError as error:
        typer.echo(printable(f"Error: {error}"), err=True)
        sys.exit(error.exit_code)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        typer.echo(printable(f"Error: {where}{error.strerror or error}."), err=True)
        sys.exit(2)
