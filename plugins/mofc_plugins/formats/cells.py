"""Between text and arrays of cells, quickly: a plan may hold tens of millions."""

from collections.abc import Iterable, Sequence

import numpy as np

import mofc

_DIGITS_ONLY = bytes(byte if chr(byte) in "0123456789" else ord(" ") for byte in range(256))
_SIGNED_ONLY = bytes(byte if chr(byte) in "-0123456789" else ord(" ") for byte in range(256))


def numbers_in(text: str, signed: bool = True) -> np.ndarray:
    """int32: the whole numbers in a text, whose layout the caller has checked."""
    spaced = text.encode().translate(_SIGNED_ONLY if signed else _DIGITS_ONLY)
    return np.fromstring(spaced, dtype=np.int32, sep=" ")


def letters_of(rows: Sequence[str]) -> np.ndarray:
    """[rows, width] of single letters, from rows of one length."""
    return np.array(rows).view("U1").reshape(len(rows), -1)


def stacked(file: mofc.InputFile, paths: Sequence[np.ndarray], steps: int = 0) -> np.ndarray:
    """int32 [steps + 1, agents, 2] from each agent's cells. An agent stays on its last cell."""
    if not paths:
        raise file.error("The plan holds no paths. Check that the solver found a solution.")
    steps = max(steps, max(map(len, paths)) - 1)
    with file.blamed():
        mofc.check_limits(1, 1, len(paths), steps)
    by_agent = np.empty((len(paths), steps + 1), dtype=np.int64)
    for row, path in zip(by_agent, map(_packed, paths), strict=True):
        row[: len(path)], row[len(path) :] = path, path[-1]
    return np.ascontiguousarray(by_agent.T)[..., None].view(np.int32)


def each_path(plan: mofc.Plan) -> Iterable[np.ndarray]:
    """Each agent's cells [steps, 2], up to its last move."""
    for path in np.ascontiguousarray(_packed(plan.paths).T):
        last_move = np.flatnonzero(path != path[-1]).max(initial=-1) + 1
        yield path[: last_move + 1, None].view(np.int32)


class Speller(dict[int, str]):
    """Writes cells by a template of {row} and {col}, formatting each cell only once."""

    def __init__(self, template: str) -> None:
        self.template = template

    def __call__(self, cells: np.ndarray) -> Iterable[str]:
        return map(self.__getitem__, _packed(cells).tolist())

    def __missing__(self, key: int) -> str:
        self[key] = self.spell(*np.array([key]).view(np.int32).tolist())
        return self[key]

    def spell(self, row: int, col: int) -> str:
        return self.template.format(row=row, col=col)


def _packed(cells: np.ndarray) -> np.ndarray:
    """Each (row, col) of cells [..., 2] as one int64."""
    return np.ascontiguousarray(cells, dtype=np.int32).view(np.int64)[..., 0]
