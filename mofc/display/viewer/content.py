"""Plans as the JSON that the page unpacks. Cells are (x, y) there: column, then row."""

import base64
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from mofc.display import team
from mofc.display.plan_table import fault_record
from mofc.display.review import Review, conditions
from mofc.problem.frame import Frame
from mofc.problem.instance import MOVES

_JUMP = len(MOVES)


def page_content(reviews: Sequence[Review]) -> dict[str, Any]:
    instances = [review.plan.instance for review in reviews]
    titles = dict.fromkeys(instance.name for instance in instances if instance.name)
    sizes = dict.fromkeys(
        f"{each.obstacles.shape[1]}×{each.obstacles.shape[0]} cells · "
        f"{each.agents:,} agent{'s' * (each.agents > 1)}"
        for each in instances
    )
    labels = [review.plan.solver or "plan" for review in reviews]
    return {
        "title": ", ".join(titles) or "Plan viewer",
        "summary": next(iter(sizes)) if len(sizes) == 1 else "",
        "objectives": list(reviews[0].costs),
        "plans": [
            _plan_content(review, label if labels.count(label) == 1 else f"{label} ({number})")
            for number, (review, label) in enumerate(zip(reviews, labels, strict=True), 1)
        ],
    }


def _plan_content(review: Review, label: str) -> dict[str, Any]:
    plan, instance = review.plan, review.plan.instance
    palette, shades = np.unique(team.colours(plan), axis=0, return_inverse=True)
    actions, jumps = _as_actions(team.drawn_paths(plan))
    away = (plan.paths != instance.final_goals).any(axis=2)
    promise = [] if review.faults or plan.guarantee == "none" else [plan.guarantee]
    return {
        "label": label,
        "status": plan.status,
        "verdict": review.verdict,
        "notes": conditions(plan) + promise,
        "figures": list(review.spelled_figures.items()),
        "height": instance.obstacles.shape[0],
        "width": instance.obstacles.shape[1],
        "agents": instance.agents,
        "steps": plan.makespan,
        "metres": instance.frame and _metres(instance.frame),
        "slots": "formation" in review.costs,
        "moves": MOVES[:, ::-1].tolist(),
        "palette": [f"#{bytes(colour).hex()}" for colour in palette.tolist()],
        "shades": _packed(shades, "u1"),
        "obstacles": _packed(instance.obstacles, "u1"),
        "goals": _packed(instance.final_goals[:, ::-1], "<i2"),
        "formations": [
            {"from": step, "goals": _packed(goals[:, ::-1], "<i2")}
            for step, goals in {0: instance.goals, **instance.changes}.items()
        ],
        "offsets": _packed(team.slot_offsets(plan)[:, ::-1], "<i2"),
        "actions": _packed(actions, "u1"),
        "jumps": _packed(jumps[:, ::-1], "<i2"),
        "arrivals": _packed(away.any(axis=0) * (len(away) - away[::-1].argmax(axis=0)), "<i4"),
        "curves": [
            {"costs": _rounded(costs), "totals": _rounded(costs.cumsum())}
            for costs in review.costs.values()
        ],
        "faults": [fault_record(fault, instance.frame) for fault in review.faults],
        "unlisted": review.more_faults,
    }


def _metres(frame: Frame) -> list[list[float]]:
    """The first cell's (x, y), and what a cell to the right and a cell down add to it."""
    first, right, down = frame.to_metres([(0, 0), (0, 1), (1, 0)])
    return np.stack([first, right - first, down - first]).tolist()


def _as_actions(paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Paths as actions [agents, steps + 1], which deflate to a bit or two each, and jumps.

    An agent's start, and any step that is no legal move, is a jump: its cell is listed apart.
    """
    paths = paths.swapaxes(0, 1)
    rows, cols = np.diff(paths[..., 0]), np.diff(paths[..., 1])
    actions = np.full(paths.shape[:2], _JUMP, dtype=np.uint8)
    for action, (row, col) in enumerate(MOVES.tolist()):
        actions[:, 1:][(rows == row) & (cols == col)] = action
    return actions, paths[actions == _JUMP]


def _packed(array: np.ndarray, dtype: str) -> str:
    return base64.b64encode(zlib.compress(array.astype(dtype).tobytes())).decode()


def _rounded(values: np.ndarray) -> list[float]:
    return [float(f"{value:.7g}") for value in values.tolist()]
