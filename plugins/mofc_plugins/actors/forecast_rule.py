"""The baseline for path finding: the policy's forecast, without learning."""

import attrs
import numpy as np
from attrs.validators import ge, in_

import mofc
from mofc_plugins.grid.forecast import forecast
from mofc_plugins.grid.views import MAX_VIEW, SIDES
from mofc_plugins.grid.worlds import on_grid


@attrs.frozen
class ForecastRule(mofc.Actor):
    """Each agent takes the move that it forecasts to cost least, given the agents that it sees."""

    objectives = ("flowtime",)

    view: int = attrs.field(default=MAX_VIEW, validator=in_(SIDES[1:]))
    """The side of the field of view, an odd number."""
    haste: float = attrs.field(default=20.0, validator=ge(0))
    """A step is worth this much more to an agent whose trip is among the longest on the map."""

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        losses = forecast(grid.board, grid.episodes.rested, grid.stakes(self.haste), self.view)
        return {"losses": losses[:, :, 1]}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        return -observation["losses"], None
