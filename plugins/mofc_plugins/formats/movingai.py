"""The MovingAI benchmark's files (Sturtevant 2012; Stern et al. 2019)."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import letters_of

FREE = ".GSE"
"""Ground, swamp, and the League of Robot Runners' delivery points."""
BLOCKED = "@OTW"
"""Out of bounds, trees and water."""

HEADER = re.compile(r"(type|height|width|map)\b[\s:=]*(.*)", re.IGNORECASE)
SIZES = re.compile(r"(\d+)\s*,\s*(\d+)")
UNKNOWN_LETTER = re.compile(f"[^{re.escape(FREE + BLOCKED)}]")
FIELDS = ("The map width", "The map height", "Start x", "Start y", "Goal x", "Goal y")


@attrs.frozen
class MovingAIMap(mofc.MapReader):
    """A MovingAI map: a header, then a row of letters for each row of cells."""

    patterns = ("*.map",)

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(re.search(r"(?im)^\s*(type\s+octile|height\s+\d+)\s*$", file.head[:1000]))

    def read_map(self, file: mofc.InputFile) -> mofc.Map:
        height, width, lines = _header(file)
        rows: list[str] = []
        number = None
        for number, row in lines:
            if len(rows) == height:
                raise file.error(f"The map has more rows than its height of {height}.", number)
            if letter := UNKNOWN_LETTER.search(row):
                raise file.error(
                    f"{letter[0]!r} at x={letter.start()} is no map letter. "
                    "Use . for a free cell and @ for a blocked one.",
                    number,
                )
            if len(row) != width:
                swapped = " Swapping height and width would fix it." * (len(row) == height)
                raise file.error(
                    f"The row has {len(row)} cells, but the width is {width}.{swapped}", number
                )
            rows.append(row)
        if len(rows) < height:
            raise file.error(
                f"The map ends after {len(rows)} row(s), but its height is {height}.", number
            )
        return mofc.Map(np.isin(letters_of(rows), list(BLOCKED)))


def _header(file: mofc.InputFile) -> tuple[int, int, Iterator[tuple[int, str]]]:
    """The height, the width and the lines that follow them."""
    lines, sizes = _uncommented(file), {}
    number = None
    for number, line in lines:
        if both := SIZES.fullmatch(line):  # EECBS's header of rows,cols
            found = {"height": both[1], "width": both[2]}
        elif field := HEADER.fullmatch(line):
            found = {field[1].lower(): field[2]}
        else:
            lines = itertools.chain([(number, line)], lines)
            break
        for side in found.keys() & {"height", "width"}:
            sizes[side] = (file.whole(found[side], f"The {side}", number), number)
    if len(sizes) < 2 or min(sizes.values())[0] < 1:
        raise file.error(
            "A map needs the lines 'height H' and 'width W', both above 0, before its rows.", number
        )
    height, width = sizes["height"][0], sizes["width"][0]
    with file.blamed(max(sizes.values())[1]):
        mofc.check_limits(height, width)
    return height, width, lines


@attrs.frozen
class MovingAIScenario(mofc.ScenarioReader):
    """A MovingAI scenario: a line for each agent, with x before y."""

    patterns = ("*.scen",)

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(re.match(r"(?i)\s*(version[ \t]+[\d.]+\s*\n|\d+[ \t]+\S+\.map\s)", file.head))

    def read_trips(self, file: mofc.InputFile, map: mofc.Map) -> Iterator[mofc.Trip]:
        checked = set()
        for number, line in _uncommented(file):
            fields = line.split()
            if fields[0].lower() == "version" and len(fields) <= 2:
                continue
            # A map's name may hold spaces, so the numbers are counted from the right.
            name = " ".join(fields[1:-7]).strip('"')
            if len(fields) < 9 or re.search(r"(?i)\.map [\d.]+( |$)|^\S+( \d+){6} ", name):
                raise file.error(
                    f"The line has {len(fields)} field(s), but an agent has 9: bucket, map, width, "
                    "height, start x, start y, goal x, goal y and length.",
                    number,
                )
            width, height, x, y, goal_x, goal_y = (
                file.whole(text, what, number)
                for text, what in zip(fields[-7:-1], FIELDS, strict=True)
            )
            if (name, width, height) not in checked:
                _check_same_map(file, number, map, name, (height, width))
                checked.add((name, width, height))
            yield mofc.Trip((y, x), (goal_y, goal_x), number, name)


def _check_same_map(
    file: mofc.InputFile, line: int, map: mofc.Map, name: str, shape: tuple[int, int]
) -> None:
    """A name alone proves nothing, since people rename maps. A size or a namesake does."""
    name, actual = PureWindowsPath(name).name, map.obstacles.shape
    if shape not in ((0, 0), actual):
        swapped = " Or swap its width and height, and check its x and y." * (shape[::-1] == actual)
        raise file.error(
            f"The scenario is for another map, {name!r}, {shape[1]} wide and {shape[0]} high; "
            f"{map.path} is {actual[1]} wide and {actual[0]} high. Give its own map.{swapped}",
            line,
        )
    if name.lower() == Path(map.path).name.lower():
        return
    namesake = Path(map.path).parent / name
    try:
        named = MovingAIMap().read_map(mofc.InputFile(namesake)) if namesake.is_file() else map
    except mofc.InputError, OSError:
        return
    if not np.array_equal(named.obstacles, map.obstacles):
        raise file.error(
            f"The scenario is for another map, {namesake}, which differs from {map.path}. "
            "Give that map, or change the name in the scenario.",
            line,
        )


def _uncommented(file: mofc.InputFile) -> Iterator[tuple[int, str]]:
    """A comment is # and words. A row of # and dots is none, so it is never skipped."""
    return (pair for pair in file.lines() if not re.match(r"#+\s*[A-Za-z]{2}", pair[1]))
