"""Safe-interval path planning (Phillips and Likhachev 2011): one agent's earliest arrival.

A state is a vertex and one of its safe intervals, so waiting costs the search nothing.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE, RIGHT, UP
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import lean, roll
from mofc_plugins.planners.search.heap import (
    clear_heap,
    heap_room,
    heap_size,
    new_heap,
    pop,
    push,
)
from mofc_plugins.planners.search.intervals import Intervals, free_from, stay_after

NO_PATH = -1
FRONTIER = 2**18
"""The most states that wait to be expanded. More are dropped."""

MARK = np.dtype(
    [("search", np.int32), ("vertex", np.int32), ("arrival", np.int32), ("parent", np.int32)]
)
TALLY = np.dtype([("searches", np.int64), ("fuel", np.int64)])


class Sipp(NamedTuple):
    successors: np.ndarray
    table: Intervals
    marks: np.ndarray
    """MARK, by the table's rows: how the latest search to get there reached each interval."""
    frontier: np.ndarray
    tally: np.ndarray
    """TALLY (1,). The caller sets the fuel; an expansion burns one, and a search fails without."""
    dice: np.ndarray


def new_sipp(successors: np.ndarray, table: Intervals, dice: np.ndarray) -> Sipp:
    marks, tally = np.zeros(len(table.stays), dtype=MARK), np.zeros(1, dtype=TALLY)
    return Sipp(successors, table, marks, new_heap(FRONTIER), tally, dice)


@lean
def find_path(
    sipp: Sipp,
    distances: np.ndarray,
    start: int,
    goal: int,
    latest: int,
    haste: int,
    path: np.ndarray,
) -> int:
    """A step, up to `latest`, from which an agent can stay on its goal; or NO_PATH.

    distances: uint16 (vertices,), to the goal.
    haste: at 0 the step is the earliest. Each 1 more weighs the distance left by another
        sixteenth, which finds a path sooner and misses none, but may find a later one.
    path: int32 (> latest,), takes a path that fits the table, chosen at random among equals.
    """
    successors, table, marks, frontier, tallies, dice = sipp
    spans, stays = table
    tally, finish = tallies[0], free_from(table, goal)
    if max(finish, distances[start]) > latest:
        return NO_PATH
    tally.searches += 1
    search, row = np.int32(tally.searches), int64(spans[start].begin)
    marks[row].search, marks[row].vertex, marks[row].arrival = search, start, 0
    clear_heap(frontier)
    push(frontier, 0, row << 32)

    while heap_size(frontier) and tally.fuel > 0:
        item = pop(frontier)
        row, arrived = item >> 32, item & 0xFFFFFFFF
        if arrived != marks[row].arrival:
            continue
        if row == spans[goal].end:
            _trace(marks, row, path)
            return arrived
        tally.fuel -= 1
        here, evicted = marks[row].vertex, stays[row].first
        for action in range(UP, RIGHT + 1):
            there = int64(successors[here, action])
            if there == NOWHERE:
                continue
            left = int64(distances[there])
            last_arrival = min(evicted, latest - left)
            if arrived >= last_arrival:
                continue
            span = spans[there]
            for gap in range(stay_after(table, there, arrived + 1), span.end + 1):
                opens = stays[gap - 1].last + 1 if gap > span.begin else 0
                if opens > last_arrival:
                    break
                swaps = opens == evicted and stays[gap - 1].owner == stays[row].owner
                arrival, mark = max(opens, arrived + 1), marks[gap]
                if swaps or arrival >= stays[gap].first:
                    continue
                if (mark.search != search or arrival < mark.arrival) and heap_room(frontier):
                    mark.search, mark.vertex = search, there
                    mark.arrival, mark.parent = arrival, row
                    estimate = 16 * max(arrival + left, finish) + haste * left
                    key = estimate << 32 | left << 8 | roll(dice, 256)
                    push(frontier, key, gap << 32 | arrival)
    return NO_PATH


@lean
def _trace(marks: np.ndarray, row: int, path: np.ndarray) -> None:
    for step in range(marks[row].arrival, -1, -1):
        if step < marks[row].arrival:
            row = marks[row].parent
        path[step] = marks[row].vertex
