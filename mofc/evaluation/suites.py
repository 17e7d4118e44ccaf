"""Running solvers on a suite, and setting them beside its bounds and published figures."""

import collections
from collections.abc import Callable, Mapping, Sequence

import attrs
import numpy as np

from mofc.composition.registry import registry
from mofc.evaluation.contender import Contender, shared_objectives
from mofc.evaluation.results import Evaluation, Row
from mofc.evaluation.scoring import score
from mofc.evaluation.statistics import Estimate
from mofc.interfaces.objective import Objective
from mofc.interfaces.solver import Request
from mofc.interfaces.suite import Suite
from mofc.problem.plan import Plan
from mofc.problem.preference import Preference


def get_suite(name: str) -> Suite:
    return registry().get("suite", name)()


def run_suite(
    name: str,
    contenders: Sequence[Contender],
    request: Request,
    instances: int,
    advance: Callable[[], None],
) -> Evaluation:
    """Every contender on the first `instances` of each cell. `advance` is called for each plan."""
    suite = get_suite(name)
    preferences = {cell.label: cell.preference or request.preference for cell in suite.cells}
    own = [objective for contender in contenders for objective in contender.definitions]
    names = list(dict.fromkeys([*suite.preference, *request.preference, *own]))
    objectives = shared_objectives(names, contenders)
    tallies = [_Tally() for _ in contenders]
    for cell in suite.cells:
        tasks = [cell.instance(index) for index in range(instances)]
        asked = attrs.evolve(request, preference=preferences[cell.label])
        for contender, tally in zip(contenders, tallies, strict=True):
            for plan in contender.plans(tasks, asked, objectives):
                if request.stop.is_set():
                    raise KeyboardInterrupt
                tally.add(_charged_to_limit(plan, objectives), asked.preference)
                advance()

    def by_cell(values: Mapping[str, list[float]]) -> dict[str, np.ndarray]:
        whole = {k: v for k, v in values.items() if len(v) == len(suite.cells) * instances}
        return {k: np.reshape(v, (-1, instances)).astype(float) for k, v in whole.items()}

    labels = list(preferences)
    rows = [
        Row.of(
            by_cell(t.figures),
            labels,
            name=c.name,
            kind="solver",
            shield=t.shield,
            ignored=t.ignored,
        )
        for c, t in zip(contenders, tallies, strict=True)
    ]
    rows.append(Row.of(by_cell(tallies[0].bounds), labels, name="lower bound", kind="bound"))
    figures = {name: objective.figure for name, objective in objectives.items()}
    rows += _published(suite, preferences)
    return Evaluation(name, instances, figures, preferences, rows, suite.source)


@attrs.define
class _Tally:
    figures: dict[str, list[float]] = attrs.Factory(lambda: collections.defaultdict(list))
    bounds: dict[str, list[float]] = attrs.Factory(lambda: collections.defaultdict(list))
    shield: bool | None = None
    ignored: tuple[str, ...] = ()

    def add(self, plan: Plan, preference: Preference) -> None:
        self.shield, self.ignored = plan.shield, plan.ignored
        found = {
            "success": plan.solved,
            **_with_mix(plan.figures, preference),
            "seconds": plan.seconds,
        }
        for name, value in found.items():
            self.figures[name].append(value)
        bounds = {name: bound for name, bound in plan.lower_bounds.items() if name in plan.figures}
        for name, value in _with_mix(bounds, preference).items():
            self.bounds[name].append(value)


def _charged_to_limit(plan: Plan, objectives: Mapping[str, Objective]) -> Plan:
    """A plan that fails, or overruns, is scored as far as the step limit, waiting where it ends."""
    limit = plan.instance.step_limit
    if limit is None or plan.makespan == limit or (plan.solved and plan.makespan < limit):
        return plan
    paths = plan.paths[np.minimum(np.arange(limit + 1), plan.makespan)]
    return score(attrs.evolve(plan, paths=paths, status="failed"), objectives)


def _with_mix(figures: Mapping[str, float], preference: Preference) -> dict[str, float]:
    """The figures, and their MIX if all that it weighs are among them."""
    known = all(name in figures for name, weight in preference.items() if weight)
    return {**figures, "mix": preference.mix(figures)} if known else dict(figures)


def _published(suite: Suite, preferences: Mapping[str, Preference]) -> list[Row]:
    rows = []
    for method in dict.fromkeys(method for cell in suite.cells for method in cell.published):
        figures = {
            cell.label: _with_mix(cell.published.get(method, {}), preferences[cell.label])
            for cell in suite.cells
        }
        everywhere = [
            name
            for name in figures[suite.cells[0].label]
            if all(name in f for f in figures.values())
        ]
        overall = {
            name: Estimate(float(np.mean([f[name] for f in figures.values()])))
            for name in everywhere
        }
        cells = {label: {k: Estimate(v) for k, v in f.items()} for label, f in figures.items()}
        rows.append(Row(method, "published", overall, cells))
    return rows
