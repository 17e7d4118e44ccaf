"""What every planner does around its search: the graph, distances, the clock and the plan."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import attrs
import numpy as np
from numba.core import event

import mofc
from mofc_plugins.grid.graph import UNREACHABLE, Graph, distances_to, graph_of


class Task(NamedTuple):
    """An instance as kernels take it. Every goal can be reached."""

    graph: Graph
    starts: np.ndarray
    """int32 (agents,), vertices."""
    goals: np.ndarray
    """int32 (agents,), vertices."""
    distances: np.ndarray
    """uint16 (agents, vertices), the steps to each agent's goal."""


@attrs.frozen(eq=False)
class Found:
    """How a search ended."""

    status: mofc.Status
    paths: np.ndarray | None = None
    """int (steps + 1, agents), vertices."""
    guarantee: str = "none"
    lower_bounds: Mapping[str, float] = attrs.Factory(dict)
    """By objective, where the search proved more than the distances do."""
    details: Mapping[str, Any] = attrs.Factory(dict)


class Planner(mofc.Solver):
    """A solver that searches the grid's graph."""

    @abstractmethod
    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        """Run kernels in slices of a few milliseconds, until done or the deadline expires."""

    def solve(self, instance: mofc.Instance, request: mofc.Request) -> mofc.Plan:
        deadline = request.deadline()
        with event.install_listener("numba:compile", _StopsTheClock(deadline, request)):
            graph = graph_of(instance.obstacles)
            starts, goals = graph.vertices(instance.starts), graph.vertices(instance.goals)
            distances = distances_to(graph, goals)
            shortest = distances[np.arange(instance.agents), starts]
            if shortest.max() == UNREACHABLE:
                bounds, found = {}, Found("unsolvable", guarantee="a goal cannot be reached")
            else:
                bounds = {"time": float(shortest.max()), "flowtime": float(shortest.mean())}
                found = self.search(Task(graph, starts, goals, distances), request, deadline)
        return mofc.Plan(
            instance,
            graph.cells[starts[None] if found.paths is None else found.paths],
            found.status,
            guarantee=found.guarantee,
            lower_bounds={**bounds, **found.lower_bounds},
            details=found.details,
            seconds=deadline.elapsed,
        )


@attrs.define
class _StopsTheClock(event.Listener):
    """Keeps compilation, which happens once after an install, out of the time limit."""

    deadline: mofc.Deadline
    request: mofc.Request
    depth: int = 0
    elapsed: float = 0.0

    def on_start(self, _: event.Event) -> None:
        if not self.depth:
            self.request.report("compiling, on first use only")
            self.elapsed = self.deadline.elapsed
        self.depth += 1

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            self.deadline.started += self.deadline.elapsed - self.elapsed
