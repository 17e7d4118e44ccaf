"""What an agent sees, and the network that reads it."""

import mofc


@mofc.hookimpl
def mofc_encoders() -> dict[str, str]:
    return {
        "formation": f"{__name__}.formation:FormationEncoder",
        "goal-direction": f"{__name__}.goal_direction:GoalDirection",
        "guidance": f"{__name__}.guidance:Guidance",
        "heuristic-attention": f"{__name__}.heuristic_attention:HeuristicAttention",
        "mlp": f"{__name__}.mlp:MLP",
        "whole-state": f"{__name__}.whole_state:WholeState",
    }
