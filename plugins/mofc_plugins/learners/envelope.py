"""Envelope Q-learning (Yang et al. 2019) for a team, as in MFC-EQ (Lin 2023)."""

import copy
from collections.abc import Mapping

import attrs
import numpy as np
import torch
from attrs.validators import ge, gt, le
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
from mofc_plugins.learners.envelope_loss import envelope_target, homotopy_loss, values_of
from mofc_plugins.learners.envelope_steering import SteeredNetwork, settle, unsettled
from mofc_plugins.learners.envelope_units import sized_by, with_worthwhile_progress
from mofc_plugins.learners.exploration import Exploration, Explorer
from mofc_plugins.learners.gradient import GradientLearning
from mofc_plugins.learners.imitation import Imitation, Pupil
from mofc_plugins.learners.network import ValueNetwork, own_actions
from mofc_plugins.learners.replay import PrioritisedReplay, Replay
from mofc_plugins.learners.teacher import NO_LABEL


@attrs.frozen
class Envelope(mofc.Learner):
    """Vector-valued double Q-learning of one policy for every preference."""

    discount: float = share(0.93)
    learning_rate: float = attrs.field(default=2e-3, validator=gt(0))
    """Adam's, at the start. It falls linearly to a fiftieth."""
    batch: int = attrs.field(default=32, validator=gt(0))
    """Whole-team transitions in an update. There is one update for each step of the worlds."""
    replay: int = attrs.field(default=12_800, validator=gt(0))
    """Whole-team transitions kept."""
    priority: float = share(0.0)
    """Transitions are drawn by their last error, to this power. It serves rare rewards, and biases
    the values where the same move can have different outcomes."""
    target_rate: float = share(0.1)
    """How fast the target network follows."""
    preferences: int = attrs.field(default=2, validator=[gt(0), le(32)])
    """Preferences drawn for each transition; the envelope is taken over them."""
    focus: float = share(0.25)
    """The share of drawn preferences that are the given one. 1 trains for that one alone."""
    homotopy: float = share(0.2)
    """The final weight ζ of the scalarised loss beside the vector loss. It rises exponentially."""
    team_loss: float = share(0.5)
    """The weight of the team's summed error beside each agent's own. The published form has 1."""
    huber: float = attrs.field(default=0.0, validator=ge(0))
    """Errors above this many usual steps count linearly; 0 keeps them all squared."""
    shaping: float = attrs.field(default=1.0, validator=ge(0))
    """Progress refunds this many times what the baseline pays for it, so that discounting never
    makes waiting look cheaper than arriving."""
    shaping_of: dict[str, float] = attrs.Factory(dict)
    """By objective, a factor on that. A refund also hurries the team, so less is better for an
    objective that the policy soon pays far less for than the baseline."""
    balance: bool = True
    """Whether each objective is learnt in units of its usual step under the baseline."""
    caution: float = share(0.75)
    """A non-linear scalarizer is shown this quantile of the costs still to come."""
    precision: Precision = "auto"
    """Of the layers' products in training. `auto` is bfloat16 on a CPU that has it."""
    exploration: Exploration = attrs.Factory(Exploration)
    imitation: Imitation = attrs.Factory(Imitation)
    dice: Dice = attrs.Factory(Dice)

    def policy(self, parts: mofc.Parts) -> ValueNetwork:
        return (ValueNetwork if parts.scalarizer.linear else SteeredNetwork)(parts, dice=self.dice)

    def start(self, parts: mofc.Parts, setting: mofc.Setting) -> mofc.Learning:
        if not self.balance:
            setting = attrs.evolve(setting, scales=np.ones_like(setting.scales))
        if parts.scalarizer.linear:
            return EnvelopeLearning(self, self.policy(parts), setting)
        return SteeredLearning(attrs.evolve(self, focus=0), self.policy(parts), setting)

    def memory_needed(self, observation: mofc.Observation) -> int:
        agents = observation["present"].size
        stored = sum(array.nbytes for array in observation.values()) + 32 * agents
        working = 4 * stored + agents * 4096 * self.preferences**2
        return self.replay * stored + self.batch * working


class EnvelopeLearning(GradientLearning):
    policy: ValueNetwork
    explorer: Pupil
    stateful = ("target", "replay")

    def __init__(self, options: Envelope, network: ValueNetwork, setting: mofc.Setting) -> None:
        super().__init__(network, setting, options.learning_rate)
        self.options, worlds = options, len(setting.observation["present"])
        self.target = copy.deepcopy(network).requires_grad_(False)
        kind = PrioritisedReplay if options.priority else Replay
        self.replay = kind(max(2, options.replay // worlds))
        explorer = Explorer(network, options.exploration, setting.rng)
        self.explorer = Pupil(explorer, options.imitation, lambda: self.preferences)
        self.preferences = self._draw_preferences(worlds)

    def learn(self, transition: mofc.Transition, done: float) -> Mapping[str, float]:
        if self.options.balance:
            self._use_units(sized_by(self.setting, transition.outcome.signal))
        self._remember(transition)
        ended = transition.outcome.ended
        self.preferences[ended] = self._draw_preferences(ended.sum())
        self.explorer.own.done = done
        return self._update(done) if len(self.replay) >= min(16, self.replay.capacity) else {}

    def _use_units(self, setting: mofc.Setting) -> None:
        if setting is not self.setting:
            self.setting = setting
            for network in (self.policy, self.target):
                network.scales.copy_(torch.from_numpy(setting.scales))

    def _remember(self, transition: mofc.Transition, **more: np.ndarray) -> None:
        outcome, (chosen, executed) = transition.outcome, own_actions(transition)
        setting = with_worthwhile_progress(self.setting)
        factors = [self.options.shaping_of.get(name, 1) for name in self.policy.objectives]
        setting = attrs.evolve(setting, rates=setting.rates * factors)
        self.replay.add(
            {
                **transition.observation,
                "chosen": chosen.astype(np.int16),
                "executed": executed.astype(np.int16),
                "cost": shaped_costs(outcome, setting, self.options.shaping),
                "weights": self.preferences.astype(np.float32),
                "terminated": outcome.terminated,
                "truncated": outcome.truncated,
                **more,
            }
        )

    def _update(self, done: float) -> dict[str, float]:
        options, network = self.options, self.policy
        now, later = map(network.tensors, self.replay.sample(self.setting.rng, options.batch))
        drawn = self._draw_preferences(options.preferences * options.batch)
        preferences = network.scales.new_tensor(drawn).unflatten(0, (options.preferences, -1))
        with autocast(options.precision, self.setting.device):
            with torch.no_grad():
                future = envelope_target(network, self.target, later, preferences)
            exchange = network.encode(now)
            values = values_of(network, exchange.features, now, preferences, now["chosen"].long())
        goes_on = options.discount * ~now["terminated"][:, None, None]
        errors = now["cost"] + goes_on * future - values
        if isinstance(self.replay, PrioritisedReplay):
            sizes = (errors.detach().abs() * now["present"][..., None]).amax(dim=(0, 2, 3))
            self.replay.prioritise(
                now["place"].cpu().numpy(), sizes.cpu().numpy() ** options.priority
            )
        zeta = options.homotopy * (1000**done - 1) / 999
        weights = network.weights(preferences)
        loss = homotopy_loss(
            errors, now["present"], weights, zeta, options.team_loss, options.huber
        )
        beside = self._other_losses(exchange, now)
        descend(self.optimiser, loss + beside, options.learning_rate * (1 - 0.98 * done))
        follow(self.target, network, options.target_rate)
        return {"loss": loss.item()}

    def _other_losses(self, exchange: mofc.Exchange, steps: Mapping[str, Tensor]) -> Tensor | float:
        """The communicator's, and the cross-entropy on any steps that the teacher played."""
        taught = (steps["label"] != NO_LABEL) & steps["present"]
        if not taught.any():
            return exchange.loss
        scores = self.policy.rate(exchange.features.float(), steps, steps["weights"])
        likelihood = scores.log_softmax(dim=2).gather(2, steps["chosen"].long()[..., None])[..., 0]
        share = likelihood[taught].sum() / steps["present"].sum()
        return exchange.loss - self.options.imitation.weight * share

    def _draw_preferences(self, count: int) -> np.ndarray:
        return draw_preferences(self.setting, count, self.options.focus)


class SteeredLearning(EnvelopeLearning):
    """Also learns what each weighting goes on to cost, from the episodes that were finished."""

    policy: SteeredNetwork

    def _remember(self, transition: mofc.Transition, **more: np.ndarray) -> None:
        super()._remember(transition, **unsettled(self.preferences), **more)
        settle(self.replay, transition)

    def _other_losses(self, exchange: mofc.Exchange, steps: Mapping[str, Tensor]) -> Tensor | float:
        caution = self.options.caution
        prospects = self.policy.prospect_loss(exchange.features, steps, caution)
        return super()._other_losses(exchange, steps) + prospects
