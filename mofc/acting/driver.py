"""The one acting step, for training, validation, solving and the controller."""

from typing import Any

import numpy as np

from mofc.errors import PluginError
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Worlds
from mofc.interfaces.learner import Transition
from mofc.interfaces.network import Observation


class Driver:
    """An actor at the controls of some worlds."""

    def __init__(self, actor: Actor, worlds: Worlds) -> None:
        self.actor = actor
        self.worlds = worlds
        self.memory: Any = None
        self.live: np.ndarray | slice = slice(None)

    def step(self, preferences: np.ndarray) -> Transition:
        """Observe, decide under preferences [W, K], and move."""
        observation, scores = self.decide(preferences)
        return Transition(observation, scores, self.worlds.step(scores))

    def decide(self, preferences: np.ndarray) -> tuple[Observation, np.ndarray]:
        observation = self.actor.observe(self.worlds)
        seen = {key: value[self.live] for key, value in observation.items()}
        chosen, self.memory = self.actor.score(seen, preferences[self.live], self.memory)
        scores = np.zeros((*self.worlds.present.shape, self.worlds.action_space.n), np.float32)
        if np.shape(chosen) != scores[self.live].shape:
            raise PluginError(
                f"The actor {type(self.actor).__name__} returned scores of shape "
                f"{np.shape(chosen)}. Return [worlds, agents, actions], {scores[self.live].shape}."
            )
        scores[self.live] = chosen
        return observation, scores

    def restart(self, ended: np.ndarray) -> None:
        """Begin new episodes in the worlds that a bool [W] marks."""
        if ended.any():
            self.worlds.reset(ended)
            if self.memory is not None:
                self.memory[ended] = 0

    def retire(self, ended: np.ndarray) -> None:
        """Stop deciding for the worlds that a bool [W] marks; their agents wait."""
        keep = ~ended[self.live]
        self.live = np.arange(len(ended))[self.live][keep]
        if self.memory is not None:
            self.memory = self.memory[keep]
