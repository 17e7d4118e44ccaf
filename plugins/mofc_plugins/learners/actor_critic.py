"""Advantage actor-critic mixed with imitation, as in PRIMAL (Sartoretti et al. 2019)."""

from collections.abc import Mapping

import attrs
import numpy as np
import torch
from attrs.validators import ge, gt
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

import mofc
from mofc_plugins.grid.worlds import on_grid
from mofc_plugins.learners.apprentice import Apprentice, valid_actions
from mofc_plugins.learners.common import (
    Precision,
    autocast,
    descend,
    draw_preferences,
    shaped_costs,
    share,
)
from mofc_plugins.learners.dice import Dice
from mofc_plugins.learners.gradient import GradientLearning
from mofc_plugins.learners.memory import Memory
from mofc_plugins.learners.network import RULED_OUT, Network, own_actions, ruled_out
from mofc_plugins.learners.replay import Replay
from mofc_plugins.learners.returns import traced_errors
from mofc_plugins.learners.teacher import NO_LABEL, Teacher

INVALID = 100


@attrs.frozen
class LossWeights:
    """The weight of each loss beside the policy gradient's."""

    imitation: float = attrs.field(default=1.0, validator=ge(0))
    """Cross-entropy on the teacher's actions."""
    value: float = attrs.field(default=0.5, validator=ge(0))
    """The critic's squared error."""
    entropy: float = attrs.field(default=0.01, validator=ge(0))
    """A bonus for the policy's entropy."""
    valid: float = attrs.field(default=0.5, validator=ge(0))
    """Reads each logit as a guess at whether its action is valid."""
    blocking: float = attrs.field(default=0.5, validator=ge(0))
    """A further head's guess at whether the agent blocks another."""


@attrs.frozen
class ActorCritic(mofc.Learner):
    """On-policy gradients among the valid moves, with episodes that imitate a planner."""

    imitation: float = share(0.5)
    """The share of the episodes that the teacher plays."""
    discount: float = share(0.95)
    trace: float = share(1.0)
    """λ of the advantage. At 1 it is the discounted sum of all later errors in the rollout."""
    rollout: int = attrs.field(default=8, validator=gt(0))
    """The steps of the worlds in an update."""
    learning_rate: float = attrs.field(default=2e-3, validator=gt(0))
    """Adam's, at the start."""
    final_rate: float = share(0.02)
    """The share of that to which it falls, linearly."""
    clip: float = attrs.field(default=1.0, validator=gt(0))
    """The largest norm of a gradient."""
    shaping: float = attrs.field(default=1.0, validator=ge(0))
    """Progress refunds this many times what the baseline pays for it."""
    focus: float = share(0.25)
    """The share of drawn preferences that are the given one. 1 trains for that one alone."""
    temperature: float = attrs.field(default=0.0, validator=ge(0))
    """Of the trained policy's choice: 0 takes its likeliest action, and 1 samples it as it is."""
    precision: Precision = "auto"
    """Of the layers' products in training. `auto` is bfloat16 on a CPU that has it."""
    weights: LossWeights = attrs.Factory(LossWeights)
    memory: Memory = attrs.Factory(Memory)
    teacher: Teacher = attrs.Factory(Teacher)

    def policy(self, parts: mofc.Parts) -> ActorCriticNetwork:
        return ActorCriticNetwork(parts, self.memory, self.temperature)

    def start(self, parts: mofc.Parts, setting: mofc.Setting) -> mofc.Learning:
        return ActorCriticLearning(self, self.policy(parts), setting)


class ActorCriticNetwork(Network):
    """Heads for the policy, the value and whether the agent is in another's way."""

    def __init__(self, parts: mofc.Parts, memory: Memory, temperature: float) -> None:
        super().__init__(parts, memory, Dice(temperature))
        shapes = self.shapes
        self.critic = parts.critic.build(shapes)
        self.actor = nn.Linear(shapes.features, shapes.objectives * shapes.actions)
        self.blocking = nn.Linear(shapes.features, 1)

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return super().observe(worlds) | {"valid": valid_actions(on_grid(worlds, self))}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Tensor | None
    ) -> tuple[np.ndarray, Tensor | None]:
        """As in training, an invalid move comes after all the valid ones."""
        scores, memory = super().score(observation, preference, memory)
        return scores - INVALID * ~observation["valid"], memory

    def logits(self, features: Tensor, preference: Tensor) -> Tensor:
        """[W, A, actions]: a set for each objective, mixed by the preference."""
        each = self.actor(features).float().unflatten(2, (-1, preference.shape[1]))
        return (each * self.weights(preference)[:, None, None]).sum(dim=3)

    def value(self, features: Tensor, context: mofc.Context) -> Tensor:
        """[W, A, K], the cost to go: the mean of the critic's estimates over the actions."""
        return self.critic(features, context).float().flatten(2, -2).mean(dim=2)

    def rate(
        self,
        features: Tensor,
        observation: Mapping[str, Tensor],
        preference: Tensor,
        bias: Tensor | float = 0.0,
    ) -> Tensor:
        return self.logits(features, preference) - bias - ruled_out(observation)


class ActorCriticLearning(GradientLearning):
    policy: ActorCriticNetwork
    explorer: Apprentice
    stateful = ("steps",)

    def __init__(
        self, options: ActorCritic, network: ActorCriticNetwork, setting: mofc.Setting
    ) -> None:
        super().__init__(network, setting, options.learning_rate)
        self.options, worlds = options, len(setting.observation["present"])
        # A rollout's last step gives the value to go on from, and is the first of the next.
        self.steps = Replay(options.rollout + 1)
        self.explorer = Apprentice(network, options.teacher, options.imitation, setting.rng)
        self.preferences = draw_preferences(setting, worlds, options.focus)

    def learn(self, transition: mofc.Transition, done: float) -> Mapping[str, float]:
        options, outcome, decision = self.options, transition.outcome, self.explorer.latest
        observation = transition.observation
        valid = observation["valid"]
        if "moves" in observation:
            valid = np.take_along_axis(valid, observation["moves"], axis=2)
        self.steps.add(
            {
                **observation,
                **decision.given,
                "valid": valid,
                "chosen": own_actions(transition)[0],
                "cost": shaped_costs(outcome, self.setting, options.shaping),
                "preference": self.preferences.astype(np.float32),
                "truncated": outcome.truncated,
                "ended": outcome.ended,
            }
        )
        fresh = draw_preferences(self.setting, outcome.ended.sum(), options.focus)
        self.preferences[outcome.ended] = fresh
        figures = {"messages": decision.messages / observation["present"].sum()}
        if self.steps.added == 1 or (self.steps.added - 1) % options.rollout:
            return figures
        losses = self.losses(self.policy.tensors(self.steps.latest(options.rollout + 1)))
        weights = attrs.asdict(options.weights)
        loss = torch.stack([weights.get(name, 1) * losses[name] for name in losses]).sum()
        rate = options.learning_rate * (1 - (1 - options.final_rate) * done)
        descend(self.optimiser, loss, rate, options.clip)
        figures |= {f"{name}_loss": value.item() for name, value in losses.items()}
        return figures | {"loss": loss.item()}

    def losses(self, steps: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Each loss on steps [T + 1, W, ...], as a sum over its agents divided by all agents."""
        options, network, shape = self.options, self.policy, steps["ended"].shape
        rows = {key: value.flatten(0, 1) for key, value in steps.items()}
        weights = network.weights(rows["preference"])
        with autocast(options.precision, self.setting.device):
            exchange = network.unroll(steps, steps["memory"][0] if "memory" in steps else None)
            logits = network.logits(exchange.features, rows["preference"])
            values = network.value(exchange.features, mofc.Context(rows, weights, rows["chosen"]))
            blocking = network.blocking(exchange.features).float().squeeze(2)
        by_step = values.detach().unflatten(0, shape)
        errors = traced_errors(steps, by_step, options.discount, options.trace)
        errors = torch.cat([errors, torch.zeros_like(errors[:1])]).flatten(0, 1)
        disadvantage = (errors * weights[:, None]).sum(dim=2)

        counted = rows["present"].clone()
        counted[-shape[1] :] = False
        taught, own = counted & (rows["label"] != NO_LABEL), counted & (rows["label"] == NO_LABEL)
        # The teacher may follow another agent into its cell, which is not a valid move to sample.
        unsampled = RULED_OUT * (own[..., None] & ~rows["valid"])
        log_chances = (logits - ruled_out(rows) - unsampled).log_softmax(dim=2)
        log_chosen = log_chances.take_along_dim(rows["chosen"][..., None], dim=2).squeeze(2)
        terms = {
            "imitation": -log_chosen * taught,
            "policy": log_chosen * disadvantage * own,
            "value": (values - values.detach() - errors).square().sum(dim=2) * own,
            "entropy": (log_chances.exp() * log_chances).sum(dim=2) * own,
            "valid": _guess(logits, rows["valid"]).mean(dim=2) * own,
            "blocking": _guess(blocking, rows["blocking"]) * own,
        }
        losses = {name: term.sum() / counted.sum() for name, term in terms.items()}
        return losses | {"communicator": torch.as_tensor(exchange.loss, device=logits.device)}


def _guess(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")
