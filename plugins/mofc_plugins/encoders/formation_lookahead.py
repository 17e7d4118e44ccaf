"""What each move is likely to cost an agent in deviation, over the next few shifts of the track.

An agent takes each of the formation's five routes as given, and works out its own least deviation
along it, backward in time, round the obstacles near it. It ignores the other agents. It is
taken to be at least as far from its slot as it is farther from its goal, so that being near the
slot on the wrong side of a wall is no comfort.
"""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.graph import UNREACHABLE
from mofc_plugins.grid.kernel import inlined, int64
from mofc_plugins.grid.lean import lean

MOVES = mofc.MOVES
STEPS = 7
SIDE = 2 * STEPS + 1
ROWS, COLS = (np.indices((SIDE, SIDE)).reshape(2, -1) - STEPS).astype(np.int16)
AFTERWARD = 2
"""What is charged, after the last step, for each cell off the slot and each one left to go."""
WALL, FARTHEST = 10_000, 40


class Window(NamedTuple):
    """The cells round one agent, each int16 (SIDE²,)."""

    walls: np.ndarray
    """WALL where it cannot go, and else -WALL."""
    slopes: np.ndarray
    """The distance to its goal, less its present one."""
    costs: np.ndarray
    """Two such: from even steps on, and from odd ones."""


def lookahead(board: Board, to_slot: np.ndarray, routes: np.ndarray) -> np.ndarray:
    """int16 (W, A, own action, team's shift), the cost over that of the agent's best pair.

    to_slot: int (W, A, 2). routes: int (W, 5, STEPS), as in Heading.
    """
    found = np.zeros((*board.here.shape, len(MOVES), len(MOVES)), dtype=np.int16)
    walls, slopes = np.zeros((2, SIDE * SIDE), dtype=np.int16)
    window = Window(walls, slopes, costs=np.zeros((2, SIDE * SIDE), dtype=np.int16))
    shifts = MOVES[routes].cumsum(axis=2)
    _look_ahead(board, to_slot.clip(-FARTHEST, FARTHEST), shifts, window, found)
    return found - found.min(axis=(2, 3), keepdims=True)


@lean
def _look_ahead(
    board: Board, to_slot: np.ndarray, shifts: np.ndarray, window: Window, out: np.ndarray
) -> None:
    for world, agents in enumerate(board.agents):
        for agent in range(agents):
            _read_map(board, world, agent, window)
            for route in range(len(MOVES)):
                for step in range(STEPS, 0, -1):
                    row = to_slot[world, agent, 0] + shifts[world, route, step - 1, 0]
                    col = to_slot[world, agent, 1] + shifts[world, route, step - 1, 1]
                    slope = _slope_at(board, world, agent, row, col)
                    _step_back(window, step, np.int16(row), np.int16(col), np.int16(slope))
                for own, move in enumerate((0, -SIDE, SIDE, -1, 1)):
                    out[world, agent, own, route] = window.costs[1, SIDE * SIDE // 2 + move]


@lean
def _read_map(board: Board, world: int, agent: int, window: Window) -> None:
    here, distances = board.here[world, agent], board.distances[world, agent]
    top, left = board.cells[world, here, 0], board.cells[world, here, 1]
    corner, own = MARGIN - STEPS, np.int32(distances[here])
    for row in range(SIDE):
        line = board.vertex_at[world, np.uint64(top + corner + row)]
        for col in range(SIDE):
            distance = np.int32(distances[line[np.uint64(left + corner + col)]])
            window.walls[row * SIDE + col] = WALL if distance == UNREACHABLE else -WALL
            window.slopes[row * SIDE + col] = min(max(distance - own, -STEPS), STEPS)


@inlined
def _slope_at(board: Board, world: int, agent: int, down: int, right: int) -> int:
    """The slope of a cell at any offset from the agent; FARTHEST if it cannot go there."""
    here, distances = board.here[world, agent], board.distances[world, agent]
    row, col = board.cells[world, here, 0] + down, board.cells[world, here, 1] + right
    if not (0 <= row < board.extent[world, 0] and 0 <= col < board.extent[world, 1]):
        return FARTHEST
    there = int64(distances[board.vertex_at[world, row + MARGIN, col + MARGIN]])
    return min(max(there - int64(distances[here]), -FARTHEST), FARTHEST)


@inlined
def _step_back(
    window: Window, step: int, slot_row: np.int16, slot_col: np.int16, slot_slope: np.int16
) -> None:
    """Work out the costs from `step` on, on the rows that the agent can reach by then."""
    # Unsigned indices cannot wrap round, so the loops vectorise.
    cells = range(np.uint64((STEPS - step) * SIDE), np.uint64((STEPS + step + 1) * SIDE))
    down, right = np.uint64(SIDE), np.uint64(1)
    costs, later, slopes = window.costs[step % 2], window.costs[1 - step % 2], window.slopes
    if step == STEPS:
        for cell in cells:
            costs[cell] = AFTERWARD * slopes[cell]
    else:
        for cell in cells:
            above, below = later[cell - down], later[cell + down]
            costs[cell] = min(above, below, later[cell - right], later[cell + right], later[cell])
    weight = np.int16(1 + AFTERWARD * (step == STEPS))
    for cell in cells:
        astray = abs(np.int16(ROWS[cell] - slot_row)) + abs(np.int16(COLS[cell] - slot_col))
        astray = max(np.int16(astray), np.int16(slopes[cell] - slot_slope))
        costs[cell] = max(np.int16(costs[cell] + weight * astray), window.walls[cell])
