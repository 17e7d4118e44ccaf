"""`pibt` step by step on the simulator, for the controller and for lifelong tasks."""

from collections.abc import Mapping

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.steering import steer, steering_for
from mofc_plugins.grid.views import slopes
from mofc_plugins.grid.worlds import on_grid

DECIDED = 1000
"""The score of PIBT's own move. The shield takes another only to go round a robot that is held."""


@attrs.frozen
class PIBTActor(mofc.Actor):
    objectives = ("flowtime",)

    rules: Mapping[str, bool]

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        board, scores = grid.board, -slopes(grid.board).astype(np.float32)
        for world, agents in enumerate(board.agents):
            here, successors = board.here[world, :agents], board.successors[world]
            goals, distances = board.goals[world, :agents], board.distances[world, :agents]
            seed = int(grid.state.t[world])
            steering = steering_for(successors, goals, distances, seed, skip=0.0, **self.rules)
            order = np.argsort(-board.priorities[world, :agents]).astype(np.int32)
            free, there = np.full_like(here, NOWHERE), np.empty_like(here)
            steer(steering, here, order, free, there, steering.trials)
            scores[world, :agents][successors[here] == there[:, None]] = DECIDED
        return {"scores": scores}

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        return observation["scores"], None
