"""A policy made of an encoder, a communicator, a critic and a scalarizer."""

from collections.abc import Mapping

import attrs
import numpy as np
import torch
from torch import Tensor, nn

import mofc

RULED_OUT = 1e4
"""The cost, in usual steps, that keeps an action from being chosen."""


class ValueNetwork(nn.Module, mofc.Policy):
    """Acts greedily on its critic.

    Its layers count each objective in units of that objective's usual step, `scales`, so that
    objectives of any size are learnt alike. Preferences stay in the objectives' own units.
    """

    scales: Tensor

    def __init__(self, parts: mofc.Parts) -> None:
        super().__init__()
        self.parts, self.objectives, shapes = parts, parts.objectives, parts.shapes
        self.register_buffer("scales", torch.ones(shapes.objectives))
        # A blank observation shows how wide each part's output is.
        blank = {key: torch.zeros(1, 1, *shape) for key, shape in shapes.observation.items()}
        self.encoder = parts.encoder.build(shapes)
        features = self.encoder(blank)
        self.communicator = parts.communicator.build(_with_width(shapes, features))
        features = self.communicator(features, blank).features
        self.critic = parts.critic.build(_with_width(shapes, features))

    def tensors(self, arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
        return {key: torch.as_tensor(arrays[key], device=self.scales.device) for key in arrays}

    def encode(self, observation: Mapping[str, Tensor]) -> mofc.Exchange:
        return self.communicator(self.encoder(observation), observation)

    def weights(self, preference: Tensor) -> Tensor:
        """A preference [..., K] as it weighs costs in the layers' units."""
        weights = preference * self.scales
        return weights / weights.sum(dim=-1, keepdim=True)

    def estimate(
        self, features: Tensor, observation: Mapping[str, Tensor], preference: Tensor
    ) -> Tensor:
        """The critic's estimates, in the layers' units."""
        return self.critic(features, mofc.Context(observation, self.weights(preference))).float()

    def scalarize(
        self, costs: Tensor, observation: Mapping[str, Tensor], preference: Tensor
    ) -> Tensor:
        """[W, A, ...] from costs [W, A, ..., K], both in usual steps."""
        middle = (None,) * (costs.ndim - 3)
        accrued, weights = observation["accrued"][:, :, *middle], preference[:, None, *middle]
        score = self.parts.scalarizer.scalarize(costs * self.scales, accrued, weights)
        return score / (weights * self.scales).sum(dim=-1)

    def choose(
        self,
        estimates: Tensor,
        observation: Mapping[str, Tensor],
        preference: Tensor,
        bias: Tensor | float = 0.0,
    ) -> mofc.Choice:
        """The critic's choice among the allowed actions, each made dearer by its `bias`."""
        allowed = observation.get("allowed", torch.ones((1, 1, 1), dtype=torch.bool))
        extra = bias + RULED_OUT * ~allowed.to(estimates.device)

        def cost(costs: Tensor) -> Tensor:
            by_own_action = extra[..., *(None,) * (costs.ndim - 4)]
            return self.scalarize(costs, observation, preference) + by_own_action

        return self.parts.critic.choose(estimates, observation["present"], cost)

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return self.parts.encoder.observation(worlds)

    @torch.no_grad()
    def score(
        self,
        observation: mofc.Observation,
        preference: np.ndarray,
        memory: None,
        bias: np.ndarray | float = 0.0,
    ) -> tuple[np.ndarray, None]:
        seen = self.tensors(observation)
        weights, extra = self.scales.new_tensor(preference), self.scales.new_tensor(bias)
        estimates = self.estimate(self.encode(seen).features, seen, weights)
        scores = self.choose(estimates, seen, weights, extra).scores.cpu().numpy()
        if "moves" in observation:
            scores = np.take_along_axis(scores, observation["moves"].argsort(axis=2), axis=2)
        return scores, None


def own_actions(transition: mofc.Transition) -> tuple[np.ndarray, np.ndarray]:
    """The chosen and the executed actions, counted as the network counts them."""
    real = np.stack([transition.scores.argmax(axis=2), transition.outcome.actions], axis=2)
    if "moves" in transition.observation:
        real = np.take_along_axis(transition.observation["moves"].argsort(axis=2), real, axis=2)
    return real[..., 0], real[..., 1]


def _with_width(shapes: mofc.Shapes, features: Tensor) -> mofc.Shapes:
    return attrs.evolve(shapes, features=features.shape[-1])
