"""Keeping a search to its time and its memory."""

import time
from collections.abc import Callable, Iterator

import psutil

import mofc

SLICE_SECONDS = 0.01
LOOK_SECONDS = 0.1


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


class Watch:
    """Looks after a search that runs in Python: its deadline, its memory and its progress."""

    def __init__(self, deadline: mofc.Deadline, report: Callable[[str], None], gigabytes: float):
        self.deadline, self.report = deadline, report
        self._process = psutil.Process()
        self._ceiling = self._process.memory_info().rss + gigabytes * 1e9
        self._next_look = 0.0
        self._news: Callable[[], str] = lambda: "searching"

    def check(self, news: Callable[[], str] | None = None) -> None:
        """Raise CutShort at a limit, and now and then report the latest news. Cheap to call."""
        if self.deadline.expired:
            raise OutOfTime
        self._news = news or self._news
        if self.deadline.elapsed >= self._next_look:
            self._next_look = self.deadline.elapsed + LOOK_SECONDS
            self.report(self._news())
            if self._process.memory_info().rss > self._ceiling:
                raise OutOfMemory
