"""The results page, in Markdown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

import mofc
from benchmarks.reproduce.entrants import FORMATION, Entrant, Study
from mofc.evaluation.results import Row
from mofc.evaluation.statistics import Estimate, mean_of

INTRODUCTION = """# Results

This page is the output of `make reproduce MAPS=DIR`, which regenerates the tables of Lin (2023) \
with our solvers. `DIR` holds the [MovingAI maps](https://movingai.com/benchmarks/mapf.html). It \
goes on from where it was stopped; delete `results/` to start afresh. `QUICK=1` tries it out on 2 \
instances a cell. ± gives a 95% interval, and *published* rows are the authors' figures.

## Where the protocol differs

- The published instances were not released. Ours are drawn by the same rules, each formation \
task with a map of its own, and many rows have fewer than the published 100 or 300.
- We charge a failure its cost at the step limit. The published formation averages appear to cover \
solved instances only, so compare those with "MIX where solved".
- Planners get one core and the seconds below, where the thesis gives 20 to 300. Ours plan again \
when the formation changes; the published ones appear not to.
- Our policies run behind the collision shield unless a row says "no shield". The published ones \
have none.
- The `-paper` recipes are trained here, for minutes on a CPU. The thesis gives no training \
length. The curriculum of `sacha-paper` ends at 8 agents on 25×25, where the published one goes on \
to 72 on 100×100.
"""
TITLES = {
    "maif": "Moving in formation",
    "maif-preferences": "One policy, five preferences",
    "maif-sizes": "The formation's size",
    "maif-dynamic": "A change of formation",
}
FORMATION_FIGURES = {
    "mix": "MIX",
    "success": "Success, %",
    "time": "Makespan",
    "formation": "Deviation",
}
PATH_FIGURES = {"success": "Success, %", "flowtime": "Mean cost", "time": "Makespan"}
EXCESSES = {
    "flowtime_excess": "Cost over its bound, %",
    "time_excess": "Makespan over its bound, %",
}
TRADE_OFF = """## The trade-off

Each point is a solver's mean under one preference, with the shield on. First 3 agents on 20×20 at \
density 0.15, beside the exact optimum; then 20 agents on 32×32.

![Trade-off curves of 3 agents](results/three-agents.png)

![Trade-off curves of 20 agents](results/twenty-agents.png)
"""
SIGHT = """## What agents see

![Three agents' distance maps, and a formation's track](results/heuristics.png)

![Who hears whom, under SACHA(C) and DHC](results/communication.png)
"""


def render(study: Study, without_maps: str) -> str:
    blocks = [
        INTRODUCTION,
        _table(["Solver", "Instances a cell", "Budget"], _terms(study.entrants)),
    ]
    for name in FORMATION:
        blocks += _formation(study.evaluation(name))
    blocks += [TRADE_OFF, "## Path finding"]
    blocks += _paths(study.evaluation("mapf")) if study.maps else [without_maps]
    return "\n\n".join(block.strip() for block in (*blocks, SIGHT)) + "\n"


def _terms(entrants: Iterable[Entrant]) -> Iterator[list[str]]:
    for entrant in entrants:
        budget = f"{entrant.seconds:g} s an instance" if entrant.seconds else ""
        budget += f"{entrant.steps:,} agent-steps of training" * bool(entrant.steps)
        yield [entrant.title, str(entrant.instances), budget]


def _formation(found: mofc.Evaluation) -> Iterator[str]:
    yield f"## {TITLES[found.suite]}\n\nThe suite `{found.suite}`. Published: {found.source}."
    columns = {label.removesuffix(" agents"): label for label in found.preferences}
    for figure, title in FORMATION_FIGURES.items():
        yield _figure(found.rows, figure, title, columns | {"All": ""})
    failing = [
        row for row in found.rows if row.kind == "solver" and row.overall["success"].mean < 1
    ]
    if failing:
        yield _figure(list(map(_where_solved, failing)), "mix", "MIX where solved", columns)
    if found.preference is None:
        yield _crossed(found)


def _where_solved(row: Row) -> Row:
    each = zip(row.cells, row.samples["mix"], row.samples["success"] > 0, strict=True)
    cells = {cell: {"mix": mean_of(mix[won])} if won.any() else {} for cell, mix, won in each}
    return attrs.evolve(row, cells=cells)


def _crossed(found: mofc.Evaluation) -> str:
    """The shipped policy, given each preference and scored under each."""
    samples = found["mfc-eq"].samples
    lines = [
        [f"given {label}"]
        + [
            _spell(mean_of(weights["time"] * time + weights["formation"] * deviation), "mix")
            for weights in found.preferences.values()
        ]
        for label, time, deviation in zip(
            found.preferences, samples["time"], samples["formation"], strict=True
        )
    ]
    return _table(["MIX of mfc-eq, scored at", *found.preferences], lines)


def _paths(found: mofc.Evaluation) -> Iterator[str]:
    yield f"The suite `mapf`. Published: {found.source}."
    yield "![Success against team size](results/success.png)"
    yield "### At 64 agents"
    largest = {site: cells[64] for site, cells in found.groups.items()}
    for figure, title in EXCESSES.items():
        yield _figure(found.rows, figure, title, largest)
    for site, cells in found.groups.items():
        yield f"### {site}"
        for figure, title in PATH_FIGURES.items():
            yield _figure(found.rows, figure, title, {f"{n} agents": c for n, c in cells.items()})


def _figure(rows: Sequence[Row], figure: str, title: str, columns: Mapping[str, str]) -> str:
    """A line for each row that has the figure. `columns` gives each heading's cell; "" is all."""
    lines = []
    for row in rows:
        name = "average_step" if (row.kind, figure) == ("published", "flowtime") else figure
        found = [row.cells.get(cell, row.overall).get(name) for cell in columns.values()]
        if any(found):
            label = row.title.replace("*", r"\*") + ", *published*" * (row.kind == "published")
            lines.append([label, *(_spell(value, figure) if value else "" for value in found)])
    return _table([title, *columns], lines)


def _spell(value: Estimate, figure: str) -> str:
    if figure == "success":
        ends = (
            "" if value.low is None else f" ({100 * value.low:.0f}–{100 * (value.high or 0):.0f})"
        )
        return f"{100 * value.mean:.1f}".removesuffix(".0") + ends
    margin = 0 if value.high is None else value.high - value.mean
    return f"{value.mean:.1f}" + f" ±{margin:.1f}" * (margin >= 0.05)


def _table(head: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(head) - 1)]
    return "\n".join(f"| {' | '.join(line)} |" for line in (head, rule, *lines))
