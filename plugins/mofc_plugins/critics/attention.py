"""SACHA's agent-centred critic (Lin and Ma 2023)."""

import attrs
import torch
from attrs.validators import ge, gt
from torch import Tensor, nn

import mofc
from mofc_plugins.critics.dueling import DuelingHead
from mofc_plugins.grid.gather import of_neighbours, require_neighbours

NEAR = 3
"""Offsets are told apart up to this many cells along each axis."""


@attrs.frozen
class AttentionCritic(mofc.Critic):
    """Values each action by attending over what the nearest neighbours see and choose.

    It gives all the agent's own actions at once, with the others' held fixed, so that the
    counterfactual baseline is an exact sum. A learner that tells it no actions gets values
    that rest on the neighbours' features alone.
    """

    subgroup: int = attrs.field(default=3, validator=ge(2))
    """How many agents it reads: the agent itself, and its nearest neighbours."""
    heads: int = attrs.field(default=2, validator=gt(0))
    """The attention's heads."""
    head_width: int = attrs.field(default=16, validator=gt(0))
    """The width of each."""
    width: int = attrs.field(default=128, validator=gt(0))
    """The width of the hidden layer after the attention."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        require_neighbours(shapes, "The attention critic", "critic=dueling")
        return _Attention(self, shapes)


class _Attention(nn.Module):
    def __init__(self, options: AttentionCritic, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.others, self.heads, self.actions = options.subgroup - 1, options.heads, shapes.actions
        width = options.heads * options.head_width
        self.project = nn.Linear(shapes.features, 2 * width)
        # A row for each offset and action, and for each offset with the action unknown.
        self.deeds = nn.Parameter(
            torch.randn((2 * NEAR + 1) ** 2 * (shapes.actions + 1), width) / 8
        )
        self.attend = nn.Linear(width, options.heads)
        wider = attrs.evolve(shapes, features=shapes.features + width)
        self.head = DuelingHead(wider, options.width, (shapes.actions,))

    def forward(self, features: Tensor, context: mofc.Context) -> Tensor:
        neighbours = context.observation["neighbours"][..., : self.others].long()
        rows, cols = (
            context.observation["offsets"][:, :, : self.others].long().clamp(-NEAR, NEAR) + NEAR
        ).unbind(3)
        deeds = (rows * (2 * NEAR + 1) + cols) * (self.actions + 1)
        deeds += self._their_actions(context, neighbours)
        queries, sent = self.project(features).float().chunk(2, dim=2)
        encoded = self.deeds.index_select(0, deeds.flatten()).view(*deeds.shape, -1)
        encoded = (encoded + of_neighbours(sent, neighbours) + queries[:, :, None]).relu()
        # The softmax has one more place, with nothing in it, for an agent that is alone.
        weights = self.attend(encoded).float().clamp(max=20).exp() * (neighbours >= 0)[..., None]
        weights = weights / (1 + weights.sum(dim=2, keepdim=True))
        heard = (encoded.unflatten(3, (self.heads, -1)) * weights[..., None]).sum(dim=2)
        return self.head(torch.cat([features, heard.flatten(2).to(features.dtype)], dim=2), context)

    def _their_actions(self, context: mofc.Context, neighbours: Tensor) -> Tensor | int:
        """[W, A, N], as the agent's own view counts actions."""
        if context.actions is None:
            return self.actions
        if "moves" not in context.observation:
            return of_neighbours(context.actions, neighbours)
        moves = context.observation["moves"].long()
        real = of_neighbours(moves.gather(2, context.actions[..., None])[..., 0], neighbours)
        counted = torch.arange(self.actions, device=moves.device).expand_as(moves)
        return torch.empty_like(moves).scatter_(2, moves, counted).gather(2, real)
