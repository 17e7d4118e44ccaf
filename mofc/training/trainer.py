"""The training loop. It knows no method: it collects, updates, validates and checkpoints."""

import collections
import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

import attrs
import numpy as np
import torch

from mofc.acting.driver import Driver
from mofc.acting.rollout import Rollout, roll_out, team_mean
from mofc.composition.recipe import Recipe
from mofc.errors import MofcError
from mofc.interfaces.actor import Actor
from mofc.interfaces.learner import Learning, Parts, Setting, Transition
from mofc.interfaces.suite import Purpose, random_stream
from mofc.training.calibration import rates_and_scales, yardstick
from mofc.training.checkpoint import read_checkpoint, write_checkpoint
from mofc.training.folder import RunFolder
from mofc.training.policy_file import read_policy, save_policy

POINTS = 100
"""How many points each training curve has."""
CALIBRATION_EPISODES = 64
FEW_FAILURES, FAILURE_WEIGHT = 0.05, 5
"""Up to this share of failures, checkpoints are compared by their MIX, which each percent of
failures makes this many percent worse."""


@attrs.define
class Progress:
    """How far a run has come."""

    steps: int = 0
    seconds: float = 0.0
    done: float = 0.0
    """The share of the budget that is spent."""
    best: list[float] = attrs.Factory(lambda: [math.inf])
    """The best validation so far: its share of failures, then its MIX."""
    best_steps: int = 0
    history: list[dict[str, float]] = attrs.Factory(list)
    """Every logged point: its `step` and its metrics."""


class Trainer:
    """One run, from its start or its last checkpoint."""

    def __init__(self, recipe: Recipe, parts: Parts, folder: RunFolder, device: str) -> None:
        self.recipe, self.parts, self.folder = recipe, parts, folder
        self.environment, self.objectives = recipe.make("environment"), recipe.make_objectives()
        self.baseline = yardstick(recipe.report.baseline)
        self.streams = [random_stream("training", recipe.seed, index) for index in range(2)]
        torch.manual_seed(recipe.seed)
        worlds = self.environment.build(self.objectives, recipe.training.worlds, self.streams[0])
        units = rates_and_scales(self._roll_out(self.baseline, "calibration", CALIBRATION_EPISODES))
        first = parts.encoder.observation(worlds)
        setting = Setting(first, recipe.weights, *units, self.streams[1], device)
        self.learning: Learning = recipe.make("learner").start(parts, setting)
        if recipe.start:
            self.learning.adopt(read_policy(folder.start)[2])
        self.driver = Driver(self.learning.explorer, worlds)
        self.progress = Progress()
        self.best_weights: dict[str, torch.Tensor] = {}
        self.recent: dict[str, list[float]] = collections.defaultdict(list)
        if folder.checkpoint.exists():
            read_checkpoint(folder.checkpoint, self._restore)

    def run(self, watch: Callable[[Progress], None], stop: threading.Event) -> None:
        """Train until the budget is spent or `stop` is set. `watch` sees every step."""
        progress, schedule = self.progress, self.recipe.training
        # Validating takes from a budget of time, so it is done at most once a minute.
        validations = min(
            schedule.validations, math.ceil(self.recipe.minutes or schedule.validations)
        )
        saved = time.perf_counter()
        started = saved - progress.seconds
        progress.done = self._share_done()
        if not self.best_weights:
            self._record(validate=True)
            self._save()
        watch(progress)
        while progress.done < 1 and not stop.is_set():
            transition = self.driver.step(self.learning.preferences)
            self._note(transition, self.learning.learn(transition, progress.done))
            self.driver.restart(transition.outcome.ended)

            before, now = progress.done, time.perf_counter()
            progress.seconds = now - started
            progress.done = self._share_done()
            validate = _passed_mark(before, progress.done, validations)
            if validate or _passed_mark(before, progress.done, POINTS):
                self._record(validate)
            if validate or now - saved > schedule.checkpoint_seconds:
                self._save()
                saved = time.perf_counter()
            watch(progress)
        self._save()

    def validate(self, actor: Actor) -> dict[str, float]:
        """The actor's mean figures on the held-back episodes, under the run's preference."""
        rollout = self._roll_out(actor, "validation", self.recipe.training.validation_episodes)
        figures = dict(zip(self.objectives, rollout.figures.mean(axis=0).tolist(), strict=True))
        metrics = {"success": rollout.solved.mean(), "mix": self.recipe.weights.mix(figures)}
        return {f"validation/{name}": float(value) for name, value in (metrics | figures).items()}

    def _roll_out(self, actor: Actor, purpose: Purpose, episodes: int) -> Rollout:
        worlds = self.environment.build(self.objectives, episodes, random_stream(purpose))
        if purpose == "validation":
            worlds.persevere()
            worlds.forgo_rewards()
        return roll_out(actor, worlds, self.recipe.weights)

    def _share_done(self) -> float:
        if self.recipe.minutes:
            return min(1.0, self.progress.seconds / (60 * self.recipe.minutes))
        return min(1.0, self.progress.steps / self.recipe.steps)

    def _note(self, transition: Transition, metrics: Mapping[str, float]) -> None:
        worlds, outcome = self.driver.worlds, transition.outcome
        if not math.isfinite(metrics.get("loss", 0)):
            raise self._diverged("loss")
        self.progress.steps += int(worlds.present.sum())
        for name, value in metrics.items():
            self.recent[name].append(value)
        if (ended := outcome.ended).any():
            figures = team_mean(worlds.accrued[ended], worlds.present[ended])
            self.recent["success"] += outcome.terminated[ended].tolist()
            for name, values in zip(self.objectives, figures.T, strict=True):
                self.recent[name] += values.tolist()

    def _record(self, validate: bool) -> None:
        progress, policy = self.progress, self.learning.policy
        point = {f"train/{name}": float(np.mean(values)) for name, values in self.recent.items()}
        self.recent.clear()
        if validate:
            self._check_weights()
            point |= self.validate(policy)
            # Success comes first, so that a team cannot win by standing still.
            failures, mix = 1 - point["validation/success"], point["validation/mix"]
            rank = [max(failures, FEW_FAILURES), mix + abs(mix) * FAILURE_WEIGHT * failures]
            if rank <= progress.best:
                progress.best, progress.best_steps = rank, progress.steps
                self.best_weights = {k: v.cpu().clone() for k, v in policy.state_dict().items()}
        progress.history.append(
            {"step": progress.steps, "train/seconds": progress.seconds, **point}
        )

    def _check_weights(self) -> None:
        if not all(value.isfinite().all() for value in self.learning.policy.state_dict().values()):
            raise self._diverged("network")

    def _diverged(self, what: str) -> MofcError:
        return MofcError(
            f"The {what} turned NaN or infinite after {self.progress.steps:,} agent-steps. "
            f"{self.folder.path} keeps the last good checkpoint and the best policy so far. "
            "Train again with a lower learning rate, such as --set learner.learning_rate=1e-4."
        )

    def _save(self) -> None:
        self._check_weights()
        state = {
            "progress": attrs.asdict(self.progress),
            "recent": dict(self.recent),
            "best_weights": self.best_weights,
            "learning": self.learning.state_dict(),
            "worlds": self.driver.worlds.state_dict(),
            "memory": self.driver.memory,
            "streams": [stream.bit_generator.state for stream in self.streams],
            "torch_stream": torch.get_rng_state(),
        }
        write_checkpoint(self.folder.checkpoint, state)
        spent = {"steps": self.progress.steps, "seconds": round(self.progress.seconds, 1)}
        save_policy(self.folder.policy, self.recipe, self.parts.shapes, self.best_weights, spent)

    def _restore(self, state: Mapping[str, Any]) -> None:
        self.progress, self.best_weights = Progress(**state["progress"]), state["best_weights"]
        self.recent.update(state["recent"])
        self.learning.load_state_dict(state["learning"])
        self.driver.worlds.load_state_dict(state["worlds"])
        self.driver.memory = state["memory"]
        for stream, saved in zip(self.streams, state["streams"], strict=True):
            stream.bit_generator.state = saved
        torch.set_rng_state(state["torch_stream"])


def _passed_mark(before: float, after: float, marks: int) -> bool:
    """Whether one of `marks` even marks lies between two shares of the run."""
    return int(before * marks) < int(after * marks)
