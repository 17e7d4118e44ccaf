"""Collecting experience for soft actor-critic: by sampling the policy, or by a teacher's plan."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from attrs.validators import ge, gt

import mofc
from mofc_plugins.grid.worlds import GridWorlds, on_grid
from mofc_plugins.learners.common import share
from mofc_plugins.learners.network import RULED_OUT, Decision, Network
from mofc_plugins.learners.teacher import NO_LABEL, Teacher


@attrs.frozen
class Imitation:
    """When a teacher takes over an episode. Its moves become labels."""

    weight: float = attrs.field(default=0.0, validator=ge(0))
    """Of the labels' cross-entropy in the loss. With 0, there is no teacher."""
    episodes: float = share(0.5)
    """The share of episodes that it plays from their start."""
    stalled: int = attrs.field(default=4, validator=gt(0))
    """It also takes over where the policy has failed: after this many steps that gain no ground."""
    until: float = share(1.0)
    """The share of the run after which it stops. Its part falls linearly till then."""
    teacher: Teacher = attrs.Factory(Teacher)


@attrs.define(eq=False)
class Pupil(mofc.Actor):
    """Its observations also hold the teacher's `label`, a real action or NO_LABEL."""

    network: Network
    imitation: Imitation
    rng: np.random.Generator
    done: float = 0.0
    plans: dict[int, np.ndarray] = attrs.Factory(dict)
    """For each world that is being taught, the actions [steps, A] from the latest one on."""
    latest: Decision = attrs.field(init=False)
    solver: mofc.Solver | None = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.solver = self.imitation.teacher.load() if self.imitation.weight else None

    @property
    def reliance(self) -> float:
        """What is left of the teacher's part, from 1 to 0."""
        until = self.imitation.until
        return 1 - self.done / until if self.solver and self.done < until else 0.0

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        labels = np.full(worlds.present.shape, NO_LABEL, dtype=np.int8)
        if self.reliance:
            self._advance_plans(on_grid(worlds, self.imitation))
            for world, plan in self.plans.items():
                labels[world] = plan[0]
        return self.network.observe(worlds) | {"label": labels}

    def _advance_plans(self, grid: GridWorlds) -> None:
        assert self.solver
        step, imitation = grid.state, self.imitation
        # A plan lasts while the team keeps to it, which the shield may prevent.
        plans = {
            world: plan[1:]
            for world, plan in self.plans.items()
            if step.t[world] and (step.actions[world] == plan[0]).all()
        }
        drawn = self.rng.random(len(step.t)) < imitation.episodes * self.reliance
        wanted = (drawn & (step.t == 0)) | (grid.episodes.stalled == imitation.stalled)
        for world in sorted(set(np.flatnonzero(wanted).tolist()) - plans.keys()):
            seed = int(self.rng.integers(2**31))
            plans[world] = imitation.teacher.labels(self.solver, grid, world, seed)
        self.plans = {world: plan for world, plan in plans.items() if len(plan)}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Any
    ) -> tuple[np.ndarray, Any]:
        self.latest = self.network.decide(observation, preference, memory)
        logits, labels = self.latest.scores, observation["label"][..., None]
        # With Gumbel noise, the ranking is a draw from the policy without replacement.
        sampled = logits + self.rng.gumbel(size=logits.shape)
        return sampled + RULED_OUT * (labels == np.arange(logits.shape[2])), self.latest.memory

    def state_dict(self) -> dict[str, Any]:
        return {"plans": self.plans, "done": self.done}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.plans, self.done = dict(state["plans"]), state["done"]
