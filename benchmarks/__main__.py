import typer

from benchmarks import lacam, simulator

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)


@app.callback()
def benchmarks() -> None:
    """Time mofc beside its peers. Use a quiet machine."""


app.command("lacam")(lacam.main)
app.command("simulator")(simulator.main)

app()
