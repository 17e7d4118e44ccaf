import typer

from benchmarks import (
    ablation,
    adaptation,
    cbs,
    deep_sea,
    devices,
    lacam,
    objectives,
    policies,
    simulator,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)


@app.callback()
def benchmarks() -> None:
    """Time mofc beside its peers. Use a quiet machine."""


for module in (
    simulator,
    lacam,
    cbs,
    policies,
    objectives,
    deep_sea,
    devices,
    ablation,
    adaptation,
):
    app.command(module.__name__.rpartition(".")[2].replace("_", "-"))(module.main)

app()
