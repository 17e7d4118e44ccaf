"""Shortest distances on a map's graph."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

import mofc
from mofc_plugins.grid.graph import NOWHERE, RIGHT, UNREACHABLE, UP, Graph
from mofc_plugins.grid.kernel import CORES, kernel

BATCH_ENTRIES = 2**21
"""Distances worked out between two looks at the clock: about twenty milliseconds' worth."""


def distances_to(graph: Graph, goals: np.ndarray) -> np.ndarray:
    """uint16 (goals, vertices): the steps from every vertex to each goal vertex."""
    tables = np.empty((len(goals), len(graph.cells)), dtype=np.uint16)
    fill_distances(graph, goals, tables)
    return tables


def fill_distances(
    graph: Graph, goals: np.ndarray, tables: np.ndarray, deadline: mofc.Deadline | None = None
) -> bool:
    """Overwrite the first rows of `tables`, uint16 (≥ goals, ≥ vertices), one for each goal.

    A large job is shared among the cores. False if the deadline passes before it is done.
    """
    batch = max(1, BATCH_ENTRIES // len(graph.cells))

    def fill(first: int) -> bool:
        if first and deadline and deadline.expired:
            return False
        if not _breadth_first(graph.successors, goals[first : first + batch], tables[first:]):
            raise mofc.InputError(
                f"The map has a route of more than {UNREACHABLE - 1} steps, which is the limit. "
                "Crop it or use larger cells."
            )
        return True

    fill(0)  # on this thread, so that no other looks at the clock during compilation
    if batch >= len(goals):
        return True
    with ThreadPoolExecutor(CORES) as pool:
        # Leaving `map` early, on Ctrl-C too, cancels the batches that have not begun.
        return all(pool.map(fill, range(batch, len(goals), batch)))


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
