"""One fixed task."""

import attrs
import numpy as np
from attrs.validators import ge, gt, le

import mofc
from mofc_plugins.grid.environment import GridEnvironment
from mofc_plugins.grid.generators import scatter


@attrs.frozen(kw_only=True)
class Puzzle(GridEnvironment):
    """The same small task in every episode."""

    map: tuple[str, ...] = ("...", "#.#")
    """The rows, with . for a free cell."""
    starts: tuple[tuple[int, int], ...] = ((0, 0), (0, 2))
    """Each agent's [row, col]."""
    goals: tuple[tuple[int, int], ...] = ((0, 2), (0, 0))
    """Each agent's [row, col]."""
    step_limit: int = attrs.field(default=100, validator=gt(0))
    """The most steps in an episode."""
    roam: float = attrs.field(default=0.0, validator=[ge(0), le(1)])
    """The share of training episodes that start from random cells, so that all get explored."""

    def __attrs_post_init__(self) -> None:
        self.largest()

    def draw(self, rng: np.random.Generator | None = None) -> mofc.Instance:
        obstacles = [[cell != "." for cell in row] for row in self.map]
        return mofc.Instance(obstacles, self.starts, self.goals, step_limit=self.step_limit)

    def draw_within(self, rng: np.random.Generator, reach: float) -> mofc.Instance:
        instance = self.draw()
        if self.roam and rng.random() < self.roam:
            starts = scatter(rng, instance.obstacles, instance.agents).starts
            return attrs.evolve(instance, starts=starts)
        return instance

    def largest(self) -> tuple[int, int, int]:
        instance = self.draw()
        return instance.agents, len(instance.obstacles), instance.obstacles.shape[1]
