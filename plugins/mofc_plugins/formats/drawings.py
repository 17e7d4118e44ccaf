"""Maps and formations drawn in letters."""

import re
import string

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import letters_of

ROBOTS = "XxOoRr#*@"


@attrs.frozen
class Pogema(mofc.MapReader):
    """A POGEMA string: # is blocked, a to z are starts, and A to Z their goals."""

    patterns = ("*.pogema", "*.txt")

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(re.fullmatch(r"(?=[^.#]*[.#])[.#@$!a-zA-Z\s]++", file.head))

    def read_map(self, file: mofc.InputFile) -> mofc.Map:
        rows: list[str] = []
        lines: list[int] = []
        for number, row in ((n, row) for n, line in file.lines() for row in line.split()):
            with file.blamed(number):
                mofc.check_limits(len(rows) + 1, len(row))
            if letter := re.search(r"[^.#@$!a-zA-Z]", row):
                raise file.error(
                    f"{letter[0]!r} is no POGEMA letter. Use . for free and # for blocked.", number
                )
            if rows and len(row) != len(rows[0]):
                raise file.error(
                    f"The row has {len(row)} cell(s), but the first has {len(rows[0])}. "
                    "Make them equal.",
                    number,
                )
            rows.append(row)
            lines.append(number)
        cells = letters_of(rows)
        zones = np.stack([cells == "@", cells == "$"])
        if zones[0].any() != zones[1].any():
            raise file.error(
                "In a POGEMA map, @ (for starts) and $ (for goals) are free and come together. "
                "If @ is an obstacle, write # for it, or add a MovingAI header.",
                lines[zones.any(axis=(0, 2)).argmax()],
            )
        trips = _trips(file, cells, lines)
        return mofc.Map(cells == "#", trips=trips, zones=zones if zones.any() else None)


def _trips(file: mofc.InputFile, cells: np.ndarray, lines: list[int]) -> list[mofc.Trip]:
    places: dict[str, tuple[int, int]] = {}
    # There are 52 letters, so a 53rd is sure to be a repeat.
    for row, col in np.argwhere(np.strings.isalpha(cells))[:53].tolist():
        if places.setdefault(letter := str(cells[row, col]), (row, col)) != (row, col):
            raise file.error(f"{letter!r} appears twice. Give each agent its own.", lines[row])
    for letter, (row, _) in places.items():
        if letter.swapcase() not in places:
            raise file.error(
                f"{letter!r} has no {letter.swapcase()!r}. Give each agent a start in lower case "
                "and a goal in upper case.",
                lines[row],
            )
    return [
        mofc.Trip(places[letter], places[letter.upper()], lines[places[letter][0]])
        for letter in string.ascii_lowercase
        if letter in places
    ]


@attrs.frozen
class Drawing(mofc.FormationReader):
    """A formation drawn with X for each robot, and dots or spaces for the gaps."""

    patterns = ("*",)

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(re.fullmatch(r"\s*+[^\d:=,\0]+", file.head))

    def read_formation(self, file: mofc.InputFile) -> np.ndarray:
        text = file.text()
        with file.blamed():
            mofc.check_limits(1, 1, sum(map(text.count, ROBOTS)))
        # Where dots mark the gaps, spaces and blank lines are only layout.
        if dotted := "." in text:
            rows = [(number, "".join(line.split())) for number, line in file.lines()]
        else:
            rows = list(enumerate(map(str.rstrip, text.split("\n")), 1))
        ragged = dotted and len({len(row) for _, row in rows}) > 1
        if ragged and (spaced := re.search(r"(?m)[^\S\n]\S", text)):
            raise file.error(
                "Dots and spaces are mixed in rows of unequal length. Use dots for every gap.",
                text.count("\n", 0, spaced.start()) + 1,
            )
        cells = []
        for row, (number, letters) in enumerate(rows):
            if letter := re.search(rf"[^{ROBOTS}. \xa0]", letters):
                raise file.error(
                    f"{letter[0]!r} is neither a robot nor a gap. Draw with X and dots.", number
                )
            cells += [(row, robot.start()) for robot in re.finditer(f"[{ROBOTS}]", letters)]
        if not cells:
            raise file.error("The drawing has no robots. Mark each with an X.")
        return np.array(cells)
