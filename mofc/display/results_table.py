"""An evaluation as tables."""

import math
from collections.abc import Iterator, Mapping, Sequence

from mofc.display.columns import Line, fits, print_columns
from mofc.display.console import out
from mofc.evaluation.results import Evaluation, Row
from mofc.evaluation.statistics import Estimate

LONGEST_NAME = 18
HEADINGS = {
    "success": "success %",
    "flowtime": "mean cost",
    "mix": "MIX",
    "blocked_share": "blocked %",
}


def print_evaluation(evaluation: Evaluation, cells: bool = True) -> None:
    """Each cell, then their mean. Cells that differ in preference have no mean."""
    report, preference = _Report(evaluation), evaluation.preference
    labels = list(evaluation.preferences)
    out.print(f"\n{report.title()}", style="bold")
    if preference is None and not cells:
        report.print_across("preference", {label: label for label in labels}, brief=True)
    elif not cells or len(labels) == 1:
        report.print_down([None] if len(labels) > 1 else [labels[0]])
    elif report.one_objective and any(len(group) > 1 for group in evaluation.groups.values()):
        for group, sizes in evaluation.groups.items():
            report.print_across(f"{group}, agents:", {str(n): cell for n, cell in sizes.items()})
        report.print_down([None])
    else:
        report.print_down([*labels, None] if preference else [*labels])
    out.print()
    for note in report.notes(brief=not cells):
        out.print(note, style="dim")
    if evaluation.plot:
        out.print(f"Plot: {evaluation.plot}", soft_wrap=True)


class _Report:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        weighed = {n for p in evaluation.preferences.values() for n, w in p.items() if w}
        self.one_objective = len(weighed) == 1
        """Then MIX would repeat a column, and the excess over the bounds takes its room."""
        self.figures = ["success", *evaluation.objectives, *["mix"] * (not self.one_objective)]
        if "throughput" in evaluation.rows[0].overall:
            self.figures = ["success", "throughput", *self.figures[1:] * (not self.one_objective)]
        long = dict.fromkeys(row.name for row in evaluation.rows if len(row.name) > LONGEST_NAME)
        self.short = {name: f"[{n}] …{name[5 - LONGEST_NAME :]}" for n, name in enumerate(long, 1)}
        self.shown: set[Row] = set()

    def title(self) -> str:
        found, preference = self.evaluation, self.evaluation.preference
        count = sum(not math.isnan(value) for value in found.rows[0].samples["success"].flat)
        cells = len(found.preferences)
        even = cells > 1 and count == cells * found.instances
        size = f"{cells} × {found.instances}" if even else str(count)
        weights = f", preference {preference}" if preference and not self.one_objective else ""
        return f"{found.suite}: {size} instance{'s' * (count > 1)}{weights}"

    def print_down(self, labels: list[str | None]) -> None:
        """A column for each figure, and a section for each cell; None is all cells."""
        acts = any(row.shield is not None for row in self.evaluation.rows)
        headings = [self._heading(figure) for figure in self.figures]
        corner = "solver" if len(labels) > 1 else labels[0] or "all cells"
        header = Line(corner, ["shield"] * acts + headings + ["blocked"] * acts, "bold")
        # Where room is short, the objectives give up their intervals first, and MIX last.
        own = tuple(self.evaluation.objectives)
        for bare, gap in (((), 2), (own, 2), (own, 1), ((*own, "success"), 1), (self.figures, 1)):
            lines = []
            for label in labels:
                if len(labels) > 1:
                    lines.append(Line(label or "all cells", style="bold"))
                lines += self._section(label, acts, bare, indent=len(labels) > 1)
            if fits([header, *lines], gap):
                break
        print_columns(header, lines, gap)

    def print_across(self, title: str, columns: Mapping[str, str], brief: bool = False) -> None:
        """A column for each cell, by its heading, and a section for each figure."""
        rows = [row for row in self.evaluation.rows if not (brief and row.kind == "bound")]
        published = (f for r in rows if r.kind == "published" for c in r.cells.values() for f in c)
        extra = [] if brief else [*(f for f in published if f != "mix"), "blocked_share"]
        suffixes = ("", "_excess") if self.one_objective else ("",)
        own = [figure + suffix for figure in self.figures for suffix in suffixes]
        lines = []
        for figure in dict.fromkeys([*own, *extra]):
            section = []
            for row in rows:
                texts = [self._text(row, cell, figure) for cell in columns.values()]
                if any(texts):
                    name = self._name(row) + ", no shield" * (row.shield is False)
                    section.append(Line(f" {name}", texts, _style(row)))
            if section:
                lines += [Line(self._heading(figure), style="bold"), *section]
        print_columns(Line(title, list(columns), "bold"), lines)

    def notes(self, brief: bool) -> Iterator[str]:
        found = self.evaluation
        solvers = [row for row in found.rows if row.kind == "solver"]
        legend = ["A failure is charged to the step limit."]
        legend += ["+% is over the bound." if self.one_objective else "MIX is the weighted sum."]
        legend += ["Intervals are 95%; the JSON has them all."]
        if any(row.shield for row in solvers):
            legend += ["The shield is on unless a row says otherwise."]
        if not brief and any(row.shield is not None for row in solvers):
            legend += ["Blocked moves are those that the shield replaced or a collision cancelled."]
        if any(row.seeds > 1 for row in solvers):
            legend += ["A sweep's rows are means over its seeds, with intervals over the seeds."]
        yield " ".join(legend)
        if any(row.kind == "published" for row in self.shown):
            yield f"† Published: {found.source}." if found.source else "† Published."
        yield from (f"{short} is {name}" for name, short in self.short.items())
        yield from dict.fromkeys(
            f"{self._name(row)} does not optimise {', '.join(row.ignored)}."
            for row in solvers
            if row.ignored
        )
        for row in solvers:
            for reason in dict.fromkeys(r for cell in row.troubles.values() for r in cell):
                where = [
                    f"{c[reason]} of {label}" for label, c in row.troubles.items() if reason in c
                ]
                yield f"{row.title}, on {'; '.join(where)}, {reason.removesuffix('.')}."

    def _section(
        self, label: str | None, acts: bool, bare: Sequence[str], indent: bool
    ) -> Iterator[Line]:
        for row in self.evaluation.rows:
            texts = [
                self._text(row, label, figure, figure not in bare, self.one_objective)
                for figure in self.figures
            ]
            if any(texts):
                shield = {True: "on", False: "off", None: ""}[row.shield]
                blocked = self._text(row, label, "blocked_share")
                cells = [shield, *texts, blocked and f"{blocked}%"] if acts else texts
                yield Line(" " * indent + self._name(row), cells, _style(row))

    def _text(
        self, row: Row, label: str | None, figure: str, interval: bool = False, over: bool = False
    ) -> str:
        estimates = row.overall if label is None else row.cells[label]
        if (estimate := estimates.get(figure)) is None:
            return ""
        self.shown.add(row)
        if figure == "success":
            reasons = row.troubles.get(label or "", {})
            refused = not estimate.mean and any(r.startswith("refused") for r in reasons)
            return "refused" if refused else _success(estimate, interval)
        if figure == "blocked_share":
            return f"{100 * estimate.mean:.1f}"
        if figure.endswith("_excess"):
            return f"{estimate.mean:+.1f}%"
        digits = 1 if abs(estimate.mean) >= 10 else 2
        text = f"{estimate.mean:.{digits}f}"
        if over and (excess := estimates.get(f"{figure}_excess")):
            estimate, digits = excess, 1 if excess.mean < 99.95 else 0
            text += f" {excess.mean:+.{digits}f}%"
        if interval and estimate.high is not None:
            text += f" ±{estimate.high - estimate.mean:.{digits}f}"
        return text

    def _heading(self, figure: str) -> str:
        if figure.endswith("_excess"):
            return f"{self._heading(figure.removesuffix('_excess'))} over its bound"
        named = self.evaluation.objectives.get(figure) or HEADINGS.get(figure)
        return named or (
            figure if figure in self.evaluation.objectives else figure.replace("_", " ")
        )

    def _name(self, row: Row) -> str:
        return self.short.get(row.name, row.name) + " †" * (row.kind == "published")


def _success(estimate: Estimate, interval: bool) -> str:
    """In percent. Rounding never hides a failure, nor narrows the interval."""
    text = "100" if estimate.mean == 1 else f"{min(100 * estimate.mean, 99.9):.1f}"
    if interval and estimate.low is not None and estimate.high is not None:
        low, high = math.floor(100 * estimate.low), math.ceil(100 * estimate.high)
        text += f" [{max(low, 0)},{min(high, 100)}]"
    return text


def _style(row: Row) -> str:
    return "" if row.kind == "solver" else "dim"
