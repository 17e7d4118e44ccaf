"""What a step can cost."""

import mofc


@mofc.hookimpl
def mofc_objectives() -> dict[str, str]:
    return {
        "flowtime": f"{__name__}.travel:Flowtime",
        "formation": f"{__name__}.formation:Formation",
        "time": f"{__name__}.travel:Time",
    }
