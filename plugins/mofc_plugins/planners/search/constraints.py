"""What a branch of a search forbids to one agent."""

from collections.abc import Iterable
from functools import cached_property

import attrs
import numpy as np

from mofc_plugins.grid.graph import NOBODY, NOWHERE
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import inner
from mofc_plugins.planners.search.timetable import (
    END,
    FOREVER,
    NEXT,
    Conflict,
    Timetable,
    add_stay,
    meets,
    remove_stays,
)

type Ban = tuple[int, int, int, int]
"""A stay that the agent may not meet: its vertex, first step, last step and exit."""


def vertex_ban(vertex: int, first: int, last: int) -> Ban:
    return vertex, first, last, NOWHERE


def move_ban(source: int, vertex: int, step: int) -> Ban:
    """A stay of no steps, which only the move from `source` that arrives at `step` meets."""
    return vertex, step, step - 1, source


def bans_resolving(conflict: Conflict) -> tuple[Ban, Ban]:
    """One ban for the conflict's `agent` and one for its `other`. Any plan obeys at least one."""
    step, _, _, vertex, source = conflict
    if source == NOWHERE:
        return vertex_ban(vertex, step, step), vertex_ban(vertex, step, step)
    return move_ban(source, vertex, step), move_ban(vertex, source, step)


@attrs.frozen(cache_hash=True)
class Constraints:
    """Equal constraints hash alike, in whatever order they were added."""

    bans: frozenset[Ban] = frozenset()
    earliest: int = 0
    """The agent's last move onto its goal arrives at this step or later."""
    latest: int = FOREVER
    """And at this step or sooner."""

    def adding(
        self, bans: Iterable[Ban] = (), earliest: int = 0, latest: int = FOREVER
    ) -> Constraints:
        return Constraints(
            self.bans.union(bans), max(self.earliest, earliest), min(self.latest, latest)
        )

    @cached_property
    def rows(self) -> np.ndarray:
        """int32 (bans, 4), for kernels."""
        return np.array(list(self.bans), dtype=np.int32).reshape(-1, 4)


UNCONSTRAINED = Constraints()


@inner
def impose(table: Timetable, bans: np.ndarray) -> None:
    """Enter `Constraints.rows` in a timetable, as stays that NOBODY owns."""
    for ban in range(len(bans)):
        add_stay(table, bans[ban, 0], bans[ban, 1], bans[ban, 2], bans[ban, 3], NOBODY)


@inner
def lift(table: Timetable, bans: np.ndarray) -> None:
    for ban in range(len(bans)):
        remove_stays(table, int64(bans[ban, 0]), int64(NOBODY))


@inner
def is_banned(heads: np.ndarray, stays: np.ndarray, source: int, vertex: int, step: int) -> bool:
    """Whether the move from `source` that reaches `vertex` at `step` meets any stay."""
    stay = heads[vertex]
    while stay != END and not meets(stays, stay, source, step):
        stay = stays[stay, NEXT]
    return stay != END
