"""A map's free cells as numbered vertices, and shortest distances between them."""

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
WAIT, UP, DOWN, LEFT, RIGHT = range(5)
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


def distances_to(graph: Graph, goals: np.ndarray) -> np.ndarray:
    """uint16 (goals, vertices): the steps from every vertex to each goal vertex."""
    tables = np.empty((len(goals), len(graph.cells)), dtype=np.uint16)
    fill_distances(graph, goals, tables)
    return tables


def fill_distances(graph: Graph, goals: np.ndarray, tables: np.ndarray) -> None:
    """Overwrite the first rows of `tables`, uint16 (≥ goals, ≥ vertices), one for each goal."""
    if not _breadth_first(graph.successors, goals, tables):
        raise mofc.InputError(
            f"The map has a route of more than {UNREACHABLE - 1} steps, which is the limit. "
            "Crop it or use larger cells."
        )


@kernel
def _breadth_first(successors: np.ndarray, goals: np.ndarray, tables: np.ndarray) -> bool:
    """Search outward from each goal. False if a distance would not fit the table's type."""
    queue = np.empty(4 * len(successors), dtype=np.uint32)
    for index, goal in enumerate(goals):
        table = tables[index]
        table[:] = UNREACHABLE
        table[goal], queue[0] = 0, goal
        head, tail, steps = np.uint64(0), np.uint64(1), 0
        while head < tail:
            if steps == UNREACHABLE:
                return False
            layer, head, steps = queue[head:tail], tail, steps + 1
            # No branches, which obstacles would make the processor mispredict.
            for here in layer:
                for action in range(UP, RIGHT + 1):
                    beside = successors[here, action]
                    there = np.uint32(here if beside == NOWHERE else beside)
                    known = table[there]
                    table[there], queue[tail] = min(known, steps), there
                    tail += np.uint64(known == UNREACHABLE)
    return True


@kernel
def steps_between(graph: Graph, starts: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """float32 (pairs,), the steps from each start vertex to its goal; infinite if cut off.

    By A*. On a grid a step keeps the estimate or raises it by 2, so two stacks are the queue.
    """
    steps, cells = np.full(len(starts), np.inf, dtype=np.float32), graph.cells
    closed_by = np.full(len(cells), -1, dtype=np.int32)
    stacks, sizes = np.empty((2, 4 * len(cells)), dtype=np.int32), np.empty(2, dtype=np.int64)
    for pair, goal in enumerate(goals):
        stacks[0, 0], sizes[0], sizes[1], detours = starts[pair], 1, 0, 0
        while sizes[0] + sizes[1]:
            detours += sizes[detours % 2] == 0
            sizes[detours % 2] -= 1
            here = stacks[detours % 2, sizes[detours % 2]]
            if here == goal:
                steps[pair] = np.abs(cells[goal] - cells[starts[pair]]).sum() + 2 * detours
                break
            if closed_by[here] == pair:
                continue
            closed_by[here] = pair
            down, right = cells[goal, 0] - cells[here, 0], cells[goal, 1] - cells[here, 1]
            for way, away in enumerate((down >= 0, down <= 0, right >= 0, right <= 0)):
                there, stack = graph.successors[here, UP + way], (detours + away) % 2
                if there != NOWHERE and closed_by[there] != pair:
                    stacks[stack, sizes[stack]] = there
                    sizes[stack] += 1
    return steps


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
