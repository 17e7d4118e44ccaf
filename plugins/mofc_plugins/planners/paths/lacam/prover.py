"""Exact searches for when refinement stalls: they raise the lower bound, or close the gap."""

import attrs

import mofc
from mofc_plugins.grid.steering import Steering
from mofc_plugins.planners.paths.lacam.refinery import Refinery
from mofc_plugins.planners.paths.lacam.tree import EXHAUSTED, FOUND, UNBOUNDED, Search
from mofc_plugins.planners.planner import Task

TREE_AGENTS = 8
"""The largest team for branch and bound, which untangles puzzles that defeat the others."""
CBS_AGENTS, CBS_DELAY = 150, 60
"""The largest team, and the most steps over the shortest paths, for conflict-based search."""


class Prover:
    """`bound` is a sum of costs that no plan can beat."""

    def __init__(self, task: Task, steering: Steering, request: mofc.Request) -> None:
        self._task, self._steering = task, steering
        self._request = attrs.evolve(request, report=lambda news: None)
        self._search: Search | None = None
        self._loss = UNBOUNDED
        self.bound = self._shortest = int(task.shortest.sum())

    def attempt(self, refinery: Refinery, seconds: float) -> None:
        """Spend at most that long, and offer the refinery any plan that turns up."""
        agents, stop = len(self._task.starts), self._request.stop
        if agents <= TREE_AGENTS and self.bound < self._loss:
            seconds /= 2
            self._branch_and_bound(refinery, mofc.Deadline(seconds, stop))
        _, cost = refinery.standing()
        if agents <= CBS_AGENTS and self.bound < cost <= self._shortest + CBS_DELAY:
            self._resolve_conflicts(refinery, mofc.Deadline(seconds, stop))

    def _branch_and_bound(self, refinery: Refinery, deadline: mofc.Deadline) -> None:
        """The least loss bounds the sum of costs, which also counts waits before leaving a goal."""
        self._search = search = self._search or Search(self._steering, self._task.starts)
        self._loss = min(self._loss, refinery.standing()[1])
        while (outcome := search.run(deadline, self._loss)) == FOUND:
            self._loss = search.loss()
            refinery.offer(search.plan())
        if outcome == EXHAUSTED:
            self.bound = max(self.bound, self._loss)

    def _resolve_conflicts(self, refinery: Refinery, deadline: mofc.Deadline) -> None:
        from mofc_plugins.planners.paths.cbs import CBS  # most runs never need it

        found = CBS(gigabytes=0.5).search(self._task, self._request, deadline)
        mean = found.lower_bounds.get("flowtime", 0)
        self.bound = max(self.bound, round(mean * len(self._task.starts)))
        if found.status == "solved" and found.paths is not None:
            refinery.offer(found.paths)
