"""mofc train --recipe sacha --plugin examples/plugins/environment.py --set environment=bridge"""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.environment import GridEnvironment


@attrs.frozen(kw_only=True)
class Bridge(GridEnvironment):
    """Two teams change banks over a bridge that is two cells wide."""

    side: int = 11
    agents: int = 8

    def draw(self, rng: np.random.Generator) -> mofc.Instance:
        obstacles = np.zeros((self.side, self.side), dtype=bool)
        obstacles[2:, self.side // 2] = True
        obstacles = np.roll(obstacles, rng.integers(self.side - 1), axis=0)
        rows = rng.permuted([range(self.side)] * 2, axis=1)[:, : self.agents]
        cols = (self.side - 1) * (np.arange(self.agents) % 2)
        starts, goals = np.stack([rows, [cols, self.side - 1 - cols]], axis=2)
        return mofc.Instance(obstacles, starts, goals, step_limit=8 * self.side)

    def largest(self) -> tuple[int, int, int]:
        return self.agents, self.side, self.side


@mofc.hookimpl
def mofc_environments() -> dict[str, type[mofc.Environment]]:
    return {"bridge": Bridge}
