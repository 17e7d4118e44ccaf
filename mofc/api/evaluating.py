"""Judging solvers on a suite, and recording each as a run."""

import functools
import itertools
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from mofc.api import solving
from mofc.api.cluster import connect, run_there
from mofc.api.outputs import Output, output_path, save_new
from mofc.api.records import closing, solver_label
from mofc.api.solving import SolverLike, contender, resolve_preference
from mofc.api.suites import get_suite, suite_name
from mofc.composition.parts import make
from mofc.display import success_plot
from mofc.display.progress import progress_bar
from mofc.errors import InputError
from mofc.evaluation.contender import Contender
from mofc.evaluation.results import Evaluation
from mofc.evaluation.suites import count_in, run_suite
from mofc.evaluation.trials import run_here
from mofc.interfaces.solver import Request
from mofc.interfaces.suite import Suite
from mofc.interfaces.tracker import Record, RunLabel
from mofc.problem.preference import PreferenceLike

MAX_INSTANCES = 10_000


def evaluate(
    *solvers: SolverLike,
    suite: str | os.PathLike[str],
    maps: str | os.PathLike[str] | None = None,
    agents: int | Sequence[int] | None = None,
    step_limit: int | None = None,
    instances: int | None = None,
    preference: PreferenceLike | None = None,
    objectives: Sequence[str] | None = None,
    time_limit: float = 10,
    seed: int = 0,
    shield: bool | None = None,
    plot: Output = False,
    tracker: str = "mlflow",
    cluster: str | None = None,
) -> Evaluation:
    """Run solvers on the same instances. Each policy is joined by its recipe's baseline.

    `suite` is a name, or the path of a map, a scenario or a folder of them. Policies run with the
    shield and without it, unless `shield` picks one. `plot` is a new file for success against team
    size, or True for a free name in the current folder.

    The preference defaults to the suite's. Its weights follow `objectives`, which default to the
    first policy's, or else to the suite's. `cluster` is the address of a dask scheduler.
    """
    protocol, name = get_suite(suite, maps, agents, step_limit), suite_name(suite)
    instances = protocol.instances if instances is None else instances
    if not solvers or not 0 < instances <= MAX_INSTANCES:
        raise InputError(f"Give at least one solver, and from 1 to {MAX_INSTANCES:,} instances.")
    picture = _plot_path(plot, name, protocol)
    contenders = _with_shields(with_baselines(solving.contenders(solvers)), shield)
    policies = [entrant.solver.preference for entrant in contenders if entrant.definitions]
    default = policies[0] if policies and preference is not None else protocol.preference
    request = Request(resolve_preference(preference, objectives, default), time_limit, seed)
    store = make("tracker", tracker)
    with connect(cluster) as client, closing() as opened:
        for entrant in contenders:
            opened.append(store.open(_label(entrant, request, name, protocol, instances), Path()))
        evaluation = run_with_progress(name, protocol, contenders, request, instances, client)
        for record, row in zip(opened, evaluation.rows, strict=False):
            record.log_metrics(evaluation.metrics(row), step=0)
        return attrs.evolve(evaluation, plot=_keep_plot(evaluation, picture, opened))


def with_baselines(contenders: Sequence[Contender]) -> list[Contender]:
    """A learned result always stands beside the rule without learning."""
    named = {entrant.name for entrant in contenders}
    rules = dict.fromkeys(entrant.baseline for entrant in contenders if entrant.baseline)
    return [*contenders, *(contender(rule) for rule in rules if rule not in named)]


def run_with_progress(
    name: str,
    suite: Suite,
    contenders: Sequence[Contender],
    request: Request,
    instances: int,
    client: Any = None,
) -> Evaluation:
    plans, solvers = itertools.count(1), sum(1 + len(entrant.siblings) for entrant in contenders)
    total = sum(count_in(cell, instances) for cell in suite.cells) * solvers
    run = functools.partial(run_there, client) if client else run_here
    with progress_bar(f"Testing on {name}") as show:
        return run_suite(
            name, suite, contenders, request, instances, lambda: show(next(plans) / total, ""), run
        )


def _with_shields(contenders: Sequence[Contender], shield: bool | None) -> list[Contender]:
    terms = [{"shield": on} for on in (True, False) if shield in (None, on)]
    return [
        attrs.evolve(entrant, terms=own)
        for entrant in contenders
        for own in (terms if entrant.acts else [{}])
    ]


def _label(
    entrant: Contender, request: Request, name: str, suite: Suite, instances: int
) -> RunLabel:
    request = entrant.adapt(request)
    label = solver_label(entrant, request, [name], instances)
    sizes = sorted({size for group in suite.groups.values() for size in group})
    return attrs.evolve(
        label,
        name=label.name + " no shield" * (not request.shield),
        params={**label.params, **({"report.agents": sizes} if sizes else {})},
    )


def _plot_path(plot: Output, name: str, suite: Suite) -> Path | None:
    if success_plot.can_draw(suite.groups):
        return output_path(plot, "plot", name, "success")
    if isinstance(plot, bool):
        return None
    raise InputError("The plot needs several team sizes. Give --agents, or no --plot.")


def _keep_plot(evaluation: Evaluation, path: Path | None, records: Sequence[Record]) -> Path | None:
    """Save the plot, if it is wanted, and give it to the runs that are tracked."""
    if not success_plot.can_draw(evaluation.groups) or not (path or any(r.id for r in records)):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        place = path or Path(scratch, "success.png")
        saved = save_new(place, success_plot.render(evaluation, place.suffix))
        for record in records:
            record.log_file(saved)
    return path and saved
