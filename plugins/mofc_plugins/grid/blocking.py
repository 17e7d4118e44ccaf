"""Who stands in whose way, as PRIMAL (Sartoretti et al. 2019) counts it."""

import numpy as np

import mofc
from mofc_plugins.grid.kernel import kernel

SIGHT = 5
"""An agent answers for those up to this many rows and columns away."""
DELAY = 10
"""The longest detour that is not held against it."""


def blocked_by(step: mofc.Step) -> np.ndarray:
    """int [W, A]: for each agent that waits on its goal, how many in sight it cuts off from theirs
    or delays by more than DELAY steps; 0 for the rest."""
    parked = step.present & (step.distances == 0) & (step.actions == 0)
    walls = np.pad(step.obstacles, ((0, 0), (1, 1), (1, 1)), constant_values=True)
    cells, goals = ((where + 1) @ (walls.shape[2], 1) for where in (step.positions, step.goals))
    distances = np.where(step.present & np.isfinite(step.distances), step.distances, 0).astype(int)
    return _count(walls.reshape(len(walls), -1), walls.shape[2], cells, goals, distances, parked)


@kernel
def _count(
    walls: np.ndarray,
    width: int,
    cells: np.ndarray,
    goals: np.ndarray,
    distances: np.ndarray,
    parked: np.ndarray,
) -> np.ndarray:
    """`walls` is bool (W, cells), with a border; the others are (W, A), cells as flat indices."""
    counts = np.zeros(parked.shape, dtype=np.int64)
    for world, agent in np.argwhere(parked):
        spot = cells[world, agent]
        walls[world, spot] = True
        for other in np.flatnonzero(distances[world]):
            start, goal, steps = cells[world, other], goals[world, other], distances[world, other]
            rows, cols = abs(start // width - spot // width), abs(start % width - spot % width)
            onward = abs(goal // width - spot // width) + abs(goal % width - spot % width)
            if max(rows, cols) <= SIGHT and rows + cols + onward <= steps:  # maybe on its way
                counts[world, agent] += not _within(walls[world], width, start, goal, steps + DELAY)
        walls[world, spot] = False
    return counts


@kernel
def _within(walls: np.ndarray, width: int, start: int, goal: int, limit: int) -> bool:
    """Whether a path of at most `limit` steps exists, by breadth-first search."""
    closed, queue = walls.copy(), np.empty(len(walls), dtype=np.int64)
    closed[start], queue[0], head, tail = True, start, 0, 1
    for _ in range(limit):
        layer, head = queue[head:tail], tail
        for cell in layer:
            for beside in (cell - width, cell + width, cell - 1, cell + 1):
                if beside == goal:
                    return True
                if not closed[beside]:
                    closed[beside], queue[tail] = True, beside
                    tail += 1
    return False
