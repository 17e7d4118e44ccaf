"""Discrete soft actor-critic (Christodoulou 2019) for a team, as in SACHA (Lin and Ma 2023)."""

import copy
from collections.abc import Mapping

import attrs
import numpy as np
import torch
from attrs.validators import ge, gt
from torch import Tensor
from torch.nn.functional import huber_loss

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
from mofc_plugins.learners.exploration import SAMPLING, Explorer
from mofc_plugins.learners.gradient import GradientLearning
from mofc_plugins.learners.imitation import Imitation, Pupil
from mofc_plugins.learners.memory import NO_MEMORY, Memory
from mofc_plugins.learners.network import own_actions
from mofc_plugins.learners.replay import SequenceReplay
from mofc_plugins.learners.sac_loss import (
    Reading,
    actor_loss,
    entropy_tolls,
    log_softmax,
    soft_targets,
)
from mofc_plugins.learners.sac_network import SoftNetwork
from mofc_plugins.learners.teacher import NO_LABEL


@attrs.frozen
class SAC(mofc.Learner):
    """Soft actor-critic with a counterfactual baseline: one policy for every preference."""

    discount: float = share(0.9)
    temperature: float = attrs.field(default=0.1, validator=ge(0))
    """α, what a unit of the policy's entropy is worth, in usual steps. Where the encoder offers a
    prior, it is what a unit of divergence from that prior costs."""
    learning_rate: float = attrs.field(default=2e-3, validator=gt(0))
    """Adam's, at the start. It falls linearly to a fiftieth."""
    batch: int = attrs.field(default=6, validator=gt(0))
    """Runs of a whole team's steps in an update. There is one for each step of the worlds."""
    sequence: int = attrs.field(default=6, validator=ge(2))
    """The steps in a run."""
    trace: float = share(0.8)
    """How much each further step of a run counts in a target. 0 looks one step ahead."""
    replay: int = attrs.field(default=8192, validator=gt(0))
    """Whole-team transitions kept."""
    target_rate: float = share(1.0)
    """How fast the target network follows. At 1 it is the network itself, which saves a pass."""
    huber: float = attrs.field(default=2.0, validator=gt(0))
    """The critic's errors count linearly above this many usual steps."""
    critic_weight: float = attrs.field(default=1.0, validator=gt(0))
    """Of the critic's loss beside the actor's. The two share the encoder and the communicator."""
    width: int = attrs.field(default=32, validator=gt(0))
    """The width of the policy head's hidden layer."""
    focus: float = share(0.25)
    """The share of drawn preferences that are the given one. 1 trains for that one alone."""
    shaping: float = attrs.field(default=1.0, validator=ge(0))
    """Progress refunds this many times what the baseline pays for it."""
    balance: bool = True
    """Whether each objective is learnt in units of its usual step under the baseline."""
    precision: Precision = "float32"
    """Of the layers' products in training. `auto` is bfloat16 on a CPU that has it."""
    memory: Memory = NO_MEMORY
    imitation: Imitation = attrs.Factory(Imitation)

    def policy(self, parts: mofc.Parts) -> SoftNetwork:
        return SoftNetwork(parts, self.width, self.memory)

    def start(self, parts: mofc.Parts, setting: mofc.Setting) -> mofc.Learning:
        if not self.balance:
            setting = attrs.evolve(setting, scales=np.ones_like(setting.scales))
        return SoftLearning(self, self.policy(parts), setting)

    def memory_needed(self, observation: mofc.Observation) -> int:
        agents = observation["present"].size
        stored = sum(array.nbytes for array in observation.values())
        stored += agents * (32 + 4 * self.memory.size)
        return self.replay * stored + self.batch * self.sequence * (8 * stored + 16_384 * agents)


class SoftLearning(GradientLearning):
    policy: SoftNetwork
    explorer: Pupil
    stateful = ("target", "replay")

    def __init__(self, options: SAC, network: SoftNetwork, setting: mofc.Setting) -> None:
        super().__init__(network, setting, options.learning_rate)
        self.options, worlds = options, len(setting.observation["present"])
        self.target = network if options.target_rate == 1 else copy.deepcopy(network)
        self.replay = SequenceReplay(max(options.sequence, options.replay // worlds))
        explorer = Explorer(network, SAMPLING, setting.rng)
        self.explorer = Pupil(explorer, options.imitation, lambda: self.preferences)
        self.preferences = self._draw_preferences(worlds)

    def learn(self, transition: mofc.Transition, done: float) -> Mapping[str, float]:
        outcome = transition.outcome
        self.replay.add(
            {
                **transition.observation,
                **self.explorer.own.latest.given,
                "chosen": own_actions(transition)[0].astype(np.int16),
                "cost": shaped_costs(outcome, self.setting, self.options.shaping),
                "terminated": outcome.terminated,
                "truncated": outcome.truncated,
                "ended": outcome.ended,
            }
        )
        self.preferences[outcome.ended] = self._draw_preferences(outcome.ended.sum())
        self.explorer.own.done = done
        return self._update(done) if len(self.replay) >= self.options.sequence else {}

    def _update(self, done: float) -> dict[str, float]:
        options, network = self.options, self.policy
        runs, _ = self.replay.draw(self.setting.rng, options.batch, options.sequence, slice(1), 0)
        steps = network.tensors(runs)
        preferences = network.scales.new_tensor(self._draw_preferences(options.batch))
        now = self._read(network, steps, preferences)
        with torch.no_grad():
            slow = now if self.target is network else self._read(self.target, steps, preferences)
            targets = soft_targets(steps, slow, options.discount, options.trace)

        taken = now.taken(steps["chosen"])[:-1]
        errors = huber_loss(taken, targets, reduction="none", delta=options.huber).mean(dim=3)
        labelled = steps["label"] != NO_LABEL
        terms = {
            # The successor of a step that was cut short is lost.
            "critic": errors * ~steps["truncated"][:-1, :, None],
            "actor": actor_loss(now),
            "imitation": -now.log_chance(steps["chosen"]) * labelled,
            "entropy": -(now.log_policy.exp() * now.log_policy).sum(dim=3),
        }
        present = steps["present"] / steps["present"].sum()
        means = {name: (term * present[: len(term)]).sum() for name, term in terms.items()}
        loss = means["actor"] + options.critic_weight * means["critic"] + now.loss
        loss += options.imitation.weight * means["imitation"]
        descend(self.optimiser, loss, options.learning_rate * (1 - 0.98 * done))
        if self.target is not network:
            follow(self.target, network, options.target_rate)
        return {name: value.item() for name, value in (means | {"loss": loss}).items()}

    def _read(
        self, network: SoftNetwork, steps: Mapping[str, Tensor], preferences: Tensor
    ) -> Reading:
        shape = steps["ended"].shape
        rows = {key: value.flatten(0, 1) for key, value in steps.items()}
        preferences = preferences.repeat(shape[0], 1)
        with autocast(self.options.precision, self.setting.device):
            exchange = network.unroll(steps, steps["memory"][0] if "memory" in steps else None)
            logits = network.rate(exchange.features, rows, preferences)
            values = network.costs_to_go(exchange.features, rows, preferences)
        costs = network.scalarize(values.detach(), rows, preferences)
        log_policy = log_softmax(logits).unflatten(0, shape)
        tolls = entropy_tolls(log_policy, steps.get("prior"), self.options.temperature)
        return Reading(
            log_policy, tolls, values.unflatten(0, shape), costs.unflatten(0, shape), exchange.loss
        )

    def _draw_preferences(self, count: int) -> np.ndarray:
        return draw_preferences(self.setting, count, self.options.focus)
