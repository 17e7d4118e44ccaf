"""The policy of Pareto Q-learning: each joint state's best costs to go, and how to get them."""

import collections
from collections.abc import Mapping

import attrs
import numpy as np
import torch
from torch import Tensor

import mofc

type Costs = tuple[float, ...]
DECIDED = 1000
"""The score of a chosen move, which no noise of the shield's outweighs."""


@attrs.define(eq=False)
class ParetoTable(mofc.Policy):
    """Follows the point whose totals its scalarizer likes best, or else the point `aim`."""

    parts: mofc.Parts
    fronts: dict[int, dict[Costs, int]] = attrs.Factory(dict)
    """By state, each non-dominated vector of costs to go, with the joint action that begins it."""
    task: int | None = None
    """The checksum of the map and the goals that it has learnt."""
    aim: np.ndarray | None = None

    @property
    def objectives(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.parts.objectives

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        observation = self.parts.encoder.observation(worlds)
        if self.task is not None and (observation["task"] != self.task).any():
            raise mofc.InputError(
                "A table holds only for the map and the goals that it was trained on. "
                "Train pareto-q on this task, as environment.map, starts and goals."
            )
        return observation

    def states(self, observation: mofc.Observation) -> list[int]:
        agents, vertices = self.parts.shapes.observation["places"]
        return (observation["places"][:, 0].argmax(axis=2) @ vertices ** np.arange(agents)).tolist()

    def as_scores(self, joint: list[int]) -> np.ndarray:
        """[W, A, actions] for each world's joint action, whose digits are the agents'."""
        agents, actions = self.parts.shapes.observation["places"][0], self.parts.shapes.actions
        each = np.array(joint)[:, None] // actions ** np.arange(agents) % actions
        return DECIDED * np.eye(actions, dtype=np.float32)[each]

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        worlds = zip(
            self.states(observation), observation["accrued"].mean(axis=1), preference, strict=True
        )
        return self.as_scores([self._choose(*world) for world in worlds]), None

    def variants(self, worlds: mofc.Worlds) -> list[mofc.Actor]:
        observation = self.observe(worlds)
        front = sorted(self.fronts.get(self.states(observation)[0], ()))
        paid = observation["accrued"][0].mean(axis=0)
        return [attrs.evolve(self, aim=paid + future) for future in front]

    def _choose(self, state: int, accrued: np.ndarray, preference: np.ndarray) -> int:
        """The team waits where it knows no way home."""
        if not (front := self.fronts.get(state)):
            return 0
        future = np.array(list(front))
        if self.aim is None:
            given = (torch.tensor(a, dtype=torch.float64) for a in (future, accrued, preference))
            scores = self.parts.scalarizer.scalarize(*given).numpy()
        else:
            scores = abs(accrued + future - self.aim).sum(axis=1)
        return list(front.values())[np.lexsort((future.sum(axis=1), scores.round(5)))[0]]

    def state_dict(self) -> dict[str, Tensor]:
        rows = [(s, a, costs) for s, front in self.fronts.items() for costs, a in front.items()]
        return {
            "task": torch.tensor([] if self.task is None else [self.task], dtype=torch.int64),
            "moves": torch.tensor([row[:2] for row in rows], dtype=torch.int64),
            "costs": torch.tensor([row[2] for row in rows], dtype=torch.float64),
        }

    def load_state_dict(self, state_dict: Mapping[str, Tensor]) -> None:
        fronts: dict[int, dict[Costs, int]] = collections.defaultdict(dict)
        rows = zip(state_dict["moves"].tolist(), state_dict["costs"].tolist(), strict=True)
        for (state, action), costs in rows:
            fronts[state][tuple(costs)] = action
        self.fronts, self.task = dict(fronts), next(iter(state_dict["task"].tolist()), None)
