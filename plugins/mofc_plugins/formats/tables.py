"""CSV files in a map's own units: metres on a ROS map, and otherwise cells."""

import csv
import logging
import re
from collections.abc import Iterator

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import Speller

log = logging.getLogger("mofc")

COLUMNS = ("start_x", "start_y", "goal_x", "goal_y")
HEADER = re.compile(r"""(?i)start[ _-]?x["' ]*([,;\t])|([,;\t])["' ]*start[ _-]?x""")


@attrs.frozen
class TaskTable(mofc.ScenarioReader):
    """A CSV with a row for each agent, and the columns start_x, start_y, goal_x and goal_y."""

    patterns = ("*.csv", "*.tsv")

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(HEADER.search(file.head))

    def read_trips(self, file: mofc.InputFile, map: mofc.Map) -> Iterator[mofc.Trip]:
        header = HEADER.search(file.head)
        delimiter = header[1] or header[2] if header else ","
        rows = _rows(file, delimiter)
        line, titles = next(rows, (1, []))
        while header and line <= file.head.count("\n", 0, header.start()):
            log.warning("%s", file.error("This line is above the header, so it is left out.", line))
            line, titles = next(rows, (line + 1, []))
        names = [re.sub("[^a-z]", "", title.lower()) for title in titles]
        for column in COLUMNS:
            if names.count(column.replace("_", "")) != 1:
                raise file.error(
                    f"The header needs one column {column}, as in {','.join(COLUMNS)}.", line
                )
        places = {column: names.index(column.replace("_", "")) for column in COLUMNS}
        read = file.number if map.frame else file.whole
        for line, row in rows:
            if len(row) <= max(places.values()) or any(row[len(titles) :]):
                raise file.error(
                    f"The row has {len(row)} field(s), but the header has {len(titles)}.", line
                )
            # A spreadsheet that writes decimal commas never separates its fields with commas.
            if delimiter != ",":
                row = [field.replace(",", ".") for field in row]
            points = np.reshape([read(row[i], name, line) for name, i in places.items()], (2, 2))
            start, goal = (map.frame.to_cells(points) if map.frame else points[:, ::-1]).tolist()
            yield mofc.Trip(tuple(start), tuple(goal), line)


def _rows(file: mofc.InputFile, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with its line."""
    lines = file.text().split("\n")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(fields := [field.strip() for field in row]):
                yield reader.line_num, fields
    except csv.Error as error:
        raise file.error(f"This is not valid CSV ({error}).", reader.line_num) from None


@attrs.frozen
class Waypoints(mofc.PlanWriter):
    """A CSV of each agent's x and y at every step, for robots to follow in lock-step."""

    patterns = ("*.csv",)

    def write_plan(self, plan: mofc.Plan) -> Iterator[str]:
        frame = plan.instance.frame
        spell = _InMetres(frame) if frame else Speller("{col},{row}\n")
        steps = [f"{step}," for step in range(len(plan.paths))]
        yield "agent,step,x,y\n"
        for agent in range(plan.instance.agents):
            rows = map(str.__add__, steps, spell(plan.paths[:, agent]), strict=False)
            yield f"{agent}," + f"{agent},".join(rows)


class _InMetres(Speller):
    def __init__(self, frame: mofc.Frame) -> None:
        self.frame = frame

    def spell(self, row: int, col: int) -> str:
        return "{},{}\n".format(*(self.frame.to_metres((row, col)).round(4) + 0.0).tolist())
