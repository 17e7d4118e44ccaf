"""One joint move in every world: through the shield, or with colliding moves cancelled."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.board import Board
from mofc_plugins.grid.graph import ACTIONS, NOBODY, NOWHERE, WAIT
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.lean import lean, scramble
from mofc_plugins.grid.pibt import age_priorities, resolve


class Moved(NamedTuple):
    """Where a step left the agents. Empty places hold zeros."""

    positions: np.ndarray
    """int32 (W, A, 2)."""
    distances: np.ndarray
    """float32 (W, A), the steps to the goal."""
    actions: np.ndarray
    """int64 (W, A), as executed."""
    blocked: np.ndarray
    """bool (W, A), whether that was not the agent's first choice."""


@kernel
def move_unshielded(board: Board, scores: np.ndarray) -> Moved:
    """Take each agent's best-scored action, float32 (W, A, 5), unless it would collide."""
    moved = _nobody_moved(board)
    there = np.empty(board.here.shape[1], dtype=np.int32)
    claimant = np.full(board.cells.shape[1], NOBODY, dtype=np.int32)
    # Short loops of arithmetic, without branches, let the processor overlap its cache misses.
    _choose(scores.reshape(-1, ACTIONS), moved.actions.reshape(-1))
    for world, agents in enumerate(board.agents):
        here, successors = board.here[world, :agents], board.successors[world]
        actions, blocked = moved.actions[world], moved.blocked[world]
        for agent in range(agents):
            there[agent] = successors[np.uint32(here[agent]), np.uint32(actions[agent])]
        for agent in range(agents):
            there[agent] += (there[agent] == NOWHERE) * (here[agent] - NOWHERE)
        _cancel_collisions(here, board.occupant[world], claimant, there[:agents])
        for agent in range(agents):
            blocked[agent] = (there[agent] == here[agent]) & (actions[agent] != WAIT)
            actions[agent] *= there[agent] != here[agent]
        actions[agents:] = WAIT
        _commit(board, world, there[:agents], moved)
    return moved


@lean
def _choose(scores: np.ndarray, actions: np.ndarray) -> None:
    """Overwrite `actions` (N,) with the first best of each row of `scores` (N, 5)."""
    for row in range(len(scores)):
        best, highest = WAIT, scores[row, WAIT]
        for action in range(1, ACTIONS):
            best = max(best, action * (scores[row, action] > highest))
            highest = max(highest, scores[row, action])
        actions[row] = best


@lean
def _cancel_collisions(
    here: np.ndarray, occupant: np.ndarray, claimant: np.ndarray, there: np.ndarray
) -> None:
    """Edit `there` by the rule of DHC (Ma et al. 2021), which the published policies train on.

    Swaps are cancelled. An agent that stays keeps its cell, and of several that want one cell the
    lowest-numbered gets it. `claimant` is all NOBODY, and is left so.
    """
    for agent, target in enumerate(there):
        other = occupant[target]
        if (there[other] == here[agent]) & (other != NOBODY) & (other != agent):
            there[agent], there[other] = here[agent], here[other]
    for agent, target in enumerate(there):
        if claimant[target] == NOBODY:
            claimant[target] = agent
            continue
        # It stays, so whoever has claimed its cell stays too, and so on down the queue.
        stayer = agent
        while stayer != NOBODY:
            there[stayer] = here[stayer]
            follower, claimant[here[stayer]] = claimant[here[stayer]], stayer
            stayer = follower
    for target in there:
        claimant[target] = NOBODY


@kernel
def move_shielded(board: Board, scores: np.ndarray, rounds: np.ndarray, fixed: np.ndarray) -> Moved:
    """Let PIBT give each agent the best-scored action, float32 (W, A, 5), that is safe.

    A world may take several `rounds`. Before each further one, every agent adds the score that it
    lost in the last to its priority, so that whoever has most at stake comes to choose first.
    `fixed`, int32 (W, A), holds the vertex that an agent must take, or NOWHERE.
    """
    moved = _nobody_moved(board)
    there = np.empty(board.here.shape[1], dtype=np.int32)
    ranked, candidates = np.empty((2, board.here.shape[1], ACTIONS), dtype=np.int32)
    reserved = np.zeros(board.cells.shape[1], dtype=np.bool_)
    for world, agents in enumerate(board.agents):
        here, successors = board.here[world, :agents], board.successors[world]
        for agent in range(agents):
            for action in range(ACTIONS):
                score, rank = scores[world, agent, action], 0
                for rival in range(ACTIONS):
                    other = scores[world, agent, rival]
                    rank += (other > score) | ((other == score) & (rival < action))
                ranked[agent, rank] = action
                candidates[agent, rank] = successors[here[agent], action]
        bids = board.priorities[world, :agents] * 1e-9
        for _ in range(rounds[world]):
            order = np.argsort(-bids).astype(np.int32)
            there[:] = fixed[world]
            resolve(
                here, candidates[:agents], order, board.occupant[world], reserved, there[:agents]
            )
            for agent in range(agents):
                rank, wanted = 0, -np.inf
                while candidates[agent, rank] != there[agent]:
                    if candidates[agent, rank] != NOWHERE:
                        wanted = max(wanted, scores[world, agent, ranked[agent, rank]])
                    rank += 1
                moved.actions[world, agent] = ranked[agent, rank]
                moved.blocked[world, agent] = rank > 0
                bids[agent] += max(0, wanted - scores[world, agent, ranked[agent, rank]])
            if not moved.blocked[world].any():
                break
        _commit(board, world, there[:agents], moved)
        age_priorities(board.priorities[world, :agents], here, board.goals[world, :agents])
    return moved


@kernel
def move_to(board: Board, there: np.ndarray) -> Moved:
    """Put the agents on the distinct vertices int32 (W, A). A jump counts as a wait."""
    moved = _nobody_moved(board)
    for world, agents in enumerate(board.agents):
        here = board.here[world, :agents]
        for agent, action in np.ndindex(agents, ACTIONS):
            if board.successors[world, here[agent], action] == there[world, agent]:
                moved.actions[world, agent] = action
        _commit(board, world, there[world, :agents], moved)
        age_priorities(board.priorities[world, :agents], here, board.goals[world, :agents])
    return moved


@kernel
def shaken(scores: np.ndarray, heat: np.ndarray, t: np.ndarray, seed: int) -> np.ndarray:
    """Scores (W, A, 5) plus Gumbel noise at each world's temperature `heat`.

    The noise depends on the seed, the step and the agent alone, never on the other worlds.
    """
    noisy = scores.copy()
    for world in np.flatnonzero(heat):
        stream = scramble(np.uint64(seed)) + scramble(np.uint64(t[world])) << 31
        for agent, action in np.ndindex(scores.shape[1], ACTIONS):
            uniform = (scramble(np.uint64(stream + agent * ACTIONS + action)) + 0.5) / 2**31
            noisy[world, agent, action] -= heat[world] * np.log(-np.log(uniform))
    return noisy


@kernel
def _nobody_moved(board: Board) -> Moved:
    worlds, agents = board.here.shape
    return Moved(
        np.zeros((worlds, agents, 2), dtype=np.int32),
        np.zeros((worlds, agents), dtype=np.float32),
        np.zeros((worlds, agents), dtype=np.int64),
        np.zeros((worlds, agents), dtype=np.bool_),
    )


@lean
def _commit(board: Board, world: int, there: np.ndarray, moved: Moved) -> None:
    """Move one world's agents to the vertices `there`, and note where they now stand."""
    here, occupant, cells = board.here[world], board.occupant[world], board.cells[world]
    positions, distances = moved.positions[world], moved.distances[world]
    for agent in range(len(there)):
        occupant[np.uint32(here[agent])] = NOBODY
        distances[agent] = board.distances[world, agent, np.uint32(there[agent])]
    for agent in range(len(there)):
        vertex = np.uint32(there[agent])
        here[agent], occupant[vertex] = vertex, agent
        positions[agent, 0], positions[agent, 1] = cells[vertex, 0], cells[vertex, 1]
