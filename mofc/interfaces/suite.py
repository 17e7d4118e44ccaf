"""Suite: fixed test instances. A plugin registers a function that returns one.

The function may take `maps` (a Path), `agents` (team sizes) and `step_limit`, each with a default.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import attrs
import numpy as np

from mofc.problem.instance import Instance
from mofc.problem.preference import Preference

type Purpose = Literal["training", "calibration", "validation", "suite"]

TEAM_SIZES = (4, 8, 16, 32, 64)
PATH_FINDING = Preference.parse((0, 1), ("time", "flowtime"))
"""Path-finding suites report the makespan too, but ask for the least sum of costs."""


def random_stream(purpose: Purpose, *key: int) -> np.random.Generator:
    """A generator that shares nothing with any of another purpose or key."""
    seeds = np.random.SeedSequence(zlib.crc32(purpose.encode()), spawn_key=key)
    return np.random.default_rng(seeds)


@attrs.frozen
class Cell:
    """One setting of a suite, such as a map size with a team size."""

    label: str
    instance: Callable[[int], Instance]
    """The instance with a given index, always the same one."""
    preference: Preference | None = None
    """Set where the preference is part of the setting; the caller's does not replace it."""
    published: Mapping[str, Mapping[str, float]] = attrs.Factory(dict)
    """By method, its published `success` and its figure for each objective."""
    group: str = ""
    """Shared by the cells that differ only in team size, such as a map's name."""
    agents: int | None = None
    """The team's size, in a cell of a group."""
    instances: int | None = None
    """How many instances there are, unless there is no end to them."""


@attrs.frozen
class Suite:
    """Cells to solve, and how their protocol scores them."""

    cells: Sequence[Cell]
    preference: Preference
    """The objectives to report, with the protocol's weights."""
    instances: int = 100
    """For each cell."""
    source: str = ""
    """Where the published figures come from."""

    @property
    def groups(self) -> dict[str, dict[int, str]]:
        """By group and team size, the cell's label. Empty unless every cell has a team size."""
        groups: dict[str, dict[int, str]] = {}
        for cell in self.cells:
            if cell.agents is None:
                return {}
            groups.setdefault(cell.group, {})[cell.agents] = cell.label
        return groups


def team_cell(group: str, agents: int, instance: Callable[[int], Instance], **facts: Any) -> Cell:
    """One team size of a group, under the usual label."""
    return Cell(f"{group} {agents} agents", instance, group=group, agents=agents, **facts)
