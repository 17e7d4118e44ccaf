"""Rectangle reasoning (Li et al. 2019): two agents that cross in step collide wherever they do.

Mirror the map so that both head for larger coordinates. Say that each must pass some cell at a
fixed step, and from there hurries to the conflict: the first lies further along axis 0, and the
second further along axis 1. The first then leaves a rectangle through its far side on axis 1, and
the second through the far side on axis 0. If both do so without delay, they meet inside it.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE, Graph
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.paths.cbs.diagrams import Diagram
from mofc_plugins.planners.search.constraints import Ban, vertex_ban
from mofc_plugins.planners.search.timetable import Conflict


class Rectangle(NamedTuple):
    delayed: int
    """How many of the two agents have no cheapest path that avoids their barrier."""
    barriers: tuple[list[Ban], list[Ban]]


def find_rectangle(
    graph: Graph, conflict: Conflict, paths: list[np.ndarray], diagrams: list[Diagram]
) -> Rectangle | None:
    """The best rectangle around a vertex conflict of two agents that are both under way."""
    forced = diagrams[0].forced, diagrams[1].forced
    delayed, side, *way = _best_rectangle(graph.cells, (paths[0], paths[1]), forced, conflict.step)
    if delayed < 0:
        return None
    signs, corner, origin = way[:2], way[2:], graph.cells[conflict.vertex].tolist()
    barriers = []
    for diagram, axis in zip(diagrams, (side, 1 - side), strict=True):
        # Only cells of the diagram are known to lie beyond the cell that the agent must pass.
        barrier, cell = [], [o + s * c for o, s, c in zip(origin, signs, corner, strict=True)]
        for step in range(conflict.step + sum(corner), -1, -1):
            if not 0 <= cell[axis] < graph.vertex_at.shape[axis]:
                break
            vertex = int(graph.vertex_at[cell[0], cell[1]])
            if step < len(diagram.forced) and diagram.holds(vertex, step):
                barrier.append(vertex_ban(vertex, step, step))
            if step <= conflict.step and diagram.forces(step):
                break
            cell[axis] -= signs[axis]
        barriers.append(barrier)
    return Rectangle(delayed, (barriers[0], barriers[1]))


@lean
def _best_rectangle(
    cells: np.ndarray,
    paths: tuple[np.ndarray, np.ndarray],
    forced: tuple[np.ndarray, np.ndarray],
    step: int,
) -> tuple[int, int, int, int, int, int]:
    """The rectangle that delays most agents, and among those the largest.

    Returns how many it delays (-1 if there is none), which agent is the first, the signs that
    mirror each axis, and the far corner as mirrored offsets from the conflict.
    """
    best, best_size = (-1, 0, 0, 0, 0, 0), 0
    for case in range(8):
        one, signs = case & 1, (1 - (case & 2), 1 - (case >> 1 & 2))
        first, second = paths[one], paths[1 - one]
        first_forced, second_forced = forced[one], forced[1 - one]

        crossing, since = False, _haste(cells, second, step, signs, -1)
        for a in range(_haste(cells, first, step, signs, -1), step + 1):
            for b in range(since, step + 1 if first_forced[a] != NOWHERE else 0):
                ahead = _offset(cells, second[b], first[a], signs)
                crossing |= second_forced[b] != NOWHERE and ahead[0] >= 0 >= ahead[1]
        if not crossing:
            continue

        until = _haste(cells, second, step, signs, 1)
        for a in range(step, _haste(cells, first, step, signs, 1) + 1):
            for b in range(step, until + 1 if first_forced[a] != NOWHERE or a == step else 0):
                if second_forced[b] == NOWHERE and b > step:
                    continue
                first_end = _offset(cells, first[step], first[a], signs)
                second_end = _offset(cells, first[step], second[b], signs)
                corner = min(first_end[0], second_end[0]), min(first_end[1], second_end[1])
                delayed = int(first_forced[a] != NOWHERE and first_end[0] == corner[0])
                delayed += second_forced[b] != NOWHERE and second_end[1] == corner[1]
                size = corner[0] + corner[1]
                # A path that has reached the corner's diagonal must be on or past its barrier.
                hits = (
                    _offset(cells, first[step], first[step + size], signs)[1] >= corner[1]
                    and _offset(cells, first[step], second[step + size], signs)[0] >= corner[0]
                )
                if hits and (delayed, size) > (best[0], best_size):
                    best, best_size = (delayed, one, signs[0], signs[1], *corner), size
    return best


@inner
def _haste(cells: np.ndarray, path: np.ndarray, step: int, signs: tuple[int, int], way: int) -> int:
    """How far from `step`, back (-1) or forth (1), the path only moves to larger coordinates."""
    while 0 <= step + way < len(path):
        move = _offset(cells, path[step], path[step + way], signs)
        if move[0] + move[1] != way:
            break
        step += way
    return step


@inner
def _offset(cells: np.ndarray, source: int, vertex: int, signs: tuple[int, int]) -> tuple[int, int]:
    return (
        signs[0] * (cells[vertex, 0] - cells[source, 0]),
        signs[1] * (cells[vertex, 1] - cells[source, 1]),
    )
