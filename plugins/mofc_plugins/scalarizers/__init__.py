"""Ways to weigh several costs into one."""

import mofc


@mofc.hookimpl
def mofc_scalarizers() -> dict[str, str]:
    return {
        "linear": f"{__name__}.linear:Linear",
    }
