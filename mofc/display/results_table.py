"""An evaluation as tables."""

from collections.abc import Iterable, Mapping

from rich import box
from rich.table import Table

from mofc.display.console import out
from mofc.evaluation.results import Evaluation, Row
from mofc.evaluation.statistics import Estimate


def print_evaluation(evaluation: Evaluation, cells: bool = True) -> None:
    """Each cell, then their mean. Cells that differ in preference have no mean."""
    preference, rows = evaluation.preference, evaluation.rows
    weights = f"preference {preference}" if preference else "each cell under its own preference"
    count = len(evaluation.preferences)
    out.print(
        f"\n{evaluation.suite}: {count} × {evaluation.instances} instances, {weights}", style="bold"
    )
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    table.add_column("solver", overflow="fold", min_width=12)
    table.add_column("shield")
    headings = [f"{name}\n{figure}".strip() for name, figure in evaluation.objectives.items()]
    for heading in ("success %", *headings, "MIX"):
        table.add_column(heading, justify="right", overflow="fold")
    figures = ("success", *evaluation.objectives, "mix")
    by_cell = cells or preference is None
    for label in evaluation.preferences if by_cell else ():
        _add_section(table, label, figures, ((row, row.cells[label]) for row in rows))
    if preference:
        _add_section(table, "all cells" * by_cell, figures, ((row, row.overall) for row in rows))
    out.print(table)
    for note in _notes(evaluation):
        out.print(note, style="dim")


def _add_section(
    table: Table,
    label: str,
    figures: Iterable[str],
    rows: Iterable[tuple[Row, Mapping[str, Estimate]]],
) -> None:
    if label:
        table.add_row(label, style="bold")
    for row, estimates in rows:
        table.add_row(
            " " * bool(label) + row.name + ", published" * (row.kind == "published"),
            {True: "on", False: "off", None: ""}[row.shield],
            *(_cell(name, estimates.get(name)) for name in figures),
            style=None if row.kind == "solver" else "dim",
        )


def _cell(name: str, estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    mean, low, high = estimate.mean, estimate.low, estimate.high
    if name == "success":
        return _percent(mean) + (
            f" [{_percent(low)}, {_percent(high)}]" if low is not None and high else ""
        )
    digits = 1 if abs(mean) >= 10 else 2
    return f"{mean:.{digits}f}" + ("" if high is None else f" ±{high - mean:.{digits}f}")


def _percent(share: float) -> str:
    return "100" if share == 1 else f"{min(100 * share, 99.9):.1f}"


def _notes(evaluation: Evaluation) -> Iterable[str]:
    yield "95% intervals. MIX is the weighted sum. A failure is charged to the step limit."
    if evaluation.source:
        yield f"Published: {evaluation.source}."
    for row in evaluation.rows:
        if row.ignored:
            yield f"{row.name} does not optimise {', '.join(row.ignored)}."
