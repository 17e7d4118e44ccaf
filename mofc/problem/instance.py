"""A task for a team: a map, and a start and a goal for each agent."""

from collections.abc import Mapping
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


def as_cells(value: Any, name: str) -> np.ndarray:
    array = _numbers(value, name, "whole-number [agents, 2]")
    if array.shape[1] != 2 or not ((array == array.round()) & (abs(array) < 2**31)).all():
        raise InputError(f"{name} must hold one (row, col) pair of whole numbers for each agent.")
    return _sealed(array, np.int32)


def _as_starts(value: Any) -> np.ndarray:
    return as_cells(value, "starts")


def _as_goals(value: Any) -> np.ndarray:
    return as_cells(value, "goals")


def _as_changes(value: Mapping[int, Any]) -> dict[int, np.ndarray]:
    if not all(isinstance(step, int | np.integer) and 0 < step < MAX_MOVES for step in value):
        raise InputError("changes must map steps, from 1 up, to the goals that hold from then on.")
    return {int(step): _as_goals(value[step]) for step in sorted(value)}


def _as_errands(value: Any) -> np.ndarray | None:
    if value is None:
        return None
    lists = [as_cells(own, "errands") for own in value]
    if len({len(own) for own in lists}) != 1:
        raise InputError("Give every agent the same number of errands.")
    return _sealed(np.stack(lists), np.int32)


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
    changes: Mapping[int, np.ndarray] = attrs.field(
        factory=dict, converter=_as_changes, kw_only=True, repr=False
    )
    """By step, the goals [agents, 2] that hold from then on. No solver sees them sooner."""
    errands: np.ndarray | None = attrs.field(
        default=None, converter=_as_errands, kw_only=True, repr=False
    )
    """int [agents, N, 2] for a lifelong task, which lasts `step_limit` steps: on each arrival an
    agent takes its next one as its goal, and after the last it begins them again."""

    def __attrs_post_init__(self) -> None:
        height, width = self.obstacles.shape
        check_limits(height, width, self.agents)
        self.check_cells("start", self.starts)
        for goals in (self.goals, *self.changes.values()):
            self.check_cells("goal", goals)
        if self.errands is not None:
            self._check_errands(self.errands)

    @property
    def agents(self) -> int:
        return len(self.starts)

    @property
    def final_goals(self) -> np.ndarray:
        return self.changes[max(self.changes)] if self.changes else self.goals

    def goals_along(self, paths: np.ndarray) -> np.ndarray:
        """The goals at each step of paths [steps + 1, agents, 2]. An arrival shows the one met."""
        if not self.changes and self.errands is None:
            return np.broadcast_to(self.goals, paths.shape)
        goals = np.tile(self.goals, (len(paths), 1, 1))
        for step, changed in self.changes.items():
            goals[step:] = changed
        if self.errands is not None:
            agents, served = np.arange(self.agents), np.zeros(self.agents, dtype=int)
            for step in range(1, len(paths) - 1):
                arrived = (paths[step] == goals[step]).all(axis=1)
                following = self.errands[agents, served % self.errands.shape[1]]
                goals[step + 1] = np.where(arrived[:, None], following, goals[step])
                served += arrived
        return goals

    def _check_errands(self, errands: np.ndarray) -> None:
        if self.changes or not self.step_limit or len(errands) != self.agents:
            raise InputError("Errands need a step_limit, no changes, and a list for each agent.")
        inside = ((errands >= 0) & (errands < self.obstacles.shape)).all()
        if not inside or self.obstacles[errands[..., 0], errands[..., 1]].any():
            raise InputError("An errand is off the map or on an obstacle. Give (row, col) cells.")
        stops = np.concatenate([self.starts[:, None], self.goals[:, None], errands], axis=1)
        if not np.diff(stops, axis=1, append=errands[:, :1]).any(axis=2).all():
            raise InputError("A goal repeats the cell before it. Make each one a trip.")

    def check_count(self, role: str, cells: np.ndarray) -> None:
        if len(cells) != self.agents:
            raise InputError(
                f"There are {self.agents} starts and {len(cells)} {role}s. "
                "Give one of each for every agent."
            )

    def check_cells(self, role: str, cells: np.ndarray, distinct: bool = True) -> None:
        """Refuse cells [agents, 2] unless they are free and, if `distinct`, all different."""
        self.check_count(role, cells)
        height, width = self.obstacles.shape
        flat = np.ravel_multi_index(tuple(cells.T), (height, width), mode="clip")
        _, firsts, places = np.unique(flat, return_index=True, return_inverse=True)
        outside = ((cells < 0) | (cells >= (height, width))).any(axis=1)
        blocked, owners = self.obstacles.flat[flat], firsts[places]
        faulty = outside | blocked | (distinct & (owners != np.arange(len(cells))))
        if not faulty.any():
            return
        agent = int(faulty.argmax())
        if outside[agent]:
            fault = f"is off the map of {height} rows and {width} columns"
        elif blocked[agent]:
            fault = "is on an obstacle"
        else:
            fault = f"is also the {role} of agent {owners[agent]}"
        row, col = cells[agent]
        raise InputError(
            f"The {role} of agent {agent}, (row {row}, col {col}), {fault}. "
            f"Give each agent a free {role} cell of its own, as (row, col)."
        )
