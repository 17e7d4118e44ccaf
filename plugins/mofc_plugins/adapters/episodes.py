"""One grid world, an episode at a time: what our PettingZoo and Gymnasium environments share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

import mofc

SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"


class Episodes:
    """Rewards are costs negated, so an episode's return is minus the objectives' figures."""

    def __init__(
        self,
        environment: str = "maif",
        objectives: Sequence[str] | Mapping[str, mofc.Objective] = ("time", "formation"),
        instance: mofc.Instance | None = None,
        agents: int = 10,
        view: int = 7,
        shield: bool = False,
        **options: Any,
    ) -> None:
        """`instance` is played in every episode; or else the environment, with `options`, draws."""
        self.environment = mofc.make("environment", environment, {"agents": agents, **options})
        self.encoder = mofc.make("encoder", "mlp", {"view": view})
        self.instance, self.shield = instance, shield
        self.agents = instance.agents if instance else agents
        if not isinstance(objectives, Mapping):
            objectives = {name: mofc.make("objective", name) for name in objectives}
        self.objectives = objectives
        self.width = self.reset(np.random.default_rng(0)).shape[1]

    def observation_space(self, *agents: int) -> spaces.Box:
        return spaces.Box(-np.inf, np.inf, (*agents, self.width), np.float32)

    def reward_space(self) -> spaces.Box:
        return spaces.Box(-np.inf, np.inf, (len(self.objectives),), np.float32)

    def reset(self, rng: np.random.Generator) -> np.ndarray:
        """The observations, float32 [A, width]."""
        instance = self.instance or self.environment.draw(rng)
        if instance.agents != self.agents:
            raise mofc.InputError(
                f"The map has room for {instance.agents} agents, not {self.agents}. "
                "Use fewer agents or a larger side."
            )
        seed = int(rng.integers(2**31))
        self.worlds = self.environment.load([instance], self.objectives, seed, self.shield)
        self.paid = np.zeros_like(self.worlds.accrued[0])
        return self._observe()

    def step(self, actions: Sequence[int]) -> tuple[np.ndarray, np.ndarray, bool, bool]:
        """Observations, rewards [A, K], terminated, truncated. The start's cost joins step 1's."""
        chosen = np.arange(len(mofc.MOVES)) == np.reshape(actions, (-1, 1))
        if len(chosen) != self.agents or not chosen.any(axis=1).all():
            raise mofc.InputError(f"The actions are {actions}. Give each agent one, from 0 to 4.")
        outcome = self.worlds.step(chosen[None].astype(np.float32))
        rewards = (self.paid - self.worlds.accrued[0]).astype(np.float32)
        self.paid = self.worlds.accrued[0].copy()
        return self._observe(), rewards, bool(outcome.terminated[0]), bool(outcome.truncated[0])

    def facts(self) -> dict[str, np.ndarray]:
        """For the infos, each [A, ...]."""
        step = self.worlds.state
        found = {"position": step.positions, "goal": step.goals, "blocked": step.blocked}
        return {name: values[0].copy() for name, values in found.items()}

    def text(self) -> str:
        """The map, with each agent's number and a + on each goal."""
        step = self.worlds.state
        cells = np.where(step.obstacles[0], "#", ".")
        cells[*step.goals[0].T] = "+"
        cells[*step.positions[0].T] = np.resize(list(SYMBOLS), self.agents)
        return "\n".join(map("".join, cells))

    def _observe(self) -> np.ndarray:
        seen = self.encoder.observation(self.worlds)
        return np.concatenate([seen["vector"][0], seen["extras"][0]], axis=1, dtype=np.float32)
