"""A local way out of deadlocks: an agent that gets nowhere sets its policy aside for a while."""

import numpy as np

from mofc_plugins.grid.board import Board
from mofc_plugins.grid.graph import NOBODY, NOWHERE
from mofc_plugins.grid.kernel import int64, kernel
from mofc_plugins.grid.lean import lean
from mofc_plugins.grid.swap import Scene, find_partners

URGENT = 1000.0
"""The score of a step to an agent that overrules its policy: it outbids the others."""


@kernel
def escaping(
    board: Board, scores: np.ndarray, frustration: np.ndarray, limit: float, noise: np.ndarray
) -> np.ndarray:
    """The scores (W, A, 5), overruled for two kinds of agent.

    One whose frustration has reached the `limit` ranks its moves by distance, as in PIBT, with
    more of the `noise` (W, A, 5) the longer that lasts. Two that can only pass by leaving a
    corridor do so together, as in PIBT's swap.
    """
    scores = scores.copy()
    for world, agents in enumerate(board.agents):
        here, successors = board.here[world], board.successors[world]
        scene = Scene(successors, board.goals[world], board.distances[world], board.occupant[world])
        paired = np.zeros(agents, dtype=np.bool_)
        for agent in range(agents):
            beyond = frustration[world, agent] - limit
            if beyond >= 0:
                # Noise on the goal would frustrate it further, and it would never settle.
                away = here[agent] != scene.goals[agent]
                heat = min(0.05 + 0.02 * beyond * away, 0.5)
                _rank(scene, agent, here[agent], -1, heat, noise[world], scores[world])
        for agent in np.argsort(-board.priorities[world, :agents]):
            wanted = successors[here[agent], scores[world, agent].argmax()]
            if paired[agent] or wanted == NOWHERE:
                continue
            ahead, behind = find_partners(scene, agent, here[agent], int64(wanted))
            partner = behind if ahead == NOBODY or paired[ahead] else ahead
            if partner == NOBODY or paired[partner]:
                continue
            paired[agent] = paired[partner] = True
            _rank(scene, agent, here[agent], 1, 0.05, noise[world], scores[world])
            for action in range(scores.shape[2]):
                if successors[here[agent], action] == here[partner]:
                    scores[world, agent, action] = -4 * URGENT
                if successors[here[partner], action] == here[agent]:
                    scores[world, partner, action] = 4 * URGENT
    return scores


@lean
def _rank(
    scene: Scene, agent: int, here: int, sign: int, heat: float, noise: np.ndarray, out: np.ndarray
) -> None:
    """Score the agent's moves by `sign` times the distance that they add."""
    distances = scene.distances[agent]
    for action, there in enumerate(scene.successors[here]):
        slope = int64(distances[there]) - int64(distances[here])
        gain = -8 if there == NOWHERE else sign * slope + heat * noise[agent, action]
        out[agent, action] = URGENT * gain
