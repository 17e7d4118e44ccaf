"""Critic: features, the team's actions and a preference → the cost to go of each action."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import attrs

from mofc.interfaces.network import Shapes

if TYPE_CHECKING:
    from torch import Tensor, nn


@attrs.frozen(eq=False)
class Choice:
    """A team's greedy move."""

    scores: Tensor
    """[W, A, actions], higher for a better action."""
    actions: Tensor
    """int [W, A], the best of each agent's scores."""
    value: Tensor
    """[W, A, K], the cost to go of that joint move."""


class Critic(ABC):
    """Estimates costs to go, and chooses moves by them: for acting and for its own targets."""

    @abstractmethod
    def build(self, shapes: Shapes) -> nn.Module:
        """A module from features [W, A, H] and a `Context` to estimates [W, A, actions, K].

        Estimates with more axes before K need `value` and `choose` overridden.
        """

    def value(self, estimates: Tensor, actions: Tensor, present: Tensor) -> Tensor:
        """[W, A, K], each agent's cost to go when the team takes `actions` [W, A]."""
        return estimates.take_along_dim(actions[..., None, None], dim=2).squeeze(2)

    def choose(
        self, estimates: Tensor, present: Tensor, scalarize: Callable[[Tensor], Tensor]
    ) -> Choice:
        """Each agent's cheapest action. `scalarize` maps costs [W, A, ..., K] to [W, A, ...]."""
        scores = -scalarize(estimates)
        actions = scores.argmax(dim=-1)
        return Choice(scores, actions, self.value(estimates, actions, present))
