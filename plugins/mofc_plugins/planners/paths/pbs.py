"""`pbs`: depth-first search over orders of priority (Ma et al. 2019)."""

from functools import partial
from typing import NamedTuple

import attrs

from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.bounded import BoundedPlanner, Tally
from mofc_plugins.planners.search.constraints import Constraints
from mofc_plugins.planners.search.limits import OutOfMemory, Watch
from mofc_plugins.planners.search.spacetime import BARRED, PathFinder
from mofc_plugins.planners.search.timetable import NO_PATH, joined
from mofc_plugins.planners.search.tree import Node, Replan, plant

BELOW, UNRELATED = 1, 64
"""What it costs to meet an agent that must give way, and one that might not."""


@attrs.frozen
class PBS(BoundedPlanner):
    """Priority-based search: near-optimal plans for hundreds of agents, but it may fail."""

    def explore(self, task: Task, watch: Watch, tally: Tally) -> Found:
        finder, in_time = PathFinder(task, watch.deadline), Constraints(latest=task.horizon)
        node = Orders(finder, lambda agent, _: finder.find(agent, in_time), watch, tally).search()
        if node is None:
            return Found("failed", details={"reason": "no order of priority works"})
        return Found("solved", joined(node.paths))


class Ordered(NamedTuple):
    """Paths in which no agent meets one that is above it."""

    node: Node
    above: list[int]
    """For each agent, a bit for each one above it, directly or not."""


@attrs.define
class Orders:
    """Searches for an order of priority under which `replan` gives paths without conflicts."""

    finder: PathFinder
    replan: Replan
    watch: Watch
    tally: Tally

    def search(self) -> Node | None:
        reservations = self.finder.reservations
        reservations.set_all([NO_PATH] * len(reservations.paths))
        self.finder.penalties[:] = UNRELATED
        stack = [Ordered(plant(reservations, self.replan), [0] * len(reservations.paths))]
        while stack:
            parent = stack.pop()
            if not parent.node.conflicts:
                return parent.node
            self.watch.check(partial("{} conflicts left".format, len(parent.node.conflicts)))
            self.tally.nodes += 1
            _, a, b, _, _ = min(parent.node.conflicts)
            children = self._child(parent, a, b), self._child(parent, b, a)
            stack += sorted(filter(None, children), key=self._promise, reverse=True)
        return None

    def _promise(self, child: Ordered) -> tuple[int, int]:
        """The sum of costs, with the way left after a path that stops short; then conflicts."""
        distances, (paths, _, conflicts) = self.finder.task.distances, child.node
        cost = sum(len(path) + distances.item(agent, path[-1]) for agent, path in enumerate(paths))
        return cost, len(conflicts)

    def _child(self, parent: Ordered, high: int, low: int) -> Ordered | None:
        node, gained = parent.node, parent.above[high] | 1 << high
        above = [
            bits | gained if agent == low or bits >> low & 1 else bits
            for agent, bits in enumerate(parent.above)
        ]
        while yielding := [
            agent
            for _, a, b, _, _ in node.conflicts
            for agent, other in ((a, b), (b, a))
            if above[agent] >> other & 1
        ]:
            # An agent has more above it than any of those has, so this order is topological.
            agent = min(yielding, key=lambda agent: above[agent].bit_count())
            self.finder.penalties[:] = [
                BARRED if above[agent] >> other & 1 else BELOW if bits >> agent & 1 else UNRELATED
                for other, bits in enumerate(above)
            ]
            try:
                child = node.child(
                    agent, node.constraints[agent], self.finder.reservations, self.replan
                )
            except OutOfMemory:  # a search this large is all but surely walled in
                return None
            if child is None:
                return None
            node = child
        return Ordered(node, above)
