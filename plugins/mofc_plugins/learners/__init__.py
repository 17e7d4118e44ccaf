"""Learning algorithms."""

import mofc


@mofc.hookimpl
def mofc_learners() -> dict[str, str]:
    return {
        "dqn": f"{__name__}.dqn:DQN",
        "envelope": f"{__name__}.envelope:Envelope",
    }
