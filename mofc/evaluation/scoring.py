"""Scoring plans by replaying them before the objectives."""

import functools
from collections.abc import Iterable, Mapping, Sequence

import attrs
import numpy as np

from mofc.composition.parts import make, make_objectives
from mofc.errors import PluginError
from mofc.evaluation.definitions import with_options
from mofc.interfaces.ledger import Ledger
from mofc.interfaces.objective import Objective, Step
from mofc.problem.instance import MOVES, Instance
from mofc.problem.plan import Plan
from mofc.problem.validator import find_faults

type Objectives = Iterable[str] | Mapping[str, Objective]

GRID = "mapf"
"""The environment that runs given instances where no recipe names one."""
CHUNK = 2**16
"""The most agent-steps to show an objective at once."""

_ACTION_OF = np.zeros(7, dtype=np.int64)
"""By 3 × a move's rows + its columns."""
_ACTION_OF[MOVES @ (3, 1)] = range(len(MOVES))


def validate(plan: Plan) -> None:
    """Refuse a solver's plan that breaks a rule."""
    if fault := next(find_faults(plan.instance, plan.paths, finished=plan.solved), None):
        raise PluginError(f"The solver {plan.solver!r} returned an invalid plan. {fault}")


def score(plan: Plan, objectives: Objectives) -> Plan:
    """The plan with its figures, and with the objectives' lower bounds where it has none."""
    parts = _resolve(objectives)
    figures = {name: float(values[0]) for name, values in figures_of([plan], parts).items()}
    unbounded = {name: parts[name] for name in parts if name not in plan.lower_bounds}
    bounds = bounds_of([plan.instance], unbounded)
    finite = {name: float(bound[0]) for name, bound in bounds.items() if np.isfinite(bound[0])}
    plan = attrs.evolve(plan, figures=figures, lower_bounds={**finite, **plan.lower_bounds})
    return with_options(plan, parts)


def figures_of(plans: Sequence[Plan], objectives: Objectives) -> dict[str, np.ndarray]:
    """By objective, the figure of each valid plan. They share a team size and a map size."""
    order = np.argsort([-plan.makespan for plan in plans], kind="stable")
    replay = _Replay([plans[index] for index in order])
    return {
        name: replay.costs(name, part).sum(axis=0)[order.argsort()]
        for name, part in _resolve(objectives).items()
    }


def bounds_of(instances: Sequence[Instance], objectives: Objectives) -> dict[str, np.ndarray]:
    """By objective that has one, each instance's lower bound. They share their sizes, too."""
    if any(instance.errands is not None for instance in instances):
        return {}
    replay = _Replay([Plan(instance, instance.starts[None]) for instance in instances])
    bounds = Ledger(_resolve(objectives)).lower_bounds(replay.step(0, slice(None)))
    if any(instance.changes for instance in instances):
        # Some bounds rest on the first goals and others on the last, so only the lower one is safe.
        settled = [attrs.evolve(each, goals=each.final_goals, changes={}) for each in instances]
        others = bounds_of(settled, objectives)
        return {name: np.minimum(bounds[name], others[name]) for name in bounds}
    return bounds


def step_costs(plan: Plan, objectives: Objectives) -> dict[str, np.ndarray]:
    """By objective, the team's mean cost at each step of a valid plan, the start included."""
    replay = _Replay([plan])
    return {name: replay.costs(name, part)[:, 0] for name, part in _resolve(objectives).items()}


def _resolve(objectives: Objectives) -> Mapping[str, Objective]:
    return objectives if isinstance(objectives, Mapping) else make_objectives(objectives)


class _Replay:
    """Plans, the longest first, as arrays [moments, plans, ...]."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self.plans, self.lengths = plans, np.array([len(plan.paths) for plan in plans])
        shape = (self.lengths[0], len(plans), plans[0].instance.agents)
        # Row 0 stands before the start, so that the previous moment is a view too.
        positions = np.zeros((shape[0] + 1, *shape[1:], 2), dtype=np.int32)
        actions = np.zeros(positions.shape[:-1], dtype=np.int64)
        goals = np.broadcast_to([plan.instance.goals for plan in plans], (*shape, 2))
        if any(plan.instance.changes or plan.instance.errands is not None for plan in plans):
            goals = goals.copy()
            for index, plan in enumerate(plans):
                goals[: len(plan.paths), index] = plan.instance.goals_along(plan.paths)
        for index, plan in enumerate(plans):
            paths, end = np.asarray(plan.paths, dtype=np.int32), len(plan.paths) + 1
            positions[0, index], positions[1:end, index] = paths[0], paths
            actions[2:end, index] = _ACTION_OF[np.diff(3 * paths[..., 0] + paths[..., 1], axis=0)]
        obstacles = np.stack([plan.instance.obstacles for plan in plans])
        self.fields = {
            "obstacles": np.broadcast_to(obstacles, (shape[0], *obstacles.shape)),
            "positions": positions[1:],
            "previous_positions": positions[:-1],
            "goals": goals,
            "actions": actions[1:],
            "previous_actions": actions[:-1],
            "blocked": np.zeros(shape, dtype=bool),
            "present": np.ones(shape, dtype=bool),
            "t": np.indices(shape[:2])[0],
        }

    def step(self, moments: int | slice, plans: int | slice) -> Step:
        """One moment of several plans, or several moments of one plan, as the worlds of a Step."""
        arrays = {name: array[moments, plans] for name, array in self.fields.items()}
        return Step(**arrays, distances=lambda: self.distances[moments, plans])

    @functools.cached_property
    def distances(self) -> np.ndarray:
        grid = make("environment", GRID)
        steps = np.zeros(self.fields["present"].shape, dtype=np.float32)
        for index, plan in enumerate(self.plans):
            steps[: len(plan.paths), index] = grid.distances(plan.instance, plan.paths)
        return steps

    def costs(self, name: str, objective: Objective) -> np.ndarray:
        """[moments, plans], the team's mean cost; 0 once a plan has ended."""
        ledger, costs = Ledger({name: objective}), np.zeros(self.fields["t"].shape)
        costs[0] = ledger.start(self.step(0, slice(None))).mean(axis=(1, 2))
        if ledger.memories:
            for t in range(1, len(costs)):
                running = slice(np.count_nonzero(self.lengths > t))
                ledger.memories[name] = ledger.memories[name][running]
                costs[t, running] = ledger.costs(self.step(t, running)).mean(axis=(1, 2))
            return costs
        stride = max(1, CHUNK // self.plans[0].instance.agents)
        for index, length in enumerate(self.lengths):
            for t in range(1, length, stride):
                moments = slice(t, min(t + stride, length))
                costs[moments, index] = ledger.costs(self.step(moments, index)).mean(axis=(1, 2))
        return costs
