"""The communicator of DHC (Ma et al. 2021)."""

import attrs
import torch
from attrs.validators import gt
from torch import Tensor, nn

import mofc
from mofc_plugins.communicators.messages import Round, links
from mofc_plugins.grid.gather import require_neighbours


@attrs.frozen
class Attention(mofc.Communicator):
    """Each agent attends to itself and its nearest neighbours, and remembers what it heard."""

    neighbours: int = attrs.field(default=2, validator=gt(0))
    """The most that an agent listens to, among those that its encoder lists."""
    rounds: int = attrs.field(default=2, validator=gt(0))
    """Exchanges in a step, all with the same weights."""
    heads: int = attrs.field(default=2, validator=gt(0))
    width: int = attrs.field(default=16, validator=gt(0))
    """The width of a head."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        require_neighbours(shapes, "The attention communicator", "communicator=none")
        return _Listening(self, shapes)


class _Listening(nn.Module):
    def __init__(self, options: Attention, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.options, self.round = options, Round(shapes.features, options.heads, options.width)

    def forward(self, features: Tensor, observation: dict[str, Tensor]) -> mofc.Exchange:
        nearest = observation["neighbours"][..., : self.options.neighbours] >= 0
        agents, neighbours, _ = links(observation, nearest)
        selves = agents.unique_consecutive()
        senders, receivers = torch.cat([selves, neighbours]), torch.cat([selves, agents])
        states = features.flatten(0, 1)
        for _ in range(self.options.rounds):
            states = self.round(states, senders, receivers)
        heard = states.view_as(features)
        return mofc.Exchange(heard, self.options.rounds * len(agents), memory=heard)
