"""Painting a plan's map and team with Pillow."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from mofc.display import team
from mofc.problem.plan import Plan
from mofc.problem.validator import Fault

FLOOR, GRID, WALL, FAULT = (244, 247, 252), (232, 236, 244), (186, 195, 211), (217, 24, 47)
_FINE = 3  # shapes are drawn this many times larger and then reduced, which smooths their edges
_TAIL = 5  # steps
_CROWD = 100  # agents; more are clearer without tails and ties
_MOST_TRAIL_POINTS = 200_000


class Board:
    """One plan's map, at most `side` pixels wide and high, and its team at any time."""

    def __init__(self, plan: Plan, faults: Sequence[Fault], side: int) -> None:
        obstacles = plan.instance.obstacles
        scale = min(side / max(obstacles.shape), 48)
        self.cell = math.floor(scale) if scale >= 3 else scale
        self.size = tuple(max(round(n * self.cell), 1) for n in obstacles.shape[::-1])
        self.crowded = plan.instance.agents > _CROWD
        self._paths = self._pixels(team.drawn_paths(plan))
        self._colours = [tuple(colour) for colour in team.colours(plan).tolist()]
        self._radius = max(0.43 * self.cell, 1.9) * _FINE
        self._stroke = max(round(0.22 * self._radius), 2)
        self._slots = None
        if "formation" in plan.figures:
            self._slots = self._pixels(team.slots(plan))
        self._ground = self._map(obstacles)
        if self.cell >= 5:
            self._goals(_pen(self._ground), self._pixels(plan.instance.final_goals))
        self._empty = self._ground.reduce(_FINE)
        self._faults = [self._paths[fault.step, fault.agents[0]] / _FINE for fault in faults]

    def frame(self, time: float) -> Image.Image:
        """The team at a time that may lie between steps, each agent with a fading tail."""
        tails = np.stack([_at(self._paths, time - back) for back in range(_TAIL, -1, -1)])
        slots = None if self._slots is None else _at(self._slots, time)
        # Only the part of the map that the team covers is painted again.
        points = np.concatenate([*tails, *([] if slots is None else [slots])])
        reach = 2 * self._radius
        low = np.clip((points.min(axis=0) - reach) // _FINE, 0, np.subtract(self.size, 1))
        high = np.clip((points.max(axis=0) + reach) // _FINE + 1, low + 1, self.size)
        corner = low * _FINE
        patch = self._ground.crop((*corner, *high * _FINE))
        pen = _pen(patch)
        if not self.crowded:
            self._tails(pen, time, corner)
        self._team(pen, tails[-1] - corner, None if slots is None else slots - corner)
        picture = self._empty.copy()
        picture.paste(patch.reduce(_FINE), (int(low[0]), int(low[1])))
        return self._with_faults(picture)

    def still(self, moments: Sequence[int]) -> Image.Image:
        """Every agent's whole trail, and the team at each of some steps."""
        picture = self._ground.copy()
        pen = _pen(picture)
        stride = math.ceil(self._paths[..., 0].size / _MOST_TRAIL_POINTS)
        trails = np.concatenate([self._paths[::stride], self._paths[-1:]]).swapaxes(0, 1)
        for trail, colour in zip(trails, self._colours, strict=True):
            width = max(round(self._radius * 0.35), 2)
            pen.line(trail.ravel().tolist(), (*colour, 50 if self.crowded else 110), width)
        if 0 not in moments and not self.crowded:
            for dot, colour in zip(
                _boxes(trails[:, 0], self._radius / 2), self._colours, strict=True
            ):
                pen.ellipse(dot, colour)
        for step in moments:
            self._team(pen, self._paths[step], None if self._slots is None else self._slots[step])
        return self._with_faults(picture.reduce(_FINE))

    def _pixels(self, cells: np.ndarray) -> np.ndarray:
        """The centres of (row, col) cells, as (x, y) on the fine picture."""
        return (cells[..., ::-1] + np.float32(0.5)) * (self.cell * _FINE)

    def _map(self, obstacles: np.ndarray) -> Image.Image:
        width, height = self.size
        walls = Image.fromarray(obstacles.astype(np.uint8) * 255)
        walls = walls.resize((width, height), Image.Resampling.BOX)
        picture = Image.new("RGB", (width, height), FLOOR)
        if self.cell >= 7:
            pen = ImageDraw.Draw(picture)
            for line in range(0, max(width, height), int(self.cell)):
                pen.line((line, 0, line, height), GRID)
                pen.line((0, line, width, line), GRID)
        picture.paste(WALL, mask=walls)
        return picture.resize((width * _FINE, height * _FINE), Image.Resampling.NEAREST)

    def _tails(self, pen: ImageDraw.ImageDraw, time: float, corner: np.ndarray) -> None:
        # The tails bend at whole steps, so that they follow the paths round corners.
        times = np.unique(np.clip(math.ceil(time) - np.arange(_TAIL + 2), time - _TAIL, time))
        points = [(_at(self._paths, moment) - corner).tolist() for moment in times]
        for moment, sources, targets in zip(times[1:], points, points[1:], strict=False):
            fresh = 1 - (time - moment) / _TAIL
            width = max(round(self._radius * (0.3 + 0.4 * fresh)), 1)
            for source, target, colour in zip(sources, targets, self._colours, strict=True):
                if source != target:
                    pen.line((*source, *target), (*colour, round(110 * fresh)), width)

    def _team(self, pen: ImageDraw.ImageDraw, agents: np.ndarray, slots: np.ndarray | None) -> None:
        if slots is not None:
            ties = np.hstack([agents, slots]).tolist()
            rings = _boxes(slots, 1.2 * self._radius)
            for tie, ring, colour in zip(ties, rings, self._colours, strict=True):
                pen.ellipse(ring, None, colour, self._stroke)
                if not self.crowded:
                    pen.line(tie, (*colour, 150), self._stroke)
        for disc, colour in zip(_boxes(agents, self._radius), self._colours, strict=True):
            pen.ellipse(disc, colour)

    def _goals(self, pen: ImageDraw.ImageDraw, goals: np.ndarray) -> None:
        for square, colour in zip(_boxes(goals, 0.7 * self._radius), self._colours, strict=True):
            pen.rectangle(square, None, (*colour, 190), self._stroke)

    def _with_faults(self, picture: Image.Image) -> Image.Image:
        pen, arm = _pen(picture), max(0.4 * self.cell, 4)
        for centre in self._faults:
            x, y = np.clip(centre, 0, self.size)
            pen.line((x - arm, y - arm, x + arm, y + arm), FAULT, 3)
            pen.line((x - arm, y + arm, x + arm, y - arm), FAULT, 3)
        return picture


def _boxes(centres: np.ndarray, radius: float) -> list[list[float]]:
    """(left, top, right, bottom) round each centre, as Pillow wants: the last pixel included."""
    return np.hstack([centres - radius, centres + radius - 1]).round().tolist()


def _pen(picture: Image.Image) -> ImageDraw.ImageDraw:
    return ImageDraw.Draw(picture, "RGBA")


def _at(series: np.ndarray, time: float) -> np.ndarray:
    """A series' value between its steps. It holds still before the first and after the last."""
    time = min(max(time, 0), len(series) - 1)
    before, after = series[math.floor(time)], series[math.ceil(time)]
    return before + (after - before) * (time % 1)
