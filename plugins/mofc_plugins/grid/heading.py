"""Where each world's formation stands, and where its track leads from there."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.slots import median_offsets
from mofc_plugins.grid.track import TO_GO, pivot, read_track, track_of

if TYPE_CHECKING:
    from mofc_plugins.grid.worlds import GridWorlds


class Heading(NamedTuple):
    regrets: np.ndarray
    """float (W, 5), how much more each shift of the formation costs than the cheapest."""
    routes: np.ndarray
    """int (W, 5, length), the cheapest run of shifts that begins with each."""


def anchors(positions: np.ndarray, step: mofc.Step) -> np.ndarray:
    """int (W, 2), the formation's offset from its goals: each slot is a goal plus this."""
    return median_offsets(positions - step.goals, step.present).astype(np.int64)


def heading(worlds: GridWorlds, anchor: np.ndarray, length: int, straight: float = 1.0) -> Heading:
    step, count = worlds.state, len(anchor)
    shifted = anchor - anchors(step.previous_positions, step)
    last = (shifted[:, None] == mofc.MOVES).all(axis=2).argmax(axis=1)
    pivots = np.array(worlds.heuristic_maps(_pivot))
    cells = np.clip(anchor + pivots, 0, worlds.board.extent - 1)
    costs, routes = np.empty((count, 5)), np.empty((count, 5, length), dtype=np.int64)
    for world, track in enumerate(worlds.heuristic_maps(_track(straight))):
        row, col = cells[world]
        read_track(track, row, col, last[world], costs[world], routes[world])
    return Heading(costs - costs.min(axis=1, keepdims=True), routes)


def tolls_paid(worlds: GridWorlds) -> np.ndarray:
    """(W,), by how much the last step has lowered the track's cost to go, beyond its length."""
    step, tracks = worlds.state, worlds.heuristic_maps(_track(1.0))
    ends = np.stack(
        [anchors(cells, step) for cells in (step.previous_positions, step.positions)], 1
    )
    pivots = np.array(worlds.heuristic_maps(_pivot))[:, None]
    cells = np.clip(ends + pivots, 0, worlds.board.extent[:, None] - 1)
    to_go = np.array([track[*own.T, TO_GO] for track, own in zip(tracks, cells, strict=True)])
    return -np.diff(to_go - abs(ends).sum(axis=2))[:, 0]


@functools.cache
def _track(straight: float) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """The same function for the same toll, since worlds keep their maps by it."""
    return functools.partial(track_of, straight=straight)


def _pivot(_: np.ndarray, goals: np.ndarray) -> np.ndarray:
    return pivot(goals)
