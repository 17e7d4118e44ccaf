"""Mean-field values (Yang et al. 2018): the team acts on an agent through its mean action."""

from collections.abc import Callable
from typing import Literal

import attrs
import torch
from attrs.validators import gt
from torch import Tensor, nn

import mofc
from mofc_plugins.critics.dueling import DuelingHead


@attrs.frozen
class MeanField(mofc.Critic):
    """Values each action given the mean action of the rest of the team."""

    mean_action: Literal["pairwise", "previous"] = "pairwise"
    """`pairwise` values each pair of own and teammate's action, and the team agrees on this
    step's mean. `previous` takes the last step's mean as an input, as published."""
    width: int = attrs.field(default=128, validator=gt(0))
    """The width of the hidden layer."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        if self.mean_action == "pairwise":
            return _Pairwise(shapes, self.width)
        if "previous_actions" not in shapes.observation:
            raise mofc.InputError(
                "The mean-field critic with mean_action=previous needs an encoder that observes "
                "previous_actions. Use the formation encoder, or mean_action=pairwise."
            )
        return _AfterPreviousMean(shapes, self.width)

    def value(self, estimates: Tensor, actions: Tensor, present: Tensor) -> Tensor:
        if self.mean_action == "previous":
            return super().value(estimates, actions, present)
        own = super().value(estimates.flatten(3), actions, present).view_as(estimates[:, :, 0])
        return (own * mean_of_others(actions, present, own.shape[2])[..., None]).sum(2)

    def choose(
        self, estimates: Tensor, present: Tensor, scalarize: Callable[[Tensor], Tensor]
    ) -> mofc.Choice:
        """The consensus. Each agent answers each pure mean action as best it can, and the team
        takes the answers that cost least at the mean action that they themselves produce."""
        if self.mean_action == "previous":
            return super().choose(estimates, present, scalarize)
        costs = scalarize(estimates)  # [W, A, own action, teammate's action]
        answers = costs.min(dim=2).indices  # [W, A, candidate]
        answered = costs.gather(2, answers[..., None].expand_as(costs))
        totals = (answered * mean_of_others(answers, present, costs.shape[3])).sum(dim=(1, 3))
        agreed = totals.argmin(dim=1)
        worlds = torch.arange(len(agreed), device=agreed.device)
        actions = answers[worlds, :, agreed]
        scores = -costs[worlds, :, :, agreed]
        return mofc.Choice(scores, actions, self.value(estimates, actions, present))


def mean_of_others(actions: Tensor, present: Tensor, count: int) -> Tensor:
    """[W, A, ..., count], the mean one-hot action of each agent's teammates; 0 in empty places.

    An agent that is alone is its own teammate.
    """
    here = present.view(*present.shape, *[1] * (actions.ndim - 1)).float()
    own = here.new_zeros((*actions.shape, count)).scatter_(-1, actions[..., None], 1) * here
    others = here.sum(1, keepdim=True) - 1
    return (own.sum(1, keepdim=True) - own * (others > 0)) * (here / others.clamp(min=1))


class _Pairwise(nn.Module):
    """A head for all pairs of actions, plus one weighing of the encoder's `effects` that the pairs
    share. What a rare pair costs then follows from the common ones."""

    def __init__(self, shapes: mofc.Shapes, width: int) -> None:
        super().__init__()
        self.head = DuelingHead(shapes, width, (shapes.actions, shapes.actions))
        effects = shapes.observation.get("effects", (0,))[-1]
        self.worth = nn.Parameter(torch.zeros(effects, shapes.objectives))

    def forward(self, features: Tensor, context: mofc.Context) -> Tensor:
        estimates = self.head(features, context)
        if not len(self.worth):
            return estimates
        # One wide product is far faster than many narrow ones.
        each_pair = torch.block_diag(*[self.worth] * estimates.shape[2])
        with torch.autocast(features.device.type, enabled=False):
            shared = context.observation["effects"].flatten(3).float() @ each_pair
        return estimates + shared.view_as(estimates)


class _AfterPreviousMean(nn.Module):
    def __init__(self, shapes: mofc.Shapes, width: int) -> None:
        super().__init__()
        self.mean = nn.Sequential(nn.Linear(shapes.actions, 32), nn.ReLU())
        self.actions = shapes.actions
        wider = attrs.evolve(shapes, features=shapes.features + 32)
        self.head = DuelingHead(wider, width, (shapes.actions,))

    def forward(self, features: Tensor, context: mofc.Context) -> Tensor:
        previous, present = context.observation["previous_actions"], context.observation["present"]
        mean = self.mean(mean_of_others(previous.long(), present, self.actions))
        return self.head(torch.cat([features, mean], dim=2), context)
