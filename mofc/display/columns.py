"""Tables that never wrap a cell: columns that do not fit follow in a further table."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from mofc.display.console import out


class Line(NamedTuple):
    """A name and its cells. A line without cells is a heading, and may be of any length."""

    name: str
    cells: Sequence[str] = ()
    style: str = ""


def fits(lines: Sequence[Line], gap: int) -> bool:
    return sum(_widths(lines, gap)) <= out.width


def print_columns(header: Line, lines: Sequence[Line], gap: int = 2) -> None:
    first, *widths = _widths([header, *lines], gap)
    parts: list[list[int]] = [[]]
    for column, width in enumerate(widths):
        if parts[-1] and first + sum(widths[taken] for taken in parts[-1]) + width > out.width:
            parts.append([])
        parts[-1].append(column)
    for part in parts:
        out.print()
        for line in (header, *lines):
            text = set_cell_size(line.name, first) if line.cells else line.name
            for column in part if line.cells else ():
                text += " " * (widths[column] - cell_len(line.cells[column])) + line.cells[column]
            out.print(Text(text.rstrip(), line.style), soft_wrap=True)
            if line is header:
                out.print("─" * cell_len(text), style="dim", soft_wrap=True)


def _widths(lines: Sequence[Line], gap: int) -> list[int]:
    columns = zip(*((line.name, *line.cells) for line in lines if line.cells), strict=True)
    return [max(map(cell_len, texts)) + gap * (index > 0) for index, texts in enumerate(columns)]
