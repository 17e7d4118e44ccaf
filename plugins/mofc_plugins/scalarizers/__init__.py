"""Ways to weigh several costs into one."""

import mofc


@mofc.hookimpl
def mofc_scalarizers() -> dict[str, str]:
    return {
        "chebyshev": f"{__name__}.chebyshev:Chebyshev",
        "linear": f"{__name__}.linear:Linear",
        "thresholded": f"{__name__}.thresholded:Thresholded",
    }
