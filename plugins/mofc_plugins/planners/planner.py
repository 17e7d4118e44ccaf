"""What every planner does around its search: the graph, distances, the clock and the plan."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import attrs
import numpy as np
import psutil
from numba.core import event

import mofc
from mofc_plugins.grid.distances import BATCH_ENTRIES, fill_distances
from mofc_plugins.grid.graph import UNREACHABLE, Graph, graph_of

HANDOVER_SECONDS = 2e-7
"""What it takes, for each position in a plan, to write it out, validate it and score it."""


class Task(NamedTuple):
    """An instance as kernels take it. Every goal can be reached."""

    graph: Graph
    starts: np.ndarray
    """int32 (agents,), vertices."""
    goals: np.ndarray
    """int32 (agents,), vertices."""
    distances: np.ndarray
    """uint16 (agents, vertices), the steps to each agent's goal."""
    step_limit: int | None = None
    """The most steps that a plan may take, where the instance sets a limit."""
    errands: np.ndarray | None = None
    """int32 (agents, N), the vertices that follow the goals in a lifelong task."""

    @property
    def shortest(self) -> np.ndarray:
        """int64 (agents,), the steps that each agent would need alone."""
        return self.distances[np.arange(len(self.starts)), self.starts].astype(np.int64)

    @property
    def horizon(self) -> int:
        """The step limit, or a number of steps that no plan reaches."""
        return 2**30 if self.step_limit is None else self.step_limit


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
        _check_memory(instance)
        bounds: dict[str, float] = {}
        with event.install_listener("numba:compile", _StopsTheClock(deadline, request)):
            graph = graph_of(instance.obstacles)
            starts, goals = graph.vertices(instance.starts), graph.vertices(instance.goals)
            distances = np.empty((len(goals), len(graph.cells)), dtype=np.uint16)
            if distances.size > BATCH_ENTRIES:
                request.report("measuring distances")
            if not fill_distances(graph, goals, distances, deadline):
                bounds = _bounds(abs(instance.starts - instance.goals).sum(axis=1))
                found = Found("timeout")
            elif (shortest := distances[np.arange(len(starts)), starts]).max() == UNREACHABLE:
                found = Found("unsolvable", guarantee="a goal cannot be reached")
            else:
                bounds = _bounds(shortest)
                errands = None if instance.errands is None else graph.vertices(instance.errands)
                task = Task(graph, starts, goals, distances, instance.step_limit, errands)
                found = self.search(task, request, deadline)
        return mofc.Plan(
            instance,
            graph.cells.take(starts[None] if found.paths is None else found.paths, axis=0),
            found.status,
            guarantee=found.guarantee,
            lower_bounds={**bounds, **found.lower_bounds},
            details=found.details,
            seconds=deadline.elapsed,
        )


def must_hand_over(deadline: mofc.Deadline, positions: int) -> bool:
    """Whether a plan of that many steps × agents must be returned now to be on time."""
    return deadline.remaining <= HANDOVER_SECONDS * positions


def _bounds(fewest_steps: np.ndarray) -> dict[str, float]:
    return {"time": float(fewest_steps.max()), "flowtime": float(fewest_steps.mean())}


def _check_memory(instance: mofc.Instance) -> None:
    free_cells = instance.obstacles.size - np.count_nonzero(instance.obstacles)
    needed = 2 * instance.agents * int(free_cells)
    spare = 0.75 * psutil.virtual_memory().available
    if needed > spare:
        raise mofc.InputError(
            f"The distances for {instance.agents:,} agents on {free_cells:,} free cells need "
            f"{needed / 1e9:.1f} GB of memory, but only {spare / 1e9:.1f} GB can be spared. "
            f"Use at most {int(instance.agents * spare / needed):,} agents, or larger cells."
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
