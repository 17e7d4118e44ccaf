"""One-way lanes: distance maps that steer a team out of head-on meetings in corridors.

Corridors one cell wide get directions, which alternate from each row or column of them to the next.
A step against one stays legal, but counts as longer.
"""

import numpy as np

from mofc_plugins.grid.graph import LEFT, NOWHERE, REVERSE, RIGHT, UNREACHABLE, UP, Graph
from mofc_plugins.grid.kernel import kernel


def wrong_ways(obstacles: np.ndarray) -> np.ndarray:
    """int (height, width): the action that enters each cell against its lane, or 0."""
    free = np.pad(~obstacles, 1)
    above, below, left, right = free[:-2, 1:-1], free[2:, 1:-1], free[1:-1, :-2], free[1:-1, 2:]
    across = ~obstacles & left & right & ~above & ~below
    along = ~obstacles & above & below & ~left & ~right
    rows, cols = across.any(axis=1).cumsum() % 2, along.any(axis=0).cumsum() % 2
    return across * (LEFT + rows[:, None]) + along * (UP + cols)


@kernel
def fill_lane_distances(
    graph: Graph, wrong: np.ndarray, toll: int, goals: np.ndarray, tables: np.ndarray
) -> None:
    """As `fill_distances`, with `toll` more for each step that is `wrong`."""
    room = len(graph.successors) + 1
    ring, queued = np.empty(room, dtype=np.int32), np.zeros(room, dtype=np.bool_)
    for index, goal in enumerate(goals):
        table = tables[index]
        table[:] = UNREACHABLE
        table[goal], ring[0] = 0, goal
        head, tail = 0, 1
        while head != tail:
            here, head = ring[head], (head + 1) % room
            queued[here], tolled = False, REVERSE[wrong[graph.cells[here, 0], graph.cells[here, 1]]]
            for action in range(UP, RIGHT + 1):
                there = graph.successors[here, action]
                steps = min(table[here] + 1 + toll * (action == tolled), UNREACHABLE - 1)
                if there != NOWHERE and steps < table[there]:
                    table[there] = steps
                    if not queued[there]:
                        ring[tail], queued[there], tail = there, True, (tail + 1) % room
