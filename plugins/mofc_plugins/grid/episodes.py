"""The tallies of running episodes: who has arrived, and who is getting nowhere."""

from typing import Self

import attrs
import numpy as np

from mofc_plugins.grid.kernel import kernel

RELIEF = 0.25
"""What a step toward the goal, or on it, takes off an agent's frustration. Any other adds 1."""


@attrs.define(eq=False)
class Episodes:
    """What each world remembers of its episode, beside the board and the latest step."""

    limit: np.ndarray
    """int [W], the most steps."""
    arrived: np.ndarray
    """bool [W, A], whether the agent has been on its goal."""
    record: np.ndarray
    """[W], the team's least summed distance so far."""
    stalled: np.ndarray
    """int [W], the steps since that record."""
    rested: np.ndarray
    """int [W, A], the steps that the agent has waited on its goal since it last arrived."""
    frustration: np.ndarray
    """[W, A], about how many of its recent steps have gained nothing."""
    errands: list[np.ndarray | None]
    """In a lifelong episode, the goals [agents, N, 2] that follow each arrival."""
    served: np.ndarray
    """int [W, A], how many of those the agent has been given."""

    @classmethod
    def blank(cls, worlds: int, agents: int) -> Self:
        return cls(
            limit=np.zeros(worlds, dtype=np.int64),
            arrived=np.zeros((worlds, agents), dtype=bool),
            record=np.zeros(worlds),
            stalled=np.zeros(worlds, dtype=np.int64),
            rested=np.zeros((worlds, agents), dtype=np.int32),
            frustration=np.zeros((worlds, agents), dtype=np.float32),
            errands=[None] * worlds,
            served=np.zeros((worlds, agents), dtype=np.int64),
        )

    def begin(self, fresh: np.ndarray, distances: np.ndarray) -> None:
        """Clear the tallies of the worlds that bool [W] marks, whose agents have `distances`."""
        self.arrived[fresh], self.record[fresh] = distances == 0, distances.sum(axis=1)
        self.stalled[fresh] = self.rested[fresh] = self.frustration[fresh] = self.served[fresh] = 0

    def note(self, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Count a step between two distances [W, A]. Gives the first arrivals, bool [W, A], and
        each team's summed distance."""
        tallies = self.arrived, self.rested, self.frustration, self.record, self.stalled
        return _note(before, after, *tallies)


@kernel
def _note(
    before: np.ndarray,
    after: np.ndarray,
    arrived: np.ndarray,
    rested: np.ndarray,
    frustration: np.ndarray,
    record: np.ndarray,
    stalled: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    arrives, remaining = np.empty_like(arrived), np.empty_like(record)
    for world in range(len(after)):
        for agent in range(after.shape[1]):
            was, now = before[world, agent], after[world, agent]
            arrives[world, agent] = (now == 0) & ~arrived[world, agent]
            arrived[world, agent] |= now == 0
            rested[world, agent] = (rested[world, agent] + 1) * (was + now == 0)
            change = -RELIEF if (now < was) | (now == 0) else 1
            frustration[world, agent] = max(frustration[world, agent] + change, 0)
        remaining[world] = after[world].sum()
        stalled[world] = (stalled[world] + 1) * (remaining[world] >= record[world])
        record[world] = min(record[world], remaining[world])
    return arrives, remaining
