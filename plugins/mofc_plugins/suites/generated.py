"""Path finding on generated maps. Each instance has its own map."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

import mofc
from mofc_plugins.grid import maps
from mofc_plugins.grid.generators import scatter

type MapMaker = Callable[[np.random.Generator], np.ndarray]


def random(agents: Sequence[int] = mofc.TEAM_SIZES) -> mofc.Suite:
    """4 to 64 agents on 32×32 maps of random obstacles, at densities 0.1, 0.2 and 0.3."""
    square = partial(maps.random, height=32, width=32)
    groups = {f"density {share}": partial(square, density=share) for share in (0.1, 0.2, 0.3)}
    return _suite(groups, agents, step_limit=256)


def rooms(agents: Sequence[int] = mofc.TEAM_SIZES) -> mofc.Suite:
    """4 to 64 agents on 32×32 maps of rooms about 4 or 8 cells across, with doors 1 wide."""
    square = partial(maps.rooms, height=32, width=32, door=1)
    groups = {f"room {size}": partial(square, room=size) for size in (4, 8)}
    return _suite(groups, agents, step_limit=256)


def maze(agents: Sequence[int] = mofc.TEAM_SIZES) -> mofc.Suite:
    """4 to 64 agents in 32×32 mazes with some loops, and corridors 1 or 2 wide."""
    square = partial(maps.maze, height=32, width=32, loops=0.2)
    groups = {f"corridor {size}": partial(square, corridor=size) for size in (1, 2)}
    return _suite(groups, agents, step_limit=512)


def warehouse(agents: Sequence[int] = mofc.TEAM_SIZES) -> mofc.Suite:
    """4 to 64 agents in 32×64 warehouses, with aisles 1 or 2 wide."""
    hall = partial(maps.warehouse, height=32, width=64)
    groups = {f"aisle {size}": partial(hall, aisle=size) for size in (1, 2)}
    return _suite(groups, agents, step_limit=512)


def scattered(
    name: str, make_map: MapMaker, agents: int, step_limit: int
) -> Callable[[int], mofc.Instance]:
    """By index, a map with uniform starts and goals, from a stream that `name` sets apart."""

    def instance(index: int) -> mofc.Instance:
        rng = mofc.random_stream("suite", zlib.crc32(name.encode()), agents, index)
        return scatter(rng, make_map(rng), agents, step_limit)

    return instance


def _suite(groups: Mapping[str, MapMaker], agents: Sequence[int], step_limit: int) -> mofc.Suite:
    cells = [
        mofc.team_cell(group, size, scattered(group, make_map, size, step_limit))
        for group, make_map in groups.items()
        for size in agents
    ]
    return mofc.Suite(cells, mofc.PATH_FINDING)
