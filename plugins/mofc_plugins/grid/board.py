"""Many worlds' maps and teams in one set of arrays, as the simulator's kernels take them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.distances import fill_distances
from mofc_plugins.grid.graph import NOBODY, Graph, graph_of
from mofc_plugins.grid.lanes import fill_lane_distances, wrong_ways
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
    firsts: np.ndarray
    """uint32, shaped like `vertex_at`: the first free cell's vertex from here rightward, or V."""
    places: np.ndarray
    """int8, a free cell's vertex modulo 128, and else -1. A spare row lets views read ahead."""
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
    framed = worlds, height + 2 * MARGIN, width + 2 * MARGIN
    return Board(
        obstacles=np.ones((worlds, height, width), dtype=bool),
        extent=np.zeros((worlds, 2), dtype=np.int32),
        vertex_at=np.zeros(framed, dtype=np.uint32),
        firsts=np.zeros(framed, dtype=np.uint32),
        places=np.zeros(np.add(framed, (0, 1, 0)), dtype=np.int8),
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
    board.firsts[world], board.places[world] = _for_views(
        board.vertex_at[world], board.cells.shape[1]
    )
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


def _fill(board: Board, world: int, lanes: int) -> Callable[[np.ndarray, np.ndarray], object]:
    """What writes the distance tables of goals in one world."""
    graph = Graph(board.vertex_at[world], board.cells[world], board.successors[world])
    if lanes:
        return partial(fill_lane_distances, graph, wrong_ways(board.obstacles[world]), lanes)
    return partial(fill_distances, graph)


def restored(saved: Mapping[str, np.ndarray]) -> Board:
    """A board from its saved fields. The maps that follow from `vertex_at` are made anew."""
    firsts, places = _for_views(saved["vertex_at"], blocked=saved["cells"].shape[1])
    fields = {**saved, "firsts": firsts, "places": places}
    return Board._make(fields[name] for name in Board._fields)


def _for_views(vertex_at: np.ndarray, blocked: int) -> tuple[np.ndarray, np.ndarray]:
    firsts = np.minimum.accumulate(vertex_at[..., ::-1], axis=-1)[..., ::-1].copy()
    places = np.where(vertex_at == blocked, -1, (vertex_at % 128).astype(np.int8))
    return firsts, np.concatenate([places, places[..., -1:, :]], axis=-2)
