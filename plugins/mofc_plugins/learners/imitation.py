"""Letting a teacher take over some of the episodes that a learner collects."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs
import numpy as np
from attrs.validators import ge, gt

import mofc
from mofc_plugins.grid.worlds import GridWorlds, on_grid
from mofc_plugins.learners.common import share
from mofc_plugins.learners.exploration import Explorer
from mofc_plugins.learners.network import RULED_OUT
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
    """An explorer whose observations also hold the teacher's `label`, a real action or NO_LABEL."""

    own: Explorer
    imitation: Imitation
    preferences: Callable[[], np.ndarray]
    """Gives [W, K], what each world's episode is played under."""
    plans: dict[int, np.ndarray] = attrs.Factory(dict)
    """For each world that is being taught, the actions [steps, A] from the latest one on."""
    solver: mofc.Solver | None = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.solver = self.imitation.teacher.load() if self.imitation.weight else None

    @property
    def reliance(self) -> float:
        """What is left of the teacher's part, from 1 to 0."""
        done, until = self.own.done, self.imitation.until
        return 1 - done / until if self.solver and done < until else 0.0

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        labels = np.full(worlds.present.shape, NO_LABEL, dtype=np.int8)
        if self.reliance:
            self._advance_plans(on_grid(worlds, self.imitation))
            for world, plan in self.plans.items():
                labels[world] = plan[0]
        return self.own.observe(worlds) | {"label": labels}

    def _advance_plans(self, grid: GridWorlds) -> None:
        assert self.solver
        step, imitation, rng = grid.state, self.imitation, self.own.rng
        # A plan lasts while the team keeps to it, which the shield may prevent.
        plans = {
            world: plan[1:]
            for world, plan in self.plans.items()
            if step.t[world] and (step.actions[world] == plan[0]).all()
        }
        drawn = rng.random(len(step.t)) < imitation.episodes * self.reliance
        wanted = (drawn & (step.t == 0)) | (grid.episodes.stalled == imitation.stalled)
        for world in sorted(set(np.flatnonzero(wanted).tolist()) - plans.keys()):
            seed, preferences = int(rng.integers(2**31)), self.preferences()
            # Under reptile, an explorer knows the preferences of only its own task's worlds.
            weights = zip(
                self.own.network.objectives, preferences[world % len(preferences)], strict=True
            )
            plans[world] = imitation.teacher.labels(self.solver, grid, world, seed, dict(weights))
        self.plans = {world: plan for world, plan in plans.items() if len(plan)}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Any
    ) -> tuple[np.ndarray, Any]:
        scores, memory = self.own.score(observation, preference, memory)
        taught = observation["label"][..., None] == np.arange(scores.shape[2])
        return scores + RULED_OUT * taught, memory

    def state_dict(self) -> dict[str, Any]:
        return {"plans": self.plans, **self.own.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.plans = dict(state["plans"])
        self.own.load_state_dict(state)
