"""What would follow at once if an agent took one action while its team took another."""

import numpy as np

import mofc
from mofc_plugins.grid.kernel import kernel

MOVES = mofc.MOVES
EFFECTS = 9
"""The last is left for the lookahead."""


@kernel
def effects(
    view: np.ndarray, astray: np.ndarray, regrets: np.ndarray, routes: np.ndarray
) -> np.ndarray:
    """int8 (W, A, own action, team's shift, EFFECTS), in eighths. Inputs are as agents see them.

    view: int8 (W, A, 3, side, side). astray: int (W, A, 2), each agent's offset, up to FAR.
    regrets: float (W, 5) and routes: int (W, 5, ≥ 3), as in Heading.
    """
    worlds, agents, _, side, _ = view.shape
    found = np.zeros((worlds, agents, len(MOVES), len(MOVES), EFFECTS), dtype=np.int8)
    for world, agent, own in np.ndindex(worlds, agents, len(MOVES)):
        row, col = side // 2 + MOVES[own, 0], side // 2 + MOVES[own, 1]
        for shift in range(len(MOVES)):
            second, third = routes[world, shift, 1], routes[world, shift, 2]
            off_row = astray[world, agent, 0] + MOVES[own, 0] - MOVES[shift, 0]
            off_col = astray[world, agent, 1] + MOVES[own, 1] - MOVES[shift, 1]
            deviation = abs(off_row) + abs(off_col)
            at = world, agent, own, shift
            found[(*at, 0)] = 8 * deviation
            found[(*at, 1)] = 8 * (deviation > 0)
            found[(*at, 2)] = 8 * view[world, agent, 2, row, col]
            found[(*at, 3)] = 8 * min(regrets[world, shift], 3)
            found[(*at, 4)] = 8 * (own != shift) * (own > 0) * view[world, agent, 1, row, col]
            # Whether the formation's next shift would bring the slot nearer, and whether copying
            # its next two shifts would run into an obstacle.
            found[(*at, 5)] = 8 * (off_row * MOVES[second, 0] + off_col * MOVES[second, 1] > 0)
            next_row, next_col = row, col
            for index, onward in enumerate((second, third)):
                next_row, next_col = next_row + MOVES[onward, 0], next_col + MOVES[onward, 1]
                if 0 <= next_row < side and 0 <= next_col < side:
                    found[(*at, 6 + index)] = 8 * view[world, agent, 0, next_row, next_col]
    return found
