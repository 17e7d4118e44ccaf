"""mofc train --recipe mfc-eq --plugin examples/plugins/communicator.py --set communicator=radio"""

import attrs
import torch
from torch import nn

import mofc


@attrs.frozen
class Radio(mofc.Communicator):
    """Every agent broadcasts a few numbers, and hears the team's mean."""

    width: int = 8

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return _Broadcast(shapes.features, self.width)


class _Broadcast(nn.Linear):
    def forward(self, features: torch.Tensor, seen: dict[str, torch.Tensor]) -> mofc.Exchange:
        present = seen["present"][..., None]
        sent = super().forward(features).tanh() * present
        mean = sent.sum(dim=1, keepdim=True) / present.sum(dim=1, keepdim=True).clamp(min=1)
        return mofc.Exchange(torch.cat([features, mean.expand_as(sent)], dim=2), present.sum())


@mofc.hookimpl
def mofc_communicators() -> dict[str, type[mofc.Communicator]]:
    return {"radio": Radio}
