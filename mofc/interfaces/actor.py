"""Actor: observation, preference and memory → move scores and new memory."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from mofc.interfaces.environment import Worlds
from mofc.interfaces.network import Observation


class Actor(ABC):
    """Decides step by step. Any actor is also a solver."""

    objectives: tuple[str, ...] = ()
    """The objectives that it optimises, in the order of a preference's weights."""

    @abstractmethod
    def observe(self, worlds: Worlds) -> Observation:
        """New arrays [W, A, ...]: all that `score` may know."""

    @abstractmethod
    def score(
        self, observation: Observation, preference: np.ndarray, memory: Any
    ) -> tuple[np.ndarray, Any]:
        """Scores [W, A, actions], higher for a better move, and the memory for the next step.

        `preference` is [W, K]. `memory` is None at first, and then None or an array or tensor
        [W, ...] whose rows are zeroed when their episodes end.
        """

    def variants(self, worlds: Worlds) -> list[Actor]:
        """An actor for each point of the first world's Pareto front, if it can list them."""
        return []
