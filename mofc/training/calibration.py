"""Measuring how large each objective is, so that a learner can treat all alike."""

import attrs
import numpy as np

from mofc.acting.rollout import Rollout
from mofc.composition.parts import make
from mofc.composition.registry import registry
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Worlds
from mofc.interfaces.network import Observation
from mofc.interfaces.suite import random_stream


@attrs.define
class RandomActor(Actor):
    """Stands in for the baseline where a recipe has none."""

    objectives = ()
    rng: np.random.Generator = attrs.Factory(lambda: random_stream("calibration", 1))

    def observe(self, worlds: Worlds) -> Observation:
        return {"scores": self.rng.random((*worlds.present.shape, int(worlds.action_space.n)))}

    def score(
        self, observation: Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        return observation["scores"], None


def yardstick(baseline: str) -> Actor:
    """The actor to measure with. A planner cannot act in worlds, so shortest paths stand in."""
    if not baseline:
        return RandomActor()
    return make("actor", baseline if baseline in registry().entries["actor"] else "shortest-path")


def rates_and_scales(rollout: Rollout) -> tuple[np.ndarray, np.ndarray]:
    """Each objective's signal for a step of progress, and its size in a step (1 if never seen)."""
    typical = rollout.solved if rollout.solved.any() else ~rollout.solved
    steps = rollout.steps[typical].sum()
    # A baseline that gets nowhere says nothing of what progress costs, beyond what a step does.
    progress = rollout.progress[typical].sum() if rollout.solved.any() else steps
    rates = rollout.signal[typical].sum(axis=0).clip(min=0) / (progress if progress > 0 else steps)
    scales = np.sqrt(rollout.squares[typical].sum(axis=0) / steps)
    return rates, np.where(scales > 0, scales, 1.0)
