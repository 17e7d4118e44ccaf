"""The largest weighted cost."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import attrs
from attrs.validators import ge

import mofc
from mofc_plugins.scalarizers.by_name import in_order

if TYPE_CHECKING:
    from torch import Tensor


@attrs.frozen
class Chebyshev(mofc.Scalarizer):
    """The largest weighted total. It also reaches points in the dents of the Pareto front."""

    ideal: dict[str, float] = attrs.Factory(dict)
    """By objective, a figure a little below the best, from which totals are counted. Default: 0."""
    ties: float = attrs.field(default=0.01, validator=ge(0))
    """The weight of the weighted sum beside the largest, so that no other cost is wasted."""

    def over(self, objectives: Sequence[str]) -> Self:
        return attrs.evolve(self, ideal=in_order(self.ideal, objectives, default=0))

    def scalarize(self, future: Tensor, accrued: Tensor, preference: Tensor) -> Tensor:
        ideal = future.new_tensor(list(self.ideal.values()) or 0)
        weighted = preference * (accrued + future - ideal)
        return weighted.amax(dim=-1) + self.ties * weighted.sum(dim=-1)
