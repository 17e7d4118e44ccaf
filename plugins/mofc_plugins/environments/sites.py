"""Environments that can draw their tasks on a user's own maps."""

import copy
from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from mofc_plugins.grid.environment import GridEnvironment


@attrs.frozen(kw_only=True)
class OnSites(GridEnvironment):
    """A subclass draws on the `sites`, if there are any, in place of maps of its own making."""

    sites: tuple[np.ndarray, ...] = attrs.field(default=(), init=False, eq=False, repr=False)

    def on_maps(self, maps: Sequence[np.ndarray]) -> Self:
        placed = copy.copy(self)
        object.__setattr__(placed, "sites", tuple(maps))
        return placed

    def pick_site(self, rng: np.random.Generator) -> np.ndarray:
        return self.sites[rng.integers(len(self.sites))]

    def extent(self, side: int) -> tuple[int, int]:
        """The most rows and columns: the sites', or else the `side` of its own maps."""
        height, width = np.max([site.shape for site in self.sites] or [(side, side)], axis=0)
        return int(height), int(width)
