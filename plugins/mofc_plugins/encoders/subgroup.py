"""What an agent reads of itself and its nearest neighbours, turned to face its own way."""

import functools
from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.graph import NOBODY, NOWHERE, UNREACHABLE
from mofc_plugins.grid.kernel import inlined, kernel
from mofc_plugins.grid.lean import lean
from mofc_plugins.grid.neighbours import nearest
from mofc_plugins.grid.urgency import urgency
from mofc_plugins.grid.views import SEEN_MOVES, TURNED_MOVES, TURNS, steps_in_view
from mofc_plugins.grid.worlds import GridWorlds

UNIT = 32
"""Facts are stored as int8, in steps of 1 / UNIT."""
OWN_FACTS, RELATIONS = 6, 14
TURNED_STEPS = mofc.MOVES[SEEN_MOVES]
"""int (8, 5, 2), each real action's step as it looks in a turned view."""


class Subgroup(NamedTuple):
    """For W worlds of A agents, each the first of its K members. Missing members hold zeros."""

    cells: np.ndarray
    """int8 (W, A, 2, side²): cells that the agent cannot enter, and cells with agents."""
    heuristics: np.ndarray
    """int8 (W, A, K, side²): over those cells, the member's distance to its goal less its present
    one, within ±side."""
    facts: np.ndarray
    """int8 (W, A, K, OWN_FACTS + RELATIONS). The first is above 0 for a member that is there."""


def facing(grid: GridWorlds, slopes: np.ndarray) -> np.ndarray:
    """int (W, A): the turn that puts the agent's way down, or else to the right.

    Its goal's direction breaks ties. An agent on its goal faces the one beside it.
    """
    step, gains = grid.state, slopes < 0
    away = np.sign(step.distances)[..., None]
    toward = away * (step.goals - step.positions)
    toward += (1 - away) * nearest(grid.board, 3, 1).offsets[:, :, 0]
    down, right = TURNED_MOVES[:, 2], TURNED_MOVES[:, 4]
    by_action = (2 * np.eye(5)[down] + np.eye(5)[right]).T.astype(np.float32)
    by_direction = mofc.MOVES.T.astype(np.float32) @ by_action
    fit = 8 * mofc.MAX_SIDE * gains.astype(np.float32) @ by_action + toward @ by_direction
    return fit.argmax(axis=2)


def subgroup(
    grid: GridWorlds, awake: np.ndarray, neighbours: np.ndarray, turns: np.ndarray, side: int
) -> Subgroup:
    """For the agents that are `awake`. `neighbours`, int (W, A, K − 1), are the other members."""
    step, episodes, trips = grid.state, grid.episodes, grid.trips()
    columns = (
        np.ones_like(trips),
        step.distances == 0,
        np.log1p(step.distances) / 2,
        np.sqrt(episodes.rested, dtype=np.float32) / 4,
        2 * urgency(trips),
        episodes.frustration / 4,
    )
    own = (np.stack(columns, axis=2, dtype=np.float32) * UNIT).clip(0, 127).astype(np.int8)
    shape, size = step.present.shape, 1 + neighbours.shape[2]
    found = Subgroup(
        cells=np.zeros((*shape, 2, side * side), dtype=np.int8),
        heuristics=np.zeros((*shape, size, side * side), dtype=np.int8),
        facts=np.zeros((*shape, size, OWN_FACTS + RELATIONS), dtype=np.int8),
    )
    members, vertices = np.ascontiguousarray(neighbours), np.empty(side * side, dtype=np.uint32)
    _read_maps(grid.board, awake, members, turns, _windows(side), side, vertices, found)
    _read_facts(grid.board, awake, members, turns, step.actions, own, found.facts)
    return found


@kernel
def outlook_of(losses: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A forecast (W, A, 2, 5) in turned actions. Square roots tell the small losses apart.

    First, float32 (W, A, 12): for each row, every action's loss over the least, then the least.
    Second, float32 (W, A, 5): the full forecast's ranking, as logits.
    """
    worlds, agents, rows, actions = losses.shape
    outlook = np.empty((worlds, agents, rows, actions + 1), dtype=np.float32)
    prior = np.empty((worlds, agents, actions), dtype=np.float32)
    for world, agent, row in np.ndindex(worlds, agents, rows):
        least = losses[world, agent, row, 0]
        for action in range(1, actions):
            least = min(least, losses[world, agent, row, action])
        outlook[world, agent, row, actions] = min(np.sqrt(max(least, 0)), 4) / 2
        for action in range(actions):
            extra = np.sqrt(losses[world, agent, row, moves[world, agent, action]] - least)
            outlook[world, agent, row, action], prior[world, agent, action] = (
                min(extra, 4) / 2,
                -extra,
            )
    return outlook.reshape(worlds, agents, -1), prior


@functools.cache
def _windows(side: int) -> np.ndarray:
    """uint32 (8, side², 2), each viewed cell's place in `vertex_at` for an agent at (0, 0)."""
    return (steps_in_view(side) @ TURNS + MARGIN).astype(np.uint32)


@lean
def _read_maps(
    board: Board,
    awake: np.ndarray,
    neighbours: np.ndarray,
    turns: np.ndarray,
    windows: np.ndarray,
    side: int,
    vertices: np.ndarray,
    out: Subgroup,
) -> None:
    """Fill the view and the heuristics. `vertices` is scratch space."""
    for world, agents in enumerate(board.agents):
        here, distances = board.here[world], board.distances[world]
        for agent in range(agents):
            if not awake[world, agent]:
                continue
            row, col = board.cells[world, here[agent], 0], board.cells[world, here[agent], 1]
            view = out.cells[world, agent]
            for cell, (down, right) in enumerate(windows[turns[world, agent]]):
                vertices[cell] = vertex = board.vertex_at[world, row + down, col + right]
                view[0, cell] = distances[agent, vertex] == UNREACHABLE
                view[1, cell] = board.occupant[world, vertex] != NOBODY
            for place in range(out.heuristics.shape[2]):
                member = neighbours[world, agent, place - 1] if place else agent
                if member == NOBODY:
                    break
                table, seen = distances[member], out.heuristics[world, agent, place]
                now = np.int64(table[here[member]])
                for cell in range(len(vertices)):
                    slope = min(max(table[vertices[cell]] - now, -side), side)
                    seen[cell] = slope * (1 - view[0, cell])


@lean
def _read_facts(
    board: Board,
    awake: np.ndarray,
    neighbours: np.ndarray,
    turns: np.ndarray,
    actions: np.ndarray,
    own: np.ndarray,
    out: np.ndarray,
) -> None:
    """For each member, its `own` facts and then how it stands to the agent."""
    for world, agents in enumerate(board.agents):
        here, goals, cells = board.here[world], board.goals[world], board.cells[world]
        distances, priorities = board.distances[world], board.priorities[world]
        for agent in range(agents):
            if not awake[world, agent]:
                continue
            turn, origin = turns[world, agent], here[agent]
            for place in range(out.shape[2]):
                member = neighbours[world, agent, place - 1] if place else agent
                if member == NOBODY:
                    break
                for fact in range(OWN_FACTS):
                    out[world, agent, place, fact] = own[world, member, fact]
                facts, at = out[world, agent, place, OWN_FACTS:], here[member]
                mine, its = np.int64(distances[agent, origin]), np.int64(distances[member, at])
                for axis in range(2):
                    facts[axis] = _near(_along(cells, origin, at, turn, axis), 12)
                    facts[2 + axis] = _near(_along(cells, origin, goals[member], turn, axis), 5)
                    facts[4 + axis] = UNIT * TURNED_STEPS[turn, actions[world, member], axis]
                for move in range(1, 5):
                    there = board.successors[world, at, TURNED_MOVES[turn, move]]
                    facts[5 + move] = UNIT * (there != NOWHERE and distances[member, there] < its)
                facts[10] = _near(distances[agent, at] - mine, 8)
                facts[11] = _near(distances[agent, goals[member]] - mine, 5)
                facts[12] = _near(distances[member, goals[agent]] - its, 5)
                facts[13] = UNIT * (priorities[member] > priorities[agent])


@inlined
def _along(cells: np.ndarray, origin: int, vertex: int, turn: int, axis: int) -> int:
    """How far the vertex lies from the origin on one axis of a turned view."""
    rows, cols = cells[vertex, 0] - cells[origin, 0], cells[vertex, 1] - cells[origin, 1]
    return rows * TURNS[turn, axis, 0] + cols * TURNS[turn, axis, 1]


@inlined
def _near(steps: int, each: int) -> int:
    """A number of steps as a fact, which tells near ones apart and stops at twice the UNIT."""
    return min(max(steps * each, -2 * UNIT), 2 * UNIT)
