"""Files that hold maps, agents and plans."""

import mofc


@mofc.hookimpl
def mofc_formats() -> dict[str, str]:
    return {
        "movingai-map": f"{__name__}.movingai:MovingAIMap",
        "movingai-scen": f"{__name__}.movingai:MovingAIScenario",
        "json": f"{__name__}.plan_json:PlanJSON",
        "lacam": f"{__name__}.path_lists:LaCAMResult",
        "paths": f"{__name__}.path_lists:PathsText",
        "schedule": f"{__name__}.multi_robot_planning:Schedule",
        "libmrp": f"{__name__}.multi_robot_planning:MultiRobotInput",
        "ros": f"{__name__}.images:ROSMap",
        "image": f"{__name__}.images:Picture",
        "pogema": f"{__name__}.drawings:Pogema",
        "drawing": f"{__name__}.drawings:Drawing",
        "tasks": f"{__name__}.tables:TaskTable",
        "waypoints": f"{__name__}.tables:Waypoints",
    }
