"""What training adds to the objectives' costs. None of it ever enters a figure."""

import attrs
import numpy as np
from attrs.validators import ge, gt

import mofc


@attrs.frozen
class Rewards:
    """Penalties and bonuses, all charged to the first objective."""

    scale: float = attrs.field(default=1.0, validator=gt(0))
    """Multiplies the first objective's cost."""
    collision: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, what a step costs an agent whose move was cancelled or replaced."""
    arrival: float = attrs.field(default=0.0, validator=ge(0))
    """A bonus for an agent's first arrival on its goal."""

    def signal(self, costs: np.ndarray, step: mofc.Step, arrives: np.ndarray) -> np.ndarray:
        """The costs [W, A, K] to learn from; `arrives` [W, A] marks first arrivals."""
        if self == Rewards():
            return costs
        signal = costs.copy()
        first = signal[..., 0]
        first *= self.scale
        if self.collision:
            first[step.blocked] = self.collision
        first -= self.arrival * arrives
        return signal
