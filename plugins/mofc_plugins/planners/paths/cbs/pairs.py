"""The weighted dependency graph (Li et al. 2019): a bound from each pair, searched alone."""

import math
from collections import defaultdict
from collections.abc import Hashable

from mofc_plugins.planners.paths.cbs.best_first import BestFirst
from mofc_plugins.planners.paths.cbs.cover import Cover
from mofc_plugins.planners.paths.cbs.splits import Splitter
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.timetable import NO_PATH, Conflict
from mofc_plugins.planners.search.tree import Node

EXPANSIONS = 16
"""Past this many, a pair's search gives its lower bound in place of its optimum."""


class Pairs:
    def __init__(self, finder: PathFinder, splitter: Splitter) -> None:
        self._finder, self._splitter, self._cover = finder, splitter, Cover()
        self._known: dict[Hashable, float] = {}

    def least_delay(self, node: Node) -> float:
        """A lower bound on what resolving the node's conflicts adds to its cost."""
        by_pair, needs = defaultdict(list), []
        for conflict in node.conflicts:
            by_pair[conflict.pair].append(conflict)
        for (a, b), conflicts in by_pair.items():
            key = a, b, node.constraints[a], node.constraints[b]
            delay = self._known.get(key)
            if delay is None:
                delay = self._known[key] = self._delay(node, a, b, conflicts)
            if delay == math.inf:
                return delay
            if delay:
                needs.append((a, b, int(delay)))
        return self._cover.least(tuple(needs))

    def _delay(self, node: Node, a: int, b: int, conflicts: list[Conflict]) -> float:
        paths = [NO_PATH] * len(node.paths)
        paths[a], paths[b] = node.paths[a], node.paths[b]
        tree = BestFirst(Node(paths, node.constraints, conflicts), self._finder, self._splitter)
        for _ in range(EXPANSIONS):
            if tree.bound == math.inf or not tree.best.conflicts:
                break
            tree.expand()
        return tree.bound
