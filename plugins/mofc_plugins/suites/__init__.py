"""Test instances, with the figures published for them."""

import mofc


@mofc.hookimpl
def mofc_suites() -> dict[str, str]:
    return {
        "maif": f"{__name__}.maif:maif",
        "maif-preferences": f"{__name__}.maif:maif_preferences",
        "mapf": f"{__name__}.mapf:mapf",
        "random": f"{__name__}.generated:random",
        "rooms": f"{__name__}.generated:rooms",
        "maze": f"{__name__}.generated:maze",
        "warehouse": f"{__name__}.generated:warehouse",
    }
