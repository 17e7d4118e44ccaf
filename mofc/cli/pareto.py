"""`mofc pareto`: solvers' fronts on the same instances."""

from pathlib import Path
from typing import Annotated

import typer

from mofc.cli import options


def pareto(
    solvers: Annotated[
        list[str], typer.Argument(metavar="SOLVER…", help="Names, runs' folders or policy files.")
    ],
    suite: Annotated[
        str | None,
        typer.Option(
            "--suite",
            metavar="SUITE",
            help="As for evaluate. Leave it out for policies of an environment that is no grid.",
        ),
    ] = None,
    objectives: options.Objectives = None,
    preferences: Annotated[
        list[str] | None,
        typer.Option("--preference", metavar="W,W…", help="One to run. May be repeated."),
    ] = None,
    points: Annotated[
        int, typer.Option(metavar="N", help="Or else, at least N evenly spread preferences.")
    ] = 9,
    reference: Annotated[
        str | None,
        typer.Option(metavar="C,C…", help="The hypervolume's. Default: just past the worst point."),
    ] = None,
    min_success: Annotated[
        float, typer.Option(metavar="SHARE", help="A point that solves less does not count.")
    ] = 0.9,
    instances: Annotated[
        int | None, typer.Option(metavar="N", help="Of each cell. Default: about 30 in all.")
    ] = None,
    maps: Annotated[Path | None, typer.Option(metavar="DIR", help="As for evaluate.")] = None,
    agents: Annotated[str | None, typer.Option(metavar="N,N…", help="The team sizes.")] = None,
    step_limit: Annotated[int | None, typer.Option(metavar="N", help="As for evaluate.")] = None,
    no_shield: options.NoShield = False,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="A planner's, for an instance and preference.")
    ] = 0.5,
    seed: options.Seed = 0,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new PNG, SVG or PDF. Default: SUITE-front.png."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new CSV file. Default: SUITE-front.csv.")
    ] = None,
    tracker: options.Tracker = "mlflow",
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Trace solvers' trade-off curves, with hypervolume, expected utility and a plot."""
    from mofc.api import pareto as api
    from mofc.display.front_table import print_fronts

    options.load_plugins(plugins)
    found = api.pareto(
        *solvers,
        suite=suite,
        maps=maps,
        agents=options.whole_numbers("--agents", agents),
        step_limit=step_limit,
        instances=instances,
        objectives=options.names(objectives),
        preferences=preferences,
        points=points,
        reference=reference,
        min_success=min_success,
        time_limit=time_limit,
        seed=seed,
        shield=not no_shield,
        plot=plot or True,
        csv=csv or True,
        tracker=tracker,
    )
    if json:
        options.print_json(found.to_json())
    else:
        print_fronts(found)
