"""What driving and turning take from the batteries."""

import attrs
import numpy as np
from attrs.validators import ge

import mofc
from mofc_plugins.grid.kernel import kernel

MOVES = mofc.MOVES
QUARTER_TURNS = (1 - MOVES @ MOVES.T) * np.outer(MOVES.any(axis=1), MOVES.any(axis=1))
"""int (5, 5), by heading and action. An agent that has not yet moved faces every way."""
SIGHT = 16
"""The longest straight run that an agent tells from a longer one."""


@attrs.frozen
class Energy(mofc.Objective):
    """Moves and turns. A wait is free, and the agent keeps its heading through it."""

    move: float = attrs.field(default=1.0, validator=ge(0))
    """The cost of a move to the next cell."""
    turn: float = attrs.field(default=1.0, validator=ge(0))
    """The cost of a quarter turn. Turning back takes two."""

    def memory(self, step: mofc.Step) -> np.ndarray:
        """Each agent's heading: its last action other than a wait."""
        return np.zeros(step.present.shape, dtype=np.int64)

    def cost(self, step: mofc.Step) -> np.ndarray:
        assert step.memory is not None
        turns, moved = QUARTER_TURNS[step.memory, step.actions], step.actions != 0
        np.copyto(step.memory, step.actions, where=moved)
        return self.move * moved + self.turn * turns

    def move_features(self, step: mofc.Step) -> np.ndarray:
        """The turns that a move takes, and how far it could go on toward the goal."""
        runs = _straight_runs(step.obstacles, step.positions, step.goals)
        return np.stack([QUARTER_TURNS[step.memory], np.sqrt(runs / SIGHT)], axis=-1)

    def lower_bound(self, step: mofc.Step) -> np.ndarray:
        """The shortest path, with one turn unless the goal is in line."""
        corner = (step.positions != step.goals).all(axis=2)
        return (self.move * step.distances + self.turn * corner).mean(axis=1, where=step.present)


@kernel
def _straight_runs(obstacles: np.ndarray, positions: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """int (W, A, 5), the free cells in each direction, up to the goal's row or column."""
    runs = np.zeros((*positions.shape[:2], len(MOVES)), dtype=np.int64)
    for world, agent, action in np.ndindex(runs.shape):
        (row, col), (down, right) = positions[world, agent], MOVES[action]
        ahead = (goals[world, agent, 0] - row) * down + (goals[world, agent, 1] - col) * right
        for length in range(1, min(ahead, SIGHT) + 1):
            if obstacles[world, row + length * down, col + length * right]:
                break
            runs[world, agent, action] = length
    return runs
