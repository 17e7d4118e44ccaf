"""`cbs-m`: conflict-based search for the least makespan, with an eye to the formation."""

import heapq
import itertools

import attrs
import numpy as np

import mofc
from mofc_plugins.planners.formation.deviation import FormationPlanner, bounds_of, total_deviation
from mofc_plugins.planners.formation.subtasks import any_plan, share_of
from mofc_plugins.planners.formation.tolls import deviation_tolls
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.constraints import Constraints, bans_resolving
from mofc_plugins.planners.search.limits import CutShort, Watch
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.timetable import joined
from mofc_plugins.planners.search.tree import Node, plant

COLLISION = 1 << 28
"""Costs more than any path's deviation."""
DOUBT = 200
"""After this many nodes, a complete search checks that there is a plan at all."""


@attrs.frozen
class CBSM(FormationPlanner):
    """Conflict-based search for the least makespan; deviation only breaks ties.

    After Li et al. (2020). The preference has no effect on it.
    """

    gigabytes: float = attrs.field(default=2.0, validator=attrs.validators.gt(0))
    """Give up when the search has taken this much memory."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        tree = MakespanTree(task, Watch(deadline, request.report, self.gigabytes))
        try:
            paths = tree.solve(request)
        except CutShort as cut:
            paths, status = None, cut.status
        else:
            status = "unsolvable" if paths is None else "solved"
        guarantee = {"solved": "optimal makespan", "unsolvable": "no plan exists"}
        bounds = {**bounds_of(task), "time": float(tree.makespan)}
        return Found(status, paths, guarantee.get(status, "none"), bounds, {"nodes": tree.expanded})


class MakespanTree:
    """A constraint tree searched by makespan, then colliding pairs, then deviation."""

    def __init__(self, task: Task, watch: Watch) -> None:
        self.task, self.watch = task, watch
        self.makespan = int(task.shortest.max())
        """That of the node at hand. No plan is quicker."""
        self.expanded = 0
        self._finder = PathFinder(task, watch.deadline)
        self._finder.penalties[:] = COLLISION
        self._open: list[tuple[int, int, int, int, Node]] = []
        self._serials = itertools.count()

    def solve(self, request: mofc.Request, nodes: float = np.inf) -> np.ndarray | None:
        """A quickest plan; None if there is none, or none within `nodes`. Raises CutShort."""
        if self.makespan > self.task.horizon:
            return None
        reservations = self._finder.reservations
        self._add(plant(reservations, self._replan))
        while self._open and self.expanded < nodes:
            self.makespan, pairs, _, _, node = heapq.heappop(self._open)
            if not pairs:
                return joined(node.paths)
            self.watch.check(self._news)
            self.expanded += 1
            if self.expanded == DOUBT and self._is_hopeless(request):
                break
            conflict = min(node.conflicts)
            parties = conflict.agent, conflict.other
            for agent, ban in zip(parties, bans_resolving(conflict), strict=True):
                constraints = node.constraints[agent].adding([ban])
                if child := node.child(agent, constraints, reservations, self._replan):
                    self._add(child)
        return None

    def _news(self) -> str:
        return f"makespan at least {self.makespan:,}, {self.expanded:,} nodes"

    def _is_hopeless(self, request: mofc.Request) -> bool:
        found = any_plan(self.task, request, share_of(self.watch.deadline, 0.25))
        return found.status == "unsolvable"

    def _add(self, node: Node) -> None:
        paths = joined(node.paths)
        if len(paths) - 1 <= self.task.horizon:
            pairs = len({frozenset((each.agent, each.other)) for each in node.conflicts})
            deviation = total_deviation(self.task, paths)
            heapq.heappush(
                self._open, (len(paths) - 1, pairs, deviation, next(self._serials), node)
            )

    def _replan(self, agent: int, constraints: Constraints) -> np.ndarray | None:
        """Of the paths that keep the makespan least, one with fewest collisions, then deviation."""
        finder = self._finder
        tolls = deviation_tolls(self.task, agent, finder.reservations.paths, 1, whole=False)

        def lasting(steps: int) -> np.ndarray | None:
            in_time = constraints.adding(latest=steps)
            return finder.find(agent, in_time, step_cost=1, tolls=tolls, until=steps)

        if (path := lasting(self.makespan)) is not None:
            return path
        finder.penalties[:] = 0
        quickest = finder.find(agent, constraints)
        finder.penalties[:] = COLLISION
        return None if quickest is None else lasting(len(quickest) - 1)
