"""`spp`: scalarized prioritized planning."""

import attrs
import numpy as np

import mofc
from mofc_plugins.planners.formation.deviation import FormationPlanner, bounds_of, time_weight
from mofc_plugins.planners.formation.tolls import deviation_tolls
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.limits import CutShort
from mofc_plugins.planners.search.spacetime import BARRED, PathFinder
from mofc_plugins.planners.search.timetable import NO_PATH, joined

SCALE = 1000
"""Weights are rounded to whole numbers of this many parts."""


@attrs.frozen
class SPP(FormationPlanner):
    """Scalarized prioritized planning: one agent at a time; neither complete nor optimal.

    Each agent avoids those before it, and minimises λ × its arrival time plus (1 − λ) × the
    deviation of itself and them up to then (Lin and Ma 2023).
    """

    restarts: int = attrs.field(default=20, validator=attrs.validators.ge(0))
    """How often to start again, with the agent that found no path going first."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        finder = PathFinder(task, deadline)
        finder.penalties[:] = BARRED
        order = np.random.default_rng(request.seed).permutation(len(task.goals)).tolist()
        try:
            for restarts in range(1 + self.restarts):
                stuck = _plan_in_order(task, finder, order, request)
                if stuck is None:
                    paths, details = joined(finder.reservations.paths), {"restarts": restarts}
                    return Found("solved", paths, "none", bounds_of(task), details)
                order.remove(stuck)
                order.insert(0, stuck)
        except CutShort as cut:
            return Found(cut.status, lower_bounds=bounds_of(task))
        return Found("failed", lower_bounds=bounds_of(task))


def _plan_in_order(
    task: Task, finder: PathFinder, order: list[int], request: mofc.Request
) -> int | None:
    """Fill the finder's reservations. Returns the first agent that finds no path, if any."""
    step_cost, reservations = round(SCALE * time_weight(request.preference)), finder.reservations
    reservations.set_all([NO_PATH] * len(order))
    for rank, agent in enumerate(order):
        request.report(f"planning agent {rank + 1:,} of {len(order):,}")
        tolls = deviation_tolls(task, agent, reservations.paths, SCALE - step_cost, whole=True)
        path = finder.find(agent, step_cost=max(step_cost, 1), tolls=tolls)
        if path is None or len(path) - 1 > task.horizon:
            return agent
        reservations.set(agent, path)
    return None
