"""Many worlds' maps and teams in one set of arrays, as the simulator's kernels take them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.graph import NOBODY, Graph, fill_distances, graph_of
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lanes import fill_lane_distances, wrong_ways
from mofc_plugins.grid.lean import lean
from mofc_plugins.grid.pibt import first_priorities

MARGIN = 10
"""Obstacles round each map, so that a view never leaves the array."""
FEWEST_VERTICES = 32
"""There is room for this many, since a view reads as many distances at once."""


class Board(NamedTuple):
    """W worlds of up to A agents and V vertices. Vertex V stands for every blocked cell."""

    obstacles: np.ndarray
    """bool (W, height, width)."""
    extent: np.ndarray
    """int32 (W, 2), the height and width of each world's own map."""
    vertex_at: np.ndarray
    """uint32 (W, height + 2 MARGIN, width + 2 MARGIN)."""
    runs: np.ndarray
    """int64, shaped like `vertex_at`. The low 32 bits mark the free cells from here rightward;
    the high ones hold the first of those cells' vertices."""
    cells: np.ndarray
    """int32 (W, V, 2)."""
    successors: np.ndarray
    """int32 (W, V, 5), as in Graph."""
    occupant: np.ndarray
    """int32 (W, V + 1), the agent on each vertex, or NOBODY."""
    agents: np.ndarray
    """int32 (W,), the team's size."""
    here: np.ndarray
    """int32 (W, A), vertices."""
    goals: np.ndarray
    """int32 (W, A), vertices."""
    distances: np.ndarray
    """uint16 (W, A, V + 1), the steps to each agent's goal."""
    priorities: np.ndarray
    """float64 (W, A), the shield's."""


def empty_board(worlds: int, agents: int, height: int, width: int, vertices: int) -> Board:
    vertices = max(vertices, FEWEST_VERTICES)
    return Board(
        obstacles=np.ones((worlds, height, width), dtype=bool),
        extent=np.zeros((worlds, 2), dtype=np.int32),
        vertex_at=np.zeros((worlds, height + 2 * MARGIN, width + 2 * MARGIN), dtype=np.uint32),
        runs=np.zeros((worlds, height + 2 * MARGIN, width + 2 * MARGIN), dtype=np.int64),
        cells=np.zeros((worlds, vertices, 2), dtype=np.int32),
        successors=np.zeros((worlds, vertices, len(mofc.MOVES)), dtype=np.int32),
        occupant=np.zeros((worlds, vertices + 1), dtype=np.int32),
        agents=np.zeros(worlds, dtype=np.int32),
        here=np.zeros((worlds, agents), dtype=np.int32),
        goals=np.zeros((worlds, agents), dtype=np.int32),
        distances=np.zeros((worlds, agents, vertices + 1), dtype=np.uint16),
        priorities=np.zeros((worlds, agents)),
    )


def set_up(board: Board, world: int, instance: mofc.Instance, lanes: int) -> None:
    """Put an instance into one world, its agents on their starts."""
    graph, team = graph_of(instance.obstacles), np.arange(instance.agents)
    (height, width), vertices = instance.obstacles.shape, len(graph.cells)
    board.obstacles[world], board.extent[world] = True, (height, width)
    board.obstacles[world, :height, :width] = instance.obstacles
    board.vertex_at[world] = board.cells.shape[1]
    board.vertex_at[world, *(graph.cells + MARGIN).T] = np.arange(vertices)
    _mark_runs(board.vertex_at[world], board.cells.shape[1], board.runs[world])
    board.cells[world, :vertices] = graph.cells
    board.successors[world, :vertices] = graph.successors

    starts, goals = graph.vertices(instance.starts), graph.vertices(instance.goals)
    board.agents[world] = instance.agents
    board.here[world, team], board.goals[world, team] = starts, goals
    board.occupant[world] = NOBODY
    board.occupant[world, starts] = team
    _fill(board, world, lanes)(goals, board.distances[world])
    board.priorities[world, team] = first_priorities(board.distances[world, team, starts])


def set_goals(board: Board, world: int, agents: np.ndarray, cells: np.ndarray, lanes: int) -> None:
    """Give some agents of one world new goals, int (agents, 2). Each begins at the lowest rank."""
    goals = board.vertex_at[world, *(cells + MARGIN).T].astype(np.int32)
    board.goals[world, agents] = goals
    board.priorities[world, agents] %= 1
    fill = _fill(board, world, lanes)
    for index, agent in enumerate(agents):
        fill(goals[index : index + 1], board.distances[world, agent:])


def _fill(board: Board, world: int, lanes: int) -> Callable[[np.ndarray, np.ndarray], None]:
    """What writes the distance tables of goals in one world."""
    graph = Graph(board.vertex_at[world], board.cells[world], board.successors[world])
    if lanes:
        return partial(fill_lane_distances, graph, wrong_ways(board.obstacles[world]), lanes)
    return partial(fill_distances, graph)


@lean
def _mark_runs(vertex_at: np.ndarray, blocked: int, runs: np.ndarray) -> None:
    for row in range(len(runs)):
        first, free = 0, 0
        for col in range(runs.shape[1] - 1, -1, -1):
            free = (free << 1) & 0xFFFFFFFF
            if vertex_at[row, col] != blocked:
                first, free = int64(vertex_at[row, col]), free | 1
            runs[row, col] = first << 32 | free
