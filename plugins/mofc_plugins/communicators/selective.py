"""The communicator of DCC (Ma et al. 2022)."""

from collections.abc import Mapping

import attrs
import torch
from attrs.validators import gt
from torch import Tensor, nn

import mofc
from mofc_plugins.communicators.messages import Round, links
from mofc_plugins.grid.gather import require_neighbours


@attrs.frozen
class Selective(mofc.Communicator):
    """An agent sends a request to each neighbour that changes its decision, and gets a reply."""

    heads: int = attrs.field(default=2, validator=gt(0))
    width: int = attrs.field(default=16, validator=gt(0))
    """The width of a head."""
    place_width: int = attrs.field(default=16, validator=gt(0))
    """The features that tell a receiver where the sender is."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        require_neighbours(shapes, "The selective communicator", "communicator=none", "view")
        return _Asking(self, shapes)

    def partners(self, observation: Mapping[str, Tensor], trial: mofc.Trial) -> Tensor:
        """The neighbours whose erasure from the view, one at a time, changes the best action."""
        visible, view = observation["neighbours"] >= 0, observation["view"]
        partners = torch.zeros_like(visible)
        if not visible.any():
            return partners
        world, agent, _ = pairs = visible.nonzero(as_tuple=True)
        erased = view[world, agent]
        rows, cols = (observation["offsets"][pairs].long() + view.shape[-1] // 2).T
        erased[torch.arange(len(erased)), 1, rows, cols] = 0
        in_company = visible.any(dim=2).nonzero(as_tuple=True)
        usual = torch.zeros_like(visible[..., 0], dtype=torch.long)
        usual[in_company] = trial(*in_company)
        partners[pairs] = trial(world, agent, view=erased) != usual[world, agent]
        return partners


class _Asking(nn.Module):
    def __init__(self, options: Selective, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.reach = shapes.observation["view"][-1] // 2
        self.places = nn.Embedding((2 * self.reach + 1) ** 2, options.place_width)
        sizes = shapes.features, options.heads, options.width, options.place_width
        self.request, self.reply = Round(*sizes), Round(*sizes)

    def forward(self, features: Tensor, observation: dict[str, Tensor]) -> mofc.Exchange:
        chosen = observation.get("partners", observation["neighbours"] >= 0)
        askers, asked, offsets = links(observation, chosen)
        states = self.request(features.flatten(0, 1), askers, asked, self._place(-offsets))
        heard = self.reply(states, asked, askers, self._place(offsets)).view_as(features)
        return mofc.Exchange(heard, 2 * len(askers), memory=heard)

    def _place(self, offsets: Tensor) -> Tensor:
        rows, cols = (offsets.long() + self.reach).T
        return self.places(rows * (2 * self.reach + 1) + cols)
