"""The baseline for formations: the policy's heuristic maps, without learning."""

import attrs
import numpy as np
from attrs.validators import ge

import mofc
from mofc_plugins.grid.heading import anchors, heading
from mofc_plugins.grid.views import slopes
from mofc_plugins.grid.worlds import on_grid


@attrs.frozen
class FormationRule(mofc.Actor):
    """The formation follows its track; each agent heads for its goal and its next slot."""

    objectives = ("time", "formation")

    cohesion: float = attrs.field(default=0.6, validator=ge(0))
    """The weight of the distance to the next slot, beside the distance to the goal."""

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        step = grid.state
        anchor = anchors(step.positions, step)
        shift = mofc.MOVES[heading(grid, anchor, length=1).regrets.argmin(axis=1)]
        to_slot = step.goals + (anchor + shift)[:, None] - step.positions
        return {"to_slot": to_slot, "slopes": slopes(grid.board)}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        astray = abs(observation["to_slot"][:, :, None] - mofc.MOVES).sum(axis=-1)
        return -(observation["slopes"] + self.cohesion * astray), None
