"""A map's free cells as numbered vertices."""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.kernel import kernel

NOWHERE = -1
"""In place of a vertex."""
NOBODY = -1
"""In place of an agent."""
UNREACHABLE = np.iinfo(np.uint16).max
"""In place of a distance."""
ACTIONS = 5
WAIT, UP, DOWN, LEFT, RIGHT = range(ACTIONS)
REVERSE = (mofc.MOVES[:, None] == -mofc.MOVES).all(axis=2).argmax(axis=1)
"""By action, the one that undoes it."""


class Graph(NamedTuple):
    """The free cells, numbered row by row. Tables by vertex spend nothing on obstacles."""

    vertex_at: np.ndarray
    """int32 (height, width), or NOWHERE on an obstacle."""
    cells: np.ndarray
    """int32 (vertices, 2), as (row, col)."""
    successors: np.ndarray
    """int32 (vertices, 5), where each action leads, or NOWHERE. Column WAIT is the vertex."""

    def vertices(self, cells: np.ndarray) -> np.ndarray:
        """The vertices of cells [..., 2] that lie on the map."""
        return self.vertex_at[cells[..., 0], cells[..., 1]]


def graph_of(obstacles: np.ndarray) -> Graph:
    free = np.ascontiguousarray(~obstacles)
    vertices = np.count_nonzero(free)
    graph = Graph(
        *(np.empty(shape, np.int32) for shape in (free.shape, (vertices, 2), (vertices, 5)))
    )
    _link(free, *graph)
    return graph


@kernel
def _link(
    free: np.ndarray, vertex_at: np.ndarray, cells: np.ndarray, successors: np.ndarray
) -> None:
    """Number the free cells, joining each to the one above it and the one to its left."""
    vertex = 0
    for row in range(free.shape[0]):
        for col in range(free.shape[1]):
            vertex_at[row, col] = vertex if free[row, col] else NOWHERE
            if not free[row, col]:
                continue
            cells[vertex, 0], cells[vertex, 1] = row, col
            above = vertex_at[row - 1, col] if row else NOWHERE
            left = vertex_at[row, col - 1] if col else NOWHERE
            moves = successors[vertex]
            moves[WAIT], moves[UP], moves[LEFT] = vertex, above, left
            moves[DOWN] = moves[RIGHT] = NOWHERE
            if above != NOWHERE:
                successors[above, DOWN] = vertex
            if left != NOWHERE:
                successors[left, RIGHT] = vertex
            vertex += 1


@kernel
def components(successors: np.ndarray) -> np.ndarray:
    """int32 (vertices,): labels from 0 that are equal where one vertex can reach the other."""
    labels = np.full(len(successors), -1, dtype=np.int32)
    stack = np.empty(len(successors), dtype=np.int32)
    count = 0
    for seed in range(len(successors)):
        if labels[seed] >= 0:
            continue
        labels[seed], stack[0], size = count, seed, 1
        while size:
            size -= 1
            for there in successors[stack[size]]:
                if there != NOWHERE and labels[there] < 0:
                    labels[there], stack[size] = count, there
                    size += 1
        count += 1
    return labels


def largest_part(graph: Graph) -> np.ndarray:
    """int (N,), the vertices of the largest connected part."""
    labels = components(graph.successors)
    return np.flatnonzero(labels == np.bincount(labels, minlength=1).argmax())
