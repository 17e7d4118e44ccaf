"""The solver: it grows the tree, and now and then asks whether there is a plan at all."""

import math

import attrs

from mofc_plugins.planners.paths.cbs.best_first import BestFirst
from mofc_plugins.planners.paths.cbs.improvements import Improvements
from mofc_plugins.planners.paths.cbs.pairs import Pairs
from mofc_plugins.planners.paths.cbs.splits import Splitter
from mofc_plugins.planners.paths.odrm import ODrM
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.bounded import BoundedPlanner, Tally
from mofc_plugins.planners.search.constraints import Constraints
from mofc_plugins.planners.search.limits import OutOfMemory, Watch
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.timetable import joined
from mofc_plugins.planners.search.tree import plant

FIRST_DOUBT = 128
"""The tree of an unsolvable task is endless. So after this many nodes, and at each fourfold of
them until it is settled, a joint search checks that there is a plan."""
DOUBT_GIGABYTES = 2e-5
"""What that search may take for each node so far, which keeps it to a small share of the time."""


@attrs.frozen
class CBS(Improvements, BoundedPlanner):
    """Conflict-based search: the least sum of costs, for tens of agents."""

    def explore(self, task: Task, watch: Watch, tally: Tally) -> Found:
        finder, splitter = PathFinder(task, watch.deadline), Splitter(task, self, watch)
        in_time = [Constraints(latest=task.horizon)] * len(task.starts)
        root = plant(finder.reservations, finder.find)._replace(constraints=in_time)
        pairs = Pairs(PathFinder(task, watch.deadline), splitter)
        tree = BestFirst(root, finder, splitter, pairs.least_delay if self.wdg else None)

        shortest, next_doubt = int(task.shortest.sum()), float(FIRST_DOUBT)
        while tree.bound < math.inf:
            tally.least_cost = shortest + int(tree.bound)
            if not tree.best.conflicts:
                return Found("solved", joined(tree.best.paths), "optimal sum of costs")
            watch.check(
                lambda: f"sum of costs at least {tally.least_cost:,}, {tally.nodes:,} nodes"
            )
            if tally.nodes >= next_doubt:
                solvable = self._is_solvable(task, watch, tally.nodes)
                if solvable is False:
                    break
                next_doubt *= math.inf if solvable else 4
            tree.expand()
            tally.nodes += 1
        within = "" if task.step_limit is None else " within the step limit"
        return Found("unsolvable", guarantee=f"no plan exists{within}")

    def _is_solvable(self, task: Task, watch: Watch, nodes: int) -> bool | None:
        """Whatever the step limit. None if a brief search cannot tell."""
        brief = ODrM(inflation=10, gigabytes=min(nodes * DOUBT_GIGABYTES, self.gigabytes / 8))
        try:
            return brief.explore(task, watch, Tally()).status != "unsolvable"
        except OutOfMemory:
            return None
