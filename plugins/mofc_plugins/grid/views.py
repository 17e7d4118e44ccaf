"""The square of cells that each agent sees."""

import functools

import numpy as np

import mofc
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.kernel import inlined
from mofc_plugins.grid.lean import lean, prefetch
from mofc_plugins.grid.view_row import Sight, see_row

MAX_VIEW = 2 * MARGIN + 1
SIDES = list(range(3, MAX_VIEW + 1, 2))
"""Those that a centred view may have."""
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
SEEN_MOVES = TURNED_MOVES.argsort(axis=1).astype(np.int8)
"""(8, 5), the action in a turned view for each real action."""


def views(board: Board, side: int, turns: np.ndarray | None = None) -> np.ndarray:
    """int8 (W, A, 3, side, side), centred on each agent and turned by TURNS[turns[world]].

    The channels are: cells that it cannot enter; agents; and the distance to its goal less its
    own, within ±side, and 0 where it cannot enter.
    """
    seen = np.empty((*board.here.shape, 3, side, side), dtype=np.int8)
    _look(board, (0,) * side, np.zeros_like(board.places[0]), seen)
    if turns is None:
        return seen
    turned = np.empty_like(seen)
    flat = len(seen), -1, side * side
    _rearrange(seen.reshape(flat), _turned_cells(side)[turns], turned.reshape(flat))
    return turned


@lean
def _look(board: Board, lanes: tuple[int, ...], crowd: np.ndarray, seen: np.ndarray) -> None:
    """Overwrite `seen`. `crowd` is scratch space, like one of `Board.places`: zeros, left so."""
    corner, width = MARGIN - len(lanes) // 2, crowd.shape[1]
    for world, agents in enumerate(board.agents):
        places, firsts = board.places[world], board.firsts[world]
        cells, here = board.cells[world], board.here[world, :agents]
        _mark(crowd, cells, here, 1)
        for agent, vertex in enumerate(here):
            top, left = cells[vertex, 0] + corner, cells[vertex, 1] + corner
            distances = board.distances[world, agent]
            sight = Sight(places, crowd, distances, distances[vertex], seen[world, agent])
            soon = min(agent + 2, agents - 1)  # whose distances are sent for meanwhile
            above, before = cells[here[soon], 0] + corner, cells[here[soon], 1] + corner
            for row in range(len(lanes)):
                prefetch(
                    board.distances[world, soon], firsts[np.uint64(above + row), np.uint64(before)]
                )
                first = firsts[np.uint64(top + row), np.uint64(left)]
                see_row(lanes, sight, row, (top + row) * width + left, first)
        _mark(crowd, cells, here, 0)
        seen[world, agents:] = 0


@inlined
def _mark(crowd: np.ndarray, cells: np.ndarray, vertices: np.ndarray, value: int) -> None:
    for vertex in vertices:
        crowd[cells[vertex, 0] + MARGIN, cells[vertex, 1] + MARGIN] = value


def steps_in_view(side: int) -> np.ndarray:
    """int (side², 2), the step from a view's centre to each of its cells, row by row."""
    return np.indices((side, side)).reshape(2, -1).T - side // 2


@inlined
def vertex_seen(
    board: Board, world: int, here: int, turn: np.ndarray, down: int, across: int
) -> int:
    """The vertex at a step from `here`, in a view that is turned by one of TURNS."""
    row = board.cells[world, here, 0] + down * turn[0, 0] + across * turn[1, 0]
    col = board.cells[world, here, 1] + down * turn[0, 1] + across * turn[1, 1]
    return board.vertex_at[world, row + MARGIN, col + MARGIN]


@functools.cache
def _turned_cells(side: int) -> np.ndarray:
    """uint32 (8, side²): for each cell of a turned view, its flat index in the plain one."""
    return ((steps_in_view(side) @ TURNS + side // 2) @ (side, 1)).astype(np.uint32)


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
