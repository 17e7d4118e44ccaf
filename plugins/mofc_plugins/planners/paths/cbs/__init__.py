"""Conflict-based search (Sharon et al. 2015), with six improvements."""

import math

import attrs
import numpy as np

import mofc
from mofc_plugins.planners.paths.cbs.best_first import BestFirst, Pairs
from mofc_plugins.planners.paths.cbs.improvements import Improvements
from mofc_plugins.planners.paths.cbs.splits import Splitter
from mofc_plugins.planners.planner import Found, Planner, Task
from mofc_plugins.planners.search.limits import CutShort, Watch
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.timetable import joined
from mofc_plugins.planners.search.tree import plant


@attrs.frozen
class CBS(Improvements, Planner):
    """Conflict-based search: the least sum of costs, for tens of agents."""

    gigabytes: float = attrs.field(default=2.0, validator=attrs.validators.gt(0))
    """The memory that the search may take before it gives up."""

    objectives = ("flowtime",)

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        finder = PathFinder(task, deadline)
        splitter = Splitter(task, self, Watch(deadline, request.report, self.gigabytes))
        pairs = Pairs(PathFinder(task, deadline), splitter) if self.wdg else None
        tree = BestFirst(finder, splitter, pairs)
        try:
            best = tree.run(plant(finder.reservations, finder.find))
        except CutShort as cut:
            found = Found(cut.status)
        else:
            if best is None:
                return Found("unsolvable")
            found = Found("solved", joined(best.paths), "optimal sum of costs")
        shortest = int(task.distances[np.arange(len(task.starts)), task.starts].sum())
        return attrs.evolve(
            found,
            lower_bounds={"flowtime": (shortest + tree.bound) / len(task.starts)},
            details={"nodes": tree.expanded},
        )
