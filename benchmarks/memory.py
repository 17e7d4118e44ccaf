"""Peak memory, by sampling: the kernel's own figure for a process starts from its parent's."""

import contextlib
import threading
from typing import Self

import attrs
import psutil


@attrs.define
class MemoryWatch:
    """The most resident bytes that a process and its children are seen to hold."""

    process: psutil.Process = attrs.Factory(psutil.Process)
    seconds_between: float = 0.02
    peak: int = 0
    _done: threading.Event = attrs.Factory(threading.Event)

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    def _watch(self) -> None:
        while not self._done.wait(self.seconds_between):
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [self.process, *self.process.children(recursive=True)]
                self.peak = max(self.peak, sum(member.memory_info().rss for member in family))
