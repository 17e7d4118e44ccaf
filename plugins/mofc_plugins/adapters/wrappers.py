"""Giving outside environments PettingZoo's parallel interface, as far as mofc uses it."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces


class AsTeam:
    """A Gymnasium environment. Its agents share the observation and the reward."""

    def __init__(self, env: gymnasium.Env) -> None:
        self.env, space = env, env.action_space
        self.choices: list[spaces.Space] = [space]
        if isinstance(space, spaces.MultiDiscrete):
            pairs = zip(space.nvec.flat, space.start.flat, strict=True)
            self.choices = [spaces.Discrete(count, start=start) for count, start in pairs]
        self.possible_agents = self.agents = list(range(len(self.choices)))

    def __str__(self) -> str:
        return str(self.env.unwrapped)

    def observation_space(self, agent: int) -> spaces.Space:
        return self.env.observation_space

    def action_space(self, agent: int) -> spaces.Space:
        return self.choices[agent]

    def reset(self, seed: int) -> list[dict[int, Any]]:
        self.agents = self.possible_agents
        return [dict.fromkeys(self.agents, value) for value in self.env.reset(seed=seed)]

    def step(self, actions: Mapping[int, int]) -> list[dict[int, Any]]:
        shape = self.env.action_space.shape
        result = self.env.step(np.reshape([*actions.values()], shape) if shape else int(actions[0]))
        if result[2] or result[3]:
            self.agents = []
        return [dict.fromkeys(self.possible_agents, value) for value in result]


class FlagsSwapped:
    """Most of MOMAland 0.2 returns truncations before terminations, unlike PettingZoo."""

    def __init__(self, env: Any) -> None:
        self.env = env

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)

    def __str__(self) -> str:
        return str(self.env)

    def step(self, actions: Mapping[str, int]) -> tuple[Any, ...]:
        observations, rewards, truncations, terminations, infos = self.env.step(actions)
        return observations, rewards, terminations, truncations, infos
