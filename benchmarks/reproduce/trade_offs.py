"""The two settings of the thesis's trade-off plot, as suites."""

import functools
from typing import Any

import mofc
from mofc_plugins.grid.generators import formation_instance


def _suite(side: int, agents: int, box: int, density: float) -> mofc.Suite:
    def instance(index: int) -> mofc.Instance:
        rng = mofc.random_stream("suite", side, agents, index)
        return formation_instance(rng, side, agents, box, density)

    even = mofc.Preference.parse(None, ("time", "formation"))
    return mofc.Suite([mofc.Cell(f"{side}x{side}", instance)], even)


@mofc.hookimpl
def mofc_suites() -> dict[str, Any]:
    return {
        "three-agents": functools.partial(_suite, 20, 3, 3, 0.15),
        "twenty-agents": functools.partial(_suite, 32, 20, 9, 0.1),
    }
