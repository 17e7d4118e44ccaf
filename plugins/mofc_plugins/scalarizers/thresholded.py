"""Limits on some costs, and then the least of the others."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import attrs

import mofc
from mofc_plugins.scalarizers.by_name import in_order

if TYPE_CHECKING:
    from torch import Tensor

BROKEN = 200
"""More than asinh(x) − asinh(y) for any two float32: what breaking a limit adds to a score."""


@attrs.frozen
class Thresholded(mofc.Scalarizer):
    """Keeps totals within their limits first. The preference then weighs those that have none."""

    limits: dict[str, float] = attrs.Factory(dict)
    """By objective, the most that its figure should be, as in scalarizer.limits.formation=20."""

    def over(self, objectives: Sequence[str]) -> Self:
        if not self.limits:
            raise mofc.InputError(
                "The thresholded scalarizer has no limit. "
                f"Give one, such as --set scalarizer.limits.{objectives[-1]}=20."
            )
        return attrs.evolve(self, limits=in_order(self.limits, objectives, default=math.inf))

    def scalarize(self, future: Tensor, accrued: Tensor, preference: Tensor) -> Tensor:
        totals, limits = accrued + future, future.new_tensor(list(self.limits.values()) or math.inf)
        # Each excess counts as a share of its limit, so that limits of any size matter alike.
        excess = ((totals - limits).relu() / limits.abs().where(limits != 0, 1)).sum(dim=-1)
        free = preference * limits.isinf()
        weights = free.where(free.any(dim=-1, keepdim=True), preference)
        within = (weights * totals).sum(dim=-1).asinh()
        return within.where(excess == 0, BROKEN + excess + 1e-3 * within)
