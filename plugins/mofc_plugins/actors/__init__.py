"""Rules that act step by step, without learning."""

import mofc


@mofc.hookimpl
def mofc_actors() -> dict[str, str]:
    return {
        "forecast-rule": f"{__name__}.forecast_rule:ForecastRule",
        "formation-rule": f"{__name__}.formation_rule:FormationRule",
        "shortest-path": f"{__name__}.shortest_path:ShortestPath",
    }
