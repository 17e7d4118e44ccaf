"""Multi-valued decision diagrams: where an agent can be, step by step, on its cheapest paths."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.constraints import Constraints, impose, is_banned, lift
from mofc_plugins.planners.search.timetable import Reservations, Timetable

MAX_NODES = 1 << 18
"""A diagram this large forces next to nothing, so it is not worth finishing."""


class Diagram(NamedTuple):
    vertices: np.ndarray
    """int32, the layers from the last step to the first. Empty if it was too large."""
    ends: np.ndarray
    """int32 (steps + 2,): a step's layer is vertices[ends[step + 1] : ends[step]]."""
    forced: np.ndarray
    """int32 (steps + 1,): the vertex of a layer that has only one, or NOWHERE."""

    def forces(self, step: int) -> bool:
        return step >= len(self.forced) or self.forced[step] != NOWHERE

    def holds(self, vertex: int, step: int) -> bool:
        return vertex in self.vertices[self.ends[step + 1] : self.ends[step]].tolist()


class Diagrams:
    """Builds diagrams and remembers them."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._known: dict[tuple[int, Constraints], Diagram] = {}
        self._bans = Reservations(len(task.graph.cells), 0)
        self._places = np.zeros(len(task.graph.cells), dtype=np.int32)
        self._nodes = np.empty((2, MAX_NODES), dtype=np.int32)

    def of(self, agent: int, constraints: Constraints, path: np.ndarray) -> Diagram:
        """The diagram of an agent, given one of its cheapest paths under the constraints."""
        diagram = self._known.get((agent, constraints))
        if diagram is None:
            bans, ends = constraints.rows, np.zeros(len(path) + 1, dtype=np.int32)
            forced = np.empty_like(path)
            size = _build(
                self.task.graph.successors,
                self.task.distances[agent],
                self._bans.with_room(len(bans)),
                bans,
                path,
                self._places,
                self._nodes,
                ends,
                forced,
            )
            diagram = Diagram(self._nodes[1, :size].copy(), ends, forced)
            self._known[agent, constraints] = diagram
        return diagram


@lean
def _build(
    successors: np.ndarray,
    distances: np.ndarray,
    table: Timetable,
    bans: np.ndarray,
    path: np.ndarray,
    places: np.ndarray,
    nodes: np.ndarray,
    ends: np.ndarray,
    forced: np.ndarray,
) -> int:
    """Fill `ends`, `forced` and nodes[1] as a Diagram's arrays, and return the size of the last."""
    heads, stays = table
    reached, kept = nodes[0], nodes[1]
    cost, goal = len(path) - 1, path[-1]
    impose(table, bans)

    # Forward: what can be reached in time. For now `forced` holds where each layer begins.
    reached[0], forced[0], count = path[0], 0, 1
    for step in range(1, cost + 1):
        forced[step] = count
        for node in range(forced[step - 1], forced[step]):
            here = reached[node]
            for action in range(5):
                there = successors[here, action]
                if (
                    there != NOWHERE
                    and step + distances[there] <= cost
                    and count < len(reached)
                    and not (there == goal and step == cost - 1)
                    and not _listed(reached, places, there, forced[step], count)
                    and not is_banned(heads, stays, here, there, step)
                ):
                    reached[count], places[there] = there, count
                    count += 1

    # Backward: keep what leads to the goal.
    size, complete = 0, count < len(reached)
    for step in range(cost, -1, -1):
        for node in range(forced[step], count if complete else 0):
            here, leads = reached[node], step == cost
            for action in range(0 if leads else 5):
                there = successors[here, action]
                leads |= (
                    there != NOWHERE
                    and _listed(kept, places, there, ends[step + 2], ends[step + 1])
                    and not is_banned(heads, stays, here, there, step + 1)
                )
            kept[size] = here
            size += leads
        count, ends[step] = forced[step], size
        for node in range(ends[step + 1], size):
            places[kept[node]] = node
        forced[step] = path[step] if size - ends[step + 1] == 1 else NOWHERE
    lift(table, bans)
    return size


@inner
def _listed(vertices: np.ndarray, places: np.ndarray, vertex: int, first: int, end: int) -> bool:
    """Whether the vertex is in vertices[first:end]. Stale places do no harm."""
    place = places[vertex]
    return first <= place < end and vertices[place] == vertex
