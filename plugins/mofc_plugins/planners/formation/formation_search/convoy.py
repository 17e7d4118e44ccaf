"""Rough plans in which the team follows one route, on any map and at any size.

Each step is one of PIBT. Agents keep to their slots round a point on the route, and where walls
forbid that, they keep pace with it. The point waits for a team that falls behind.
"""

from collections.abc import Iterator

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.graph import NOBODY, NOWHERE, Graph
from mofc_plugins.grid.lean import lean
from mofc_plugins.grid.pibt import resolve
from mofc_plugins.planners.formation.deviation import is_inside
from mofc_plugins.planners.formation.formation_search.lane import (
    cheapest_route,
    lane_along,
    leader_of,
)
from mofc_plugins.planners.formation.subtasks import any_plan, share_of, task_on
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.limits import OutOfTime

TOLERANCES = (1.0, 2.5, 0.4)
"""The mean lags, in steps, past which the point waits. Each gives a plan."""
PATIENCE = 4
"""The most steps in a row that the point waits."""
HASTE = 1.5
"""What a step of lag costs, against a cell of distance from the slot."""


def convoys(
    task: Task, wall_price: float, request: mofc.Request, deadline: mofc.Deadline
) -> Iterator[np.ndarray]:
    """Valid plans along the route that is cheapest at this price. Raises OutOfTime."""
    leader = leader_of(task)
    route = cheapest_route(task, leader, wall_price, deadline)
    graph = lane_along(task, route, deadline)
    ends = graph.vertices(task.graph.cells[np.stack([task.starts, task.goals])])
    lane = task if graph is task.graph else task_on(graph, ends[0], ends[1], deadline)
    rng, quiet = np.random.default_rng(request.seed), attrs.evolve(request, report=lambda _: None)
    for tolerance in TOLERANCES:
        marched = _march(lane, leader, graph.vertices(route), tolerance, rng, deadline)
        last_leg = lane._replace(starts=marched.pop(), step_limit=None)
        found = any_plan(last_leg, quiet, share_of(deadline, 0.2))
        if found.status != "solved" or found.paths is None:
            return
        yield task.graph.vertices(graph.cells[np.vstack([*marched, found.paths])])


def _march(
    task: Task,
    leader: int,
    route: np.ndarray,
    tolerance: float,
    rng: np.random.Generator,
    deadline: mofc.Deadline,
) -> list[np.ndarray]:
    """The team's vertices at each step, until the point is at the end of the route."""
    graph, agents = task.graph, len(task.goals)
    slots = graph.cells[task.goals] - graph.cells[task.goals[leader]]
    occupant = np.full(len(graph.cells), NOBODY, dtype=np.int32)
    reserved = np.zeros(len(graph.cells), dtype=bool)
    candidates, lags = np.empty((agents, 5), dtype=np.int32), np.empty(agents)
    steps = [task.starts]
    for point in route[1:]:
        for _ in range(1 + PATIENCE):
            if deadline.expired:
                raise OutOfTime
            here, there, noise = steps[-1], np.empty(agents, np.int32), rng.random((agents, 5))
            lag = _rank(graph, task.distances, slots, point, here, noise, candidates, lags)
            occupant[here] = np.arange(agents)
            there[:] = NOWHERE
            resolve(here, candidates, np.argsort(-lags), occupant, reserved, there)
            occupant[here] = NOBODY
            steps.append(there)
            if lag <= 1 + tolerance:
                break
    return steps


@lean
def _rank(
    graph: Graph,
    distances: np.ndarray,
    slots: np.ndarray,
    point: int,
    here: np.ndarray,
    scores: np.ndarray,
    candidates: np.ndarray,
    lags: np.ndarray,
) -> float:
    """Fill each agent's candidates, best first, and its lag. Returns the mean lag.

    scores: float (agents, 5), noise below 1 that breaks ties; overwritten.
    An agent's pace is its slot's distance from its goal, or the point's if a wall parts the two.
    """
    vertex_at, cells, successors = graph
    total = 0.0
    for agent in range(len(here)):
        row, col = cells[point, 0] + slots[agent, 0], cells[point, 1] + slots[agent, 1]
        pace = np.int64(distances[agent, point])
        reach, best = abs(slots[agent, 0]) + abs(slots[agent, 1]), pace
        for down, across in ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)):
            r, c = row + down, col + across
            if is_inside(vertex_at.shape, r, c) and vertex_at[r, c] != NOWHERE:
                distance = np.int64(distances[agent, vertex_at[r, c]])
                best = distance if abs(distance - pace) <= reach + 2 else best
        pace = best
        lags[agent] = distances[agent, here[agent]] - pace
        total += lags[agent]
        for action in range(5):
            there, score = successors[here[agent], action], np.inf
            if there != NOWHERE:
                score = abs(cells[there, 0] - row) + abs(cells[there, 1] - col)
                score += HASTE * abs(distances[agent, there] - pace) + scores[agent, action] / 4
            rank = action
            while rank and scores[agent, rank - 1] > score:
                scores[agent, rank] = scores[agent, rank - 1]
                candidates[agent, rank] = candidates[agent, rank - 1]
                rank -= 1
            scores[agent, rank], candidates[agent, rank] = score, there
    return total / len(here)
