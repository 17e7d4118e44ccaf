"""What one agent adds to the deviation of others whose paths are fixed."""

from collections.abc import Sequence

import numpy as np

from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.limits import OutOfMemory
from mofc_plugins.planners.search.spacetime import NO_TOLLS, Tolls
from mofc_plugins.planners.search.timetable import joined

MAX_ENTRIES = 1 << 24


def deviation_tolls(
    task: Task, agent: int, paths: Sequence[np.ndarray], price: int, *, whole: bool
) -> Tolls:
    """Tolls of `price` for each unit of deviation that the agent adds to the others'.

    paths: by agent; those that are empty, and the agent's own, are left out.
    whole: charge the others' own deviation too.

    On each axis an agent adds the distance from its offset to the others' median interval.
    """
    others = [other for other, path in enumerate(paths) if len(path) and other != agent]
    if not others or not price:
        return NO_TOLLS
    cells, joint = task.graph.cells, joined([paths[other] for other in others])
    if len(joint) * sum(task.graph.vertex_at.shape) > MAX_ENTRIES:
        raise OutOfMemory
    tables = []
    for axis, side in enumerate(task.graph.vertex_at.shape):
        offsets = np.sort(cells[joint, axis] - cells[task.goals[others], axis], axis=1)
        low, high = offsets[:, (len(others) - 1) // 2, None], offsets[:, len(others) // 2, None]
        own = np.arange(side) - cells[task.goals[agent], axis]
        table = np.maximum(np.maximum(low - own, own - high), 0)
        if whole:
            table += abs(offsets - low).sum(axis=1, keepdims=True)
        tables.append(price * table)
    return Tolls(*tables)
