"""Scalarizer: costs and a preference → one score."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor


class Scalarizer(ABC):
    """Weighs K costs into one; lower is better."""

    @abstractmethod
    def scalarize(self, future: Tensor, accrued: Tensor, preference: Tensor) -> Tensor:
        """[...] from the costs still to come, those so far and the weights, each [..., K].

        The three broadcast together. Costs are in the objectives' own units.
        """
