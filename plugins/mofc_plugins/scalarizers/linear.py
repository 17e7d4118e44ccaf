"""The weighted sum."""

from typing import TYPE_CHECKING

import attrs

import mofc

if TYPE_CHECKING:
    from torch import Tensor


@attrs.frozen
class Linear(mofc.Scalarizer):
    """The weighted sum of the costs. It reaches the convex hull of the Pareto front."""

    linear = True

    def scalarize(self, future: Tensor, accrued: Tensor, preference: Tensor) -> Tensor:
        # What has accrued adds the same to every choice, so it is left out.
        pairs = zip(future.unbind(-1), preference.unbind(-1), strict=True)
        return sum(cost * weight for cost, weight in pairs)  # type: ignore[return-value]
