"""What an agent sees, and the network that reads it."""

import mofc


@mofc.hookimpl
def mofc_encoders() -> dict[str, str]:
    return {
        "formation": f"{__name__}.formation:FormationEncoder",
    }
