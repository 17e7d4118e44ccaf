"""How far the team strays from its formation."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.slots import median_offsets


@attrs.frozen
class Formation(mofc.Objective):
    """Deviation: each agent's distance from its slot, the formation placed where it fits best.

    The goals are the formation. Shifting them by the median of position − goal, axis by axis,
    minimises the summed distance (Li et al. 2020).
    """

    figure = "deviation"

    def cost(self, step: mofc.Step) -> np.ndarray:
        offsets = step.positions - step.goals
        astray = abs(offsets - median_offsets(offsets, step.present)[:, None])
        return astray[..., 0] + astray[..., 1]

    def lower_bound(self, step: mofc.Step) -> np.ndarray:
        return self.cost(step).mean(axis=1, where=step.present)
