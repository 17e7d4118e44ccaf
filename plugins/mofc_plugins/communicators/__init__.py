"""Ways for neighbours to exchange features."""

import mofc


@mofc.hookimpl
def mofc_communicators() -> dict[str, str]:
    return {
        "none": f"{__name__}.silent:Silent",
        "attention": f"{__name__}.attention:Attention",
        "gcn": f"{__name__}.gcn:GCN",
        "selective": f"{__name__}.selective:Selective",
    }
