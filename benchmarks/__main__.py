import importlib

import typer

BENCHMARKS = (
    *("timings", "scaling", "devices"),
    *("simulator", "lacam", "cbs", "policies", "deep-sea"),
    *("objectives", "ablation", "adaptation", "reproduce"),
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for name in BENCHMARKS:
    app.command(name)(importlib.import_module(f"benchmarks.{name.replace('-', '_')}").main)


@app.callback(invoke_without_command=True)
def benchmarks(context: typer.Context) -> None:
    """Time mofc, alone and beside its peers. Use a quiet machine. The default is `timings`."""
    if context.invoked_subcommand is None:
        importlib.import_module("benchmarks.timings").main()


if __name__ == "__main__":
    app()
