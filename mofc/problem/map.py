"""A map as a file gives it, before a team is placed on it."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from mofc.problem.frame import Frame


class Trip(NamedTuple):
    """One agent of a file. Its cells are (row, col), and have not been checked."""

    start: tuple[int, int]
    goal: tuple[int, int]
    line: int
    map_name: str = ""
    """The map that the file says it was made for, if it names one."""


@attrs.frozen(eq=False)
class Map:
    """Obstacles, with the frame and the agents of a file that has them."""

    obstacles: np.ndarray = attrs.field(repr=False)
    """bool [height, width], True where a cell is blocked."""
    path: str = ""
    frame: Frame | None = None
    trips: Sequence[Trip] = attrs.field(default=(), repr=False)
    zones: np.ndarray | None = attrs.field(default=None, repr=False)
    """bool [2, height, width]: where starts and where goals may be drawn, if not anywhere."""
    parts: tuple[str, ...] = ()
    """The other files that it was read from, such as a ROS map's image."""

    def holds(self, cells: np.ndarray) -> np.ndarray:
        """Whether each of cells [..., 2] lies on the map."""
        return np.asarray(((cells >= 0) & (cells < self.obstacles.shape)).all(axis=-1))

    def is_free(self, cells: np.ndarray) -> np.ndarray:
        """Whether each of cells [..., 2] lies on the map and off the obstacles."""
        nearest = cells.clip(0, np.subtract(self.obstacles.shape, 1))
        return self.holds(cells) & ~self.obstacles[nearest[..., 0], nearest[..., 1]]

    def regions(self) -> np.ndarray:
        """int [height, width]: labels that are equal where free cells connect; 0 on obstacles.

        This is `scipy.ndimage.label`'s job, but importing that takes longer than a small solve.
        """
        free = ~self.obstacles
        begins = free.copy()
        begins[:, 1:] &= self.obstacles[:, :-1]
        runs = begins.cumsum(dtype=np.int32).reshape(free.shape) * free
        touching = free[:-1] & free[1:] & (begins[:-1] | begins[1:])
        upper, lower = runs[:-1][touching], runs[1:][touching]
        # Union-find over the rows' runs of free cells, with every pair joined at once.
        roots = np.arange(runs.max() + 1, dtype=np.int32)
        while (apart := upper != lower).any():
            upper, lower = upper[apart], lower[apart]
            np.minimum.at(roots, np.maximum(upper, lower), np.minimum(upper, lower))
            while ((above := roots[roots]) != roots).any():
                roots = above
            upper, lower = roots[upper], roots[lower]
        return roots[runs]
