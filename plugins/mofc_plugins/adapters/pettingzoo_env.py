"""Our grids as a PettingZoo parallel environment, with MOMAland's vector rewards."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

import mofc
from mofc_plugins.adapters.episodes import Episodes


class GridParallelEnv(ParallelEnv):
    """Takes the arguments of `Episodes`. The whole team's episode ends at once."""

    metadata = {"name": "mofc_v0", "render_modes": ["ansi"], "is_parallelizable": True}  # noqa: RUF012

    def __init__(self, *arguments: Any, render_mode: str | None = None, **options: Any) -> None:
        self.episodes, self.render_mode = Episodes(*arguments, **options), render_mode
        self.possible_agents = [f"agent_{index}" for index in range(self.episodes.agents)]
        self.agents: list[str] = []
        team = self.possible_agents
        self.observation_spaces = {agent: self.episodes.observation_space() for agent in team}
        self.action_spaces = {agent: spaces.Discrete(len(mofc.MOVES)) for agent in team}
        self.reward_spaces = {agent: self.episodes.reward_space() for agent in team}
        self.rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reward_space(self, agent: str) -> spaces.Box:
        return self.reward_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict, dict]:
        if seed is not None:
            self.rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        return self._by_agent(self.episodes.reset(self.rng)), self._infos()

    def step(self, actions: Mapping[str, int]) -> tuple[dict, dict, dict, dict, dict]:
        """An agent without an action waits."""
        if not self.agents:
            return {}, {}, {}, {}, {}
        seen, rewards, done, cut = self.episodes.step([actions.get(a, 0) for a in self.agents])
        terminations, truncations = (dict.fromkeys(self.agents, flag) for flag in (done, cut))
        if done or cut:
            self.agents = []
        observations, infos = self._by_agent(seen), self._infos()
        return observations, self._by_agent(rewards), terminations, truncations, infos

    def render(self) -> str:
        return self.episodes.text()

    def _by_agent(self, rows: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, rows, strict=True))

    def _infos(self) -> dict[str, dict[str, Any]]:
        facts = self.episodes.facts()
        rows = zip(*facts.values(), strict=True)
        return self._by_agent(dict(zip(facts, row, strict=True)) for row in rows)


parallel_env = GridParallelEnv
