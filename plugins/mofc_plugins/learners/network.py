"""Policies made of an encoder, a memory, a communicator and a head."""

from abc import abstractmethod
from collections.abc import Mapping

import attrs
import numpy as np
import torch
from torch import Tensor, nn

import mofc
from mofc_plugins.learners.dice import NO_DICE, Dice
from mofc_plugins.learners.memory import NO_MEMORY, Memory

RULED_OUT = 1e4
"""The cost, in usual steps, that keeps an action from being chosen."""


@attrs.frozen(eq=False)
class Decision:
    """One step of acting."""

    scores: np.ndarray
    """[W, A, actions], for the real actions."""
    memory: Tensor | None
    """For the next step."""
    messages: float
    """Sent in all."""
    given: dict[str, np.ndarray]
    """What else it takes to replay the step: the `memory` before it and the `partners`, if any."""


class Network(nn.Module, mofc.Policy):
    """Encodes, remembers and communicates. A subclass adds the head that rates the actions.

    Its layers count each objective in units of that objective's usual step, `scales`, so that
    objectives of any size are learnt alike. Preferences stay in the objectives' own units.
    """

    scales: Tensor
    shapes: mofc.Shapes
    """What a head is built for."""

    def __init__(self, parts: mofc.Parts, memory: Memory = NO_MEMORY, dice: Dice = NO_DICE) -> None:
        super().__init__()
        self.dice = dice
        self.parts, self.objectives, shapes = parts, parts.objectives, parts.shapes
        self.register_buffer("scales", torch.ones(shapes.objectives))
        # A blank observation shows how wide each part's output is.
        blank = {key: torch.zeros(1, 1, *shape) for key, shape in shapes.observation.items()}
        self.encoder = parts.encoder.build(shapes)
        features = self.encoder(blank)
        self.cell = memory.build(features.shape[-1])
        features, _ = self.cell(features, None)
        self.communicator = parts.communicator.build(_with_width(shapes, features))
        self.shapes = _with_width(shapes, self.communicator(features, blank).features)

    @abstractmethod
    def rate(
        self,
        features: Tensor,
        observation: Mapping[str, Tensor],
        preference: Tensor,
        bias: Tensor | float = 0.0,
    ) -> Tensor:
        """Scores [W, A, actions], as the network counts actions, each made dearer by its `bias`."""

    def tensors(self, arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
        return {key: torch.as_tensor(arrays[key], device=self.scales.device) for key in arrays}

    def weights(self, preference: Tensor) -> Tensor:
        """A preference [..., K] as it weighs costs in the layers' units."""
        weights = preference * self.scales
        return weights / weights.sum(dim=-1, keepdim=True)

    def encode(
        self, observation: Mapping[str, Tensor], memory: Tensor | None = None
    ) -> mofc.Exchange:
        """One step's features, with the whole `memory` for the next step."""
        return self._exchange(self.encoder(observation), self._consult(observation, memory), memory)

    def unroll(self, steps: Mapping[str, Tensor], memory: Tensor | None) -> mofc.Exchange:
        """`encode` over steps [T, W, ...], from the memory before the first. It is cleared after
        each step that `steps["ended"]` marks. The features are [T × W, A, H]."""
        rows = {key: value.flatten(0, 1) for key, value in steps.items()}
        if not self.cell.width:
            return self.encode(rows)
        exchanges = []
        for t, features in enumerate(self.encoder(rows).unflatten(0, steps["ended"].shape)):
            seen = self._consult({key: value[t] for key, value in steps.items()}, memory)
            exchanges.append(self._exchange(features, seen, memory))
            assert exchanges[-1].memory is not None
            memory = exchanges[-1].memory * ~steps["ended"][t, :, None, None]
        return mofc.Exchange(
            torch.cat([exchange.features for exchange in exchanges]),
            sum(exchange.messages for exchange in exchanges),
            sum(exchange.loss for exchange in exchanges) / len(exchanges),
            memory,
        )

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        observation = self.parts.encoder.observation(worlds)
        if self.dice.active:
            observation["dice"] = self.dice.roll(worlds)
        return observation

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Tensor | None
    ) -> tuple[np.ndarray, Tensor | None]:
        return self._score_with_dice(observation, preference, memory)

    def _score_with_dice(
        self,
        observation: mofc.Observation,
        preference: np.ndarray,
        memory: Tensor | None,
        bias: np.ndarray | float = 0.0,
    ) -> tuple[np.ndarray, Tensor | None]:
        if not (self.dice.active and self.dice.shared):
            decision = self.decide(observation, preference, memory, bias)
            return decision.scores + observation.get("dice", 0), decision.memory
        dice = observation["dice"]
        if "moves" in observation:
            dice = np.take_along_axis(dice, observation["moves"], axis=2)
        decision = self.decide(observation, preference, memory, bias - dice)
        return decision.scores, decision.memory

    @torch.no_grad()
    def decide(
        self,
        observation: mofc.Observation,
        preference: np.ndarray,
        memory: Tensor | None,
        bias: np.ndarray | float = 0.0,
    ) -> Decision:
        given = {}
        if self.cell.width:
            blank = torch.zeros(*observation["present"].shape, self.cell.width)
            given["memory"] = memory = (blank if memory is None else memory).to(self.scales.device)
        seen = self._consult(self.tensors(observation), memory)
        if "partners" in seen:
            given["partners"] = seen["partners"]
        exchange = self._exchange(self.encoder(seen), seen, memory)
        weights, extra = self.scales.new_tensor(preference), self.scales.new_tensor(bias)
        scores = self.rate(exchange.features, seen, weights, extra).cpu().numpy()
        if "moves" in observation:
            scores = np.take_along_axis(scores, observation["moves"].argsort(axis=2), axis=2)
        arrays = {key: value.cpu().numpy() for key, value in given.items()}
        return Decision(scores, exchange.memory, float(exchange.messages), arrays)

    def _exchange(
        self, features: Tensor, observation: Mapping[str, Tensor], memory: Tensor | None
    ) -> mofc.Exchange:
        features, private = self.cell(features, memory)
        exchange = self.communicator(features, observation)
        kept = features if exchange.memory is None else exchange.memory
        return attrs.evolve(exchange, memory=self.cell.state(kept, private))

    def _consult(
        self, observation: Mapping[str, Tensor], memory: Tensor | None
    ) -> Mapping[str, Tensor]:
        """The observation with the communicator's partners, unless it has them from replay."""
        if "partners" in observation:
            return observation

        @torch.no_grad()
        def trial(worlds: Tensor, agents: Tensor, **changes: Tensor) -> Tensor:
            # Each agent gets a world to itself. Features serve every preference, so the one
            # that weighs the objectives alike stands for all.
            own_keys = self.parts.shapes.observation.keys() - changes
            rows = {key: observation[key][worlds, agents] for key in own_keys}
            alone = {key: value[:, None] for key, value in (rows | changes).items()}
            alone["neighbours"] = torch.full_like(alone["neighbours"], -1)
            own = None if memory is None else memory[worlds, agents, None]
            features, _ = self.cell(self.encoder(alone), own)
            even = (1 / self.scales).expand(len(worlds), -1)
            return self.rate(features, alone, even)[:, 0].argmax(dim=1)

        partners = self.parts.communicator.partners(observation, trial)
        return observation if partners is None else {**observation, "partners": partners}


class ValueNetwork(Network):
    """Acts greedily on its critic."""

    def __init__(self, parts: mofc.Parts, memory: Memory = NO_MEMORY, dice: Dice = NO_DICE) -> None:
        super().__init__(parts, memory, dice)
        self.critic = parts.critic.build(self.shapes)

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
        extra = estimates.new_zeros(1, 1, 1) + bias + ruled_out(observation)

        def cost(costs: Tensor) -> Tensor:
            by_own_action = extra[..., *(None,) * (costs.ndim - 4)]
            return self.scalarize(costs, observation, preference) + by_own_action

        return self.parts.critic.choose(estimates, observation["present"], cost)

    def rate(
        self,
        features: Tensor,
        observation: Mapping[str, Tensor],
        preference: Tensor,
        bias: Tensor | float = 0.0,
    ) -> Tensor:
        estimates = self.estimate(features, observation, preference)
        return self.choose(estimates, observation, preference, bias).scores


def ruled_out(observation: Mapping[str, Tensor]) -> Tensor | float:
    """What keeps each action that is not `allowed` from being chosen."""
    return RULED_OUT * ~observation["allowed"] if "allowed" in observation else 0.0


def own_actions(transition: mofc.Transition) -> tuple[np.ndarray, np.ndarray]:
    """The chosen and the executed actions, counted as the network counts them."""
    real = np.stack([transition.scores.argmax(axis=2), transition.outcome.actions], axis=2)
    if "moves" in transition.observation:
        real = np.take_along_axis(transition.observation["moves"].argsort(axis=2), real, axis=2)
    return real[..., 0], real[..., 1]


def _with_width(shapes: mofc.Shapes, features: Tensor) -> mofc.Shapes:
    return attrs.evolve(shapes, features=features.shape[-1])
