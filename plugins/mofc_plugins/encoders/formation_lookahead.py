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
from mofc_plugins.grid.kernel import int64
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
    later: np.ndarray


def lookahead(board: Board, to_slot: np.ndarray, routes: np.ndarray) -> np.ndarray:
    """int16 (W, A, own action, team's shift), the cost over that of the agent's best pair.

    to_slot: int (W, A, 2). routes: int (W, 5, STEPS), as in Heading.
    """
    found = np.zeros((*board.here.shape, len(MOVES), len(MOVES)), dtype=np.int16)
    window = Window(*np.zeros((4, SIDE * SIDE), dtype=np.int16))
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
                    out[world, agent, own, route] = window.costs[SIDE * SIDE // 2 + move]


@lean
def _read_map(board: Board, world: int, agent: int, window: Window) -> None:
    here, distances = board.here[world, agent], board.distances[world, agent]
    top, left = board.cells[world, here, 0], board.cells[world, here, 1]
    corner, own = MARGIN - STEPS, np.int32(distances[here])
    for row in range(SIDE):
        line = board.vertex_at[world, top + corner + row, left + corner :]
        for col in range(SIDE):
            distance = np.int32(distances[line[col]])
            window.walls[row * SIDE + col] = WALL if distance == UNREACHABLE else -WALL
            window.slopes[row * SIDE + col] = min(max(distance - own, -STEPS), STEPS)


@lean
def _slope_at(board: Board, world: int, agent: int, down: int, right: int) -> int:
    """The slope of a cell at any offset from the agent; FARTHEST if it cannot go there."""
    here, distances = board.here[world, agent], board.distances[world, agent]
    row, col = board.cells[world, here, 0] + down, board.cells[world, here, 1] + right
    if not (0 <= row < board.extent[world, 0] and 0 <= col < board.extent[world, 1]):
        return FARTHEST
    there = int64(distances[board.vertex_at[world, row + MARGIN, col + MARGIN]])
    return min(max(there - int64(distances[here]), -FARTHEST), FARTHEST)


@lean
def _step_back(
    window: Window, step: int, slot_row: np.int16, slot_col: np.int16, slot_slope: np.int16
) -> None:
    """Make `costs` those from `step` on, on the rows that the agent can reach by then."""
    first, last = (STEPS - step) * SIDE, (STEPS + step + 1) * SIDE
    costs, later, walls = window.costs[first:], window.later, window.walls[first:]
    rows, cols, weight = ROWS[first:], COLS[first:], np.int16(1 + AFTERWARD * (step == STEPS))
    slopes = window.slopes[first:]
    if step == STEPS:
        for cell in range(last):
            costs[cell] = AFTERWARD * slopes[cell]
    else:
        for cell in range(len(later)):
            later[cell] = window.costs[cell]
        above, below, same = later[first - SIDE :], later[first + SIDE :], later[first:]
        left, right = later[first - 1 :], later[first + 1 :]
        for cell in range(last - first):
            costs[cell] = min(
                min(above[cell], below[cell]), min(left[cell], right[cell]), same[cell]
            )
    for cell in range(last - first):
        astray = abs(np.int16(rows[cell] - slot_row)) + abs(np.int16(cols[cell] - slot_col))
        astray = max(np.int16(astray), np.int16(slopes[cell] - slot_slope))
        costs[cell] = max(np.int16(costs[cell] + weight * astray), walls[cell])
