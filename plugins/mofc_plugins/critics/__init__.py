"""Value heads."""

import mofc


@mofc.hookimpl
def mofc_critics() -> dict[str, str]:
    return {
        "dueling": f"{__name__}.dueling:Dueling",
        "mean-field": f"{__name__}.mean_field:MeanField",
    }
