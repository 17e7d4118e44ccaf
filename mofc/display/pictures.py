"""Plans side by side, with captions, as a GIF or a still picture."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mofc.display import team
from mofc.display.board import FAULT, FLOOR, GRID, WALL, Board
from mofc.display.review import MAX_PLANS, Review, conditions, review
from mofc.errors import InputError
from mofc.problem.plan import Plan
from mofc.storage import replacing

MAX_FRAMES = 240
_MAX_PIXELS = 120_000_000  # in all of a GIF's frames, which Pillow holds in memory together
_PAPER, _INK, _FAINT = (255, 255, 255), (24, 32, 48), (93, 105, 128)
_GAP, _TITLE, _LINE, _NARROWEST = 16, 26, 18, 280


def write_gif(plans: Sequence[Plan], path: Path) -> None:
    """Animate the plans on one clock. A long plan skips steps to stay within MAX_FRAMES."""

    def clocks(time: float) -> list[str]:
        return [f"step {int(min(time, plan.makespan))}/{plan.makespan}" for plan in plans]

    sheet = _Sheet(plans, 480, clocks(math.inf))
    steps = max(plan.makespan for plan in plans)
    most = min(MAX_FRAMES, _MAX_PIXELS // math.prod(sheet.blank.size))
    # Small teams glide between cells; for a crowd that would only swell the file.
    glide = 1 if any(board.crowded for board in sheet.boards) else 4 if steps <= 30 else 2
    while glide > 1 and steps * glide >= most:
        glide //= 2
    times = np.linspace(0, steps, min(steps * glide + 1, most)).tolist()

    def frame(time: float) -> Image.Image:
        return sheet.filled([board.frame(time) for board in sheet.boards], clocks(time))

    palette = _palette(plans)
    frames = (frame(time).quantize(palette=palette, dither=Image.Dither.NONE) for time in times)
    durations = [{1: 80, 2: 60, 4: 50}[glide]] * len(times)
    durations[0], durations[-1] = 600, 1600
    with replacing(Path(path)) as file:
        next(frames).save(
            file,
            "GIF",
            save_all=True,
            append_images=frames,
            duration=durations if steps else durations[0],
            loop=0,
            optimize=True,
            palette=bytes(palette.getpalette() or ()),
        )


def write_still(plans: Sequence[Plan], path: Path) -> None:
    """Draw each plan's trails, and its team at a few moments, as a PNG."""
    moments = [_moments(plan) for plan in plans]
    clocks = [f"step{'s' * (len(steps) > 1)} {', '.join(map(str, steps))}" for steps in moments]
    sheet = _Sheet(plans, 720, clocks)
    stills = [board.still(steps) for board, steps in zip(sheet.boards, moments, strict=True)]
    with replacing(Path(path)) as file:
        sheet.filled(stills, clocks).save(file, "PNG")


def _palette(plans: Sequence[Plan]) -> Image.Image:
    """One palette for all frames, so that the file stores only the pixels that change."""
    hues = np.unique(np.vstack([FAULT, *map(team.colours, plans)]), axis=0)
    tints = np.linspace(hues, FLOOR, 4, endpoint=False).reshape(-1, 3)
    greys = np.vstack([np.linspace(_INK, _FAINT, 3), np.linspace(_FAINT, WALL, 3)])
    colours = np.vstack([_PAPER, FLOOR, np.linspace(GRID, WALL, 4), greys, tints])
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.unique(colours.astype(np.uint8), axis=0).tobytes())
    return palette


def _moments(plan: Plan) -> list[int]:
    """As many evenly spaced steps as show the team without overlapping itself."""
    starts, ends = plan.paths[0], plan.paths[-1]
    travel = abs(ends.mean(axis=0) - starts.mean(axis=0)).max()
    count = min(1 + int(travel / (np.ptp(plan.instance.goals, axis=0).max() + 2)), 5)
    return sorted({round(step) for step in np.linspace(plan.makespan, 0, count)})


class _Sheet:
    """A grid of boards, each under its caption."""

    def __init__(self, plans: Sequence[Plan], side: int, longest_clocks: Sequence[str]) -> None:
        if not 1 <= len(plans) <= MAX_PLANS:
            raise InputError(
                f"A picture holds 1 to {MAX_PLANS} plans, but there are {len(plans)}. "
                "Give that many."
            )
        columns = 2 if len(plans) == 4 else min(len(plans), 3)
        rows = math.ceil(len(plans) / columns)
        # A large map needs more pixels; a sheet of many plans has fewer to give each.
        longest = max(max(plan.instance.obstacles.shape) for plan in plans)
        side = min(max(side, min(4 * longest, 900)), 3 * side // columns)
        reviews = [review(plan, {}) for plan in plans]
        self.boards = [Board(each.plan, each.faults, side) for each in reviews]
        self._width = max(_NARROWEST, *(board.size[0] for board in self.boards))
        notes = [_wrapped(_notes(each), self._width) for each in reviews]
        self._caption = _TITLE + _LINE * max(map(len, notes)) + 6
        across = self._width + _GAP
        down = self._caption + max(board.size[1] for board in self.boards) + _GAP
        self._corners = [
            (_GAP + index % columns * across, _GAP + index // columns * down)
            for index in range(len(plans))
        ]
        self.blank = Image.new("RGB", (_GAP + columns * across, _GAP + rows * down), _PAPER)
        pen = ImageDraw.Draw(self.blank)
        room = self._width - max(map(_font(13).getlength, longest_clocks)) - _GAP
        for plan, lines, (x, y) in zip(plans, notes, self._corners, strict=True):
            font = _font(16, "-Bold")
            pen.text((x, y), _cut(plan.solver or "plan", font, max(room, 60)), _INK, font)
            for index, line in enumerate(lines):
                pen.text((x, y + _TITLE + index * _LINE - 2), line, _FAINT, _font(13))

    def filled(self, pictures: Sequence[Image.Image], clocks: Sequence[str]) -> Image.Image:
        sheet = self.blank.copy()
        pen = ImageDraw.Draw(sheet)
        for picture, clock, (x, y) in zip(pictures, clocks, self._corners, strict=True):
            sheet.paste(picture, (x + (self._width - picture.width) // 2, y + self._caption))
            pen.text((x + self._width, y + 3), clock, _FAINT, _font(13), anchor="ra")
        return sheet


def _notes(review: Review) -> list[str]:
    verdict = [] if review.verdict == "solved" else [review.verdict]
    figures = [f"{name} {figure}" for name, figure in review.spelled_figures.items()]
    return verdict + figures + conditions(review.plan)


def _wrapped(notes: list[str], width: int) -> list[str]:
    lines: list[str] = []
    for note in notes:
        if lines and _font(13).getlength(joined := f"{lines[-1]} · {note}") <= width:
            lines[-1] = joined
        else:
            lines.append(_cut(note, _font(13), width))
    return lines


def _cut(text: str, font: ImageFont.FreeTypeFont, width: float) -> str:
    """One line of text that fits. It loses its start, since a path's end says the most."""
    text = " ".join(text.split())[-200:]
    while font.getlength(text) > width:
        text = "…" + text[2:]
    return text


@functools.cache
def _font(size: int, weight: str = "") -> ImageFont.FreeTypeFont:
    """matplotlib's DejaVu Sans, since Pillow's own font has few characters beyond ASCII."""
    file = Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{weight}.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
