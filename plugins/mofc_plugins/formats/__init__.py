"""Files that hold maps, agents and plans."""

import mofc


@mofc.hookimpl
def mofc_formats() -> dict[str, str]:
    return {
        "movingai-map": f"{__name__}.movingai:MovingAIMap",
        "movingai-scen": f"{__name__}.movingai:MovingAIScenario",
        "json": f"{__name__}.plan_json:PlanJSON",
    }
