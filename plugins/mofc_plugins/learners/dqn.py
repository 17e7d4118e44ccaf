"""Independent recurrent Q-learning, as in DHC (Ma et al. 2021) and DCC (Ma et al. 2022)."""

import copy
from collections.abc import Mapping

import attrs
import torch
from attrs.validators import ge, gt
from torch import Tensor

import mofc
from mofc_plugins.learners.common import (
    Precision,
    autocast,
    descend,
    draw_preferences,
    follow,
    shaped_costs,
    share,
)
from mofc_plugins.learners.dice import Dice
from mofc_plugins.learners.exploration import Exploration, Explorer
from mofc_plugins.learners.gradient import GradientLearning
from mofc_plugins.learners.memory import Memory
from mofc_plugins.learners.network import ValueNetwork, own_actions
from mofc_plugins.learners.replay import SequenceReplay
from mofc_plugins.learners.returns import lookahead_returns


@attrs.frozen
class DQN(mofc.Learner):
    """Each agent's own Q-learning, on prioritised sequences replayed from stored memories."""

    discount: float = share(0.9)
    lookahead: int = attrs.field(default=2, validator=gt(0))
    """The steps of real costs in a target, before the target network's estimate."""
    double: bool = True
    """Whether the online network picks the action that the target network values."""
    learning_rate: float = attrs.field(default=2e-3, validator=gt(0))
    """Adam's, at the start."""
    final_rate: float = share(0.02)
    """The share of that to which it falls, linearly."""
    clip: float = attrs.field(default=1.0, validator=gt(0))
    """The largest norm of a gradient."""
    batch: int = attrs.field(default=16, validator=gt(0))
    """Whole-team sequences in an update. There is one update for each step of the worlds."""
    sequence: int = attrs.field(default=4, validator=gt(0))
    """The steps of a sequence that enter the loss."""
    burn_in: int = attrs.field(default=0, validator=ge(0))
    """The steps before those, which only refresh the stored memory."""
    replay: int = attrs.field(default=12_800, validator=gt(0))
    """Whole-team transitions kept."""
    priority: float = share(0.6)
    """α: sequences are drawn in proportion to this power of their errors. 0 draws all alike."""
    correction: float = share(0.4)
    """β: how far importance weights undo that bias."""
    target_rate: float = share(0.05)
    """How far the target network moves to the online one. 1 copies it."""
    target_every: int = attrs.field(default=1, validator=gt(0))
    """The updates between those moves."""
    huber: float = attrs.field(default=2.0, validator=ge(0))
    """Errors above this many usual steps count linearly; 0 keeps them all squared."""
    shaping: float = attrs.field(default=1.0, validator=ge(0))
    """Progress refunds this many times what the baseline pays for it."""
    focus: float = share(0.25)
    """The share of drawn preferences that are the given one. 1 trains for that one alone."""
    temperature: float = attrs.field(default=0.0, validator=ge(0))
    """Of the trained policy's Boltzmann choice, in usual steps' costs. At 0 it is greedy, and
    never leaves a loop that it has entered."""
    precision: Precision = "auto"
    """Of the layers' products in training. `auto` is bfloat16 on a CPU that has it."""
    memory: Memory = attrs.Factory(Memory)
    exploration: Exploration = attrs.Factory(Exploration)

    @property
    def length(self) -> int:
        """Of a replayed sequence, whose last step only serves the targets."""
        return self.burn_in + self.sequence + 1

    @property
    def lags(self) -> bool:
        """Whether the target network ever differs from the online one."""
        return self.target_rate < 1 or self.target_every > 1

    def policy(self, parts: mofc.Parts) -> ValueNetwork:
        return ValueNetwork(parts, self.memory, Dice(self.temperature))

    def start(self, parts: mofc.Parts, setting: mofc.Setting) -> mofc.Learning:
        return DQNLearning(self, self.policy(parts), setting)

    def memory_needed(self, observation: mofc.Observation) -> int:
        agents = observation["present"].size
        stored = sum(array.nbytes for array in observation.values())
        stored += agents * (32 + 4 * self.memory.size)
        return self.replay * stored + self.batch * self.length * (8 * stored + agents * 16_384)


class DQNLearning(GradientLearning):
    policy: ValueNetwork
    explorer: Explorer
    stateful = ("target", "replay")

    def __init__(self, options: DQN, network: ValueNetwork, setting: mofc.Setting) -> None:
        super().__init__(network, setting, options.learning_rate)
        self.options, worlds = options, len(setting.observation["present"])
        self.target = copy.deepcopy(network).requires_grad_(False)
        self.replay = SequenceReplay(max(options.length, options.replay // worlds))
        self.explorer = Explorer(network, options.exploration, setting.rng)
        self.preferences = draw_preferences(setting, worlds, options.focus)

    def learn(self, transition: mofc.Transition, done: float) -> Mapping[str, float]:
        options, outcome, decision = self.options, transition.outcome, self.explorer.latest
        self.replay.add(
            {
                **transition.observation,
                **decision.given,
                "chosen": own_actions(transition)[0],
                "cost": shaped_costs(outcome, self.setting, options.shaping),
                "truncated": outcome.truncated,
                "ended": outcome.ended,
            }
        )
        fresh = draw_preferences(self.setting, outcome.ended.sum(), options.focus)
        self.preferences[outcome.ended], self.explorer.done = fresh, done
        figures = {"messages": decision.messages / transition.observation["present"].sum()}
        if len(self.replay) >= options.length:
            figures["loss"] = self._update(done)
        return figures

    def _update(self, done: float) -> float:
        options, scored = self.options, slice(self.options.burn_in, -1)
        runs, chances = self.replay.draw(
            self.setting.rng, options.batch, options.length, scored, options.priority
        )
        steps = self.policy.tensors(runs)
        errors, extra = self.errors(steps)
        counted = (steps["present"] & ~steps["truncated"][..., None])[scored]
        size, knee = errors.abs(), options.huber or torch.inf
        within = size.clamp(max=knee)
        losses = (within * (2 * size - within)).sum(dim=3) * counted
        importance = errors.new_tensor((chances.min() / chances) ** options.correction)
        loss = (losses * importance[:, None]).sum() / counted.sum().clamp(min=1)
        rate = options.learning_rate * (1 - (1 - options.final_rate) * done)
        descend(self.optimiser, loss + extra, rate, options.clip)
        if options.lags and self.replay.added % options.target_every == 0:
            follow(self.target, self.policy, options.target_rate)
        means = (size.detach().sum(dim=3) * counted).sum(dim=2) / counted.sum(dim=2).clamp(min=1)
        self.replay.prioritise(runs["place"][scored], means.cpu().numpy())
        return loss.item()

    def errors(self, runs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor | float]:
        """The errors [sequence, B, A, K] of runs [length, B, ...], and the communicator's loss."""
        options, critic = self.options, self.policy.parts.critic
        steps = {key: value[options.burn_in :] for key, value in runs.items()}
        rows, shape = {k: value.flatten(0, 1) for k, value in steps.items()}, steps["ended"].shape
        drawn = draw_preferences(self.setting, shape[1], options.focus)
        preferences = self.policy.scales.new_tensor(drawn).repeat(shape[0], 1)
        with autocast(options.precision, self.setting.device):
            exchange = self.policy.unroll(steps, self._memory(self.policy, runs))
            estimates = self.policy.estimate(exchange.features, rows, preferences)
            slow = estimates.detach()
            if options.lags:
                features = self.target.unroll(steps, self._memory(self.target, runs)).features
                slow = self.target.estimate(features, rows, preferences)
        judged = estimates.detach() if options.double else slow
        best = self.policy.choose(judged, rows, preferences).actions
        future = critic.value(slow, best, rows["present"]).unflatten(0, shape)
        values = critic.value(estimates, rows["chosen"], rows["present"]).unflatten(0, shape)
        returns = lookahead_returns(steps, future, options.discount, options.lookahead)
        return returns - values[:-1], exchange.loss

    def _memory(self, network: ValueNetwork, runs: Mapping[str, Tensor]) -> Tensor | None:
        """The stored memory, carried through the burn-in."""
        memory = runs["memory"][0] if "memory" in runs else None
        if memory is None or not self.options.burn_in:
            return memory
        burn_in = {key: value[: self.options.burn_in] for key, value in runs.items()}
        with torch.no_grad():
            memory = network.unroll(burn_in, memory).memory
        torch.clear_autocast_cache()  # It holds weights that were cast without their gradients.
        return memory
