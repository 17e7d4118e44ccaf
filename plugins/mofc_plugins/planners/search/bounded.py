"""The planners for the sum of costs whose searches grow until they are stopped."""

from abc import abstractmethod

import attrs

import mofc
from mofc_plugins.planners.planner import Found, Planner, Task
from mofc_plugins.planners.search.limits import CutShort, OutOfMemory, Watch


@attrs.define
class Tally:
    """How far a search has got, which the result tells however it ends."""

    nodes: int = 0
    least_cost: int = 0
    """No plan's sum of costs is below this."""


@attrs.frozen
class BoundedPlanner(Planner):
    """A planner with a limit on its memory."""

    gigabytes: float = attrs.field(default=2.0, kw_only=True, validator=attrs.validators.gt(0))
    """The memory that the search may take before it gives up."""

    @property
    def objectives(self) -> tuple[str, ...]:
        return ("flowtime",)

    @abstractmethod
    def explore(self, task: Task, watch: Watch, tally: Tally) -> Found:
        """Search until done, or until something raises CutShort."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        if task.shortest.max() > task.horizon:
            return Found("unsolvable", guarantee="a goal lies beyond the step limit")
        tally, details = Tally(least_cost=int(task.shortest.sum())), {}
        try:
            found = self.explore(task, Watch(deadline, request.report, self.gigabytes), tally)
        except CutShort as cut:
            found = Found(cut.status)
            if isinstance(cut, OutOfMemory):
                details["reason"] = "out of memory"
        return attrs.evolve(
            found,
            lower_bounds={"flowtime": tally.least_cost / len(task.starts)},
            details={"nodes": tally.nodes, **found.details, **details},
        )
