"""One agent's path close to a track, between fixed ends: the search that negotiation repeats.

Its costs are small whole numbers and its length is given, so a ring of buckets replaces the heap
and the hash table of the general space-time search.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import inner
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.timetable import END, LAST, NEXT, Timetable, meets

UNIT = 8
"""The cost of standing one cell from the slot for one step."""

_VERTEX, _STEP, _PARENT, _BELOW = range(4)
_NONE = 0
_NODES, _SPOTS, _BUCKETS = 1 << 18, 1 << 15, 1 << 11


class Router(NamedTuple):
    """What the searches share. A spot is a vertex at a step, hashed; a clash only costs quality."""

    successors: np.ndarray
    cells: np.ndarray
    homes: np.ndarray
    """int32 (agents, 2), the goals' cells."""
    distances: np.ndarray
    prices: np.ndarray
    """int16 (spots,), what past collisions have added to each spot's cost."""
    seen: np.ndarray
    """int32 (spots,), the last node made on each spot."""
    nodes: np.ndarray
    buckets: np.ndarray
    """int32 (buckets,), by cost, the top of a stack of open nodes."""
    budget: np.ndarray
    """int64 (1,), the nodes that may still be made. The caller refills it."""


def new_router(task: Task) -> Router:
    return Router(
        task.graph.successors,
        task.graph.cells,
        task.graph.cells[task.goals],
        task.distances,
        np.zeros(_SPOTS, dtype=np.int16),
        np.zeros(_SPOTS, dtype=np.int32),
        np.zeros((_NODES, 4), dtype=np.int32),
        np.zeros(_BUCKETS, dtype=np.int32),
        np.zeros(1, dtype=np.int64),
    )


@inner
def spot_of(vertex: int, step: int) -> int:
    return (vertex + step * 12_517) & (_SPOTS - 1)


@inner
def route(
    router: Router,
    traffic: Timetable,
    agent: int,
    path: np.ndarray,
    track: np.ndarray,
    toll: int,
    foresight: int,
) -> bool:
    """Overwrite a path with a cheap one between its ends. False, and unchanged, if none is found.

    path: int32 (steps,). track: int32 (steps, 2). toll: the cost of meeting an agent in traffic.
    foresight: a way is dropped once a cheaper one has got this many steps further.
    """
    successors, cells, homes, distances, prices, seen, nodes, buckets, budget = router
    heads, stays = traffic
    end, last = path[-1], len(path) - 1
    end_row, end_col, end_distance = cells[end, 0], cells[end, 1], int64(distances[agent, end])

    for bucket in range(_BUCKETS):
        buckets[bucket] = _NONE
    nodes[1, _VERTEX], nodes[1, _STEP], nodes[1, _BELOW], buckets[0] = path[0], 0, _NONE, 1
    made = waiting = int64(1)
    cost = furthest = int64(0)
    limit, turn = min(budget[0], _NODES - 6), budget[0] % 5  # the turn varies how ties fall
    while waiting and made < limit and furthest <= last:
        node = buckets[cost & (_BUCKETS - 1)]
        if node == _NONE:
            cost += 1
            continue
        buckets[cost & (_BUCKETS - 1)] = nodes[node, _BELOW]
        waiting -= 1
        here, step = nodes[node, _VERTEX], nodes[node, _STEP] + 1
        furthest = max(furthest, step)
        if step > last or step + foresight < furthest:
            continue
        slot_row, slot_col = homes[agent, 0] + track[step, 0], homes[agent, 1] + track[step, 1]
        for action in range(turn, turn + 5):
            there = int64(successors[here, action - 5 * (action >= 5)])
            if there == NOWHERE:
                continue
            # But for swaps, a spot costs the same from every side, so the first way in is best.
            spot = spot_of(there, step)
            known = seen[spot]
            if (known <= made) & (nodes[known, _VERTEX] == there) & (nodes[known, _STEP] == step):
                continue
            row, col = cells[there, 0], cells[there, 1]
            nearer = abs(int64(distances[agent, there]) - end_distance)
            if max(abs(row - end_row) + abs(col - end_col), nearer) > last - step:
                continue
            price = UNIT * (abs(row - slot_row) + abs(col - slot_col)) + prices[spot]
            made += 1
            waiting += 1
            stay, seen[spot] = heads[there], made
            while stay != END:
                if meets(stays, stay, here, step):
                    price += toll
                    seen[spot] *= step <= stays[stay, LAST]
                stay = stays[stay, NEXT]
            bucket = (cost + min(price, _BUCKETS - 1)) & (_BUCKETS - 1)
            nodes[made, _VERTEX], nodes[made, _STEP], nodes[made, _PARENT] = there, step, node
            nodes[made, _BELOW], buckets[bucket] = buckets[bucket], made
    budget[0] -= made
    if furthest > last:
        for step in range(last, 0, -1):
            path[step], node = nodes[node, _VERTEX], nodes[node, _PARENT]
    return furthest > last


@inner
def strain(router: Router, agent: int, path: np.ndarray, track: np.ndarray) -> int:
    """The agent's distances from its slot on the track, added up."""
    cells, homes, total = router.cells, router.homes, 0
    for step in range(len(path)):
        for axis in range(2):
            total += abs(cells[path[step], axis] - homes[agent, axis] - track[step, axis])
    return total
