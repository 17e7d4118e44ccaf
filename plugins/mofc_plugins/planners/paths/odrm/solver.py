"""The solver: its options, the room that it searches in, and what its result proves."""

import math

import attrs

from mofc_plugins.planners.paths.odrm.nodes import STEP, Nodes, new_nodes
from mofc_plugins.planners.paths.odrm.search import FULL, RUNNING, UNSOLVABLE, advance, new_stack
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.bounded import BoundedPlanner, Tally
from mofc_plugins.planners.search.hashing import table_size
from mofc_plugins.planners.search.limits import OutOfMemory, OutOfTime, Watch, slices


@attrs.frozen
class ODrM(BoundedPlanner):
    """ODrM*: searches jointly only for agents that collide. Complete, for small teams."""

    inflation: float = attrs.field(
        default=1.0, validator=[attrs.validators.ge(1), attrs.validators.le(100)]
    )
    """The sum of loss may be this many times the least. Above 1 the search is much faster."""

    def explore(self, task: Task, watch: Watch, tally: Tally) -> Found:
        agents, weight = len(task.starts), int(self.inflation * STEP)
        most = int(self.gigabytes * 1e9) // (6 * agents + 236)  # the bytes that a node takes
        # Starting afresh with more room costs little, and never stalls on a large copy.
        for capacity in (most >> 12, most >> 8, most >> 4, most):
            nodes = new_nodes(task.distances, weight, max(capacity, 1))
            outcome = _search(task, nodes, watch, tally)
            if outcome == UNSOLVABLE:
                return Found("unsolvable", guarantee="no plan exists")
            if outcome != FULL:
                # No plan's sum of costs is below the least sum of loss.
                tally.least_cost = math.ceil(nodes.facts["estimate"][0] / weight)
                return self._plan(task, nodes)
        raise OutOfMemory

    def _plan(self, task: Task, nodes: Nodes) -> Found:
        route, onward = [0], nodes.facts["onward"]
        while onward[route[-1]] != route[-1]:
            route.append(onward[route[-1]])
        paths = nodes.known.rows[route[: task.horizon + 1]]
        if len(paths) < len(route):
            return Found("failed", paths, details={"reason": "the plan is over the step limit"})
        if self.inflation == 1:
            return Found("solved", paths, "optimal sum of loss")
        return Found("solved", paths, f"sum of loss within {self.inflation:g}× the least")


def _search(task: Task, nodes: Nodes, watch: Watch, tally: Tally) -> int:
    stack = new_stack(task.starts, len(task.graph.cells), len(nodes.facts))
    for work in slices(watch.deadline, work=1):
        outcome = advance(task.graph.successors, nodes, stack, work)
        tally.nodes = int(table_size(nodes.known.table))
        if outcome != RUNNING:
            return outcome
        watch.check(lambda: f"{tally.nodes:,} configurations")
    raise OutOfTime
