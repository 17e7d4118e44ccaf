"""A whole objective plugin.

mofc train --recipe mfc-eq --plugin examples/turns.py --objectives time,formation,turns
"""

import attrs
import numpy as np

import mofc


@attrs.frozen
class Turns(mofc.Objective):
    """Each change of direction costs a robot time and wear."""

    penalty: float = 1.0
    """The cost of one change."""

    def cost(self, step: mofc.Step) -> np.ndarray:
        return self.penalty * (step.actions != step.previous_actions)


@mofc.hookimpl
def mofc_objectives() -> dict[str, type[mofc.Objective]]:
    return {"turns": Turns}
