"""Outside environments that train here, and ours for outside libraries."""

import mofc
from mofc_plugins.adapters.costs import outside_cost


@mofc.hookimpl
def mofc_environments() -> dict[str, str]:
    return {
        "gymnasium": f"{__name__}.inward:Gymnasium",
        "momaland": f"{__name__}.inward:MOMAland",
        "pettingzoo": f"{__name__}.inward:PettingZoo",
    }


@mofc.hookimpl
def mofc_objectives() -> dict[str, type[mofc.Objective]]:
    return {f"cost-{index}": outside_cost(index) for index in range(6)}
