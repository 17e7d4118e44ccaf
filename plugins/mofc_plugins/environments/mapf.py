"""Multi-agent path finding."""

import attrs
import numpy as np

import mofc
from mofc_plugins.environments.ranges import pick, span
from mofc_plugins.grid.environment import GridEnvironment
from mofc_plugins.grid.generators import scatter


@attrs.frozen(kw_only=True)
class MAPF(GridEnvironment):
    """Agents with unrelated starts and goals on a map of random obstacles."""

    side: tuple[int, ...] = span(16, 32, within=(2, mofc.MAX_SIDE))
    """The map's side."""
    agents: tuple[int, ...] = span(8, 16, within=(1, mofc.MAX_AGENTS))
    """The team's size."""
    density: tuple[float, ...] = span(0.0, 0.3, within=(0, 0.5))
    """The share of obstacles."""

    def draw(self, rng: np.random.Generator) -> mofc.Instance:
        side = pick(rng, self.side)
        obstacles = rng.random((side, side)) < rng.uniform(self.density[0], self.density[-1])
        return scatter(rng, obstacles, pick(rng, self.agents), step_limit=8 * side)

    def largest(self) -> tuple[int, int, int]:
        return self.agents[-1], self.side[-1], self.side[-1]
