"""The terminal. Markup is off and control codes are masked, so that users' text stays text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from mofc.errors import printable


class _Terminal(Console):
    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterator[Segment]:
        for piece in super().render(renderable, options):
            yield piece if piece.control else piece._replace(text=printable(piece.text))


out = _Terminal(markup=False, emoji=False, highlight=False)
err = _Terminal(markup=False, emoji=False, highlight=False, stderr=True)


def print_lines(*lines: str) -> None:
    """Print without wrapping, so that a line can be copied, and with nothing invisible."""
    for line in lines:
        out.print("".join(c if c.isprintable() else "?" for c in line), soft_wrap=True)


@contextmanager
def working(task: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner on stderr, and yield a function that puts the latest news beside it."""
    with err.status(Text(task)) as status:
        yield lambda news: status.update(Text(f"{task}: {news}"))
