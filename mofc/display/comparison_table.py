"""A comparison of runs as a table: for the terminal, for LaTeX and for a spreadsheet."""

import itertools
import re
from collections.abc import Iterator, Sequence

from mofc.display.columns import Line, print_columns
from mofc.display.console import out
from mofc.display.results_table import HEADINGS
from mofc.evaluation.comparison import Comparison, Score
from mofc.evaluation.statistics import Estimate
from mofc.storage import as_csv

NOTE = (
    "Intervals are 95%: over seeds, or with one seed over instances. The difference is in MIX, "
    "from the first row's, and is paired."
)
SHIELD = {True: "on", False: "off", None: ""}
LATEX = {"\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}", "±": r"$\pm$"}
LATEX |= {sign: f"${sign}$" for sign in "<>|"} | {sign: f"{{{sign}}}" for sign in "[*"}


def print_comparison(found: Comparison) -> None:
    for header, *rows in _tables(found):
        print_columns(Line(header[0], header[1:], "bold"), [Line(row[0], row[1:]) for row in rows])
    if found.scores:
        out.print(f"\n{NOTE}", style="dim")


def as_latex(found: Comparison) -> str:
    """A booktabs tabular for each suite."""
    lines = [f"% {NOTE}"]
    for table in _tables(found):
        header, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in table)
        lines += [rf"\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}", r"\toprule", header]
        lines += [r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""]
    return "\n".join(lines)


def as_spreadsheet(found: Comparison) -> str:
    rows = [
        [
            score.suite,
            score.name,
            score.seeds,
            score.shield,
            name,
            value.mean,
            value.low,
            value.high,
        ]
        for score in found.scores
        for name, value in {**score.figures, "mix_difference": score.difference}.items()
        if value
    ]
    return as_csv([["suite", "name", "seeds", "shield", "figure", "mean", "low", "high"], *rows])


def _tables(found: Comparison) -> Iterator[list[list[str]]]:
    for suite, group in itertools.groupby(found.scores, lambda score: score.suite):
        scores = list(group)
        figures = list(dict.fromkeys(name for score in scores for name in score.figures))
        headings = [HEADINGS.get(name, name) for name in figures]
        yield [
            [suite, "seeds", "shield", *headings, "difference"],
            *(_row(s, figures) for s in scores),
        ]


def _row(score: Score, figures: Sequence[str]) -> list[str]:
    cells = [
        f"{100 * score.figures[name].mean:.1f}"
        if name == "success"
        else _text(score.figures.get(name))
        for name in figures
    ]
    return [
        score.name,
        str(score.seeds or ""),
        SHIELD[score.shield],
        *cells,
        _text(score.difference),
    ]


def _text(value: Estimate | None) -> str:
    if value is None:
        return ""
    digits = 1 if abs(value.mean) >= 10 else 2
    margin = "" if value.high is None else f" ±{value.high - value.mean:.{digits}f}"
    return f"{value.mean:.{digits}f}{margin}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\~^±<>|\[*&%$#_{}]", lambda sign: LATEX.get(sign[0], "\\" + sign[0]), text)
