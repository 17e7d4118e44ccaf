"""The square of cells that each agent sees."""

import functools

import numpy as np

import mofc
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.lean import lean
from mofc_plugins.grid.view_row import see_row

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
    seen = np.empty((*board.here.shape, 3, side, side), dtype=np.int8)
    _, height, width = board.runs.shape
    _look(board, (0,) * side, np.zeros((height, width // 32 + 2), dtype=np.int64), seen)
    if turns is None:
        return seen
    turned = np.empty_like(seen)
    flat = len(seen), -1, side * side
    _rearrange(seen.reshape(flat), _turned_cells(side)[turns], turned.reshape(flat))
    return turned


@lean
def _look(board: Board, lanes: tuple[int, ...], crowds: np.ndarray, seen: np.ndarray) -> None:
    """Overwrite `seen`. `crowds` is scratch space: zeros, and left so."""
    corner = MARGIN - len(lanes) // 2
    for world, agents in enumerate(board.agents):
        runs, cells, here = board.runs[world], board.cells[world], board.here[world]
        _toggle_crowds(crowds, cells, here[:agents])
        for agent in range(agents):
            top, left = cells[here[agent], 0] + corner, np.uint64(cells[here[agent], 1] + corner)
            distances, view = board.distances[world, agent], seen[world, agent]
            own = distances[here[agent]]
            for row in range(len(lanes)):
                line = np.uint64(top + row)
                crowd = crowds[line, left >> 5] >> (left & 31)
                see_row(lanes, runs[line, left], crowd, distances, own, view, row)
        _toggle_crowds(crowds, cells, here[:agents])
        seen[world, agents:] = 0


@lean
def _toggle_crowds(crowds: np.ndarray, cells: np.ndarray, vertices: np.ndarray) -> None:
    """Flip some cells' bits. Word j of a row covers 64 cells from column 32 j, margin included."""
    for vertex in vertices:
        row, col = cells[vertex, 0] + MARGIN, cells[vertex, 1] + MARGIN
        crowds[row, col >> 5] ^= 1 << (col & 31)
        crowds[row, (col >> 5) - 1] ^= 1 << (32 + (col & 31))  # -1 wraps to a spare word


@functools.cache
def _turned_cells(side: int) -> np.ndarray:
    """uint32 (8, side²): for each cell of a turned view, its flat index in the plain one."""
    steps = np.indices((side, side)).reshape(2, -1).T - side // 2
    return ((steps @ TURNS + side // 2) @ (side, 1)).astype(np.uint32)


@lean
def _rearrange(layers: np.ndarray, orders: np.ndarray, out: np.ndarray) -> None:
    """Put the cells of each world's layers (W, N, cells) in its order (W, cells)."""
    for world in range(len(layers)):
        for layer in range(layers.shape[1]):
            for cell in range(layers.shape[2]):
                out[world, layer, cell] = layers[world, layer, orders[world, cell]]


def slopes(board: Board) -> np.ndarray:
    """int (W, A, 5): how each action changes the distance to the goal, or BLOCKED."""
    worlds, agents = np.indices((*board.here.shape, 1), sparse=True)[:2]
    there = board.successors[worlds[..., 0], board.here]  # NOWHERE reads the blocked vertex
    steps = board.distances[worlds, agents, there].astype(np.int32)
    return np.where(there < 0, BLOCKED, steps - steps[..., :1])
