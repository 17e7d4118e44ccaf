"""Comparing solvers' Pareto fronts, and keeping the result."""

import math
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from mofc.acting.solver import ActorSolver
from mofc.api import tracing
from mofc.api.evaluating import MAX_INSTANCES, with_baselines
from mofc.api.outputs import Output, output_path, save_new
from mofc.api.records import closing, front_label
from mofc.api.solving import SolverLike, contenders
from mofc.api.suites import get_suite, suite_name
from mofc.composition.parts import make, make_objectives
from mofc.display import front_plot
from mofc.errors import InputError
from mofc.evaluation.contender import Contender
from mofc.evaluation.fronts import MIN_SUCCESS, Fronts
from mofc.interfaces.solver import Request
from mofc.interfaces.tracker import Record
from mofc.problem.preference import Preference, PreferenceLike

INSTANCES = 30
"""About how many a suite gives by default, since each is solved under every preference."""
MAX_POINTS = 1000


def pareto(
    *solvers: SolverLike,
    suite: str | os.PathLike[str] | None = None,
    maps: str | os.PathLike[str] | None = None,
    agents: int | Sequence[int] | None = None,
    step_limit: int | None = None,
    instances: int | None = None,
    objectives: Sequence[str] | None = None,
    preferences: Sequence[PreferenceLike] | None = None,
    points: int = tracing.POINTS,
    reference: PreferenceLike | None = None,
    min_success: float = MIN_SUCCESS,
    time_limit: float = 0.5,
    seed: int = 0,
    shield: bool = True,
    plot: Output = False,
    csv: Output = False,
    tracker: str = "mlflow",
) -> Fronts:
    """Run solvers on the same instances under many preferences, and measure their fronts.

    `preferences` default to an even lattice of at least `points`. `objectives` default to those of
    the first solver that has several. Without a suite, the solvers must be policies of one
    environment that has no grid. `plot` and `csv` are new files, or True for free names here.
    """
    if not solvers or not (instances is None or 0 < instances <= MAX_INSTANCES):
        raise InputError(f"Give at least one solver, and from 1 to {MAX_INSTANCES:,} instances.")
    if not 2 <= points <= MAX_POINTS or not 0 <= min_success <= 1:
        raise InputError(f"Give --points from 2 to {MAX_POINTS:,}, and --min-success from 0 to 1.")
    entrants = list({entrant.name: entrant for entrant in contenders(solvers)}.values())
    figures = _figures(objectives, entrants)
    names, corner = list(figures), _reference(reference, list(figures))
    weights = [Preference.parse(given, names) for given in preferences or ()]
    weights = weights or tracing.spread(names, points)
    request = Request(Preference.parse(None, names), time_limit, seed, shield)
    if suite is None:
        policies, name, min_success = _off_grid(entrants, names), "episodes", 0
        instances = count = instances or INSTANCES
    else:
        name, entrants = suite_name(suite), list(map(tracing.unhurried, with_baselines(entrants)))
        _check_on_grid(entrants)
        protocol = get_suite(suite, maps, agents, step_limit)
        protocol = tracing.without_preferences(protocol, request.preference)
        instances = instances or math.ceil(INSTANCES / len(protocol.cells))
        count = tracing.size_of(protocol, instances)
    picture = output_path(plot, "plot", name, "front")
    table = output_path(csv, "csv", name, "front", suffixes=[".csv"])
    store = make("tracker", tracker)
    with closing() as records:
        for entrant in entrants:
            records.append(store.open(front_label(entrant, request, name, instances), Path()))
        if suite is None:
            fronts = tracing.trace_episodes(policies, weights, instances, seed)
        else:
            fronts = tracing.trace_suite(name, protocol, entrants, weights, request, instances)
        found = Fronts.of(name, count, figures, fronts, corner, min_success)
        _track(found, records)
    return attrs.evolve(
        found,
        plot=picture and save_new(picture, front_plot.render(found, picture.suffix)),
        csv=table and save_new(table, found.to_csv().encode()),
    )


def write_files(found: Fronts, folder: Path) -> list[Path]:
    """front.csv and, for several objectives, front.png, in a folder that is ours to write to."""
    contents = {folder / "front.csv": found.to_csv().encode()}
    if len(found.objectives) > 1:
        contents[folder / "front.png"] = front_plot.render(found)
    for path, content in contents.items():
        path.write_bytes(content)
    return list(contents)


def _figures(objectives: Sequence[str] | None, entrants: Sequence[Contender]) -> dict[str, str]:
    several = (e.solver.objectives for e in entrants if len(e.solver.objectives) > 1)
    made = make_objectives(objectives or next(several, ()))
    if len(made) < 2:
        raise InputError(
            "A front needs at least two objectives. Name them, as in --objectives time,flowtime."
        )
    return {name: objective.figure for name, objective in made.items()}


def _reference(given: PreferenceLike | None, names: Sequence[str]) -> list[float] | None:
    if given is None:
        return None
    try:
        read = Preference.read(given)
        values = [read[name] for name in names] if isinstance(read, Mapping) else list(read)
        if len(read) == len(names) and all(map(math.isfinite, values)):
            return [float(value) for value in values]
    except InputError, KeyError, TypeError:
        pass
    raise InputError(
        f"The reference point is {given}. Give one finite cost for each of {', '.join(names)}."
    )


def _off_grid(entrants: Sequence[Contender], names: Sequence[str]) -> dict[str, ActorSolver]:
    policies = {e.name: e.solver for e in entrants if isinstance(e.solver, ActorSolver)}
    if len(policies) < len(entrants) or any(p.environment.on_grid for p in policies.values()):
        raise InputError("Solvers on grids need instances. Give --suite, such as --suite maif.")
    first, *others = policies.values()
    if any(policy.environment != first.environment for policy in others) or any(
        list(policy.objectives) != list(names) for policy in policies.values()
    ):
        raise InputError(
            "Without a suite, policies play their own environment and objectives. Give policies "
            "that share both, and no --objectives."
        )
    return policies


def _check_on_grid(entrants: Sequence[Contender]) -> None:
    for entrant in entrants:
        if isinstance(entrant.solver, ActorSolver) and not entrant.solver.environment.on_grid:
            raise InputError(f"{entrant.name} was not trained on a grid. Leave out --suite.")


def _track(found: Fronts, records: Sequence[Record]) -> None:
    if not any(record.id for record in records):
        return
    with tempfile.TemporaryDirectory() as scratch:
        files = write_files(found, Path(scratch))
        for record, front in zip(records, found.fronts, strict=False):
            record.log_metrics(found.metrics(front), step=0)
            for file in files:
                record.log_file(file)
