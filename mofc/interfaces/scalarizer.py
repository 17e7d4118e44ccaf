"""Scalarizer: costs and a preference → one score."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Self

if TYPE_CHECKING:
    from torch import Tensor


class Scalarizer(ABC):
    """Weighs K costs into one; lower is better."""

    linear: ClassVar[bool] = False
    """Whether it is the weighted sum, which a learner may apply to any part of the costs. Any
    other is applied to the team's totals for the whole episode."""

    def over(self, objectives: Sequence[str]) -> Self:
        """The scalarizer for costs in this order. Override it if options name objectives."""
        return self

    @abstractmethod
    def scalarize(self, future: Tensor, accrued: Tensor, preference: Tensor) -> Tensor:
        """[...] from the costs still to come, those so far and the weights, each [..., K].

        The three broadcast together. Costs are in the objectives' own units.
        """
