"""Named formations. Each gives int [agents, 2] as (row, col), for a team heading up the map."""

import math
from collections.abc import Callable

import numpy as np


def line(agents: int, spacing: int) -> np.ndarray:
    """Side by side."""
    return np.outer(np.arange(agents), (0, spacing))


def column(agents: int, spacing: int) -> np.ndarray:
    """One behind another."""
    return np.outer(np.arange(agents), (spacing, 0))


def wedge(agents: int, spacing: int) -> np.ndarray:
    """A V with agent 0 at its tip."""
    order = np.arange(agents)
    rank = (order + 1) // 2
    return spacing * np.stack([rank, rank * (-1) ** order], axis=1)


def ring(agents: int, spacing: int) -> np.ndarray:
    """The smallest circle whose neighbours, rounded to cells, are `spacing` or more apart."""
    angles = 2 * math.pi * np.arange(agents) / agents
    circle = np.stack([-np.cos(angles), np.sin(angles)], axis=1)
    radius = spacing * agents / (2 * math.pi)
    while True:
        cells = (radius * circle).round(9).round().astype(int)
        if agents == 1 or np.hypot(*(cells - np.roll(cells, 1, axis=0)).T).min() >= spacing:
            return cells
        radius *= 1.02


def grid(agents: int, spacing: int) -> np.ndarray:
    """Rows of a block that is as near square as can be."""
    return spacing * np.stack(np.divmod(np.arange(agents), math.isqrt(agents - 1) + 1), axis=1)


FORMATIONS: dict[str, Callable[[int, int], np.ndarray]] = {
    shape.__name__: shape for shape in (line, column, wedge, ring, grid)
}


def centred(cells: np.ndarray) -> np.ndarray:
    """Offsets from the middle of the cells' bounding box."""
    return cells - (cells.min(axis=0) + cells.max(axis=0)) // 2


def facing(cells: np.ndarray, travel: np.ndarray) -> np.ndarray:
    """Turn a formation by quarter turns, to head along the longer axis of `travel`."""
    down, right = travel.tolist()
    down, right = (0, np.sign(right)) if abs(right) > abs(down) else (1 if down > 0 else -1, 0)
    return cells @ np.array([(-down, -right), (right, -down)])
