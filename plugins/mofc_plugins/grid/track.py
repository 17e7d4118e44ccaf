"""The track: a formation's own heuristic map, from the map and the goals alone.

It holds the cost of sliding the rigid formation to its goals: 1 for each shift, plus the mean toll
of its slots. A slot's toll estimates the deviation that its agent needs to get round an obstacle.
That is least where the formation turns, since the agent can cut the corner and lose no time.
"""

import numpy as np

import mofc
from mofc_plugins.grid.graph import LEFT, RIGHT, UP, WAIT
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.lean import lean

MOVES = mofc.MOVES
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
WIDEST_WALL = 8
"""A wall whose nearest gap is farther along than this costs no more."""

# A track is float32 (height, width, 11), indexed by where the formation's pivot stands.
TO_GO = 0  # five channels, by the shift that led here; WAIT where that is unknown
STRAIGHT = 5  # two channels: the toll for passing through vertically, and horizontally
TURNING = 7  # four channels: the toll for turning, by the corner that agents can cut


def _toll_channel(last: int, shift: int) -> int:
    corner = tuple(MOVES[shift] - MOVES[last])
    return TURNING + CORNERS.index(corner) if corner in CORNERS else STRAIGHT + (shift >= LEFT)


TOLL = np.array([[_toll_channel(last, shift) for shift in range(5)] for last in range(5)])
"""The channel of the toll, by the shift that arrives and the one that leaves."""


def pivot(goals: np.ndarray) -> np.ndarray:
    """The cell in the middle of the goals, which stands for the whole formation."""
    return np.sort(goals, axis=0)[len(goals) // 2]


def track_of(obstacles: np.ndarray, goals: np.ndarray, straight: float = 1.0) -> np.ndarray:
    """`straight` is a factor on the STRAIGHT tolls."""
    (height, width), centre = obstacles.shape, pivot(goals)
    reach = abs(goals - centre).max() + 1
    tolls = _tolls(np.pad(obstacles, reach, constant_values=True))
    tolls[..., :2] *= straight
    total = np.zeros((height, width, tolls.shape[2]), dtype=np.float32)
    for row, col in (goals - centre + reach).tolist():
        total += tolls[row : row + height, col : col + width]
    to_go = np.full((height, width, len(MOVES)), np.inf, dtype=np.float32)
    to_go[*centre] = 0
    track = np.concatenate([to_go, total / len(goals)], axis=2)
    _relax(track)
    return track


@kernel
def _tolls(blocked: np.ndarray) -> np.ndarray:
    """float32 (height, width, 6): one slot's STRAIGHT and TURNING tolls on each cell."""
    height, width = blocked.shape
    tolls = np.zeros((height, width, 6), dtype=np.float32)
    for row, col in np.ndindex(height, width):
        if not blocked[row, col]:
            continue
        for axis in range(2):
            gap, rows, cols = 1, axis, 1 - axis
            while (
                gap < WIDEST_WALL
                and is_blocked(blocked, row - gap * rows, col - gap * cols)
                and is_blocked(blocked, row + gap * rows, col + gap * cols)
            ):
                gap += 1
            tolls[row, col, axis] = 2.25 * gap * (gap + 1)
        detour = min(tolls[row, col, 0], tolls[row, col, 1])
        for corner, (rows, cols) in enumerate(CORNERS):
            tolls[row, col, 2 + corner] = 2 + detour * is_blocked(blocked, row + rows, col + cols)
    return tolls


@lean
def is_blocked(blocked: np.ndarray, row: int, col: int) -> bool:
    return not (0 <= row < blocked.shape[0] and 0 <= col < blocked.shape[1]) or blocked[row, col]


@lean
def _relax(track: np.ndarray) -> None:
    """Lower the TO_GO channels by sweeps from each corner in turn, until none changes."""
    height, width = track.shape[:2]
    changed, sweep = True, 0
    while changed:
        changed = False
        for i in range(height):
            row = height - 1 - i if sweep & 1 else i
            for j in range(width):
                col = width - 1 - j if sweep & 2 else j
                for shift in range(UP, RIGHT + 1):
                    onward = _onward(track, row, col, shift)
                    for last in range(len(MOVES)):
                        cost = onward + track[row, col, TOLL[last, shift]]
                        changed |= cost < track[row, col, TO_GO + last]
                        track[row, col, TO_GO + last] = min(cost, track[row, col, TO_GO + last])
        sweep += 1


@lean
def _onward(track: np.ndarray, row: int, col: int, shift: int) -> np.float32:
    """The cost to go by a shift, less the toll of the place that it leaves."""
    row, col = row + MOVES[shift, 0], col + MOVES[shift, 1]
    if 0 <= row < track.shape[0] and 0 <= col < track.shape[1]:
        return np.float32(1) + track[row, col, TO_GO + shift]
    return np.float32(np.inf)


@lean
def _cost(track: np.ndarray, row: int, col: int, last: int, shift: int) -> float:
    """The cost to go of a formation that came by the shift `last` and leaves by `shift`."""
    return _onward(track, row, col, shift) + track[row, col, TOLL[last, shift]]


@lean
def read_track(
    track: np.ndarray, row: int, col: int, last: int, costs: np.ndarray, routes: np.ndarray
) -> None:
    """Overwrite each of the five shifts' cost to go, and the cheapest route that begins with it.

    costs: float (5,). routes: int (5, length), shifts; WAIT once the formation has arrived.
    """
    for first in range(len(MOVES)):
        to_go = track[row, col, TO_GO + last]
        costs[first] = to_go + (to_go > 0) if first == WAIT else _cost(track, row, col, last, first)
        here_row, here_col, came, shift = row, col, last, first
        for index in range(routes.shape[1]):
            routes[first, index] = shift
            if shift != WAIT and costs[first] < np.inf:
                here_row, here_col = here_row + MOVES[shift, 0], here_col + MOVES[shift, 1]
                came = shift
            shift, least = WAIT, np.inf if track[here_row, here_col, TO_GO] else 0.0
            for option in range(UP, RIGHT + 1):
                cost = _cost(track, here_row, here_col, came, option)
                if cost < least:
                    shift, least = option, cost
