"""mofc train --recipe mfc-eq --plugin examples/plugins/critic.py --set critic=gated"""

import attrs
import torch
from torch import nn

import mofc


@attrs.frozen
class Gated(mofc.Critic):
    """The preference turns each feature up or down before one linear layer."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return _Gated(shapes)


class _Gated(nn.Module):
    def __init__(self, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.gates = nn.Linear(shapes.objectives, shapes.features)
        self.out = nn.Linear(shapes.features, shapes.actions * shapes.objectives)

    def forward(self, features: torch.Tensor, context: mofc.Context) -> torch.Tensor:
        gated = features * self.gates(context.preference).sigmoid()[:, None]
        return self.out(gated).unflatten(2, (-1, context.preference.shape[1]))


@mofc.hookimpl
def mofc_critics() -> dict[str, type[mofc.Critic]]:
    return {"gated": Gated}
