"""One route for the whole team, and the part of the map along it.

Left to their own shortest paths, agents take different doors, and no local edit reunites them.
"""

import numpy as np

import mofc
from mofc_plugins.grid.graph import NOWHERE, Graph, graph_of
from mofc_plugins.grid.lean import lean
from mofc_plugins.planners.formation.deviation import is_inside
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.heap import heap_size, new_heap, pop, push
from mofc_plugins.planners.search.limits import OutOfTime, slices

_STEP = 1024
"""The cost of a step."""
_SAMPLE = 32
_SHOULDER = 2


def leader_of(task: Task) -> int:
    """The agent nearest the middle of the formation."""
    goals = task.graph.cells[task.goals]
    return int(abs(goals - goals.mean(axis=0)).sum(axis=1).argmin())


def cheapest_route(
    task: Task, leader: int, wall_price: float, deadline: mofc.Deadline
) -> np.ndarray:
    """The leader's route, as cells (steps + 1, 2).

    A step costs 1, plus `wall_price` times the share of the team's slots that are not free.
    """
    graph, start, goal = task.graph, task.starts[leader], task.goals[leader]
    slots = graph.cells[task.goals[:: 1 + len(task.goals) // _SAMPLE]] - graph.cells[goal]
    price = round(_STEP * wall_price / len(slots))
    parents = np.full(len(graph.cells), NOWHERE, dtype=np.int32)
    costs, frontier = np.zeros(len(parents), dtype=np.int64), new_heap(len(parents))
    parents[start] = start
    for work in slices(deadline, 4096):
        if _spread(graph, start, goal, slots, price, parents, costs, frontier, work):
            route = [goal]
            while route[-1] != start:
                route.append(parents[route[-1]])
            return graph.cells[route[::-1]]
    raise OutOfTime


@lean
def _spread(
    graph: Graph,
    start: int,
    goal: int,
    slots: np.ndarray,
    price: int,
    parents: np.ndarray,
    costs: np.ndarray,
    frontier: np.ndarray,
    work: int,
) -> bool:
    """A slice of Dijkstra's algorithm. Costs lie on vertices, so the first way in is the best."""
    vertex_at, cells, successors = graph
    if not heap_size(frontier):
        push(frontier, 0, start)
    for _ in range(work):
        here = pop(frontier)
        if here == goal:
            return True
        for action in range(1, 5):
            there = successors[here, action]
            if there == NOWHERE or parents[there] != NOWHERE:
                continue
            cost = costs[here] + _STEP
            for slot in range(len(slots)):
                row, col = cells[there, 0] + slots[slot, 0], cells[there, 1] + slots[slot, 1]
                on_map = is_inside(vertex_at.shape, row, col)
                cost += price * (not on_map or vertex_at[row, col] == NOWHERE)
            parents[there], costs[there] = here, cost
            push(frontier, cost, there)
    return False


def lane_along(task: Task, route: np.ndarray, deadline: mofc.Deadline) -> Graph:
    """The cells within walking distance of a route: just far enough for every start and goal.

    Agents who cannot reach the route at all keep their own part of the map.
    """
    graph, ends = task.graph, np.concatenate([task.starts, task.goals])
    edge = graph.vertices(route)
    inside = np.zeros(len(graph.cells) + 1, dtype=bool)
    inside[edge] = inside[NOWHERE] = True
    shoulder = _SHOULDER
    while shoulder:
        if deadline.expired:
            raise OutOfTime
        shoulder -= int(inside[ends].all())
        beside = graph.successors[edge].ravel()
        edge = np.unique(beside[~inside[beside]])
        if not len(edge):
            return graph
        inside[edge] = True
    inside[NOWHERE] = False
    return graph_of(~inside[graph.vertex_at])
