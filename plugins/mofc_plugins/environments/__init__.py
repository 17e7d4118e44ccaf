"""Distributions of training tasks, all on the one grid simulator."""

import mofc


@mofc.hookimpl
def mofc_environments() -> dict[str, str]:
    return {
        "maif": f"{__name__}.maif:MAiF",
        "mapf": f"{__name__}.mapf:MAPF",
    }
