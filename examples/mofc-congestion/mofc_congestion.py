"""An objective with an option, a memory and features, in a package of its own.

pip install ./examples/mofc-congestion
mofc train --recipe mfc-eq --objectives time,congestion
"""

import attrs
import numpy as np

import mofc


@attrs.frozen
class Congestion(mofc.Objective):
    """A floor wears where many wheels pass: an agent pays for entering a recently used cell."""

    recovery: int = 6
    """The steps for which a cell counts as used."""

    def memory(self, step: mofc.Step) -> np.ndarray:
        """For each cell, the step at which it was last stood on."""
        return np.full(step.obstacles.shape, -self.recovery)

    def cost(self, step: mofc.Step) -> np.ndarray:
        wear = self._wear(step)[..., 0] * (step.actions != 0)
        worlds, agents = np.nonzero(step.present)
        step.memory[worlds, *step.positions[worlds, agents].T] = step.t[worlds]
        return wear

    def move_features(self, step: mofc.Step) -> np.ndarray:
        return self._wear(step)[..., None]

    def _wear(self, step: mofc.Step) -> np.ndarray:
        """[W, A, 5], from 0 to 1, on the cell that each action leads to."""
        worlds = np.arange(len(step.t))[:, None, None]
        last_used = step.memory[worlds, *np.moveaxis(step.destinations, 3, 0)]
        return (1 - (step.t[worlds] - last_used) / self.recovery).clip(min=0)


@mofc.hookimpl
def mofc_objectives() -> dict[str, type[mofc.Objective]]:
    return {"congestion": Congestion}
