"""Learning algorithms."""

import mofc


@mofc.hookimpl
def mofc_learners() -> dict[str, str]:
    return {
        "actor-critic": f"{__name__}.actor_critic:ActorCritic",
        "dqn": f"{__name__}.dqn:DQN",
        "envelope": f"{__name__}.envelope:Envelope",
        "pareto-q": f"{__name__}.pareto_q:ParetoQ",
        "reptile": f"{__name__}.reptile:Reptile",
        "sac": f"{__name__}.sac:SAC",
    }
