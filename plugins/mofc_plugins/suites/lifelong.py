"""Lifelong path finding, scored by throughput."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import mofc
from mofc_plugins.grid import maps as families
from mofc_plugins.grid.generators import with_errands
from mofc_plugins.suites.generated import MapMaker, scattered


def lifelong(
    maps: Path | None = None, agents: Sequence[int] = (25, 50, 100), step_limit: int = 512
) -> mofc.Suite:
    """Agents get a new goal on arrival: in 32×64 warehouses, or on the one map in --maps."""
    if maps is None:
        group, make_map = "warehouse", partial(families.warehouse, height=32, width=64, aisle=1)
        return _suite(group, make_map, agents, step_limit)
    obstacles = mofc.read_map(maps).obstacles
    return _suite(maps.stem, lambda _: obstacles, agents, step_limit)


def _suite(group: str, make_map: MapMaker, agents: Sequence[int], step_limit: int) -> mofc.Suite:
    def instance(size: int, index: int) -> mofc.Instance:
        first = scattered(f"lifelong {group}", make_map, size, step_limit)(index)
        return with_errands(mofc.random_stream("suite", size, index), first)

    cells = [mofc.team_cell(group, size, partial(instance, size)) for size in agents]
    return mofc.Suite(cells, mofc.Preference.parse(None, ("underway",)), instances=10)
