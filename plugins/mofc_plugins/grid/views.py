"""The square of cells that each agent sees."""

import functools

import numpy as np

import mofc
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.graph import NOBODY, UNREACHABLE
from mofc_plugins.grid.kernel import kernel

MAX_VIEW = 2 * MARGIN + 1
BLOCKED = 100

TURNS = np.array(
    [
        np.diag((rows, cols))[order]
        for order in ([0, 1], [1, 0])
        for rows in (1, -1)
        for cols in (1, -1)
    ]
)
"""int (8, 2, 2), the grid's symmetries: `step @ TURNS[i]` is the real step for one in the view."""

TURNED_MOVES = ((mofc.MOVES @ TURNS)[:, :, None] == mofc.MOVES).all(axis=-1).argmax(axis=-1)
"""int (8, 5), the real action for each action in a turned view."""


def views(board: Board, side: int, turns: np.ndarray | None = None) -> np.ndarray:
    """int8 (W, A, 3, side, side), centred on each agent and turned by TURNS[turns[world]].

    The channels are: cells that it cannot enter; agents; and the distance to its goal less its
    own, within ±side, and 0 where it cannot enter.
    """
    worlds, agents = board.here.shape
    seen = np.empty((worlds, agents, 3, side * side), dtype=np.int8)
    window = _window(side, board.vertex_at.shape[2])
    _look(board, window, np.zeros(worlds, dtype=np.int64) if turns is None else turns, side, seen)
    return seen.reshape(worlds, agents, 3, side, side)


@functools.cache
def _window(side: int, width: int) -> np.ndarray:
    """uint32 (8, side²), each viewed cell's flat index in `vertex_at` for an agent at (0, 0)."""
    steps = np.indices((side, side)).reshape(2, -1).T - side // 2
    return ((steps @ TURNS + MARGIN) @ (width, 1)).astype(np.uint32)


@kernel
def _look(
    board: Board, windows: np.ndarray, turns: np.ndarray, side: int, seen: np.ndarray
) -> None:
    """Overwrite `seen`, int8 (W, A, 3, side²). Indices are unsigned to spare the sign checks."""
    width = board.vertex_at.shape[2]
    for world, agents in enumerate(board.agents):
        vertex_at, window = board.vertex_at[world].ravel(), windows[turns[world]]
        occupant = board.occupant[world]
        for agent in range(agents):
            here, distances = board.here[world, agent], board.distances[world, agent]
            origin = np.uint64(board.cells[world, here, 0] * width + board.cells[world, here, 1])
            own = np.int64(distances[here])
            for cell in range(len(window)):
                vertex = vertex_at[origin + window[cell]]
                distance = distances[vertex]
                blocked = distance == UNREACHABLE
                seen[world, agent, 0, cell] = blocked
                seen[world, agent, 1, cell] = occupant[vertex] != NOBODY
                seen[world, agent, 2, cell] = (
                    0 if blocked else min(max(distance - own, -side), side)
                )
        seen[world, agents:] = 0


def slopes(board: Board) -> np.ndarray:
    """int (W, A, 5): how each action changes the distance to the goal, or BLOCKED."""
    worlds, agents = np.indices((*board.here.shape, 1), sparse=True)[:2]
    there = board.successors[worlds[..., 0], board.here]  # NOWHERE reads the blocked vertex
    steps = board.distances[worlds, agents, there].astype(np.int32)
    return np.where(there < 0, BLOCKED, steps - steps[..., :1])
