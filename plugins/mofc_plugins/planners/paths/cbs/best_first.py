"""Best-first search of the constraint tree, for the sum of costs."""

import heapq
import math
from collections.abc import Hashable
from typing import NamedTuple

from mofc_plugins.planners.paths.cbs.cover import Cover
from mofc_plugins.planners.paths.cbs.splits import Split, Splitter
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.timetable import NO_PATH
from mofc_plugins.planners.search.tree import Node

X = dict(pair=16, cap=4, eps=0.2, rate=0.3, enough=99, key=1, k=1)
PAIR_EXPANSIONS = 16
"""Past this many, a pair's search gives its lower bound in place of its optimum."""


class Rated(NamedTuple):
    node: Node
    delay: int
    """How much more its paths cost than the root's."""
    estimate: float
    """A lower bound on the delay of any plan below it."""


class BestFirst:
    """One search. After a cut, `bound` and `expanded` say how far it got."""

    def __init__(self, finder: PathFinder, splitter: Splitter, pairs: "Pairs | None") -> None:
        self.finder, self.splitter, self.pairs = finder, splitter, pairs
        self.bound: float = 0
        """No plan below the root costs less than the root plus this."""
        self.expanded = 0
        self._gains: dict[Hashable, float] = {}

    def run(self, root: Node, max_expansions: float = math.inf) -> Node | None:
        """The cheapest node without conflicts, unless there is none or the search is too long."""
        # Entries: the bound, fewest conflicts, newest, and the node.
        first = self._rated(root, 0)
        queue, serial = [(first.estimate, 0, 0, first)], 0
        while queue and queue[0][0] < math.inf:
            self.bound, _, _, parent = heapq.heappop(queue)
            if not parent.node.conflicts:
                return parent.node
            if self.expanded >= max_expansions:
                return None
            self.splitter.watch.check(self._news if max_expansions == math.inf else None)
            self.expanded += 1
            for child in self._expand(parent):
                serial -= 1
                bound = max(self.bound, child.estimate)
                heapq.heappush(queue, (bound, len(child.node.conflicts), serial, child))
        self.bound = math.inf
        return None

    def _news(self) -> str:
        return f"{self.expanded:,} nodes; the agents' delays add up to at least {self.bound:.0f}"

    def _rated(self, node: Node, delay: int) -> Rated:
        return Rated(node, delay, delay + (self.pairs.least_delay(node) if self.pairs else 0))

    def _expand(self, parent: Rated) -> list[Rated]:
        """The children of the split that raises their estimates most, of the few that are tried."""
        best, best_gain, tried = [], -1.0, 0
        for pair, split in self._candidates(parent.node):
            children = self._children(parent, split)
            if len(children) == 1 and children[0].node.constraints is parent.node.constraints:
                return children
            rises = [min(max(c.estimate - parent.estimate, 0), X["cap"]) for c in children]
            gain = math.prod(r + X["eps"] for r in [*rises, X["cap"], X["cap"]][:2])
            self._gains[pair] = (
                gain
                if pair not in self._gains
                else (1 - X["rate"]) * self._gains[pair] + X["rate"] * gain
            )
            if gain > best_gain:
                best, best_gain = children, gain
            if best_gain >= X["enough"]:
                break
        return best

    def _candidates(self, node: Node) -> list:
        if not self.splitter.use.prioritise:
            return [(None, self.splitter.split(node, min(node.conflicts)))]
        splits = {}
        for conflict in node.conflicts:
            split = self.splitter.split(node, conflict)
            rank = split.delayed, split.kind, conflict.step
            pair = (*sorted(conflict[1:3]), *((split.delayed, split.kind) if X["key"] else ()))
            if pair not in splits or rank > splits[pair][0]:
                splits[pair] = rank, split
        order = sorted(
            splits,
            key=lambda pair: (
                self._gains.get(pair, math.inf) if self.pairs else 0,
                splits[pair][0],
            ),
            reverse=True,
        )
        return [(pair, splits[pair][1]) for pair in order[: X["k"] if self.pairs else 1]]

    def _children(self, parent: Rated, split: Split) -> list[Rated]:
        """The children that have paths, or else the parent with a bypass."""
        node, children = parent.node, []
        for agent, bans, earliest, settles in split.branches:
            constraints = node.constraints[agent].adding(bans, earliest)
            child = node.child(agent, constraints, self.finder.reservations, self.finder.find)
            if child is None:
                continue
            dearer = len(child.paths[agent]) - len(node.paths[agent])
            if (
                self.splitter.use.bypass
                and not dearer
                and len(child.conflicts) < len(node.conflicts)
            ):
                return [self._rated(child._replace(constraints=node.constraints), parent.delay)]
            if settles:
                owner, step = settles
                child = child.with_constraints(owner, node.constraints[owner].adding(latest=step))
            children.append((child, parent.delay + dearer))
        return [self._rated(*child) for child in children]


class Pairs:
    """The weighted dependency graph (Li et al. 2019): a bound from each pair searched alone."""

    def __init__(self, finder: PathFinder, splitter: Splitter) -> None:
        self.finder, self.splitter, self.cover = finder, splitter, Cover()
        self._known: dict[Hashable, float] = {}

    def least_delay(self, node: Node) -> float:
        """A lower bound on what resolving the node's conflicts adds to its cost."""
        pairs = {(a, b) if a < b else (b, a) for _, a, b, _, _ in node.conflicts}
        delays = [(a, b, self.delay(node, a, b)) for a, b in pairs]
        if any(delay == math.inf for *_, delay in delays):
            return math.inf
        return self.cover.least(tuple((a, b, int(delay)) for a, b, delay in delays if delay))

    def delay(self, node: Node, a: int, b: int) -> float:
        key = a, b, node.constraints[a], node.constraints[b]
        delay = self._known.get(key)
        if delay is None:
            paths = [NO_PATH] * len(node.paths)
            paths[a], paths[b] = node.paths[a], node.paths[b]
            theirs = [each for each in node.conflicts if each[1:3] in ((a, b), (b, a))]
            search = BestFirst(self.finder, self.splitter, None)
            search.run(Node(paths, node.constraints, theirs), X["pair"])
            delay = self._known[key] = search.bound
        return delay
