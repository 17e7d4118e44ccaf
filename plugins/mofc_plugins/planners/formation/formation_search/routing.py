"""One agent's path close to a track, between fixed ends: the search that negotiation repeats.

Its costs are small whole numbers and its length is given, so a ring of buckets replaces the heap
and the hash table of the general space-time search.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.kernel import inlined, kernel
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.timetable import END, NEXT, Timetable, meets, new_timetable

UNIT = 8
"""The cost of standing one cell from the slot for one step."""
MAX_AGENT_STEPS = 1 << 17
"""The most that a workspace holds of all agents' paths."""

_VERTEX, _STEP, _PARENT, _BELOW = range(4)
_NONE = 0
_NODES, _SPOTS, _BUCKETS = 1 << 18, 1 << 15, 1 << 11


class Workspace(NamedTuple):
    """What the searches share. A spot is a vertex at a step, hashed; a clash only costs quality."""

    traffic: Timetable
    """The other agents' paths."""
    prices: np.ndarray
    """int16 (spots,), what past collisions have added to each spot's cost."""
    seen: np.ndarray
    """int32 (spots,), the last node made on each spot."""
    nodes: np.ndarray
    buckets: np.ndarray
    """int32 (buckets,), by cost, the top of a stack of open nodes."""
    budget: np.ndarray
    """int64 (1,), the nodes that may still be made. The caller refills it."""


def new_workspace(vertices: int) -> Workspace:
    return Workspace(
        new_timetable(vertices, MAX_AGENT_STEPS),
        np.zeros(_SPOTS, dtype=np.int16),
        np.zeros(_SPOTS, dtype=np.int32),
        np.zeros((_NODES, 4), dtype=np.int32),
        np.zeros(_BUCKETS, dtype=np.int32),
        np.zeros(1, dtype=np.int64),
    )


@inlined
def spot_of(vertex: int, step: int) -> int:
    return (vertex + step * 12_517) & (_SPOTS - 1)


@kernel
def route(
    task: Task, agent: int, path: np.ndarray, track: np.ndarray, toll: int, space: Workspace
) -> bool:
    """Overwrite a path with the cheapest between its ends. False, and unchanged, if none is found.

    path: int32 (steps,). track: int32 (steps, 2). toll: the cost of meeting an agent in traffic.
    """
    successors, cells, distances = task.graph.successors, task.graph.cells, task.distances
    (heads, stays), prices, seen, nodes, buckets, budget = space
    goal, end, last = task.goals[agent], path[-1], len(path) - 1
    goal_row, goal_col = cells[goal, 0], cells[goal, 1]
    end_row, end_col, end_distance = cells[end, 0], cells[end, 1], np.int64(distances[agent, end])

    buckets[:] = _NONE
    nodes[1, _VERTEX], nodes[1, _STEP], nodes[1, _BELOW], buckets[0] = path[0], 0, _NONE, 1
    made, waiting, cost = 1, 1, 0
    limit, turn = min(budget[0], _NODES - 6), budget[0] % 5  # the turn varies how ties fall
    while waiting and made < limit:
        node = buckets[cost % _BUCKETS]
        if node == _NONE:
            cost += 1
            continue
        buckets[cost % _BUCKETS] = nodes[node, _BELOW]
        waiting -= 1
        here, step = nodes[node, _VERTEX], nodes[node, _STEP] + 1
        if step > last:
            for index in range(last, 0, -1):
                path[index], node = nodes[node, _VERTEX], nodes[node, _PARENT]
            budget[0] -= made
            return True
        slot_row, slot_col = goal_row + track[step, 0], goal_col + track[step, 1]
        for action in range(turn, turn + 5):
            there = successors[here, action - 5 * (action >= 5)]
            if there == NOWHERE:
                continue
            row, col = cells[there, 0], cells[there, 1]
            nearer = abs(np.int64(distances[agent, there]) - end_distance)
            if max(abs(row - end_row) + abs(col - end_col), nearer) > last - step:
                continue
            # But for swaps, a spot costs the same from every side, so the first way in is best.
            spot = spot_of(there, step)
            known = seen[spot]
            if known <= made and nodes[known, _VERTEX] == there and nodes[known, _STEP] == step:
                continue
            price = UNIT * (abs(row - slot_row) + abs(col - slot_col)) + prices[spot]
            stay, swaps = heads[there], False
            while stay != END:
                if meets(stays, stay, here, step):
                    price += toll
                    swaps |= not meets(stays, stay, there, step)
                stay = stays[stay, NEXT]
            made += 1
            waiting += 1
            seen[spot] = _NONE if swaps else made
            bucket = (cost + min(price, _BUCKETS - 1)) % _BUCKETS
            nodes[made, _VERTEX], nodes[made, _STEP], nodes[made, _PARENT] = there, step, node
            nodes[made, _BELOW], buckets[bucket] = buckets[bucket], made
    budget[0] -= made
    return False


@kernel
def strain(task: Task, agent: int, path: np.ndarray, track: np.ndarray) -> int:
    """The agent's distances from its slot on the track, added up."""
    cells, goal, total = task.graph.cells, task.goals[agent], 0
    for step in range(len(path)):
        for axis in range(2):
            total += abs(cells[path[step], axis] - cells[goal, axis] - track[step, axis])
    return total
