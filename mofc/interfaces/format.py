"""Format: a file → a map, agents, a formation or a plan; and a plan → a file."""

import functools
import io
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import attrs
import numpy as np

from mofc.errors import InputError
from mofc.problem.map import Map, Trip
from mofc.problem.plan import Plan, Status


class InputFile:
    """A user's file, read once, and errors that point into it."""

    def __init__(self, path: str | Path, max_bytes: int = 2**28) -> None:
        self.path = Path(path)
        try:
            too_large = self.path.stat().st_size > max_bytes
            with self.path.open("rb") as file:
                self.data = b"" if too_large else file.read(max_bytes + 1)
        except OSError as error:
            raise self.error(f"{error.strerror}. Give the path of a readable file.") from None
        if too_large or len(self.data) > max_bytes:
            raise self.error(f"The file is larger than the limit of {max_bytes >> 20} MB.")

    @functools.cached_property
    def head(self) -> str:
        """The start of the text, to recognise a format by."""
        return self._open().read(2**16)

    def text(self) -> str:
        """The text, without a BOM and with plain newlines."""
        return self._open().read()

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, stripped, each with its number."""
        return ((n, text) for n, line in enumerate(self._open(), 1) if (text := line.strip()))

    def error(self, message: str, line: int | None = None) -> InputError:
        """An error that names this file and the line. The message gives the cause and the fix."""
        return InputError(f"{self.path}{f', line {line}' if line else ''}: {message}")

    @contextmanager
    def blamed(self, line: int | None = None) -> Iterator[None]:
        """Name this file in an InputError that comes from elsewhere, such as `check_limits`."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error), line) from None

    def number(self, text: str, what: str, line: int | None) -> float:
        try:
            value = float(text.replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) < 2**31:
            fix = "Give a number." if math.isnan(value) else "That is too large; check its unit."
            raise self.error(f"{what} is {text[:40]!r}. {fix}", line)
        return value

    def whole(self, text: str, what: str, line: int | None) -> int:
        if not (value := self.number(text, what, line)).is_integer():
            raise self.error(f"{what} is {text[:40]!r}. Give a whole number.", line)
        return int(value)

    def _open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8-sig", errors="replace")


@attrs.frozen(eq=False)
class Trace:
    """The moves in a plan file that does not hold its map."""

    paths: np.ndarray
    """int [steps + 1, agents, 2], as (row, col)."""
    trips: Sequence[Trip] = ()
    """The starts and goals, if the file states them."""
    status: Status = "solved"
    solver: str = ""
    seconds: float = 0.0


class Format:
    """A kind of file. Subclass one or more of the readers and the writer below."""

    patterns: ClassVar[tuple[str, ...]] = ()
    """The usual names of its files, in lower case, such as "*.map"."""

    def recognises(self, file: InputFile) -> bool:
        """Whether the content looks like this format. Otherwise only the name tells."""
        return False


class MapReader(Format, ABC):
    @abstractmethod
    def read_map(self, file: InputFile) -> Map:
        """Call `mofc.check_limits` before spending memory on a size that the file states."""


class ScenarioReader(Format, ABC):
    @abstractmethod
    def read_trips(self, file: InputFile, map: Map) -> Iterator[Trip]:
        """Yield the agents in order. The caller takes as many as it needs and checks them."""


class FormationReader(Format, ABC):
    @abstractmethod
    def read_formation(self, file: InputFile) -> np.ndarray:
        """int [agents, 2]: distinct cells, as (row, col)."""


class PlanReader(Format, ABC):
    @abstractmethod
    def read_plan(self, file: InputFile) -> Plan | Trace:
        """Give the paths as they are written, faults and all."""


class PlanWriter(Format, ABC):
    @abstractmethod
    def write_plan(self, plan: Plan) -> Iterator[str]:
        """Yield the file's text, piece by piece."""
