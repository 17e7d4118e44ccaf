"""mofc train --recipe mfc-eq --plugin examples/plugins/scalarizer.py --set scalarizer=norm"""

import attrs
from torch import Tensor

import mofc


@attrs.frozen
class Norm(mofc.Scalarizer):
    """The p-norm of the weighted totals: their sum at 1, and nearly their largest at 10."""

    p: float = 2.0

    def scalarize(self, future: Tensor, accrued: Tensor, preference: Tensor) -> Tensor:
        return (preference * (accrued + future)).clamp(min=0).norm(self.p, dim=-1)


@mofc.hookimpl
def mofc_scalarizers() -> dict[str, type[mofc.Scalarizer]]:
    return {"norm": Norm}
