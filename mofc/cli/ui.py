"""`mofc ui`: compare runs in the browser."""

from typing import Annotated

import typer

from mofc.cli import options


def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="On 127.0.0.1 only.")] = 5000,
    tracker: options.Tracker = "mlflow",
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A tracker's option.")
    ] = None,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Serve the MLflow UI for the runs made in this folder, until Ctrl-C."""
    import signal

    from mofc.composition.parts import make

    def announce(url: str) -> None:
        if json:
            options.print_json({"url": url})
        else:
            typer.echo(f"Open {url}")

    options.load_plugins(plugins)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server ends with us
    typer.echo("Starting the UI; Ctrl-C stops it.", err=True)
    make("tracker", tracker, options.parse_settings(settings)).serve(port, announce)
