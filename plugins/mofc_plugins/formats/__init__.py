"""Files that hold maps, agents and plans."""

import mofc


@mofc.hookimpl
def mofc_formats() -> dict[str, str]:
    return {
        "json": f"{__name__}.plan_json:PLAN_JSON",
    }
