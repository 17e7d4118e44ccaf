"""Fronts as a picture: one panel for each pair of objectives."""

import io
import itertools
from typing import TYPE_CHECKING, Any

import numpy as np

from mofc.display.success_plot import MARKERS
from mofc.evaluation.fronts import Front, Fronts, costs_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def render(found: Fronts, suffix: str = ".png") -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    labels = [f"{name} ({figure})" if figure else name for name, figure in found.objectives.items()]
    side, picture = len(labels) - 1, io.BytesIO()
    with rc_context({"text.parse_math": False}):  # Names stay text.
        figure = Figure((max(7.5, 3.0 * side), max(5.5, 2.6 * side + 1)), layout="constrained")
        for pair in itertools.combinations(range(len(labels)), 2):
            x, y = pair
            axes = figure.add_subplot(side, side, (y - 1) * side + x + 1)
            marks = [_draw(axes, front, list(pair), n) for n, front in enumerate(found.fronts)]
            axes.set(xlabel=labels[x] * (y == side), ylabel=labels[y] * (x == 0))
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_axisbelow(True)
            axes.grid(color="0.92")
        names = [f"{front.title}: hypervolume {front.hypervolume:,.6g}" for front in found.fronts]
        corner = ", ".join(f"{value:.4g}" for value in found.reference.values())
        key = f"Reference point ({corner}). Hollow: dominated."
        if not all(point.counted for front in found.fronts for point in front.points):
            key += f" Cross: solves under {found.min_success:.0%}."
        figure.legend(marks, names, loc="outside lower center", frameon=False, title=key)
        shield = ", shield on" * any(front.shield for front in found.fronts)
        figure.suptitle(f"{found.suite}: mean costs on {found.instances} instance(s){shield}")
        figure.savefig(picture, format=suffix[1:].lower(), dpi=130)
    return picture.getvalue()


def _draw(axes: Axes, front: Front, pair: list[int], index: int) -> Any:
    """A staircase for two objectives. With more, a panel is a projection and has only points."""
    best, style = front.costs, {"color": f"C{index}", "marker": MARKERS[index % len(MARKERS)]}
    beaten = costs_of([point for point in front.points if point.dominated], best.shape[1])
    failing = costs_of([point for point in front.points if not point.counted], best.shape[1])
    lesser: dict[str, Any] = {**style, "linestyle": "", "fillstyle": "none", "alpha": 0.6}
    axes.plot(*beaten[:, pair].T, **lesser)
    lesser["marker"] = "x"
    axes.plot(*failing[:, pair].T, **lesser)
    chief: dict[str, Any] = {**style, "markersize": np.clip(9 - 2 * index, 4, 9), "linewidth": 1}
    line = "-" if best.shape[1] == 2 else ""
    return axes.plot(*best[:, pair].T, linestyle=line, drawstyle="steps-post", **chief)[0]
