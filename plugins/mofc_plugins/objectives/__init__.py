"""What a step can cost."""

import mofc


@mofc.hookimpl
def mofc_objectives() -> dict[str, str]:
    return {
        "connectivity": f"{__name__}.spacing:Connectivity",
        "energy": f"{__name__}.energy:Energy",
        "fairness": f"{__name__}.delay:Fairness",
        "flowtime": f"{__name__}.travel:Flowtime",
        "formation": f"{__name__}.formation:Formation",
        "priority": f"{__name__}.delay:Priority",
        "separation": f"{__name__}.spacing:Separation",
        "time": f"{__name__}.travel:Time",
        "underway": f"{__name__}.travel:Underway",
    }
