"""Each agent's nearest agents within its view, in time linear in the team."""

import functools
from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.graph import NOBODY
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.views import TURNS, steps_in_view


class Neighbours(NamedTuple):
    """`_asdict()` gives the two arrays under their names in an observation."""

    neighbours: np.ndarray
    """int16 (W, A, count), the nearest first, then NOBODY. An agent does not list itself."""
    offsets: np.ndarray
    """int8 (W, A, count, 2), the neighbour's cell less the agent's, as viewed; 0 for NOBODY."""


def nearest(
    board: Board, side: int, count: int, turns: np.ndarray | None = None, euclidean: bool = False
) -> Neighbours:
    """Up to `count` others in each agent's square view, by Manhattan or Euclidean distance.

    Ties go to the earlier cell of the view, so the agents' numbering never matters. `turns`,
    int (W, A) or (W, 1), turns each view by that one of TURNS.
    """
    shape = board.here.shape
    found = Neighbours(
        np.full((*shape, count), NOBODY, dtype=np.int16), np.zeros((*shape, count, 2), np.int8)
    )
    steps, windows = _outward(side, board.vertex_at.shape[2], euclidean)
    each = np.full(shape, 0 if turns is None else turns, dtype=np.int64)
    _scan(board, steps, windows, each, *found)
    return found


@functools.cache
def _outward(side: int, width: int, euclidean: bool) -> tuple[np.ndarray, np.ndarray]:
    """The view's other cells, nearest first: as steps, and for each turn as flat indices."""
    steps = steps_in_view(side)
    steps = steps[np.argsort((abs(steps) ** (1 + euclidean)).sum(axis=1), kind="stable")[1:]]
    return steps.astype(np.int8), ((steps @ TURNS + MARGIN) @ (width, 1)).astype(np.uint32)


@kernel
def _scan(
    board: Board,
    steps: np.ndarray,
    windows: np.ndarray,
    turns: np.ndarray,
    neighbours: np.ndarray,
    offsets: np.ndarray,
) -> None:
    width = board.vertex_at.shape[2]
    for world, agents in enumerate(board.agents):
        vertex_at, occupant = board.vertex_at[world].ravel(), board.occupant[world]
        for agent in range(agents):
            here, turn, found = board.here[world, agent], turns[world, agent], 0
            origin = np.uint64(board.cells[world, here, 0] * width + board.cells[world, here, 1])
            for cell in range(len(steps)):
                if found == neighbours.shape[2]:
                    break
                other = occupant[vertex_at[origin + windows[turn, cell]]]
                if other != NOBODY:
                    neighbours[world, agent, found] = other
                    offsets[world, agent, found, 0] = steps[cell, 0]
                    offsets[world, agent, found, 1] = steps[cell, 1]
                    found += 1
