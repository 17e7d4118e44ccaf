"""Where a grid lies in the world, in metres."""

import math

import attrs
import numpy as np
from numpy.typing import ArrayLike


@attrs.frozen
class Frame:
    """Converts between (row, col) and a ROS map's (x, y), whose y points up the picture."""

    origin: tuple[float, float]
    """The (x, y) of the grid's lower-left corner."""
    cell_size: float
    rows: int
    yaw: float = 0.0
    """The grid's anticlockwise turn about its origin, in radians."""
    robot_radius: float = 0.0
    """How far the obstacles have been grown."""

    def to_metres(self, cells: ArrayLike) -> np.ndarray:
        """The (x, y) of the centres of cells [..., 2]."""
        centres = np.asarray(cells) + 0.5
        along = np.stack([centres[..., 1], self.rows - centres[..., 0]], axis=-1)
        return self.cell_size * along @ self._axes + self.origin

    def to_cells(self, points: ArrayLike) -> np.ndarray:
        """The (row, col) of the cells that hold points [..., 2], which may be off the map."""
        along = (np.asarray(points) - self.origin) @ self._axes.T / self.cell_size
        # A point on a cell's edge belongs to the cell above it or to its right.
        whole = np.floor(along.clip(-1e9, 1e9) + 1e-9).astype(int)
        return np.stack([self.rows - 1 - whole[..., 1], whole[..., 0]], axis=-1)

    @property
    def _axes(self) -> np.ndarray:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([(cos, sin), (-sin, cos)])


def spell(cell: ArrayLike, frame: Frame | None) -> str:
    """A (row, col) as users type it: x and y, in metres where the map has them."""
    if frame is None:
        row, col = np.asarray(cell).tolist()
        return f"x={col}, y={row}"
    x, y = (frame.to_metres(cell).round(4) + 0.0).tolist()
    return f"x={x} m, y={y} m"
