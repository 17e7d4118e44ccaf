"""The path-finding benchmark of Lin & Ma (2023), on four MovingAI maps (Stern et al. 2019)."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.suites.generated import scattered


class Site(NamedTuple):
    label: str
    file: str
    free_cells: int
    step_limit: int


SITES = (
    Site("random-32", "random-32-32-10", 922, 256),
    Site("random-64", "random-64-64-10", 3687, 256),
    Site("den312d", "den312d", 2445, 256),
    Site("warehouse", "warehouse-10-20-10-2-1", 5699, 512),
)
FIGURES = ("success", "average_step", "time")
SOURCE = (
    "Lin & Ma 2023 (Table III; success read from Fig. 3) and, for SCRIMP and EPH, Tang et al. 2024 "
    "(Table II), on their own instances and without our shield. EPH keeps the best of 15 runs. "
    '"Average step" is defined as the mean cost. The planners\' figures fit that, but the '
    "learners' lie near the makespan, some below its bound, so compare them with both"
)
WHERE = (
    "Download the MAPF benchmark's maps from https://movingai.com/benchmarks/mapf.html, unpack "
    "them, and give their folder to `mofc evaluate` with --maps DIR. The suites random, rooms, "
    "maze and warehouse need no files."
)


def mapf(maps: Path | None = None, agents: Sequence[int] = mofc.TEAM_SIZES) -> mofc.Suite:
    """The published protocol: 4 to 64 agents on four MovingAI maps, which --maps must hold."""
    if maps is None:
        raise mofc.InputError(f"The suite mapf runs on maps that do not come with mofc. {WHERE}")
    if missing := [f"{s.file}.map" for s in SITES if not (maps / f"{s.file}.map").is_file()]:
        raise mofc.InputError(f"{maps} does not hold {', '.join(missing)}. {WHERE}")
    cells = [cell for site in SITES for cell in _cells(site, maps / f"{site.file}.map", agents)]
    return mofc.Suite(cells, mofc.PATH_FINDING, instances=300, source=SOURCE)


def _cells(site: Site, path: Path, agents: Sequence[int]) -> list[mofc.Cell]:
    obstacles = mofc.read_map(path).obstacles
    if (free := np.count_nonzero(~obstacles)) != site.free_cells:
        raise mofc.InputError(
            f"{path} has {free} free cells, but the benchmark's has {site.free_cells}. {WHERE}"
        )
    return [
        mofc.team_cell(
            site.label,
            size,
            scattered(site.file, lambda _: obstacles, size, site.step_limit),
            published=_published(site, size),
        )
        for size in agents
    ]


def _published(site: Site, agents: int) -> dict[str, dict[str, float]]:
    lines = Path(__file__).with_name("mapf.csv").read_text(encoding="utf-8").splitlines()
    return {
        row["method"]: {name: float(row[name]) for name in FIGURES if row[name]}
        for row in csv.DictReader(lines)
        if (row["map"], row["agents"]) == (site.file, str(agents))
    }
