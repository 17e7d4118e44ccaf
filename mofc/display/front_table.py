"""Fronts as tables."""

from collections.abc import Iterator

import numpy as np

from mofc.display.columns import Line, print_columns
from mofc.display.console import out
from mofc.evaluation.fronts import Fronts, Point


def print_fronts(found: Fronts) -> None:
    """Each solver's points, then the indicators."""
    out.print(f"\n{found.suite}: fronts on {found.instances} instance(s)", style="bold")
    headings = [figure or name for name, figure in found.objectives.items()]
    lines = []
    for front in found.fronts:
        lines += [Line(front.title, style="bold"), *map(_line, front.points)]
    print_columns(Line(",".join(found.objectives), ["success %", *headings, ""], "bold"), lines)
    scores = [
        Line(f.title, [str(len(f.costs)), f"{f.hypervolume:,.6g}", _number(f.expected_utility)])
        for f in found.fronts
    ]
    print_columns(Line("solver", ["points", "hypervolume", "expected utility"], "bold"), scores)
    out.print()
    for note in _notes(found):
        out.print(note, style="dim")
    for label, path in (("Plot", found.plot), ("CSV", found.csv)):
        if path:
            out.print(f"{label}: {path}", soft_wrap=True)


def _line(point: Point) -> Line:
    weights = ",".join(f"{weight:.3g}" for weight in (point.preference or {}).values())
    verdict = "dominated" if point.dominated else "" if point.counted else "not counted"
    success = "100" if point.success == 1 else f"{min(100 * point.success, 99.9):.1f}"
    figures = [_number(figure.mean) for figure in point.figures.values()]
    return Line(f" {weights or 'any'}", [success, *figures, verdict], "dim" * bool(verdict))


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.3g}" if 0 < abs(value) < 0.1 else f"{value:.2f}"


def _notes(found: Fronts) -> Iterator[str]:
    corner = ", ".join(f"{name}={value:.6g}" for name, value in found.reference.items())
    yield (
        f"The hypervolume's reference point is {corner}. Expected utility is minus the best "
        "weighted cost, averaged over all preferences. Higher is better in both."
    )
    if any(front.shield for front in found.fronts):
        yield "The shield is on."
    if not all(point.counted for front in found.fronts for point in front.points):
        yield f"A point counts if it solves at least {found.min_success:.0%}."
    for front in found.fronts:
        if beyond := np.sum((front.costs >= list(found.reference.values())).any(axis=1)):
            yield f"{front.name} has {beyond} point(s) beyond the reference, which add no volume."
        if front.ignored:
            yield f"{front.name} does not optimise {', '.join(front.ignored)}."
        yield from (f"{front.name} {reason.removesuffix('.')}." for reason in front.troubles)
