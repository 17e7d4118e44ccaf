"""Learning algorithms."""

import mofc


@mofc.hookimpl
def mofc_learners() -> dict[str, str]:
    return {
        "envelope": f"{__name__}.envelope:Envelope",
    }
