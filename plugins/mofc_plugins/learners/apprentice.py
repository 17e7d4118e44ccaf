"""Collecting experience as PRIMAL does: some episodes by a teacher, the rest by valid moves."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.blocking import blocked_by
from mofc_plugins.grid.graph import NOBODY, NOWHERE, REVERSE, WAIT
from mofc_plugins.grid.worlds import GridWorlds, on_grid
from mofc_plugins.learners.network import RULED_OUT, Decision, Network
from mofc_plugins.learners.teacher import NO_LABEL, Teacher


@attrs.define(eq=False)
class Apprentice(mofc.Actor):
    """Follows the teacher in a share `imitation` of the episodes, and else samples the policy.

    Its observations also hold, for the losses and in real actions: the teacher's `label` or
    NO_LABEL, and whether the agent is `blocking` another.
    """

    network: Network
    teacher: Teacher
    imitation: float
    rng: np.random.Generator
    plans: dict[int, np.ndarray] = attrs.Factory(dict)
    """The actions [steps, A] that are still to come, for each world that is being taught."""
    latest: Decision = attrs.field(init=False)
    solver: mofc.Solver = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.solver = self.teacher.load()

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        for world in np.flatnonzero(grid.state.t == 0).tolist():
            self.plans.pop(world, None)
            if self.rng.random() < self.imitation:
                seed = int(self.rng.integers(2**31))
                self.plans[world] = self.teacher.labels(self.solver, grid, world, seed, {})
        labels = np.full(grid.present.shape, NO_LABEL)
        for world, plan in self.plans.items():
            if len(plan):
                labels[world], self.plans[world] = plan[0], plan[1:]
        notes = {"label": labels, "blocking": blocked_by(grid.state) > 0}
        return self.network.observe(grid) | notes

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Any
    ) -> tuple[np.ndarray, Any]:
        self.latest = self.network.decide(observation, preference, memory)
        logits, labels = self.latest.scores, observation["label"][..., None]
        sampled = logits + self.rng.gumbel(size=logits.shape) - RULED_OUT * ~observation["valid"]
        taught = RULED_OUT * (labels == np.arange(logits.shape[2]))
        return np.where(labels == NO_LABEL, sampled, taught), self.latest.memory

    def state_dict(self) -> dict[str, Any]:
        return {"plans": self.plans}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.plans = dict(state["plans"])


def valid_actions(grid: GridWorlds) -> np.ndarray:
    """bool [W, A, 5]: waiting, and moves into a free cell other than straight back."""
    board, worlds = grid.board, np.arange(len(grid.present))[:, None]
    there = board.successors[worlds, board.here]
    valid = (there != NOWHERE) & (board.occupant[worlds[..., None], there] == NOBODY)
    np.put_along_axis(valid, REVERSE[grid.state.actions][..., None], False, axis=2)
    valid[..., WAIT] = True
    return valid
