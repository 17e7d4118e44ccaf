"""How long the trip takes."""

import attrs
import numpy as np

import mofc


@attrs.frozen
class Time(mofc.Objective):
    """The makespan: every step costs the team 1, until all are on their goals."""

    figure = "makespan"

    def cost(self, step: mofc.Step) -> np.ndarray:
        return step.t > 0

    def lower_bound(self, step: mofc.Step) -> np.ndarray:
        return step.distances.max(axis=1, where=step.present, initial=0)


@attrs.frozen
class Underway(mofc.Objective):
    """For lifelong tasks: each step in which an agent reaches no goal. Less is more throughput."""

    def cost(self, step: mofc.Step) -> np.ndarray:
        return (step.positions != step.goals).any(axis=2) & (step.t[:, None] > 0)


@attrs.frozen
class Flowtime(mofc.Objective):
    """The step of each agent's last arrival: the sum of costs, divided by the team's size."""

    def memory(self, step: mofc.Step) -> np.ndarray:
        """The step up to which each agent has been charged."""
        return np.zeros(step.present.shape, dtype=np.int64)

    def cost(self, step: mofc.Step) -> np.ndarray:
        # Waits on the goal are free until the agent leaves it; then they are all charged.
        assert step.memory is not None
        away = step.previous_positions != step.goals
        busy = away[..., 0] | away[..., 1] | (step.actions != 0)
        owed = busy * (step.t[:, None] - step.memory)
        step.memory[...] += owed
        return owed

    def lower_bound(self, step: mofc.Step) -> np.ndarray:
        return step.distances.mean(axis=1, where=step.present, dtype=float)
