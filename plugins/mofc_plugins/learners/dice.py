"""How a trained policy gets out of loops and stand-offs."""

import attrs
import numpy as np
from attrs.validators import ge

import mofc
from mofc_plugins.grid.simulator import shaken
from mofc_plugins.grid.views import slopes
from mofc_plugins.grid.worlds import on_grid

SEED = 2021
CALM_STEPS, MOST_STEPS = 3, 8


@attrs.frozen
class Dice:
    """What is added to an agent's scores. With all at 0, the policy is greedy."""

    temperature: float = attrs.field(default=0.0, validator=ge(0))
    """Of its Boltzmann choice while it is off its goal, in usual steps' costs."""
    collided: float = attrs.field(default=0.0, validator=ge(0))
    """Added to that after a move that was cancelled."""
    pull: float = attrs.field(default=0.0, validator=ge(0))
    """A bonus on heading for the goal, for each step past three that it or its team has wasted."""

    def roll(self, worlds: mofc.Worlds) -> np.ndarray:
        """[W, A, 5]. The noise follows from the step and the agent alone, so that plans repeat."""
        grid = on_grid(worlds, self)
        step, ways = grid.state, slopes(grid.board)
        noise = shaken(np.zeros(ways.shape, dtype=np.float32), np.ones(len(ways)), step.t, SEED)
        heat = (self.temperature + self.collided * step.blocked) * (step.distances > 0)
        wasted = np.maximum(grid.episodes.frustration, grid.episodes.stalled[:, None])
        urge = self.pull * (wasted - CALM_STEPS).clip(0, MOST_STEPS)
        return (heat[..., None] * noise - urge[..., None] * ways).astype(np.float32)


NO_DICE = Dice()
