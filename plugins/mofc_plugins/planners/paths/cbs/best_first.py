"""Best-first search of the constraint tree, for the sum of costs.

With a heuristic, a node tries a few splits and keeps the one that raises its children's estimates
most: strong branching, as in integer programming. It tries those that did best elsewhere.
"""

import heapq
import math
from collections.abc import Callable, Hashable
from typing import NamedTuple

from mofc_plugins.planners.paths.cbs.splits import Split, Splitter
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.tree import Node

TRIALS = 3
"""The splits that a node tries."""
LEAST_RISE, MOST_RISE = 0.2, 4
"""A split's gain is the product of the rises in its children's estimates, each held to these."""
FORGETTING = 0.3
"""The weight of the latest gain in the running mean of a kind of split."""


class Rated(NamedTuple):
    node: Node
    delay: int
    """How much more its paths cost than the root's."""
    estimate: float
    """A lower bound on the delay of any plan below it."""


class BestFirst:
    """Call `expand` until `best` has no conflicts or `bound` is infinite."""

    def __init__(
        self,
        root: Node,
        finder: PathFinder,
        splitter: Splitter,
        heuristic: Callable[[Node], float] | None = None,
    ) -> None:
        self._finder, self._splitter, self._heuristic = finder, splitter, heuristic
        self._gains: dict[Hashable, float] = {}
        self._serial = 0
        self._queue: list[tuple[float, int, int, Rated]] = []
        """By bound, then fewest conflicts, then newest."""
        self._add(self._rated(root, 0), 0)

    @property
    def bound(self) -> float:
        """No plan costs less than the root plus this."""
        return self._queue[0][0] if self._queue else math.inf

    @property
    def best(self) -> Node:
        return self._queue[0][-1].node

    def expand(self) -> None:
        bound, _, _, parent = heapq.heappop(self._queue)
        for child in self._best_children(parent):
            self._add(child, bound)

    def _add(self, rated: Rated, bound: float) -> None:
        self._serial -= 1
        entry = max(bound, rated.estimate), len(rated.node.conflicts), self._serial, rated
        heapq.heappush(self._queue, entry)

    def _rated(self, node: Node, delay: int) -> Rated:
        return Rated(node, delay, delay + (self._heuristic(node) if self._heuristic else 0))

    def _best_children(self, parent: Rated) -> list[Rated]:
        best, best_gain = [], 0.0
        for kind, split in self._candidates(parent.node):
            children = self._children(parent, split)
            if children and children[0].node.constraints is parent.node.constraints:  # a bypass
                return children
            gain = _gain(parent, children)
            mean = self._gains.get(kind, gain)
            self._gains[kind] = mean + FORGETTING * (gain - mean)
            if gain > best_gain:
                best, best_gain = children, gain
        return best

    def _candidates(self, node: Node) -> list[tuple[Hashable, Split]]:
        """The splits to try, each with its kind: its pair of agents and its class."""
        if not self._splitter.use.prioritise:
            return [(None, self._splitter.split(node, min(node.conflicts)))]
        ranked = []
        for conflict in node.conflicts:
            split = self._splitter.split(node, conflict)
            ranked.append(((split.delayed, split.reasoning, conflict.step), conflict.pair, split))
        ranked.sort(key=lambda entry: entry[0], reverse=True)
        splits: dict[Hashable, Split] = {}
        for rank, pair, split in ranked:
            splits.setdefault((pair, rank[:2]), split)
        if not self._heuristic:
            return list(splits.items())[:1]
        return sorted(splits.items(), key=lambda item: -self._gains.get(item[0], math.inf))[:TRIALS]

    def _children(self, parent: Rated, split: Split) -> list[Rated]:
        """The children that have paths, or else the parent with a bypass."""
        node, finder, children = parent.node, self._finder, []
        for agent, bans, earliest, settles in split.branches:
            constraints = node.constraints[agent].adding(bans, earliest)
            child = node.child(agent, constraints, finder.reservations, finder.find)
            if child is None:
                continue
            dearer = len(child.paths[agent]) - len(node.paths[agent])
            better = not dearer and len(child.conflicts) < len(node.conflicts)
            if better and self._splitter.use.bypass:
                return [self._rated(child._replace(constraints=node.constraints), parent.delay)]
            if settles:
                owner, step = settles
                child = child.with_constraints(owner, node.constraints[owner].adding(latest=step))
            children.append((child, parent.delay + dearer))
        return [self._rated(*child) for child in children]


def _gain(parent: Rated, children: list[Rated]) -> float:
    """A child that has no paths counts as the largest rise."""
    rises = [child.estimate - parent.estimate for child in children] + [MOST_RISE] * 2
    return math.prod(min(max(rise, LEAST_RISE), MOST_RISE) for rise in rises[:2])
