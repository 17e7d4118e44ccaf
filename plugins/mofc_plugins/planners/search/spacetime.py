"""Space-time A*: one agent's cheapest path, among constraints and the other agents' paths.

A path costs `step_cost` for each step, plus a penalty for each stay of another agent that it
meets, plus a toll for each (cell, step). Costs are whole numbers and their sum is below 2**51.
Sizes far apart rank them: by default a path is shortest first, and has few collisions second.
"""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.graph import NOBODY, NOWHERE
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.constraints import UNCONSTRAINED, Constraints, impose, lift
from mofc_plugins.planners.search.hashing import clear_table, intern, new_table, table_size
from mofc_plugins.planners.search.heap import (
    clear_heap,
    heap_room,
    heap_size,
    new_heap,
    pop,
    push,
)
from mofc_plugins.planners.search.limits import OutOfMemory, OutOfTime
from mofc_plugins.planners.search.timetable import (
    END,
    FIRST,
    FOREVER,
    LAST,
    NEXT,
    OWNER,
    Reservations,
    Timetable,
    meets,
)

BARRED = 1 << 52
"""The penalty of an agent that must not be met."""
MAX_STATES = 1 << 22
"""About 400 MB."""

_SLICE = 4096
_PATIENCE = 4
"""Slices after which a search starts afresh, and looks only nearby for ways to break ties."""
_NEARBY = 8
"""The steps that it then goes back to avoid its dearest tie-breaking penalty."""
_NO_PATH, _PAUSED, _FULL = -1, -2, -3
_VERTEX, _STEP, _PARENT, _COST = range(4)
_TIE_BITS = 12


class Tolls(NamedTuple):
    """What standing on (row, col) at a step costs: rows[step, row] + cols[step, col], both ≥ 0.

    The last step of the tables holds for all later ones.
    """

    rows: np.ndarray
    """int64 (steps + 1, height), C-contiguous."""
    cols: np.ndarray
    """int64 (steps + 1, width), C-contiguous."""


NO_TOLLS = Tolls(np.empty((0, 0), dtype=np.int64), np.empty((0, 0), dtype=np.int64))


class PathFinder:
    """Plans the agents of a task one at a time, against the paths in `reservations`."""

    def __init__(self, task: Task, deadline: mofc.Deadline) -> None:
        self.task, self.deadline = task, deadline
        self.reservations = Reservations(len(task.graph.cells), len(task.starts))
        self.penalties = np.full(len(task.starts), _NEARBY, dtype=np.int64)
        """What meeting each agent costs: 0 to ignore it, BARRED to avoid it. Set it in place."""
        self._ends = list(zip(task.starts.tolist(), task.goals.tolist(), strict=True))
        self._allocate(1 << 12)

    def find(
        self,
        agent: int,
        constraints: Constraints = UNCONSTRAINED,
        *,
        step_cost: int = 1 << 24,
        tolls: Tolls = NO_TOLLS,
        until: int = 0,
        window: int = FOREVER,
        start: int | None = None,
    ) -> np.ndarray | None:
        """The cheapest path, int32 (steps + 1,), after which the agent can stay on its goal.

        until: the path lasts at least this many steps, if need be by waiting on the goal.
        window: the path ends at this step at the latest, wherever it is, and what is left of it
            costs its distance.
        start: a vertex to set out from, in place of the agent's start.

        None if there is no path. Raises CutShort at the deadline or at MAX_STATES.
        """
        task, bans = self.task, constraints.rows
        own_start, goal = self._ends[agent]
        query = (
            agent,
            own_start if start is None else int(start),
            goal,
            constraints.earliest,
            constraints.latest,
            until,
            window,
            step_cost,
            self.reservations.horizon,
        )
        table, resume, pauses = self.reservations.with_room(len(bans)), False, 0
        while not self.deadline.expired:
            length = _search(
                task.graph.successors,
                task.graph.cells,
                task.distances,
                table,
                bans,
                self.penalties,
                tolls,
                query,
                *self._workspace,
                self._path,
                resume,
                pauses >= _PATIENCE,
            )
            if length > 0:
                return self._path[:length].copy()
            if length == _NO_PATH:
                return None
            if length == _FULL:
                self._allocate(4 * len(self._path))
            pauses += length == _PAUSED and tolls is NO_TOLLS
            resume = length == _PAUSED and pauses != _PATIENCE
        raise OutOfTime

    def _allocate(self, states: int) -> None:
        if states > MAX_STATES:
            raise OutOfMemory
        self._workspace = np.empty((states, 4), dtype=np.int64), new_table(states), new_heap(states)
        self._path = np.empty(states, dtype=np.int32)


@lean
def _search(
    successors: np.ndarray,
    cells: np.ndarray,
    all_distances: np.ndarray,
    table: Timetable,
    bans: np.ndarray,
    penalties: np.ndarray,
    tolls: Tolls,
    query: tuple[int, ...],
    states: np.ndarray,
    seen: np.ndarray,
    frontier: np.ndarray,
    path: np.ndarray,
    resume: bool,
    hurry: bool,
) -> int:
    """Expand a slice of states. Returns the length written to `path`, or a code below 0."""
    agent, start, goal, earliest, latest, until, window, step_cost, horizon = query
    heads, stays = table
    row_tolls, col_tolls = tolls
    distances = all_distances[agent]
    impose(table, bans)

    # The path ends no sooner than `finish`, and from `static` on all steps look alike.
    finish = max(earliest, until)
    stay = heads[goal]
    while stay != END:
        barred = _penalty(stays, stay, agent, penalties) == BARRED
        if barred and stays[stay, FIRST] <= min(stays[stay, LAST], window):
            finish = max(finish, min(stays[stay, LAST], window) + 1)
        stay = stays[stay, NEXT]
    static = max(finish, len(row_tolls), window % FOREVER)
    dearest, blocked = 0, False
    for other in range(len(penalties)):
        dearest = max(dearest, penalties[other] % BARRED)
        blocked |= penalties[other] == BARRED
    # Where penalties only break ties, the step alone decides which visit is the better one, and
    # a small extra weight on the steps left changes no path's length.
    ties_only = not len(row_tolls) and dearest <= step_cost >> 18
    if blocked or not ties_only:
        static = max(static, horizon, latest % FOREVER)
    weight = step_cost + (hurry and ties_only) * (dearest // _NEARBY)
    for ban in range(len(bans)):
        static = max(static, bans[ban, 1] + 1, bans[ban, 2] % FOREVER + 1)

    if not resume:
        clear_table(seen)
        clear_heap(frontier)
        # The first state stands before step 0, and waits its way onto the start.
        root, _ = intern(seen, -1)
        states[root, _VERTEX], states[root, _STEP], states[root, _COST] = start, -1, -step_cost
        if finish <= FOREVER:
            push(frontier, 0, root)

    outcome = _PAUSED
    for _ in range(_SLICE):
        if not heap_size(frontier):
            outcome = _NO_PATH
            break
        if min(heap_room(frontier), len(states) - table_size(seen)) < 10:
            outcome = _FULL
            break
        item = pop(frontier)
        state, ends = item >> 1, item & 1
        here, step, paid = states[state, _VERTEX], states[state, _STEP] + 1, states[state, _COST]
        if ends:
            outcome = step
            for index in range(step - 1, -1, -1):
                path[index], state = states[state, _VERTEX], states[state, _PARENT]
            break
        for action in range(5 if step else 1):
            there = successors[here, action]
            if there == NOWHERE:
                continue
            left = max(np.int64(distances[there]), finish - step)
            if step + left > latest:
                continue
            cost, later = paid + step_cost, 0
            stay = heads[there]
            while stay != END and cost < BARRED:
                if meets(stays, stay, here, step):
                    cost += _penalty(stays, stay, agent, penalties)
                elif there == goal and stays[stay, LAST] >= stays[stay, FIRST] > step:
                    later += _penalty(stays, stay, agent, penalties) % BARRED
                stay = stays[stay, NEXT]
            if cost >= BARRED:
                continue
            if step and len(row_tolls):
                when = min(step, len(row_tolls) - 1)
                cost += row_tolls[when, cells[there, 0]] + col_tolls[when, cells[there, 1]]

            # On the goal there are two states: one that goes on, and one that ends the path.
            arrives = left == 0 and (there != here or step == 0 or until > 0)
            for ends in range(int(step == window), 1 + int(arrives or step == window)):
                total = cost + (ends and not ties_only) * later
                child, new = intern(seen, (min(step, static) * len(heads) + there) * 2 + ends)
                if new or total < states[child, _COST]:
                    states[child, _VERTEX], states[child, _STEP] = there, step
                    states[child, _PARENT], states[child, _COST] = state, total
                    tie = min(2 * left + 1 - ends, (1 << _TIE_BITS) - 1)
                    push(frontier, (total + weight * left) << _TIE_BITS | tie, 2 * child + ends)
    lift(table, bans)
    return outcome


@inner
def _penalty(stays: np.ndarray, stay: int, agent: int, penalties: np.ndarray) -> int:
    owner = stays[stay, OWNER]
    return BARRED if owner == NOBODY else penalties[owner] * (owner != agent)
