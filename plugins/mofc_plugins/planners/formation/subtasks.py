"""Tasks within a task, and a quick complete search for them."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.distances import fill_distances
from mofc_plugins.grid.graph import Graph
from mofc_plugins.planners.paths.lacam import LaCAM
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.limits import OutOfTime


def task_on(graph: Graph, starts: np.ndarray, goals: np.ndarray, deadline: mofc.Deadline) -> Task:
    """A task whose goals may be out of reach. Raises OutOfTime."""
    distances = np.empty((len(goals), len(graph.cells)), dtype=np.uint16)
    if deadline.expired or not fill_distances(graph, goals, distances, deadline):
        raise OutOfTime
    return Task(graph, starts, goals, distances)


def share_of(deadline: mofc.Deadline, share: float) -> mofc.Deadline:
    """A deadline that leaves the rest of the remaining time for other work."""
    return _Share(deadline.elapsed + share * deadline.remaining, deadline.stop, whole=deadline)


@attrs.define
class _Share(mofc.Deadline):
    """Reads the whole deadline's clock, which stands still during compilation."""

    whole: mofc.Deadline = attrs.field(kw_only=True)

    @property
    def elapsed(self) -> float:
        return self.whole.elapsed


def any_plan(task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
    """The first plan of `lacam`, or its proof that there is none."""
    return LaCAM(refine=False).search(task, request, deadline)
