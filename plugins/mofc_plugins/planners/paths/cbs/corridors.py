"""Corridor reasoning (Li et al. 2020): of two agents that meet head-on, one lets the other by."""

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.constraints import Ban, impose, is_banned, lift, vertex_ban
from mofc_plugins.planners.search.timetable import Conflict, Reservations, Timetable
from mofc_plugins.planners.search.tree import Node


class Corridors:
    def __init__(self, task: Task) -> None:
        self.task = task
        self._narrow = (task.graph.successors[:, 1:] != NOWHERE).sum(axis=1) == 2
        self._bans = Reservations(len(task.graph.cells), 0)

    def bans(self, node: Node, conflict: Conflict) -> tuple[Ban, Ban] | None:
        """For each agent, a ban on leaving the corridor before the other can have crossed it."""
        if conflict.source == NOWHERE and not self._narrow[conflict.vertex]:
            return None
        agents = conflict.agent, conflict.other
        paths = [node.paths[agent].tolist() for agent in agents]
        chain = self._chain(conflict, {path[end] for path in paths for end in (0, -1)})
        if len(chain) < 2 or chain[0] == chain[-1]:
            return None
        if _exit_step(paths[0], chain) is None:
            chain.reverse()
        ways = chain, chain[::-1]
        leaves = list(map(_exit_step, paths, ways, strict=False))
        if leaves[0] is None or leaves[1] is None:
            return None

        soonest = [
            self._first_visit(node, agent, way[-1], NOWHERE, step)
            for agent, way, step in zip(agents, ways, (leaves[0], leaves[1]), strict=True)
        ]
        bans = []
        for side, (agent, way) in enumerate(zip(agents, ways, strict=True)):
            after_other = soonest[1 - side] + len(chain)
            allowed = self._first_visit(node, agent, way[-1], way[-2], after_other)
            if way[-1] not in paths[side][:allowed]:
                return None
            bans.append(vertex_ban(way[-1], 0, allowed - 1))
        return bans[0], bans[1]

    def _chain(self, conflict: Conflict, stops: set[int]) -> list[int]:
        """The conflict's vertices, extended both ways through narrow ones that are not `stops`."""
        chain = [vertex for vertex in (conflict.source, conflict.vertex) if vertex != NOWHERE]
        for _ in range(2):
            while self._narrow[chain[-1]] and chain[-1] not in stops:
                behind = chain[-2:]
                around = self.task.graph.successors[chain[-1]].tolist()
                chain.append(next(v for v in around if v != NOWHERE and v not in behind))
            chain.reverse()
        return chain

    def _first_visit(self, node: Node, agent: int, target: int, shut: int, limit: int) -> int:
        bans, task = node.constraints[agent].rows, self.task
        table, start = self._bans.with_room(len(bans)), int(task.starts[agent])
        return _first_visit(
            task.graph.successors, task.distances[agent], table, bans, start, target, shut, limit
        )


def _exit_step(path: list[int], way: list[int]) -> int | None:
    """When the path first reaches the end of the way, if it gets there along the way."""
    step = path.index(way[-1]) if way[-1] in path else 0
    return step if step and path[step - 1] == way[-2] else None


@kernel
def _first_visit(
    successors: np.ndarray,
    distances: np.ndarray,
    table: Timetable,
    bans: np.ndarray,
    start: int,
    target: int,
    shut: int,
    limit: int,
) -> int:
    """The first step on `target`, not entered from `shut`, or `limit` if that is sooner.

    A flood fill in time. A vertex without bans stays reached once it is, so each step looks only
    beside the vertices that changed and at those with bans. `distances` to any vertex bound the
    way that is left.
    """
    heads, stays = table
    impose(table, bans)
    reached = np.zeros(len(successors), dtype=np.bool_)
    looked = np.zeros(len(successors), dtype=np.int32)
    changed = np.empty((2, len(successors)), dtype=np.int32)
    reached[start], changed[0, 0], count, step = True, start, 1, 0
    while step < limit and not reached[target]:
        step += 1
        old, new, beside, count = 1 - step % 2, step % 2, 4 * count, 0
        for index in range(beside + len(bans)):
            if index < beside:
                there = successors[changed[old, index >> 2], 1 + (index & 3)]
            else:
                there = bans[index - beside, 0]
            if there == NOWHERE or looked[there] == step:
                continue
            looked[there], now = step, False
            if step + abs(np.int64(distances[there]) - np.int64(distances[target])) >= limit:
                continue
            for action in range(5):
                here = successors[there, action]
                if here != NOWHERE and reached[here] and not (here == shut and there == target):
                    now |= not is_banned(heads, stays, here, there, step)
            changed[new, count] = there
            count += now != reached[there]
        for index in range(count):
            reached[changed[new, index]] ^= True
    lift(table, bans)
    return step
