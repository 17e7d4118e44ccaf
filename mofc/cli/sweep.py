"""`mofc sweep`: seeds × option values."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from mofc.cli import options, plan_files
from mofc.errors import InputError


def sweep(
    recipe: options.Recipe = None,
    seeds: Annotated[str, typer.Option(metavar="N,N…", help="A trial for each.")] = "1,2,3",
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Try each of these values. May be repeated."),
    ] = None,
    preference: options.Preference = None,
    objectives: options.Objectives = None,
    settings: options.RecipeSettings = None,
    steps: options.Steps = None,
    device: options.Device = "auto",
    maps: options.TrainingMaps = None,
    start: options.Start = None,
    cell_size: plan_files.CellSize = None,
    robot_radius: plan_files.RobotRadius = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Default: one in runs/, named by the options."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Local processes. Default: one a core.")
    ] = None,
    cluster: options.Cluster = None,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Train seeds × option values, and compare them. Run it again to finish what is missing."""
    from mofc.api import sweeping
    from mofc.display.comparison_table import print_comparison
    from mofc.display.console import err, print_lines

    options.load_plugins(plugins)
    found = sweeping.sweep(
        recipe,
        seeds=options.whole_numbers("--seeds", seeds) or (),
        vary=dict(map(_values, vary or ())),
        preference=preference,
        objectives=options.names(objectives),
        settings=options.parse_settings(settings),
        steps=steps,
        device=device,
        maps=plan_files.read_maps(maps, cell_size, robot_radius),
        start=start,
        out=out,
        workers=workers,
        cluster=cluster,
    )
    for name, reason in found.failures.items():
        err.print(f"The trial {name} failed, with {reason}", soft_wrap=True)
    if json:
        options.print_json(found.to_json())
    elif found.comparison:
        print_comparison(found.comparison)
        plot, command = found.folder / "sweep.png", options.command("report", found.folder)
        print_lines("", f"Plot: {plot}", f"Next: {command}")
    raise typer.Exit(1 if found.failures else 0)


def _values(text: str) -> tuple[str, list[Any]]:
    """The values are the items of a TOML array, or else bare strings."""
    key, _, values = (part.strip() for part in text.partition("="))
    if not (key and values):
        raise InputError(f"--vary {text} has no key or no values. Write it as KEY=A,B.")
    try:
        return key, tomllib.loads(f"values = [{values}]")["values"]
    except tomllib.TOMLDecodeError:
        return key, [value.strip() for value in values.split(",")]
