"""Progress on stderr: a live bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from mofc.display.console import err

LINE_SECONDS = 15


@contextmanager
def progress_bar(task: str) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and the latest news."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=16),
        TaskProgressColumn(),
        TimeRemainingColumn(compact=True, elapsed_when_finished=True),
        TextColumn("{task.fields[news]}", markup=False),
    )
    with Progress(*columns, console=err, refresh_per_second=4, disable=not err.is_terminal) as bar:
        row, printed = bar.add_task(task, total=1, news=""), time.monotonic()

        def show(done: float, news: str) -> None:
            nonlocal printed
            bar.update(row, completed=done, news=news)
            if bar.disable and (done == 1 or time.monotonic() > printed + LINE_SECONDS):
                err.print(f"{task} {done:4.0%} {news}", soft_wrap=True)
                printed = time.monotonic()

        yield show
