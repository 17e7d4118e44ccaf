"""Who is on each vertex, and when: the table behind both reservations and constraints.

Each vertex has a linked list of stays. A stay lasts from step FIRST to step LAST and then leaves
for the vertex EXIT. A move meets it by arriving during it, or by arriving from EXIT at LAST + 1,
which is a swap. Memory follows the length of the paths, whatever the size of the map.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.kernel import inlined, int64
from mofc_plugins.grid.lean import inner, lean

FOREVER = 1 << 30
"""In place of a last step."""
END = 0
"""Ends a list. The row of this number links to the rows that are spare."""
FIRST, LAST, EXIT, OWNER, NEXT = range(5)


class Timetable(NamedTuple):
    heads: np.ndarray
    """int32 (vertices,), the row of each vertex's first stay, or END."""
    stays: np.ndarray
    """int32 (rows, 5), by the columns above. There must be a spare row for each stay added."""


class Conflict(NamedTuple):
    """Two agents on `vertex` at `step`, or `agent` moving there from `source` as they swap."""

    step: int
    agent: int
    other: int
    vertex: int
    source: int
    """NOWHERE unless they swap."""

    @property
    def pair(self) -> tuple[int, int]:
        """The two agents, the lower first."""
        return (self.agent, self.other) if self.agent < self.other else (self.other, self.agent)


def new_timetable(vertices: int, capacity: int, keep: Timetable | None = None) -> Timetable:
    """An empty timetable, or one that takes over the stays of the smaller `keep`."""
    heads, old = keep or (np.zeros(vertices, dtype=np.int32), np.zeros((1, 5), dtype=np.int32))
    stays = np.empty((capacity + 1, 5), dtype=np.int32)
    stays[: len(old)] = old
    stays[len(old) :, NEXT] = np.arange(len(old), len(stays)) + 1
    stays[-1, NEXT], stays[END, NEXT] = old[END, NEXT], len(old)
    return Timetable(heads, stays)


@inlined
def meets(stays: np.ndarray, stay: int, source: int, step: int) -> bool:
    """Whether a move from `source` that reaches the stay's vertex at `step` runs into it."""
    last = stays[stay, LAST]
    during = (stays[stay, FIRST] <= step) & (step <= last)
    return during | ((step == last + 1) & (stays[stay, EXIT] == source))


@inlined
def add_stay(table: Timetable, vertex: int, first: int, last: int, exit: int, owner: int) -> None:
    heads, stays = table
    stay = stays[END, NEXT]
    stays[END, NEXT] = stays[stay, NEXT]
    stays[stay, FIRST], stays[stay, LAST], stays[stay, EXIT] = first, last, exit
    stays[stay, OWNER], stays[stay, NEXT] = owner, heads[vertex]
    heads[vertex] = stay


@inner
def remove_stays(table: Timetable, vertex: int, owner: int) -> None:
    """Remove all the stays that `owner` has on `vertex`."""
    heads, stays = table
    before, stay = END, heads[vertex]
    while stay != END:
        after = stays[stay, NEXT]
        if stays[stay, OWNER] != owner:
            before = stay
        else:
            if before == END:
                heads[vertex] = after
            else:
                stays[before, NEXT] = after
            stays[stay, NEXT], stays[END, NEXT] = stays[END, NEXT], stay
        stay = after


@lean
def replace_path(table: Timetable, agent: int, old: np.ndarray, new: np.ndarray) -> None:
    """Swap an agent's path, int32 (steps + 1,) or empty. It stays on its last vertex forever."""
    for step in range(len(old)):
        remove_stays(table, int64(old[step]), agent)
    first = 0
    for step in range(len(new) - 1):
        if new[step + 1] != new[step]:
            add_stay(table, new[step], first, step, new[step + 1], agent)
            first = step + 1
    if len(new):
        add_stay(table, new[-1], first, FOREVER, NOWHERE, agent)


@lean
def find_conflicts(table: Timetable, agent: int, path: np.ndarray, out: np.ndarray) -> int:
    """Count the conflicts of a path with the other agents' stays.

    out: int32 (any, 5), takes as many as fit, in the order of Conflict's fields.
    """
    heads, stays = table
    count = 0
    for step in range(len(path)):
        vertex, source = path[step], path[max(step - 1, 0)]
        stay = heads[vertex]
        while stay != END:
            later = step == len(path) - 1 and stays[stay, FIRST] > step
            if stays[stay, OWNER] != agent and (later or meets(stays, stay, source, step)):
                if count < len(out):
                    out[count, 0] = max(step, stays[stay, FIRST])
                    out[count, 1], out[count, 2], out[count, 3] = agent, stays[stay, OWNER], vertex
                    out[count, 4] = source if step > stays[stay, LAST] else NOWHERE
                count += 1
            stay = stays[stay, NEXT]
    return count


NO_PATH = np.empty(0, dtype=np.int32)


class Reservations:
    """A team's current paths, in a timetable that grows with them."""

    def __init__(self, vertices: int, agents: int) -> None:
        self.table = new_timetable(vertices, 1024)
        self.paths = [NO_PATH] * agents
        self.horizon = 0
        """A step from which no path moves."""
        self._steps = 0
        self._conflicts = np.empty((64, 5), dtype=np.int32)

    def set(self, agent: int, path: np.ndarray) -> None:
        """Replace an agent's path, or with NO_PATH remove it. Paths are never changed in place."""
        old, self.paths[agent] = self.paths[agent], path
        self._steps += len(path) - len(old)
        self.horizon = max(self.horizon, len(path))
        replace_path(self.with_room(0), agent, old, path)

    def with_room(self, spare: int) -> Timetable:
        """The timetable, with room for that many stays beside the paths'."""
        needed = self._steps + spare
        if needed >= len(self.table.stays):
            self.table = new_timetable(len(self.table.heads), 2 * needed, keep=self.table)
        return self.table

    def set_all(self, paths: Sequence[np.ndarray]) -> None:
        """Replace only those that differ, which are few between two nodes of a tree."""
        for agent, old in enumerate(self.paths):
            if paths[agent] is not old:
                self.set(agent, paths[agent])

    def conflicts(self, agent: int, path: np.ndarray) -> list[Conflict]:
        """The conflicts that the agent would have with the others, were this its path."""
        count = find_conflicts(self.table, agent, path, self._conflicts)
        if count > len(self._conflicts):
            self._conflicts = np.empty((2 * count, 5), dtype=np.int32)
            return self.conflicts(agent, path)
        return list(map(Conflict._make, self._conflicts[:count].tolist()))


def joined(paths: Sequence[np.ndarray]) -> np.ndarray:
    """int32 (steps + 1, agents): the paths side by side, each padded with its last vertex."""
    joint = np.empty((max(map(len, paths)), len(paths)), dtype=np.int32)
    for agent, path in enumerate(paths):
        joint[: len(path), agent], joint[len(path) :, agent] = path, path[-1]
    return joint
