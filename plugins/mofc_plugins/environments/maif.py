"""Moving agents in formation."""

import math

import attrs
import numpy as np
from attrs.validators import ge, le

import mofc
from mofc_plugins.environments.ranges import pick, span
from mofc_plugins.environments.sites import OnSites
from mofc_plugins.grid.generators import formation_instance
from mofc_plugins.grid.trips import trip_on, with_doorways


@attrs.frozen(kw_only=True)
class MAiF(OnSites):
    """A random formation crosses a cluttered map from corner to corner, in any of the four ways."""

    side: tuple[int, ...] = span(22, 32, within=(2, mofc.MAX_SIDE))
    """The map's side."""
    agents: tuple[int, ...] = span(10, 20, within=(1, mofc.MAX_AGENTS))
    """The team's size."""
    box: tuple[int, ...] = span(6, 9, within=(1, mofc.MAX_SIDE))
    """The side of the free corner boxes that hold the formation."""
    density: tuple[float, ...] = span(0.08, 0.14, within=(0, 0.35))
    """The share of obstacles outside the boxes."""
    disorder: float = attrs.field(default=0.0, validator=[ge(0), le(1)])
    """The share of episodes in which some agents, or all, start away from their slots."""
    doorways: float = attrs.field(default=0.0, validator=[ge(0), le(1)])
    """The share of episodes with walls across the way, whose doors are narrower than the team."""

    def __attrs_post_init__(self) -> None:
        if self.agents[-1] > self.box[-1] ** 2:
            raise ValueError(f"{self.agents[-1]} agents do not fit a 'box' of side {self.box[-1]}")
        if self.side[0] <= self.box[-1]:
            raise ValueError(f"'side' must be above the 'box' side of {self.box[-1]}")

    def draw(self, rng: np.random.Generator) -> mofc.Instance:
        side, agents = pick(rng, self.side), pick(rng, self.agents)
        box = pick(rng, self.box, least=math.ceil(math.sqrt(agents)))
        if self.sites:
            return trip_on(rng, self.pick_site(rng), agents, box)
        density = rng.uniform(self.density[0], self.density[-1])
        instance = formation_instance(rng, side, agents, box, density)
        if self.doorways and rng.random() < self.doorways:
            instance = with_doorways(rng, instance, box)
        starts = instance.starts.copy()
        if rng.random() < self.disorder:
            _displace_some(rng, starts, box)
        mirrored = rng.random(2) < 0.5
        return attrs.evolve(
            instance,
            obstacles=np.flip(instance.obstacles, tuple(np.flatnonzero(mirrored).tolist())),
            starts=np.where(mirrored, side - 1 - starts, starts),
            goals=np.where(mirrored, side - 1 - instance.goals, instance.goals),
        )

    def largest(self) -> tuple[int, int, int]:
        return self.agents[-1], *self.extent(self.side[-1])


def _displace_some(rng: np.random.Generator, starts: np.ndarray, box: int) -> None:
    for agent in rng.integers(len(starts), size=rng.choice((3, 3 * len(starts)))):
        cell = rng.integers(box, size=2)
        if not (starts == cell).all(axis=1).any():
            starts[agent] = cell
