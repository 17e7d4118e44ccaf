"""How a trained policy gets out of loops and stand-offs."""

import attrs
import numpy as np
from attrs.validators import ge

import mofc
from mofc_plugins.grid.board import Board
from mofc_plugins.grid.graph import NOBODY
from mofc_plugins.grid.heading import anchors
from mofc_plugins.grid.simulator import shaken
from mofc_plugins.grid.views import slopes
from mofc_plugins.grid.worlds import on_grid
from mofc_plugins.learners.common import share

SEED = 2021
MOST_STEPS = 8
"""Further wasted steps add nothing."""


@attrs.frozen
class Dice:
    """What is added to an agent's scores. By default, the policy is greedy."""

    temperature: float = attrs.field(default=0.0, validator=ge(0))
    """Of its Boltzmann choice while it is off its goal, in usual steps' costs."""
    collided: float = attrs.field(default=0.0, validator=ge(0))
    """Added to that after a move that was cancelled."""
    pull: float = attrs.field(default=0.0, validator=ge(0))
    """A bonus on heading for the goal, for each step that it or its team has wasted."""
    calm: int = attrs.field(default=3, validator=ge(0))
    """So many wasted steps do not count."""
    ahead: float = share(1.0)
    """The weight of an agent's own wasted steps unless it lags behind its slot in the formation.
    Those ahead may be right to wait, as when the formation changes."""
    restless: float = attrs.field(default=0.0, validator=ge(0))
    """For each step wasted by an agent whose move was cancelled, it and those beside it draw at a
    temperature this much higher, and any of them that is on its goal is not pulled to stay."""
    shared: bool = False
    """Whether all this counts in the team's consensus, or is only added afterwards."""

    @property
    def active(self) -> bool:
        return any((self.temperature, self.collided, self.pull, self.restless))

    def roll(self, worlds: mofc.Worlds) -> np.ndarray:
        """[W, A, 5]. The noise follows from the step and the agent alone, so that plans repeat."""
        grid = on_grid(worlds, self)
        step, ways = grid.state, slopes(grid.board)
        noise = shaken(np.zeros(ways.shape, dtype=np.float32), np.ones(len(ways)), step.t, SEED)
        heat = (self.temperature + self.collided * step.blocked) * (step.distances > 0)
        own, teams = map(self._counted, (grid.episodes.frustration, grid.episodes.stalled[:, None]))
        urge = self.pull * np.maximum(own * self._own_weights(step), teams)
        if self.restless:
            unrest = self.restless * _most_around(grid.board, own * step.blocked)
            heat, urge = heat + unrest, urge * ((step.distances > 0) | (unrest == 0))
        return (heat[..., None] * noise - urge[..., None] * ways).astype(np.float32)

    def _counted(self, wasted: np.ndarray) -> np.ndarray:
        return (wasted - self.calm).clip(0, MOST_STEPS)

    def _own_weights(self, step: mofc.Step) -> np.ndarray | float:
        if self.ahead == 1:  # No formation need be fitted.
            return 1.0
        lags = step.distances > abs(anchors(step.positions, step)).sum(axis=1, keepdims=True)
        return np.where(lags, 1, self.ahead)


NO_DICE = Dice()


def _most_around(board: Board, values: np.ndarray) -> np.ndarray:
    """[W, A], the greatest of `values` [W, A] ≥ 0 among each agent and those beside it."""
    worlds = np.arange(len(values))[:, None, None]
    agents = board.occupant[worlds, board.successors[worlds[..., 0], board.here]]
    return (values[worlds, agents] * (agents != NOBODY)).max(axis=2)
