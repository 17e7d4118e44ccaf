"""From a map's pixels to the cells where a robot fits."""

import logging
import math

import attrs
import numpy as np

from mofc.errors import InputError
from mofc.problem.instance import check_limits
from mofc.problem.map import Map

log = logging.getLogger("mofc")

SLACK = 1e-6
"""In pixels: less overlap than this is rounding error."""
PASSING = 2 * math.sqrt(2)
"""The cell size, in radii, at which a robot just clears another that it follows round a corner."""


def fit_robots(pixels: Map, cell_size: float | None, robot_radius: float | None) -> Map:
    """Regrid a map in metres. A cell is blocked if any part of it touches a grown obstacle."""
    if cell_size is None and robot_radius is None:
        check_limits(*pixels.obstacles.shape)
        return pixels
    if pixels.frame is None:
        raise InputError(
            "--cell-size and --robot-radius are in metres, but this map has no scale. "
            "Leave them out, or give a ROS map's YAML file."
        )
    pixel, radius = pixels.frame.cell_size, robot_radius or 0.0
    cell_size = _cell_size(cell_size, radius, pixel)
    # Cells start at the origin. A strip at the top or right too thin for one is left out.
    rows, cols = (int(side * pixel / cell_size + SLACK) for side in pixels.obstacles.shape)
    check_limits(rows, cols)
    if not rows or not cols:
        raise InputError(f"Cells of {cell_size:g} m are larger than the map. Use smaller ones.")
    blocked = _touched(pixels.obstacles[::-1], rows, cols, cell_size / pixel, radius / pixel)
    frame = attrs.evolve(pixels.frame, cell_size=cell_size, rows=rows, robot_radius=radius)
    return attrs.evolve(pixels, obstacles=blocked[::-1], frame=frame)


def _cell_size(given: float | None, radius: float, pixel: float) -> float:
    if not 0 <= radius < 1e6:
        raise InputError(f"--robot-radius is {radius:g}. Give a length in metres, 0 or more.")
    roomy = round(max(1, math.ceil(PASSING * radius / pixel)) * pixel, 9)
    if given is None:
        return roomy
    if not 1e-6 < given < 1e6:
        raise InputError(f"--cell-size is {given:g}. Give a length in metres above 0.")
    if given < 2 * radius:
        raise InputError(
            f"Robots of radius {radius:g} m would overlap in neighbouring cells of {given:g} m. "
            f"Use --cell-size {roomy:g}, or at the least {2 * radius:g}."
        )
    if given < PASSING * radius:
        log.warning(
            f"In cells of {given:g} m, a robot of radius {radius:g} m can touch another that it "
            f"follows round a corner. --cell-size {roomy:g} leaves room."
        )
    return given


def _touched(blocked: np.ndarray, rows: int, cols: int, size: float, radius: float) -> np.ndarray:
    """Which squares of side `size` come within `radius` of a blocked pixel or the map's edge."""
    padded = np.pad(blocked, 1, constant_values=True)
    height, width = padded.shape
    blocked_before = np.zeros((height, width + 1), dtype=np.uint16)
    padded.cumsum(axis=1, out=blocked_before[:, 1:])
    low, left = 1 + size * np.arange(rows)[:, None], 1 + size * np.arange(cols)
    touched = np.zeros((rows, cols), dtype=bool)
    # Each pass looks along one row of pixels for every cell, as far as the radius reaches there.
    for offset in range(math.ceil(size + 2 * radius) + 1):
        row = np.floor(low - radius + SLACK).astype(int) + offset
        gap = np.maximum(row - (low + size), low - (row + 1))
        reach = np.sqrt((radius**2 - gap.clip(min=0) ** 2).clip(min=0))
        first = np.floor(left - reach + SLACK).astype(int).clip(0, width)
        last = np.ceil(left + size + reach - SLACK).astype(int).clip(0, width)
        row = row.clip(0, height - 1)
        touched |= (gap < radius - SLACK) & (blocked_before[row, last] > blocked_before[row, first])
    return touched
