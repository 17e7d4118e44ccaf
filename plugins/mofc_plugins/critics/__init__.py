"""Value heads."""

import mofc


@mofc.hookimpl
def mofc_critics() -> dict[str, str]:
    return {
        "attention": f"{__name__}.attention:AttentionCritic",
        "dueling": f"{__name__}.dueling:Dueling",
        "mean-field": f"{__name__}.mean_field:MeanField",
    }
