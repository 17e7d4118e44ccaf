"""Distributions of training tasks, all on the one grid simulator."""

import mofc


@mofc.hookimpl
def mofc_environments() -> dict[str, str]:
    return {
        "lifelong": f"{__name__}.lifelong:Lifelong",
        "maif": f"{__name__}.maif:MAiF",
        "mapf": f"{__name__}.mapf:MAPF",
        "puzzle": f"{__name__}.puzzle:Puzzle",
    }
