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
    free_waits: bool = False
    """Whether a wait on the goal costs nothing."""
    collision: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, what a step costs an agent whose move was cancelled or replaced."""
    arrival: float = attrs.field(default=0.0, validator=ge(0))
    """A bonus for an agent's first arrival on its goal."""
    finish: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, what every agent gains, in place of its cost, on the step that ends the task."""
    heuristic: float = attrs.field(default=0.0, validator=ge(0))
    """Heuristic shaping: each step also costs this times the distance left, over the square of
    the map's longer side. It is (1 − λ)·γ in Lin and Ma (2023)."""

    def signal(
        self, costs: np.ndarray, step: mofc.Step, arrives: np.ndarray, extent: np.ndarray
    ) -> np.ndarray:
        """The costs [W, A, K] to learn from.

        `arrives` [W, A] marks first arrivals, and `extent` [W, 2] holds each map's size.
        """
        if self == _PLAIN:
            return costs
        signal = costs.copy()
        first = signal[..., 0]
        first *= self.scale
        if self.free_waits:
            first[(step.distances == 0) & (step.actions == 0)] = 0
        if self.collision:
            first[step.blocked] = self.collision
        if self.finish:
            first[step.present & ~step.distances.any(axis=1, keepdims=True)] = -self.finish
        if self.heuristic:
            first += self.heuristic * step.distances / extent.max(axis=1, keepdims=True) ** 2
        first -= self.arrival * arrives
        return signal


_PLAIN = Rewards()
