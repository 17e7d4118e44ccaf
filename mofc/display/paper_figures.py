"""Saved runs as figures one column wide. Markers and dashes tell lines apart, also in grey."""

import io
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mofc.display.success_plot import MARKERS
from mofc.evaluation.comparison import Comparison

COLUMN_INCHES = 3.4
COLOURS = ("#000000", "#d55e00", "#0072b2", "#009e73", "#cc79a7")
DASHES = ("-", "--", "-.", ":")
STYLE: Any = {
    "text.parse_math": False,  # Names stay text.
    "font.size": 8,
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1,
    "lines.markersize": 3.5,
}


def curves(found: Comparison) -> bytes:
    return _render(found, [_curves], "pdf")


def fronts(found: Comparison) -> bytes | None:
    """None unless some group has a front."""
    return _render(found, [_fronts], "pdf") if any(_front_points(found)) else None


def sweep_plot(found: Comparison) -> bytes:
    return _render(found, [_curves, *[_scores] * bool(found.scores)], "png")


def _render(
    found: Comparison, panels: list[Callable[[Axes, Comparison], None]], kind: str
) -> bytes:
    picture = io.BytesIO()
    with rc_context(STYLE):
        size = COLUMN_INCHES * len(panels), 2.4 + 0.16 * len(found.groups)
        figure = Figure(size, layout="constrained")
        for axes, draw in zip(
            figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
        ):
            draw(axes, found)
        lines = figure.axes[0].get_lines()
        figure.legend(lines, [str(line.get_gid()) for line in lines], loc="outside lower center")
        figure.savefig(picture, format=kind, dpi=200)
    return picture.getvalue()


def _styles() -> Iterator[dict[str, Any]]:
    for colour, dashes, marker in zip(
        *map(itertools.cycle, (COLOURS, DASHES, MARKERS)), strict=True
    ):
        yield {"color": colour, "linestyle": dashes, "marker": marker}


def _curves(axes: Axes, found: Comparison) -> None:
    """From the first validation after the start, since an untrained policy dwarfs the rest."""
    for name, style in zip(found.groups, _styles(), strict=False):
        steps, values = found.curve(name, "validation/mix")
        steps, values = steps[1:], values[1:]
        millions, means = np.divide(steps, 1e6), [value.mean for value in values]
        axes.plot(millions, means, gid=name, **style)
        if len(found.groups[name]) > 1:
            lows, highs = (np.array([getattr(v, end) for v in values]) for end in ("low", "high"))
            axes.fill_between(millions, lows, highs, color=style["color"], alpha=0.12, linewidth=0)
    axes.set(xlabel="million agent-steps", ylabel="validation MIX")
    axes.locator_params(axis="x", nbins=5)


def _scores(axes: Axes, found: Comparison) -> None:
    scores = [score for score in found.scores if score.suite == found.scores[0].suite]
    for place, (score, style) in enumerate(zip(scores, _styles(), strict=False)):
        mix = score.figures["mix"]
        margin = None if mix.high is None else mix.high - mix.mean
        axes.errorbar(mix.mean, place, xerr=margin, capsize=2, **style)
    axes.set_yticks(range(len(scores)), [score.name for score in scores])
    axes.set(xlabel=f"MIX on {scores[0].suite}", ylim=(len(scores) - 0.5, -0.5))


def _fronts(axes: Axes, found: Comparison) -> None:
    """The first two objectives of the first group that has a front."""
    drawn = list(_front_points(found))
    x, y = list(drawn[0][1])[:2]
    for (name, points), style in zip(drawn, _styles(), strict=False):
        if x in points and y in points:
            axes.plot(points[x], points[y], gid=name, **style)
    axes.set(xlabel=x, ylabel=y)


def _front_points(found: Comparison) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    """Each group's figures, as means over seeds for each preference; then baselines."""
    baselines: dict[str, dict[str, np.ndarray]] = {}
    for name, runs in found.groups.items():
        if (first := runs[0]["fronts"]) and len(first["objectives"]) > 1:
            yield name, _mean_points([run["fronts"]["fronts"][0] for run in runs])
            baselines |= {front["name"]: _mean_points([front]) for front in first["fronts"][1:]}
    yield from baselines.items()


def _mean_points(fronts: list[Any]) -> dict[str, np.ndarray]:
    """Less the points at which any seed fails too often to count."""
    counted = np.all([[point["counted"] for point in front["points"]] for front in fronts], axis=0)
    return {
        name: np.mean([[p["figures"][name]["mean"] for p in f["points"]] for f in fronts], 0)[
            counted
        ]
        for name in fronts[0]["points"][0]["figures"]
    }
