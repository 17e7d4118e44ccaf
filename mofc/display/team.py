"""How a team looks, in pictures and in the viewer alike."""

import numpy as np

from mofc.problem.plan import Plan

# A loop of hues that stand out on light and on dark ground. Pure red is kept for faults.
_WHEEL = ["2f7df6", "0fb5d4", "14b884", "86c226", "f2b50f", "fb7f24", "ee4f9b", "9b5cf0", "2f7df6"]
_SHADES = 48


def colours(plan: Plan) -> np.ndarray:
    """uint8 [agents, 3]. Hues run round the goals' centre, so a team in order is a colour wheel."""
    rows, cols = (plan.instance.goals - plan.instance.goals.mean(axis=0)).T
    rank = np.lexsort((np.hypot(rows, cols), np.arctan2(rows, cols))).argsort()
    turn = rank * _SHADES // len(rank) / _SHADES
    wheel = np.array([list(bytes.fromhex(colour)) for colour in _WHEEL])
    stops = np.linspace(0, 1, len(wheel))
    return np.stack([np.interp(turn, stops, band) for band in wheel.T], axis=1).astype(np.uint8)


def drawn_paths(plan: Plan) -> np.ndarray:
    """The plan's paths, with any agent that is off the map held just beyond its edge."""
    return np.clip(plan.paths, -1, plan.instance.obstacles.shape).astype(np.int16)


def slot_offsets(plan: Plan) -> np.ndarray:
    """int [steps + 1, 2]: an agent's slot in the formation is its goal plus the step's offset.

    That is the team's median offset on each axis. Every value between an even team's two middle
    offsets gives the same deviation; the lower one keeps the slots on cells.
    """
    offsets = drawn_paths(plan) - plan.instance.goals_along(plan.paths)
    return np.quantile(offsets, 0.5, axis=1, method="lower")


def slots(plan: Plan) -> np.ndarray:
    """int [steps + 1, agents, 2]."""
    return plan.instance.goals_along(plan.paths) + slot_offsets(plan)[:, None]
