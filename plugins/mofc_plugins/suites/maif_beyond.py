"""Formation tasks beyond the published setting."""

import zlib
from collections.abc import Callable

import numpy as np

import mofc
from mofc_plugins.grid import maps
from mofc_plugins.grid.generators import formation_instance
from mofc_plugins.grid.trips import trip_on, with_doorways
from mofc_plugins.suites.maif import EVEN, OBJECTIVES


def doorways() -> mofc.Suite:
    """The same teams of 16 through narrow doors and dense clutter, under three weights on time."""
    instance = _indexed(
        "doorways", lambda rng: with_doorways(rng, formation_instance(rng, 40, 16, 7, 0.15), 7)
    )
    cells = [
        mofc.Cell(f"λ {weight}", instance, mofc.Preference.parse((weight, 1 - weight), OBJECTIVES))
        for weight in (0.1, 0.5, 0.9)
    ]
    return mofc.Suite(cells, EVEN)


def away() -> mofc.Suite:
    """Unlike mfc-eq's training: 100 agents, a density of 0.2, and rooms and warehouses."""
    tasks: dict[str, Callable[[np.random.Generator], mofc.Instance]] = {
        "100 agents": lambda rng: formation_instance(rng, 128, 100, box=15),
        "density 0.2": lambda rng: formation_instance(rng, 48, 16, density=0.2),
        "rooms": lambda rng: trip_on(rng, maps.rooms(rng, 32, 32, room=8, door=1), 10, box=6),
        "warehouse": lambda rng: trip_on(rng, maps.warehouse(rng, 32, 64), 10, box=6),
    }
    return mofc.Suite([mofc.Cell(name, _indexed(name, tasks[name])) for name in tasks], EVEN)


def _indexed(
    name: str, draw: Callable[[np.random.Generator], mofc.Instance]
) -> Callable[[int], mofc.Instance]:
    return lambda index: draw(mofc.random_stream("suite", zlib.crc32(name.encode()), index))
