"""How a network strays from its best moves while it learns."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from attrs.validators import ge, le

import mofc
from mofc_plugins.learners.network import Decision, Network


@attrs.frozen
class Exploration:
    """Three kinds of noise, which all fade over the run."""

    epsilon: float = attrs.field(default=0.003, validator=[ge(0), le(1)])
    """The chance that an agent ranks its moves at random."""
    spread: float = attrs.field(default=0.0, validator=ge(0))
    """World k of W raises that chance to the power 1 + spread × k / (W − 1)."""
    temperature: float = attrs.field(default=0.15, validator=ge(0))
    """The temperature of each agent's Boltzmann choice, in usual steps' costs."""
    team: float = attrs.field(default=0.05, validator=[ge(0), le(1)])
    """The chance that the whole team is drawn to one random move."""
    final: float = attrs.field(default=0.1, validator=[ge(0), le(1)])
    """The share of each that is left at the end."""


SAMPLING = Exploration(epsilon=0, temperature=1, team=0, final=1)
"""With Gumbel noise on logits, the ranking is a draw from the policy without replacement."""


@attrs.define(eq=False)
class Explorer(mofc.Actor):
    """A network under an `Exploration`. The learner keeps `done` up to date."""

    network: Network
    options: Exploration
    rng: np.random.Generator
    done: float = 0.0
    latest: Decision = attrs.field(init=False)
    """The last step's, before the noise."""

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return self.network.observe(worlds)

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Any
    ) -> tuple[np.ndarray, Any]:
        options, rng = self.options, self.rng
        worlds, actions = len(preference), self.network.parts.shapes.actions
        left = 1 - (1 - options.final) * self.done
        pull = rng.exponential(3, worlds) * (rng.random(worlds) < left * options.team)
        bias = -pull[:, None, None] * np.eye(actions)[rng.integers(actions, size=(worlds, 1))]
        self.latest = self.network.decide(observation, preference, memory, bias)
        scores, powers = self.latest.scores, np.linspace(1, 1 + options.spread, worlds)
        random = (
            rng.random((*scores.shape[:2], 1)) < left * options.epsilon ** powers[:, None, None]
        )
        noise = np.where(random, 100, left * options.temperature) * rng.gumbel(size=scores.shape)
        return scores + noise, self.latest.memory

    def state_dict(self) -> dict[str, Any]:
        return {"done": self.done}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.done = state["done"]
