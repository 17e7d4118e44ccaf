"""A task for a team: a map, and a start and a goal for each agent."""

from typing import Any

import attrs
import numpy as np

from mofc.errors import InputError
from mofc.problem.frame import Frame

MAX_SIDE = 2048
MAX_AGENTS = 20_000
MAX_MOVES = 200_000_000
"""A plan file's steps times its agents."""

MOVES = np.array([(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)], dtype=np.int32)
"""Each action's change of (row, col): wait, up, down, left, right."""


def check_limits(height: int, width: int, agents: int = 0, steps: int = 0) -> None:
    """Refuse a map, a team or a plan that is too large, before any memory is spent on it."""
    if max(height, width) > MAX_SIDE:
        raise InputError(
            f"The map is {width} cells wide and {height} high, but the limit is {MAX_SIDE} a side. "
            "Crop it or use larger cells."
        )
    if agents > MAX_AGENTS:
        raise InputError(f"There are {agents} agents, but the limit is {MAX_AGENTS}. Use fewer.")
    if agents * steps > MAX_MOVES:
        raise InputError(
            f"The plan has {steps} steps for {agents} agent(s), but the limit is "
            f"{MAX_MOVES:,} moves in all. Split it."
        )


def _numbers(value: Any, name: str, shape: str) -> np.ndarray:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Give a {shape} array.") from None
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf":
        raise InputError(
            f"{name} has shape {array.shape} and type {array.dtype}. Give a {shape} array."
        )
    return array


def _sealed(array: np.ndarray, dtype: type) -> np.ndarray:
    copy: np.ndarray = np.array(array, dtype=dtype, order="C")
    copy.flags.writeable = False
    return copy


def _as_map(value: Any) -> np.ndarray:
    array = _numbers(value, "obstacles", "bool [height, width]")
    check_limits(*array.shape)
    if not ((array == 0) | (array == 1)).all():
        raise InputError("obstacles has values other than 0 and 1. Give True for a blocked cell.")
    return _sealed(array, bool)


def _as_cells(value: Any, name: str) -> np.ndarray:
    array = _numbers(value, name, "whole-number [agents, 2]")
    if array.shape[1] != 2 or not ((array == array.round()) & (abs(array) < 2**31)).all():
        raise InputError(f"{name} must hold one (row, col) pair of whole numbers for each agent.")
    return _sealed(array, np.int32)


def _as_starts(value: Any) -> np.ndarray:
    return _as_cells(value, "starts")


def _as_goals(value: Any) -> np.ndarray:
    return _as_cells(value, "goals")


@attrs.frozen(eq=False)
class Instance:
    """A map with a start and a goal for each agent. The goals are also the formation."""

    obstacles: np.ndarray = attrs.field(converter=_as_map, repr=False)
    """bool [height, width], True where a cell is blocked."""
    starts: np.ndarray = attrs.field(converter=_as_starts, repr=False)
    """int [agents, 2], as (row, col)."""
    goals: np.ndarray = attrs.field(converter=_as_goals, repr=False)
    """int [agents, 2], as (row, col)."""
    name: str = attrs.field(default="", kw_only=True)
    step_limit: int | None = attrs.field(default=None, kw_only=True)
    """The most steps that a plan may take, where a protocol sets one."""
    frame: Frame | None = attrs.field(default=None, kw_only=True)
    """Where the cells lie in metres, on a map that has them."""

    def __attrs_post_init__(self) -> None:
        height, width = self.obstacles.shape
        check_limits(height, width, self.agents)
        if len(self.starts) != len(self.goals):
            raise InputError(
                f"There are {len(self.starts)} starts and {len(self.goals)} goals. "
                "Give one of each for every agent."
            )
        self._check_cells("start", self.starts)
        self._check_cells("goal", self.goals)

    @property
    def agents(self) -> int:
        return len(self.starts)

    def _check_cells(self, role: str, cells: np.ndarray) -> None:
        height, width = self.obstacles.shape
        owners: dict[tuple[int, int], int] = {}
        for agent, (row, col) in enumerate(cells.tolist()):
            if not (0 <= row < height and 0 <= col < width):
                fault = f"is off the map of {height} rows and {width} columns"
            elif self.obstacles[row, col]:
                fault = "is on an obstacle"
            elif (other := owners.setdefault((row, col), agent)) != agent:
                fault = f"is also the {role} of agent {other}"
            else:
                continue
            raise InputError(
                f"The {role} of agent {agent}, (row {row}, col {col}), {fault}. "
                f"Give each agent a free {role} cell of its own, as (row, col)."
            )
