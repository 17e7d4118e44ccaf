"""The terminal. Markup is off, so that users' text stays text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


@contextmanager
def working(task: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner on stderr, and yield a function that puts the latest news beside it."""
    with err.status(Text(task)) as status:
        yield lambda news: status.update(Text(f"{task}: {news}"))
