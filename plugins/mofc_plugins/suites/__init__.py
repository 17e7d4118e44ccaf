"""Test instances, with the figures published for them."""

import mofc


@mofc.hookimpl
def mofc_suites() -> dict[str, str]:
    return {
        "maif": f"{__name__}.maif:maif",
        "maif-preferences": f"{__name__}.maif:maif_preferences",
    }
