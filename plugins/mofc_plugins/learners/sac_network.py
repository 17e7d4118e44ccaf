"""The network of soft actor-critic: a policy head beside the critic, on shared features."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

import mofc
from mofc_plugins.learners.memory import NO_MEMORY, Memory
from mofc_plugins.learners.network import ValueNetwork, ruled_out


class SoftNetwork(ValueNetwork):
    """Acts on its policy's logits. The critic serves training alone.

    The logits are added to the observation's `prior`, if it has one, and start at zero.
    """

    def __init__(self, parts: mofc.Parts, width: int, memory: Memory = NO_MEMORY) -> None:
        super().__init__(parts, memory)
        shapes = self.shapes
        self.hidden = nn.Linear(shapes.features, width)
        self.preference = nn.Linear(shapes.objectives, width, bias=False)
        self.logits = nn.Linear(width, shapes.actions)
        nn.init.zeros_(self.logits.weight)
        nn.init.zeros_(self.logits.bias)

        blank = {key: torch.zeros(1, 1, *shape) for key, shape in shapes.observation.items()}
        context = mofc.Context(blank, torch.ones(1, shapes.objectives))
        if self.critic(torch.zeros(1, 1, shapes.features), context).ndim != 4:
            raise mofc.InputError(
                "The sac learner needs one value for each of an agent's own actions, and this "
                "critic gives more. Use critic=attention or critic=dueling, or learner=envelope."
            )

    def rate(
        self,
        features: Tensor,
        observation: Mapping[str, Tensor],
        preference: Tensor,
        bias: Tensor | float = 0.0,
    ) -> Tensor:
        hidden = self.hidden(features).add_(self.preference(self.weights(preference))[:, None])
        logits = self.logits(hidden.relu_()).float() + observation.get("prior", 0.0) - bias
        return logits - ruled_out(observation)

    def costs_to_go(
        self, features: Tensor, steps: Mapping[str, Tensor], preference: Tensor
    ) -> Tensor:
        """[W, A, actions, K] for each agent's own actions, with the others' as `chosen`."""
        context = mofc.Context(steps, self.weights(preference), steps["chosen"].long())
        return self.critic(features, context).float()
