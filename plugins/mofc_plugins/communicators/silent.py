"""No communication."""

import attrs
from torch import Tensor, nn

import mofc


@attrs.frozen
class Silent(mofc.Communicator):
    """Agents send no features."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return _Unchanged()


class _Unchanged(nn.Module):
    def forward(self, features: Tensor, observation: dict[str, Tensor]) -> mofc.Exchange:
        return mofc.Exchange(features)
