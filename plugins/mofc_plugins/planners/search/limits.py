"""Keeping a search to its time and its memory."""

import time
from collections.abc import Iterator

import mofc

SLICE_SECONDS = 0.01


class CutShort(Exception):
    """Ends a search from any depth. The planner catches it and returns what it has."""

    status: mofc.Status


class OutOfTime(CutShort):
    status = "timeout"


class OutOfMemory(CutShort):
    status = "failed"


def slices(deadline: mofc.Deadline, work: int = 64) -> Iterator[int]:
    """Yield budgets of work until the deadline, each sized to take about SLICE_SECONDS.

    Python sees Ctrl-C and the clock only between kernels, so a long search keeps its state in
    arrays and runs as `for work in slices(deadline): if advance(state, work): break`.
    """
    while not deadline.expired:
        started = time.perf_counter()
        yield work
        taken = time.perf_counter() - started
        work = max(1, int(work * SLICE_SECONDS / max(taken, SLICE_SECONDS / 2)))
