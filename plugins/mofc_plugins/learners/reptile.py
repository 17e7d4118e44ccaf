"""Reptile (Nichol et al. 2018): weights from which a few updates fit any one family of maps."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np
import torch
from attrs.validators import gt
from torch import Tensor

import mofc
from mofc_plugins.learners.common import share


def _spelt_out(table: Mapping[str, Any]) -> dict[str, Any]:
    """With every default, so that a stored recipe keeps its meaning."""
    return {"name": table.get("name"), **mofc.options_of(_learner(table))}


def _learner(table: Mapping[str, Any]) -> mofc.Learner:
    options = dict(table)
    return mofc.make("learner", str(options.pop("name", "")), options)


@attrs.frozen
class Reptile(mofc.Learner):
    """Meta-learning around any gradient learner. World w belongs to task w mod `tasks`."""

    inner: dict[str, Any] = attrs.field(factory=lambda: {"name": "sac"}, converter=_spelt_out)
    """The learner that adapts to each task: its `name` and its options."""
    tasks: int = attrs.field(default=2, validator=gt(0))
    """With environment.by_world, give the number of its families of maps."""
    updates: int = attrs.field(default=32, validator=gt(0))
    """The steps of the worlds for which the tasks learn apart, each from the shared weights."""
    rate: float = share(1.0)
    """ε: how far the shared weights then move toward the mean of the tasks'."""

    def policy(self, parts: mofc.Parts) -> mofc.Policy:
        policy = _learner(self.inner).policy(parts)
        if not isinstance(policy, torch.nn.Module):
            raise mofc.InputError("reptile averages networks. Give it a learner such as sac.")
        return policy

    def start(self, parts: mofc.Parts, setting: mofc.Setting) -> mofc.Learning:
        if len(setting.observation["present"]) < self.tasks:
            raise mofc.InputError(f"{self.tasks} tasks need as many training.worlds, or more.")
        rows = [slice(task, None, self.tasks) for task in range(self.tasks)]
        settings = [attrs.evolve(setting, observation=_some(setting.observation, r)) for r in rows]
        tasks = [_learner(self.inner).start(parts, own) for own in settings]
        return MetaLearning(self, self.policy(parts), dict(zip(tasks, rows, strict=True)))

    def memory_needed(self, observation: mofc.Observation) -> int:
        return self.tasks * _learner(self.inner).memory_needed(observation)


class MetaLearning(mofc.Learning, mofc.Actor):
    """Each task has its own worlds, replay and optimiser. It acts for all their explorers."""

    def __init__(
        self, options: Reptile, policy: mofc.Policy, tasks: Mapping[mofc.Learning, slice]
    ) -> None:
        self.options, self.policy, self.explorer, self.tasks = options, policy, self, tasks
        self.first, self.steps = next(iter(tasks)), 0
        self.adopt(self.first.policy.state_dict())
        self._gather_preferences()

    def adopt(self, weights: Mapping[str, Tensor]) -> None:
        self.policy.load_state_dict(weights)
        for task in self.tasks:
            task.adopt(self.policy.state_dict())

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return self.first.explorer.observe(worlds)

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Any
    ) -> tuple[np.ndarray, Any]:
        scores, memories = zip(
            *(
                task.explorer.score(
                    _some(observation, rows),
                    preference[rows],
                    None if memory is None else memory[rows],
                )
                for task, rows in self.tasks.items()
            ),
            strict=True,
        )
        order = self._order([len(part) for part in scores])
        kept = None if memories[0] is None else torch.cat(memories)[order]
        return np.concatenate(scores)[order], kept

    def learn(self, transition: mofc.Transition, done: float) -> Mapping[str, float]:
        figures, outcome = [], attrs.asdict(transition.outcome, recurse=False)
        for task, rows in self.tasks.items():
            seen, scores = _some(transition.observation, rows), transition.scores[rows]
            own = mofc.Transition(seen, scores, mofc.Outcome(**_some(outcome, rows)))
            figures.append(task.learn(own, done))
        self._gather_preferences()
        self.steps += 1
        if self.steps % self.options.updates == 0:
            adapted = [task.policy.state_dict() for task in self.tasks]
            self.adopt(toward(self.policy.state_dict(), adapted, self.options.rate))
        return {
            name: float(np.mean([f[name] for f in figures if name in f])) for name in figures[0]
        }

    def state_dict(self) -> dict[str, Any]:
        tasks = [task.state_dict() for task in self.tasks]
        return {"policy": self.policy.state_dict(), "tasks": tasks, "steps": self.steps}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.policy.load_state_dict(state["policy"])
        for task, saved in zip(self.tasks, state["tasks"], strict=True):
            task.load_state_dict(saved)
        self.steps = state["steps"]
        self._gather_preferences()

    def _gather_preferences(self) -> None:
        each = [task.preferences for task in self.tasks]
        self.preferences = np.concatenate(each)[self._order(list(map(len, each)))]

    def _order(self, sizes: Sequence[int]) -> np.ndarray:
        """From the tasks' rows, one task after another, to the worlds'."""
        return np.concatenate(
            [np.arange(sum(sizes))[rows] for rows in self.tasks.values()]
        ).argsort()


def toward(
    shared: Mapping[str, Tensor], adapted: Sequence[Mapping[str, Tensor]], rate: float
) -> dict[str, Tensor]:
    """θ + ε · mean(φ − θ)."""
    return {
        name: weights.lerp(
            torch.stack([own[name] for own in adapted]).mean(dim=0).to(weights), rate
        )
        for name, weights in shared.items()
    }


def _some(arrays: Mapping[str, np.ndarray], rows: slice) -> dict[str, np.ndarray]:
    return {key: array[rows] for key, array in arrays.items()}
