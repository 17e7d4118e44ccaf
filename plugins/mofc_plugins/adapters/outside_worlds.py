"""Copies of a PettingZoo parallel environment, stepped in lock-step."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

import mofc
from mofc_plugins.adapters.vectors import vectors


class OutsideWorlds(mofc.Worlds):
    """Every possible agent has a place. One that is not in play sees zeros and pays nothing.

    `state` holds each agent's `vector` and its `allowed` actions.
    """

    def __init__(
        self,
        copies: Sequence[Any],
        entries: Sequence[int],
        step_limit: int,
        clock: bool,
        rng: np.random.Generator,
    ) -> None:
        """`entries` are the places in a reward vector that the objectives stand for."""
        self.copies, self.entries, self.rng = copies, list(entries), rng
        self.step_limit, self.clock = step_limit, clock
        self.agents = list(copies[0].possible_agents)
        self.sights = [copies[0].observation_space(agent) for agent in self.agents]
        choices = [_discrete(copies[0].action_space(agent)) for agent in self.agents]
        self.first_actions = np.array([choice.start for choice in choices])
        counts = np.array([choice.n for choice in choices])
        self.offered = np.arange(counts.max()) < counts[:, None]
        self._action_space = spaces.Discrete(int(counts.max()))

        self.present = np.ones((len(copies), len(self.agents)), dtype=bool)
        self.accrued = np.zeros((*self.present.shape, len(entries)))
        self.t = np.zeros(len(copies), dtype=np.int64)
        self.running = np.zeros(len(copies), dtype=bool)
        self.latest: list[tuple[Any, Any]] = [({}, {})] * len(copies)
        """Each world's observations and infos."""
        self._state: mofc.Observation | None = None
        self.reset(~self.running)

    @property
    def action_space(self) -> spaces.Discrete:
        return self._action_space

    @property
    def state(self) -> mofc.Observation:
        self._state = self._state or self._read()
        return self._state

    def reset(self, worlds: np.ndarray) -> None:
        for world in np.flatnonzero(worlds).tolist():
            self.latest[world] = self.copies[world].reset(seed=int(self.rng.integers(2**31)))
        self.accrued[worlds], self.t[worlds], self.running[worlds] = 0, 0, True
        self._state = None

    def step(self, scores: np.ndarray) -> mofc.Outcome:
        if np.isnan(scores.max()):
            raise mofc.MofcError("The scores hold NaN. Check the actor, or its learning rate.")
        actions = np.where(self.state["allowed"], scores, -np.inf).argmax(axis=2)
        costs = np.zeros_like(self.accrued)
        over, cut = np.zeros((2, len(self.copies)), dtype=bool)
        for world in np.flatnonzero(self.running).tolist():
            copy = self.copies[world]
            wanted = dict(zip(self.agents, actions[world] + self.first_actions, strict=True))
            seen, rewards, done, stopped, infos = copy.step({a: wanted[a] for a in copy.agents})
            self.latest[world] = seen, infos
            for place, agent in enumerate(self.agents):
                if agent in rewards:
                    costs[world, place] -= self._picked(rewards[agent])
            over[world] = not copy.agents
            cut[world] = any(stopped[agent] and not done[agent] for agent in stopped)
        if not np.isfinite(costs.sum()):
            raise mofc.PluginError(f"{self.copies[0]} gave a reward that is NaN or infinite.")
        self.t += self.running
        ended = self.running & (over | (self.t >= self.step_limit))
        terminated = ended if self.clock else over & ~cut
        self.accrued += costs
        self.running &= ~ended
        self._state = None
        progress = np.zeros(self.present.shape)
        return mofc.Outcome(costs, costs, progress, actions, terminated, ended & ~terminated)

    def _picked(self, reward: Any) -> np.ndarray:
        reward = np.ravel(reward)
        if len(reward) <= max(self.entries):
            raise mofc.InputError(
                f"The objectives need reward[{max(self.entries)}], but {self.copies[0]} gives "
                f"{len(reward)} reward(s). Use objectives up to cost-{len(reward) - 1}."
            )
        return reward[self.entries]

    def _read(self) -> mofc.Observation:
        allowed = np.tile(self.offered, (len(self.copies), 1, 1))
        playing = [set(copy.agents) for copy in self.copies]
        blocks = []
        for place, (agent, sight) in enumerate(zip(self.agents, self.sights, strict=True)):
            worlds = [world for world, agents in enumerate(playing) if agent in agents]
            samples = [self.latest[world][0][agent] for world in worlds]
            blocks.append((worlds, vectors(sight, samples or [sight.sample()])))
            for world, sample in zip(worlds, samples, strict=True):
                if (mask := _mask(sample, self.latest[world][1].get(agent))) is not None:
                    allowed[world, place, : len(mask)] = mask
        # After the observation come the agent's number in binary and, if shown, the time.
        width, bits = max(b.shape[1] for _, b in blocks), (len(self.agents) - 1).bit_length()
        vector = np.zeros((*self.present.shape, width + bits + 2 * self.clock), dtype=np.float32)
        for place, (worlds, block) in enumerate(blocks):
            vector[worlds, place, : block.shape[1]] = block
            vector[worlds, place, width : width + bits] = place >> np.arange(bits) & 1
        if self.clock:
            vector[..., -2] = self.t[:, None] / self.step_limit
            vector[..., -1] = np.log1p(self.t[:, None]) / 2
        if not np.isfinite(vector.sum()):
            raise mofc.PluginError(f"{self.copies[0]} gave an observation with NaN or infinity.")
        return {"vector": vector, "allowed": allowed}


def _discrete(space: spaces.Space) -> spaces.Discrete:
    if not isinstance(space, spaces.Discrete):
        raise mofc.InputError(
            f"The environment's actions are {space}, but mofc learns discrete actions only. "
            "Choose another environment, or its discrete variant in environment.options."
        )
    return space


def _mask(*places: Any) -> np.ndarray | None:
    """PettingZoo keeps a mask in the observation, or else in the info."""
    masks = (one.get("action_mask") for one in places if isinstance(one, Mapping))
    return next((mask for mask in masks if isinstance(mask, np.ndarray)), None)
