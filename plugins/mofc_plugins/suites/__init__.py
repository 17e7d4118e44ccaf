"""Test instances, with the figures published for them."""

import mofc


@mofc.hookimpl
def mofc_suites() -> dict[str, str]:
    return {
        "maif": f"{__name__}.maif:maif",
        "maif-preferences": f"{__name__}.maif:maif_preferences",
        "maif-sizes": f"{__name__}.maif:maif_sizes",
        "maif-dynamic": f"{__name__}.maif:maif_dynamic",
        "maif-doorways": f"{__name__}.maif_beyond:doorways",
        "maif-away": f"{__name__}.maif_beyond:away",
        "mapf": f"{__name__}.mapf:mapf",
        "lifelong": f"{__name__}.lifelong:lifelong",
        "random": f"{__name__}.generated:random",
        "rooms": f"{__name__}.generated:rooms",
        "maze": f"{__name__}.generated:maze",
        "warehouse": f"{__name__}.generated:warehouse",
    }
