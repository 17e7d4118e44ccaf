"""`mofc evaluate`: solvers side by side on a suite."""

from typing import Annotated

import typer

from mofc.cli import options


def evaluate(
    solvers: Annotated[
        list[str], typer.Argument(metavar="SOLVER…", help="Names, runs' folders or policy files.")
    ],
    suite: Annotated[str, typer.Option("--suite", metavar="SUITE", help="See `mofc list suites`.")],
    instances: Annotated[
        int | None, typer.Option(metavar="N", help="The first N of each cell. Default: all.")
    ] = None,
    preference: options.Preference = None,
    objectives: options.Objectives = None,
    no_shield: options.NoShield = False,
    time_limit: options.TimeLimit = 10,
    seed: options.Seed = 0,
    tracker: options.Tracker = "mlflow",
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
        instances=instances,
        preference=preference,
        objectives=options.names(objectives),
        time_limit=time_limit,
        seed=seed,
        shield=not no_shield,
        tracker=tracker,
    )
    if json:
        options.print_json(evaluation.to_json())
    else:
        print_evaluation(evaluation)
