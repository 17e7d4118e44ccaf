"""How runs are named and described to a tracker."""

import importlib.metadata
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mofc.acting.solver import ActorSolver
from mofc.composition.parts import options_of
from mofc.composition.recipe import Recipe
from mofc.evaluation.contender import Contender
from mofc.interfaces.solver import Request
from mofc.interfaces.tracker import Ending, Record, RunLabel

LIBRARIES = ("mofc", "torch", "numpy", "numba", "mlflow")


def versions() -> dict[str, str]:
    installed = {name: importlib.metadata.version(name) for name in LIBRARIES}
    return {"python": platform.python_version(), **installed}


def training_label(recipe: Recipe, key: str, **facts: str) -> RunLabel:
    budget = f"{recipe.minutes:g} minutes" if recipe.minutes else f"{recipe.steps} steps"
    params = recipe.to_params() | {"preference": str(recipe.weights)}
    name = f"{recipe.name} {recipe.weights} seed={recipe.seed}"
    return RunLabel(name, params, _tags(kind="training", budget=budget, **facts), key)


def solver_label(
    entrant: Contender, request: Request, suites: Sequence[str], instances: int
) -> RunLabel:
    acts = isinstance(entrant.solver, ActorSolver)
    options = options_of(entrant.solver.actor if acts else entrant.solver)  # type: ignore[attr-defined]
    params = {
        "name": entrant.name,
        "preference": str(request.preference),
        "seed": request.seed,
        "report.suites": list(suites),
        "report.instances": instances,
        **({"environment.shield": request.shield} if acts else {"time_limit": request.time_limit}),
        **{f"solver.{name}": value for name, value in options.items()},
    }
    name = f"{entrant.name} {request.preference} seed={request.seed}"
    return RunLabel(name, params, _tags(kind="evaluation"))


def front_label(entrant: Contender, request: Request, suite: str, instances: int) -> RunLabel:
    params = dict(solver_label(entrant, request, [suite], instances).params)
    params["objectives"] = list(request.preference)
    del params["preference"]
    return RunLabel(f"{entrant.name} front seed={request.seed}", params, _tags(kind="pareto"))


@contextmanager
def closing() -> Iterator[list[Record]]:
    """Yield a list for records, and close each with the way that the block ends."""
    records: list[Record] = []
    ending: Ending = "failed"
    try:
        yield records
        ending = "finished"
    except KeyboardInterrupt:
        ending = "interrupted"
        raise
    finally:
        for record in records:
            record.close(ending)


def _tags(**facts: str) -> dict[str, str]:
    return facts | {f"version.{name}": version for name, version in versions().items()}
