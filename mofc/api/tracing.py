"""Finding solvers' points by running them under one preference after another."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from mofc.acting.rollout import roll_out
from mofc.acting.solver import ActorSolver
from mofc.api.evaluating import run_with_progress
from mofc.display.progress import progress_bar
from mofc.errors import MofcError
from mofc.evaluation.contender import Contender
from mofc.evaluation.fronts import Front, Point
from mofc.evaluation.indicators import lattice
from mofc.evaluation.results import Row
from mofc.evaluation.statistics import Estimate, mean_of
from mofc.evaluation.suites import count_in
from mofc.interfaces.actor import Actor
from mofc.interfaces.solver import Request, Solver
from mofc.interfaces.suite import Suite, random_stream
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan
from mofc.problem.preference import Preference
from mofc.training.calibration import RandomActor

POINTS = 9
POLICY_SECONDS = 600
"""For an instance. Only its step limit should end a rollout, so that a seed reproduces a result."""


def spread(objectives: Sequence[str], points: int = POINTS) -> list[Preference]:
    return [Preference.parse(row, objectives) for row in lattice(len(objectives), points).tolist()]


def unhurried(entrant: Contender) -> Contender:
    return attrs.evolve(entrant, terms={"time_limit": POLICY_SECONDS}) if entrant.acts else entrant


def without_preferences(suite: Suite, objectives: Preference) -> Suite:
    """The suite's instances alone. Cells that differ only in their preference become one."""
    cells = {}
    for cell in suite.cells:
        first = cell.instance(0)
        task = (first.obstacles.tobytes(), first.starts.tobytes(), first.goals.tobytes())
        bare = attrs.evolve(cell, preference=None, published={})
        cells[task if cell.preference else cell.label] = bare
    return Suite(list(cells.values()), objectives, suite.instances)


def size_of(suite: Suite, instances: int) -> int:
    return sum(count_in(cell, instances) for cell in suite.cells)


def trace_suite(
    name: str,
    suite: Suite,
    contenders: Sequence[Contender],
    preferences: Sequence[Preference],
    request: Request,
    instances: int,
) -> list[Front]:
    """Each contender's front, on a suite from `without_preferences`."""
    only = suite.cells[0].instance(0) if size_of(suite, instances) == 1 else None
    seconds = request.time_limit * len(preferences)
    variants = [
        (only and _whole_front(entrant, only, seconds)) or list(_distinct(entrant, preferences))
        for entrant in contenders
    ]
    entrants = [variant for own in variants for variant in own]
    rows = iter(run_with_progress(name, suite, entrants, request, instances).rows)
    fronts = []
    for entrant, own in zip(contenders, variants, strict=True):
        found = [(variant.terms.get("preference"), next(rows)) for variant in own]
        points = [point_of(row.overall, weights, suite.preference) for weights, row in found]
        ignored = tuple(name for name in suite.preference if name not in entrant.solver.objectives)
        troubles = _troubles(row for _, row in found)
        fronts.append(Front(entrant.name, points, found[0][1].shield, ignored, troubles))
    return fronts


def trace_episodes(
    policies: Mapping[str, ActorSolver], preferences: Sequence[Preference], episodes: int, seed: int
) -> list[Front]:
    """Policies' fronts, and random play's point, on the first one's environment."""
    first = next(iter(policies.values()))

    def point(actor: Actor, preference: Preference) -> Point:
        worlds = first.environment.build(first.definitions, episodes, random_stream("suite", seed))
        played = roll_out(actor, worlds, preference)
        figures = dict(zip(first.definitions, map(mean_of, played.figures.T), strict=True))
        weights = dict(preference) if actor.objectives else None
        return Point(weights, figures, float(played.solved.mean()))

    points: dict[str, list[Point]] = {name: [] for name in policies}
    with progress_bar("Testing") as show:
        for done, preference in enumerate(preferences, 1):
            for name, policy in policies.items():
                points[name].append(point(policy.actor, preference))
            show(done / len(preferences), "")
    chance = Front("random", [point(RandomActor(), preferences[0])])
    return [*(Front(name, own) for name, own in points.items()), chance]


def point_of(
    figures: Mapping[str, Estimate], preference: Preference | None, objectives: Iterable[str]
) -> Point:
    weights = None if preference is None else {name: preference[name] for name in objectives}
    return Point(weights, {name: figures[name] for name in objectives}, figures["success"].mean)


def _distinct(entrant: Contender, preferences: Sequence[Preference]) -> Iterator[Contender]:
    """The entrant under each preference that differs in the objectives that it optimises."""
    own = [name for name in entrant.solver.objectives if name in preferences[0]]
    if len(own) < 2:
        yield entrant
        return
    seen = set()
    for preference in preferences:
        weights = [preference[name] for name in own]
        served = Preference.parse(weights, own) if any(weights) else entrant.solver.preference
        if (key := tuple(round(served[name], 9) for name in own)) not in seen:
            seen.add(key)
            yield attrs.evolve(entrant, terms={**entrant.terms, "preference": preference})


def _whole_front(entrant: Contender, instance: Instance, seconds: float) -> list[Contender]:
    """An entrant for each plan, if the solver lists them. Weights would miss the concave ones."""
    with contextlib.suppress(MofcError):  # The sweep then meets the same trouble, and reports it.
        plans = entrant.solver.front(instance, seconds)
        return [Contender(entrant.name, _Ready(plan, entrant.solver)) for plan in plans]
    return []


@attrs.frozen(eq=False)
class _Ready(Solver):
    """Hands in a finished plan, to be validated and scored like any other."""

    plan: Plan
    author: Solver

    @property
    def objectives(self) -> tuple[str, ...]:
        return self.author.objectives

    def solve(self, instance: Instance, request: Request) -> Plan:
        return attrs.evolve(self.plan, instance=instance)


def _troubles(rows: Iterable[Row]) -> tuple[str, ...]:
    """One example of each kind."""
    reasons = (reason for row in rows for cell in row.troubles.values() for reason in cell)
    return tuple({reason.partition(":")[0]: reason for reason in reasons}.values())
