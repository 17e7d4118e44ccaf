"""Our grids as Gymnasium environments. Importing this module registers them."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

import mofc
from mofc_plugins.adapters.episodes import Episodes

OBJECTIVES = {"maif": ("time", "formation"), "mapf": ("time", "flowtime")}


class GridEnv(gymnasium.Env):
    """One controller moves the whole team. It takes the arguments of `Episodes` too.

    The reward is the team's mean: a vector as in MO-Gymnasium, or weighted by `preference`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        vector_reward: bool = False,
        preference: str | Sequence[float] | Mapping[str, float] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.episodes = episodes = Episodes(**options)
        self.vector_reward, self.render_mode = vector_reward, render_mode
        self.weights = mofc.Preference.parse(preference, list(episodes.objectives)).weights
        self.observation_space = episodes.observation_space(episodes.agents)
        self.action_space = spaces.MultiDiscrete([len(mofc.MOVES)] * episodes.agents)
        self.reward_space, self.reward_dim = episodes.reward_space(), len(episodes.objectives)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        return self.episodes.reset(self.np_random), self.episodes.facts()

    def step(self, action: Sequence[int]) -> tuple[np.ndarray, Any, bool, bool, dict]:
        seen, rewards, terminated, truncated = self.episodes.step(action)
        vector = rewards.mean(axis=0)
        reward = vector if self.vector_reward else float(vector @ self.weights)
        info = {**self.episodes.facts(), "vector_reward": vector}
        return seen, reward, terminated, truncated, info

    def render(self) -> Any:
        return self.episodes.text()


for name, objectives in OBJECTIVES.items():
    for prefix, vector in (("", False), ("mo-", True)):
        gymnasium.register(
            f"mofc/{prefix}{name}-v0",
            f"{__name__}:GridEnv",
            disable_env_checker=vector,  # which expects a scalar
            kwargs={"environment": name, "objectives": objectives, "vector_reward": vector},
        )
