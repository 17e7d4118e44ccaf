"""Scoring a plan by replaying it before the objectives."""

import functools
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import attrs
import numpy as np

from mofc.composition.parts import make, make_objectives
from mofc.errors import PluginError
from mofc.interfaces.ledger import Ledger
from mofc.interfaces.objective import Objective, Step
from mofc.problem.instance import MOVES, Instance
from mofc.problem.plan import Plan
from mofc.problem.validator import find_faults

Objectives: TypeAlias = Iterable[str] | Mapping[str, Objective]

GRID = "mapf"
"""The environment that runs given instances where no recipe names one."""
CHUNK = 2**16
"""The most agent-steps to show an objective at once."""

_ACTION_OF = np.zeros((3, 3), dtype=np.int64)
_ACTION_OF[*MOVES.T] = range(len(MOVES))


def validate(plan: Plan) -> None:
    """Refuse a solver's plan that breaks a rule."""
    if fault := next(find_faults(plan.instance, plan.paths, finished=plan.solved), None):
        raise PluginError(f"The solver {plan.solver!r} returned an invalid plan. {fault}")


def score(plan: Plan, objectives: Objectives) -> Plan:
    """The plan with its figures, and with the objectives' lower bounds where it has none."""
    parts, steps = _resolve(objectives), _steps(plan.instance, plan.paths)
    figures = {name: float(_replay(name, parts[name], steps).sum()) for name in parts}
    unbounded = Ledger({name: parts[name] for name in parts if name not in plan.lower_bounds})
    bounds = unbounded.lower_bounds(_steps(plan.instance, plan.paths[:1]))
    finite = {name: float(bound[0]) for name, bound in bounds.items() if np.isfinite(bound[0])}
    return attrs.evolve(plan, figures=figures, lower_bounds={**finite, **plan.lower_bounds})


def step_costs(plan: Plan, objectives: Objectives) -> dict[str, np.ndarray]:
    """By objective, the team's mean cost at each step of a valid plan, the start included."""
    steps = _steps(plan.instance, plan.paths)
    return {name: _replay(name, part, steps) for name, part in _resolve(objectives).items()}


def _resolve(objectives: Objectives) -> Mapping[str, Objective]:
    return objectives if isinstance(objectives, Mapping) else make_objectives(objectives)


def _replay(name: str, objective: Objective, steps: Step) -> np.ndarray:
    ledger, (count, agents) = Ledger({name: objective}), steps.present.shape
    costs = [ledger.start(steps.select(slice(1))).mean(axis=(1, 2))]
    stride = 1 if ledger.memories else max(1, CHUNK // agents)
    for t in range(1, count, stride):
        costs.append(ledger.costs(steps.select(slice(t, t + stride))).mean(axis=(1, 2)))
    return np.concatenate(costs)


def _steps(instance: Instance, paths: np.ndarray) -> Step:
    """A whole plan as one Step, with a world for each moment."""
    paths = np.array(paths, dtype=np.int32)
    earlier = np.maximum(np.arange(len(paths)) - 1, 0)
    moves = paths - paths[earlier]
    actions = _ACTION_OF[moves[..., 0], moves[..., 1]]
    return Step(
        obstacles=np.broadcast_to(instance.obstacles, (len(paths), *instance.obstacles.shape)),
        positions=paths,
        previous_positions=paths[earlier],
        goals=np.broadcast_to(instance.goals, paths.shape),
        actions=actions,
        previous_actions=actions[earlier],
        blocked=np.zeros(actions.shape, dtype=bool),
        present=np.ones(actions.shape, dtype=bool),
        t=np.arange(len(paths)),
        distances=functools.cache(lambda: make("environment", GRID).distances(instance, paths)),
    )
