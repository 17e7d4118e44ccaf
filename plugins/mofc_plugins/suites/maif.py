"""The formation benchmarks of Lin (2023). Each instance has its own map."""

import csv
from pathlib import Path

import mofc
from mofc_plugins.grid.generators import formation_instance
from mofc_plugins.grid.trips import with_second_formation

OBJECTIVES = ("time", "formation")
EVEN = mofc.Preference.parse(None, OBJECTIVES)


def maif() -> mofc.Suite:
    """Teams of 10, 20 and 30 in formation, on maps of side 32, 48 and 64."""
    cells = [_cell("maif", side, agents) for side in (32, 48, 64) for agents in (10, 20, 30)]
    return mofc.Suite(
        cells, EVEN, source="Lin 2023, Table 4.2, on its own instances at λ = 0.5, without a shield"
    )


def maif_preferences() -> mofc.Suite:
    """The same teams of 16 on maps of side 48, under five weights λ on time."""
    cells = [_cell("maif-preferences", 48, 16, weight) for weight in (0.1, 0.3, 0.5, 0.7, 0.9)]
    return mofc.Suite(
        cells, EVEN, source="Lin 2023, Table 4.1, on its own instances, without a shield"
    )


def maif_sizes() -> mofc.Suite:
    """Teams of 16 in boxes of side 7, 9 and 11, on maps of side 32, 48 and 64."""
    cells = [_cell("maif-sizes", side, 16, box=box) for side in (32, 48, 64) for box in (7, 9, 11)]
    return mofc.Suite(
        cells, EVEN, source="Lin 2023, Table 4.3, on its own instances at λ = 0.5, without a shield"
    )


def maif_dynamic() -> mofc.Suite:
    """Teams of 10 to 40 on maps of side 32, which are given a second formation at step 30."""
    cells = [_cell("maif-dynamic", 32, agents) for agents in range(10, 41, 5)]
    source = "Lin 2023, Table 4.4, on its own instances at λ = 0.5, without a shield"
    return mofc.Suite(cells, EVEN, source=f"{source}. Its planners appear not to replan")


def _cell(
    suite: str, side: int, agents: int, weight: float | None = None, box: int = 9
) -> mofc.Cell:
    def instance(index: int) -> mofc.Instance:
        rng = mofc.random_stream("suite", side, agents, index)
        task = formation_instance(rng, side, agents, box)
        return with_second_formation(rng, task, box, 30) if suite == "maif-dynamic" else task

    setting = [suite, str(side), str(agents), str(box), str(weight or "")]
    lines = Path(__file__).with_name("lin-2023.csv").read_text(encoding="utf-8").splitlines()
    published = {
        row["method"]: {name: float(row[name]) for name in ("success", *OBJECTIVES) if row[name]}
        for row in csv.DictReader(lines)
        if [row["suite"], row["side"], row["agents"], row["box"], row["lambda"]] == setting
    }
    if suite == "maif-sizes":
        return mofc.Cell(f"{side}x{side} box {box}", instance, published=published)
    if weight is None:
        return mofc.team_cell(f"{side}x{side}", agents, instance, published=published)
    preference = mofc.Preference.parse((weight, 1 - weight), OBJECTIVES)
    return mofc.Cell(f"λ {weight}", instance, preference, published)
