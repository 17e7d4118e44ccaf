"""The plainest rule for path finding."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.views import slopes
from mofc_plugins.grid.worlds import on_grid


@attrs.frozen
class ShortestPath(mofc.Actor):
    """Each agent takes a shortest path, blind to the others: what the shield does alone."""

    objectives = ("flowtime",)

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return {"slopes": slopes(on_grid(worlds, self).board)}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        return -observation["slopes"], None
