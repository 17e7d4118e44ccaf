"""Judging solvers on a suite, and recording each as a run."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from mofc.api.records import closing, solver_label
from mofc.api.solving import SolverLike, contender, resolve_preference
from mofc.composition.parts import make
from mofc.display.progress import progress_bar
from mofc.errors import InputError
from mofc.evaluation.contender import Contender
from mofc.evaluation.results import Evaluation
from mofc.evaluation.suites import get_suite, run_suite
from mofc.interfaces.solver import Request
from mofc.problem.preference import PreferenceLike

MAX_INSTANCES = 10_000


def evaluate(
    *solvers: SolverLike,
    suite: str,
    instances: int | None = None,
    preference: PreferenceLike | None = None,
    objectives: Sequence[str] | None = None,
    time_limit: float = 10,
    seed: int = 0,
    shield: bool = True,
    tracker: str = "mlflow",
) -> Evaluation:
    """Run solvers on the same instances. Each policy is joined by its recipe's baseline.

    The preference defaults to the suite's. Its weights follow `objectives`, which default to the
    first policy's, or else to the suite's.
    """
    protocol = get_suite(suite)
    instances = protocol.instances if instances is None else instances
    if not solvers or not 0 < instances <= MAX_INSTANCES:
        raise InputError(f"Give at least one solver, and from 1 to {MAX_INSTANCES:,} instances.")
    contenders = with_baselines([contender(solver) for solver in solvers])
    policies = [entrant.solver.preference for entrant in contenders if entrant.definitions]
    default = policies[0] if policies and preference is not None else protocol.preference
    request = Request(resolve_preference(preference, objectives, default), time_limit, seed, shield)
    store = make("tracker", tracker)
    with closing() as opened:
        for entrant in contenders:
            opened.append(store.open(solver_label(entrant, request, [suite], instances), Path()))
        evaluation = run_with_progress(suite, contenders, request, instances)
        for record, row in zip(opened, evaluation.rows, strict=False):
            record.log_metrics(evaluation.metrics(row), step=0)
    return evaluation


def with_baselines(contenders: Sequence[Contender]) -> list[Contender]:
    """A learned result always stands beside the rule without learning."""
    named = {entrant.name for entrant in contenders}
    rules = dict.fromkeys(entrant.baseline for entrant in contenders if entrant.baseline)
    return [*contenders, *(contender(rule) for rule in rules if rule not in named)]


def run_with_progress(
    suite: str, contenders: Sequence[Contender], request: Request, instances: int
) -> Evaluation:
    plans, total = itertools.count(1), len(get_suite(suite).cells) * instances * len(contenders)
    with progress_bar(f"Testing on {suite}") as show:
        return run_suite(
            suite, contenders, request, instances, lambda: show(next(plans) / total, "")
        )
