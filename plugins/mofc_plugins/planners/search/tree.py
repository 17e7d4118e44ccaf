"""The constraint tree of conflict-based search (Sharon et al. 2015), whatever it minimises."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mofc_plugins.planners.search.constraints import UNCONSTRAINED, Constraints
from mofc_plugins.planners.search.timetable import Conflict, Reservations

type Replan = Callable[[int, Constraints], np.ndarray | None]
"""Finds an agent's path under constraints, such as `PathFinder.find`."""


class Node(NamedTuple):
    """A path for each agent that obeys its constraints. Nodes share whatever they have alike."""

    paths: list[np.ndarray]
    constraints: list[Constraints]
    conflicts: list[Conflict]

    def with_path(self, agent: int, path: np.ndarray, reservations: Reservations) -> Node:
        """The node with one path changed. `reservations` must hold the others."""
        paths = self.paths.copy()
        paths[agent] = path
        kept = [each for each in self.conflicts if each.agent != agent and each.other != agent]
        return Node(paths, self.constraints, kept + reservations.conflicts(agent, path))

    def with_constraints(self, agent: int, constraints: Constraints) -> Node:
        changed = self.constraints.copy()
        changed[agent] = constraints
        return Node(self.paths, changed, self.conflicts)

    def child(
        self, agent: int, constraints: Constraints, reservations: Reservations, replan: Replan
    ) -> Node | None:
        """The node in which one agent is replanned under new constraints, if it has a path."""
        reservations.set_all(self.paths)
        path = replan(agent, constraints)
        if path is None:
            return None
        return self.with_constraints(agent, constraints).with_path(agent, path, reservations)


def plant(reservations: Reservations, replan: Replan) -> Node:
    """The root, from empty reservations: each agent is planned in sight of those before it."""
    conflicts = []
    for agent in range(len(reservations.paths)):
        path = replan(agent, UNCONSTRAINED)
        assert path is not None, "every goal of a task can be reached"
        conflicts += reservations.conflicts(agent, path)
        reservations.set(agent, path)
    return Node(reservations.paths.copy(), [UNCONSTRAINED] * len(reservations.paths), conflicts)
