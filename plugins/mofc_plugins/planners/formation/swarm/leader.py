"""The leader's path: of bounded length, with the fewest cells where the formation does not fit."""

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.limits import Watch

_VERTEX, _BLOCKING, _PARENT = range(3)
_NEVER = 2**31 - 1


def choose_leader(task: Task, longest: int, watch: Watch) -> tuple[int, np.ndarray, np.ndarray]:
    """The leader, its path, and whether the formation fits round it at each step."""
    graph, goals = task.graph, task.graph.cells[task.goals]
    fitting = _fitting(task, watch)
    best, chosen = (_NEVER, 0), (0, task.starts[:1], np.ones(1, dtype=bool))
    for agent, corner in enumerate(goals - goals.min(axis=0)):
        fits = np.roll(fitting, corner, axis=(0, 1))[graph.vertex_at != NOWHERE]
        path = _least_blocked(task, agent, fits, longest, best[0], watch)
        if path is not None and (key := (int((~fits[path]).sum()), len(path))) < best:
            best, chosen = key, (agent, path, fits[path])
    return chosen


def _fitting(task: Task, watch: Watch) -> np.ndarray:
    """bool (height, width): whether the formation fits with its box's top left on each cell."""
    free, goals = task.graph.vertex_at != NOWHERE, task.graph.cells[task.goals]
    slots = goals - goals.min(axis=0)
    height, width = free.shape - slots.max(axis=0)
    fitting = np.zeros_like(free)
    fitting[:height, :width] = True
    for row, col in slots:
        watch.check()
        fitting[:height, :width] &= free[row : row + height, col : col + width]
    return fitting


def _least_blocked(
    task: Task, agent: int, fits: np.ndarray, longest: int, most: int, watch: Watch
) -> np.ndarray | None:
    """The shortest of the agent's best paths, unless it has over `most` blocking cells.

    A layer holds the vertices that this many steps reach with fewer blocking cells than ever.
    """
    start, goal = task.starts[agent], task.goals[agent]
    fewest, places = np.full((2, len(fits)), _NEVER, dtype=np.int32)
    fewest[start], places[start] = not fits[start], 0
    layers, arrival = [np.array([[start, fewest[start], 0]], dtype=np.int32)], None
    while len(layers[-1]):
        watch.check(lambda: f"trying agent {agent + 1:,} as leader")
        if places[goal] < len(layers[-1]) and layers[-1][places[goal], _VERTEX] == goal:
            arrival = len(layers), places[goal]
        left = longest - len(layers)
        layers.append(
            _next_layer(
                task.graph.successors,
                task.distances[agent],
                fits,
                layers[-1],
                left,
                min(most, int(fewest[goal]) - 1),
                fewest,
                places,
            )
        )
    if arrival is None:
        return None
    (steps, place), path = arrival, []
    for layer in reversed(layers[:steps]):
        path.append(layer[place, _VERTEX])
        place = layer[place, _PARENT]
    return np.array(path[::-1])


@kernel
def _next_layer(
    successors: np.ndarray,
    distances: np.ndarray,
    fits: np.ndarray,
    layer: np.ndarray,
    left: int,
    most: int,
    fewest: np.ndarray,
    places: np.ndarray,
) -> np.ndarray:
    """The next layer's labels. `places` holds each vertex's row in the last layer that had it."""
    after, count = np.empty((4 * len(layer), 3), dtype=np.int32), 0
    for parent in range(len(layer)):
        for action in range(1, 5):
            there = successors[layer[parent, _VERTEX], action]
            if there == NOWHERE or distances[there] > left:
                continue
            blocking = layer[parent, _BLOCKING] + (not fits[there])
            if blocking > most or blocking >= fewest[there]:
                continue
            if places[there] >= count or after[places[there], _VERTEX] != there:
                places[there] = count
                count += 1
            row, fewest[there] = places[there], blocking
            after[row, _VERTEX], after[row, _BLOCKING], after[row, _PARENT] = (
                there,
                blocking,
                parent,
            )
    return after[:count].copy()
