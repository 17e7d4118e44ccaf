"""Seeded maps of any size, as bool (height, width) with True on obstacles.

Every map is connected, and an option that is left out is drawn.
"""

from collections.abc import Callable

import numpy as np
from scipy import ndimage, sparse


def random(
    rng: np.random.Generator, height: int, width: int, density: float | None = None
) -> np.ndarray:
    """Independent obstacles, at a density from 0 to 0.3."""
    density = rng.uniform(0, 0.3) if density is None else density
    return _connected(rng.random((height, width)) < density)


def rooms(
    rng: np.random.Generator,
    height: int,
    width: int,
    room: int | None = None,
    door: int | None = None,
) -> np.ndarray:
    """Rooms of uneven size, about `room` cells across, joined by doors `door` wide."""
    room = room or int(rng.integers(3, max(4, min(height, width, 36) // 3), endpoint=True))
    door = door or int(rng.choice((1, 1, 2, 3)))
    rows, cols = (_spans(rng, length, room, room // 3) for length in (height, width))
    obstacles = _walls(rows, cols)
    for (row, col), downward in _openings(rng, len(rows), len(cols), rng.uniform(0.2, 0.8)):
        start, end = cols[col] if downward else rows[row]
        size = min(door, end - start)
        start += rng.integers(end - start - size + 1)
        gap = slice(start, start + size)
        obstacles[(rows[row, 1], gap) if downward else (gap, cols[col, 1])] = False
    return obstacles


def maze(
    rng: np.random.Generator,
    height: int,
    width: int,
    corridor: int | None = None,
    loops: float | None = None,
) -> np.ndarray:
    """Corridors `corridor` wide. `loops` is the share of a perfect maze's walls that is removed."""
    corridor = corridor or int(rng.choice((1, 1, 2, 2, 3, 4)))
    loops = rng.uniform(0.1, 0.4) if loops is None else loops
    rows, cols = (_spans(rng, length, corridor, 0) for length in (height, width))
    obstacles = _walls(rows, cols)
    for (row, col), downward in _openings(rng, len(rows), len(cols), loops):
        if downward:
            obstacles[rows[row, 1], slice(*cols[col])] = False
        else:
            obstacles[slice(*rows[row]), cols[col, 1]] = False
    return obstacles


def warehouse(
    rng: np.random.Generator,
    height: int,
    width: int,
    aisle: int | None = None,
    shelf: int | None = None,
) -> np.ndarray:
    """Rows of shelves about `shelf` long, aisles `aisle` wide, and open floor at both ends.

    Shelves run along the longer side, and their lengths vary from column to column.
    """
    if height > width or (height == width and rng.random() < 0.5):
        return np.ascontiguousarray(_shelves(rng, width, height, aisle, shelf).T)
    return _shelves(rng, height, width, aisle, shelf)


def caves(rng: np.random.Generator, height: int, width: int) -> np.ndarray:
    """Irregular open areas, joined by passages 1 to 3 wide."""
    grain = min(rng.uniform(1.5, 3.5), min(height, width) / 10)
    noise = ndimage.gaussian_filter(rng.standard_normal((height, width)), grain)
    noise += rng.normal(0, 0.15 * noise.std(), noise.shape)
    free = noise >= np.quantile(noise, rng.uniform(0.5, 0.7))
    # Passages link one point in each square of a coarse lattice, so they stay short on any map.
    rows, cols = (_spans(rng, length, int(4 * grain) + 4, 0) for length in (height, width))
    shape = len(rows), len(cols)
    ys = rng.integers(rows[:, :1], rows[:, 1:], shape)
    xs = rng.integers(cols[:, 0], cols[:, 1], shape)
    for (row, col), downward in _openings(rng, *shape, rng.uniform(0.1, 0.4)):
        ends = [row, row + downward], [col, col + (not downward)]
        (y, other_y), (x, other_x), size = ys[ends], xs[ends], rng.integers(1, 4)
        free[y : y + size, min(x, other_x) : max(x, other_x) + size] = True
        free[min(y, other_y) : max(y, other_y) + size, other_x : other_x + size] = True
    return _connected(~free)


FAMILIES: dict[str, Callable[[np.random.Generator, int, int], np.ndarray]] = {
    "random": random,
    "rooms": rooms,
    "maze": maze,
    "warehouse": warehouse,
    "caves": caves,
}


def _shelves(
    rng: np.random.Generator, height: int, width: int, aisle: int | None, shelf: int | None
) -> np.ndarray:
    aisle = aisle or int(rng.choice((1, 1, 1, 2, 2, 3)))
    shelf = shelf or int(rng.integers(3, max(4, min(width // 3, 14)), endpoint=True))
    depth = int(rng.choice((1, 2, 2, 3)))
    rows = (np.arange(height) % (depth + aisle) >= aisle) & (np.arange(height) < height - aisle)
    cols = np.zeros(width, dtype=bool)
    left, right = rng.integers(aisle, max(aisle, width // 5), 2, endpoint=True)
    while left + 1 < width - right:
        length = max(2, shelf + int(rng.integers(-1, 2)))
        cols[left : min(left + length, width - right)] = True
        left += length + aisle
    return rows[:, None] & cols


def _spans(rng: np.random.Generator, length: int, size: int, spread: int) -> np.ndarray:
    """[spans, 2] starts and ends that cover a length, with one cell for a wall between each two."""
    ends = np.cumsum(rng.integers(size - spread, size + spread, length, endpoint=True) + 1) - 1
    ends = np.append(ends[ends < length - (size + 1) // 2], length)
    return np.stack([np.append(0, ends[:-1] + 1), ends], axis=1)


def _walls(rows: np.ndarray, cols: np.ndarray) -> np.ndarray:
    obstacles = np.zeros((rows[-1, 1], cols[-1, 1]), dtype=bool)
    obstacles[rows[:-1, 1]] = obstacles[:, cols[:-1, 1]] = True
    return obstacles


def _openings(
    rng: np.random.Generator, rows: int, cols: int, loops: float
) -> list[tuple[tuple[int, int], bool]]:
    """A random spanning tree of a lattice, and a share `loops` of its other edges.

    Each edge is a node, and whether it leads down from it or else to the right.
    """
    nodes = np.arange(rows * cols, dtype=np.int32).reshape(rows, cols)
    first = np.append(nodes[:-1], nodes[:, :-1])
    second = np.append(nodes[1:], nodes[:, 1:])
    weights = rng.permutation(len(first)) + 1
    lattice = sparse.csr_array((weights, (first, second)), shape=(nodes.size, nodes.size))
    tree = sparse.csgraph.minimum_spanning_tree(lattice)
    kept = np.flatnonzero(np.isin(weights, tree.data) | (rng.random(len(first)) < loops))
    return [(divmod(int(first[edge]), cols), edge < nodes[1:].size) for edge in kept.tolist()]


def _connected(obstacles: np.ndarray) -> np.ndarray:
    """The map with all but its largest connected part filled in."""
    labels, _ = ndimage.label(~obstacles)
    return labels != 1 + np.bincount(labels.ravel(), minlength=2)[1:].argmax()
