"""Success against team size, with a panel for each map."""

import io
import itertools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from mofc.evaluation.results import Evaluation, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MARKERS = "osD^vph"
PUBLISHED_MARKERS = "x+*<>dXP|."


def can_draw(groups: Mapping[str, Mapping[int, str]]) -> bool:
    return any(len(sizes) > 1 for sizes in groups.values())


def render(evaluation: Evaluation, suffix: str = ".png") -> bytes:
    picture = io.BytesIO()
    draw(evaluation).savefig(picture, format=suffix[1:].lower(), dpi=130)
    return picture.getvalue()


def draw(evaluation: Evaluation) -> Figure:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    count = len(evaluation.groups)
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    lines = math.ceil(count / columns)
    styles = _styles(evaluation)
    height = max(2.9 * lines + 0.7, 0.22 * len(styles) + 0.8)
    with rc_context({"text.parse_math": False}):  # Names stay text.
        figure = Figure((3.8 * columns + 2.6, height), layout="constrained")
        drawn = {}
        for index, (group, cells) in enumerate(evaluation.groups.items()):
            axes = figure.add_subplot(lines, columns, index + 1, title=group)
            for row, style in styles.items():
                drawn[row] = _curve(axes, row, cells, style)
            axes.set_xscale("log")
            axes.set_xticks(list(cells), map(str, cells))
            axes.minorticks_off()
            axes.set(ylim=(-4, 104), xlabel="agents", ylabel="success, %" * (index % columns == 0))
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_axisbelow(True)
            axes.grid(axis="y", color="0.92")
        names = [row.title + ", published" * (row.kind == "published") for row in drawn]
        legend = figure.legend(drawn.values(), names, loc="outside right center", frameon=False)
        legend.set_title("Bands: 95% intervals")
        figure.suptitle(f"{evaluation.suite}: instances solved")
    return figure


def _styles(evaluation: Evaluation) -> dict[Row, dict[str, Any]]:
    """A colour for each solver, dashed without the shield. Published methods are grey."""
    names = list(dict.fromkeys(row.name for row in evaluation.rows if row.kind == "solver"))
    styles, marks = {}, itertools.cycle(PUBLISHED_MARKERS)
    for row in evaluation.rows:
        if row.kind == "solver":
            index = names.index(row.name)
            styles[row] = {
                "color": f"C{index}",
                "marker": MARKERS[index % len(MARKERS)],
                "markersize": 9 - 5 * index / len(names),  # Lines at 100% would hide each other.
                "linestyle": "--" if row.shield is False else "-",
                "fillstyle": "none" if row.shield is False else "full",
            }
        elif any("success" in cell for cell in row.cells.values()):
            styles[row] = {
                "color": "0.55",
                "marker": next(marks),
                "markersize": 5,
                "linewidth": 0.5,
                "zorder": 1,
            }
    return styles


def _curve(axes: Axes, row: Row, cells: Mapping[int, str], style: Mapping[str, Any]) -> Any:
    found = {
        n: row.cells[cell]["success"] for n, cell in cells.items() if "success" in row.cells[cell]
    }
    if row.kind == "solver":
        lows, highs = ([100 * getattr(e, end) for e in found.values()] for end in ("low", "high"))
        axes.fill_between(list(found), lows, highs, color=style["color"], alpha=0.1, linewidth=0)
    return axes.plot(list(found), [100 * share.mean for share in found.values()], **style)[0]
