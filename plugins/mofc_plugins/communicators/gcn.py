"""SACHA(C)'s communication (Lin and Ma 2023): graph convolutions (Kipf and Welling 2017)."""

import itertools

import attrs
import torch
from attrs.validators import gt
from torch import Tensor, nn

import mofc
from mofc_plugins.grid.gather import of_neighbours, require_neighbours


@attrs.frozen
class GCN(mofc.Communicator):
    """Graph convolutions over the listed neighbours. Each layer carries news one hop.

    The result joins the agent's own features. On its own it would be the same for two agents that
    see only each other, just when they must act differently.
    """

    layers: int = attrs.field(default=2, validator=gt(0))
    """The rounds of messages in a step."""
    width: int = attrs.field(default=32, validator=gt(0))
    """The numbers in a message."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        require_neighbours(shapes, "The gcn communicator", "communicator=none")
        return _Convolutions((shapes.features, *[self.width] * self.layers))


class _Convolutions(nn.Module):
    """H ← sigmoid(D^-½ (A + I) D^-½ H W), where D counts each agent's neighbours and itself."""

    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Linear(*pair, bias=False) for pair in itertools.pairwise(widths)
        )

    def forward(self, features: Tensor, observation: dict[str, Tensor]) -> mofc.Exchange:
        neighbours = observation["neighbours"]
        listed = (neighbours >= 0)[..., None]
        norm = (1 + listed.sum(dim=2)).rsqrt()
        state = features
        for layer in self.layers:
            sent = norm * layer(state)
            heard = (of_neighbours(sent, neighbours) * listed).sum(dim=2)
            state = (norm * (sent + heard)).sigmoid()
        joined = torch.cat([features, state.to(features.dtype)], dim=2)
        return mofc.Exchange(joined, messages=len(self.layers) * listed.sum())
