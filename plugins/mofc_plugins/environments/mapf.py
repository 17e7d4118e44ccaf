"""Multi-agent path finding."""

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge, gt, in_, le, min_len, optional

import mofc
from mofc_plugins.environments.ranges import pick, span
from mofc_plugins.environments.sites import OnSites
from mofc_plugins.grid.curriculum import Course, Curriculum
from mofc_plugins.grid.generators import scatter


def _known_family(part: object, field: attrs.Attribute, family: str) -> None:
    from mofc_plugins.grid.maps import FAMILIES

    in_(list(FAMILIES))(part, field, family)


@attrs.frozen(kw_only=True)
class MAPF(OnSites):
    """Agents with unrelated starts and goals, on generated maps."""

    maps: tuple[str, ...] = attrs.field(default=("random",), validator=min_len(1))
    """The families drawn from: random, rooms, maze, warehouse, caves. Repeat one to favour it."""
    by_world: bool = False
    """Whether world w keeps to family w mod their number, as reptile's tasks need."""
    side: tuple[int, ...] = span(16, 32, within=(2, mofc.MAX_SIDE))
    """The map's side."""
    agents: tuple[int, ...] = span(8, 16, within=(1, mofc.MAX_AGENTS))
    """The team's size."""
    crowding: float = attrs.field(default=0.5, validator=[gt(0), le(1)])
    """The largest share of the free cells that a team fills. A larger team is cut down to it."""
    density: tuple[float, ...] = span(0.0, 0.3, within=(0, 0.5))
    """The share of obstacles on a random map, whose largest connected part is then kept."""
    density_mode: float | None = attrs.field(default=None, validator=optional(ge(0)))
    """If given, the density is triangular with this mode, and otherwise uniform."""
    step_limit: int = attrs.field(default=0, validator=ge(0))
    """The most steps in an episode; 0 for eight times the map's side."""
    curriculum: Curriculum = attrs.Factory(Curriculum)

    def __attrs_post_init__(self) -> None:
        if self.maps != ("random",):  # solving loads this class too, and need not import scipy
            deep_iterable(_known_family)(self, attrs.fields(MAPF).maps, self.maps)
        mode = self.density_mode
        if mode is not None and not self.density[0] <= mode <= self.density[-1]:
            raise ValueError(f"'density_mode' must lie within the 'density' of {self.density}")

    def course(self) -> Course:
        return Course(self.curriculum)

    def in_world(self, world: int) -> MAPF:
        if self.sites or not self.by_world:
            return self
        return attrs.evolve(self, maps=(self.maps[world % len(self.maps)],))

    def draw(self, rng: np.random.Generator) -> mofc.Instance:
        return self.draw_within(rng, 1.0)

    def draw_within(self, rng: np.random.Generator, reach: float) -> mofc.Instance:
        side, agents = (pick(rng, _opened(sizes, reach)) for sizes in (self.side, self.agents))
        obstacles = self.pick_site(rng) if self.sites else self._map(rng, side)
        room = max(1, int(self.crowding * np.count_nonzero(~obstacles)))
        return scatter(
            rng, obstacles, min(agents, room), self.step_limit or 8 * max(obstacles.shape)
        )

    def _map(self, rng: np.random.Generator, side: int) -> np.ndarray:
        from mofc_plugins.grid import maps

        family = self.maps[rng.integers(len(self.maps))]
        if family != "random":
            return maps.FAMILIES[family](rng, side, side)
        least, mode, most = self.density[0], self.density_mode, self.density[-1]
        uniform = mode is None or least == most
        density = rng.uniform(least, most) if uniform else rng.triangular(least, mode or 0, most)
        return maps.random(rng, side, side, density)

    def largest(self) -> tuple[int, int, int]:
        return self.agents[-1], *self.extent(self.side[-1])


def _opened(sizes: tuple[int, ...], reach: float) -> tuple[int, int]:
    return sizes[0], sizes[0] + round(reach * (sizes[-1] - sizes[0]))
