"""Paths that never collide, as each vertex's stays in order of time.

A timetable lets stays overlap and reads them all. Here the stay at any step is found by
bisection, which is what keeps a search quick among thousands of paths. The gap before a stay is a
safe interval, and goes by that stay's row; each vertex ends with a stay that begins at FOREVER.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOBODY
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import lean
from mofc_plugins.planners.search.timetable import FOREVER

STAY = np.dtype([("first", np.int32), ("last", np.int32), ("owner", np.int32)])
SPAN = np.dtype([("begin", np.int32), ("end", np.int32), ("limit", np.int32)])
SPARE = -1
"""The last span is the rows that no vertex has yet."""


class Intervals(NamedTuple):
    spans: np.ndarray
    """SPAN (vertices + 1,): a vertex's rows are begin to end inclusive, and may grow to limit."""
    stays: np.ndarray
    """STAY (rows,)."""


def new_intervals(traffic: np.ndarray) -> Intervals:
    """No stays yet, but room for about `traffic`, int (vertices,), and to grow to many more."""
    room = traffic + traffic // 4 + 1
    spans = np.empty(len(traffic) + 1, dtype=SPAN)
    spans["begin"][0], spans["begin"][1:] = 0, room.cumsum()
    spans["end"] = spans["begin"]
    spans["limit"][:-1], spans["limit"][SPARE] = spans["begin"][1:], 4 * room.sum() + 2**16
    stays = np.empty(spans["limit"][SPARE], dtype=STAY)
    stays[spans["begin"][:-1]] = FOREVER, FOREVER, NOBODY
    return Intervals(spans, stays)


@lean
def overflowed(table: Intervals) -> bool:
    """Whether a stay was dropped for want of rows. Such a table is safe to use, but wrong."""
    return table.spans[SPARE].begin > table.spans[SPARE].limit


@lean
def stay_after(table: Intervals, vertex: int, step: int) -> int:
    """The row of the vertex's first stay that begins after `step`."""
    row, count = int64(table.spans[vertex].begin), table.spans[vertex].end + 1
    count -= row
    while count > 1:
        half = count >> 1
        row += half * (table.stays[row + half - 1].first <= step)
        count -= half
    return row


@lean
def owner_at(table: Intervals, vertex: int, step: int) -> int:
    """The agent on the vertex at that step, or NOBODY."""
    row = stay_after(table, vertex, step) - 1
    if row < table.spans[vertex].begin or table.stays[row].last < step:
        return NOBODY
    return table.stays[row].owner


@lean
def free_from(table: Intervals, vertex: int) -> int:
    """The step from which nobody comes to the vertex."""
    span = table.spans[vertex]
    return table.stays[span.end - 1].last + 1 if span.end > span.begin else 0


@lean
def fits(table: Intervals, path: np.ndarray) -> bool:
    """Whether an agent could follow the path, and then stay at its end, without a collision."""
    for step in range(len(path)):
        here, before = int64(path[step]), int64(path[max(step - 1, 0)])
        if owner_at(table, here, step) != NOBODY:
            return False
        leaver = owner_at(table, here, step - 1)
        if leaver != NOBODY and leaver == owner_at(table, before, step):
            return False
    return free_from(table, int64(path[-1])) < len(path)


@lean
def lay(table: Intervals, agent: int, path: np.ndarray) -> None:
    """Enter a path that fits, int32 (steps + 1,). The agent stays on its last vertex forever."""
    spans, stays = table
    first = 0
    for step, vertex in enumerate(path):
        final = step == len(path) - 1
        if not final and path[step + 1] == vertex:
            continue
        span = spans[vertex]
        if span.end + 1 == span.limit and not _enlarge(table, int64(vertex)):
            return
        span.end += 1
        row = int64(span.end)
        while row > span.begin and stays[row - 1].first > first:
            stays[row] = stays[row - 1]
            row -= 1
        stays[row].first, stays[row].last = first, FOREVER - 1 if final else step
        stays[row].owner = agent
        first = step + 1


@lean
def lift(table: Intervals, path: np.ndarray) -> None:
    """Remove a path that was laid."""
    spans, stays = table
    if overflowed(table):
        return
    for step, vertex in enumerate(path):
        if step and path[step - 1] == vertex:
            continue
        span = spans[vertex]
        for row in range(stay_after(table, int64(vertex), step), span.end + 1):
            stays[row - 1] = stays[row]
        span.end -= 1


@lean
def _enlarge(table: Intervals, vertex: int) -> bool:
    """Move a full vertex to twice as many spare rows, if there are that many."""
    span, spare = table.spans[vertex], table.spans[SPARE]
    if overflowed(table):
        return False
    begin, count = spare.begin, span.limit - span.begin
    spare.begin += 2 * count
    if overflowed(table):
        return False
    for offset in range(count):
        table.stays[begin + offset] = table.stays[span.begin + offset]
    span.begin, span.end, span.limit = begin, begin + count - 1, spare.begin
    return True
