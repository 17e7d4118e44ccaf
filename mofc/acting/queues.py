"""Carrying out joint moves without following: the robots of a queue move up one after another."""

import numpy as np

from mofc.problem.instance import MAX_SIDE

NONE = -1
PATIENCE = 6
"""A move that has not been made after this many steps is decided afresh."""


class Queues:
    """Keeps each robot's move until it is made, so that the cell cleared for it stays its own."""

    def __init__(self, agents: int) -> None:
        self.sources, self.targets = np.full((2, agents, 2), NONE)
        self.ages = np.zeros(agents, dtype=int)

    def pending(self, positions: np.ndarray, held: np.ndarray) -> np.ndarray:
        """int [A, 2], the moves that still stand, or NONE: those of queues whose head can move."""
        waiting = (positions == self.sources).all(axis=1) & (positions != self.targets).any(axis=1)
        waiting &= ~held & (self.ages < PATIENCE)
        ahead = _occupants(positions, self.targets)
        stands = waiting & (ahead == NONE)
        while (behind := waiting & ~stands & stands[ahead]).any():
            stands |= behind
        self.ages = (self.ages + 1) * stands
        return np.where(stands[:, None], self.targets, NONE)

    def release(self, positions: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Note a joint move, and give the part of it that leads into empty cells."""
        self.sources, self.targets = positions, targets
        return np.where((_occupants(positions, targets) == NONE)[:, None], targets, positions)


def _occupants(positions: np.ndarray, cells: np.ndarray) -> np.ndarray:
    taken, asked = positions @ (MAX_SIDE, 1), cells @ (MAX_SIDE, 1)
    order = taken.argsort()
    nearest = order[taken.searchsorted(asked, sorter=order) % len(order)]
    return np.where(taken[nearest] == asked, nearest, NONE)
