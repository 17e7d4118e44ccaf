"""`mofc evaluate`: solvers side by side on a suite."""

from pathlib import Path
from typing import Annotated

import typer

from mofc.cli import options


def evaluate(
    solvers: Annotated[
        list[str], typer.Argument(metavar="SOLVER…", help="Names, runs' folders or policy files.")
    ],
    suite: Annotated[
        str,
        typer.Option(
            "--suite",
            metavar="SUITE",
            help="A name from `mofc list suites`, or your own map, scenario or folder of them.",
        ),
    ],
    maps: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the maps of `mapf`, or of your scenarios, are."),
    ] = None,
    agents: Annotated[
        str | None, typer.Option(metavar="N,N…", help="The team sizes. Default: the suite's.")
    ] = None,
    step_limit: Annotated[
        int | None, typer.Option(metavar="N", help="The most steps of a plan, on your own files.")
    ] = None,
    instances: Annotated[
        int | None, typer.Option(metavar="N", help="The first N of each cell. Default: all.")
    ] = None,
    preference: options.Preference = None,
    objectives: options.Objectives = None,
    shield: Annotated[
        bool | None,
        typer.Option(
            "--shield/--no-shield",
            help="Run policies only with the collision shield, or only without. Default: both.",
            show_default=False,
        ),
    ] = None,
    time_limit: options.TimeLimit = 10,
    seed: options.Seed = 0,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A new PNG, SVG or PDF for success against team size. Default: SUITE-success.png.",
        ),
    ] = None,
    tracker: options.Tracker = "mlflow",
    cluster: options.Cluster = None,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Score solvers on the same instances, beside the lower bound and the published figures."""
    from mofc.api import evaluating
    from mofc.display.results_table import print_evaluation

    options.load_plugins(plugins)
    evaluation = evaluating.evaluate(
        *solvers,
        suite=suite,
        maps=maps,
        agents=options.whole_numbers("--agents", agents),
        step_limit=step_limit,
        instances=instances,
        preference=preference,
        objectives=options.names(objectives),
        time_limit=time_limit,
        seed=seed,
        shield=shield,
        plot=plot or True,
        tracker=tracker,
        cluster=cluster,
    )
    if json:
        options.print_json(evaluation.to_json())
    else:
        print_evaluation(evaluation)
