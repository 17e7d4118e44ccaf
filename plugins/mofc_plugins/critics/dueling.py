"""The dueling head (Wang et al. 2016), with a value for each objective."""

import math

import attrs
from attrs.validators import gt
from torch import Tensor, nn

import mofc


@attrs.frozen
class Dueling(mofc.Critic):
    """Each agent values its own actions, whatever the others do."""

    width: int = attrs.field(default=128, validator=gt(0))
    """The width of the hidden layer."""

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return DuelingHead(shapes, self.width, (shapes.actions,))


class DuelingHead(nn.Module):
    """Features and the preference → a state's value plus advantages, [W, A, *choices, K]."""

    def __init__(self, shapes: mofc.Shapes, width: int, choices: tuple[int, ...]) -> None:
        super().__init__()
        self.choices = choices
        self.features = nn.Linear(shapes.features, width)
        self.preference = nn.Linear(shapes.objectives, width)
        self.out = nn.Linear(width, (1 + math.prod(choices)) * shapes.objectives)

    def forward(self, features: Tensor, context: mofc.Context) -> Tensor:
        hidden = self.features(features) + self.preference(context.preference)[:, None]
        out = self.out(hidden.relu()).float().unflatten(2, (-1, context.preference.shape[1]))
        value, advantages = out[:, :, :1], out[:, :, 1:]
        return (advantages + (value - advantages.mean(2, keepdim=True))).unflatten(2, self.choices)
