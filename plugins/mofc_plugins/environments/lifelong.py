"""Path finding without an end."""

import attrs
import numpy as np
from attrs.validators import gt

import mofc
from mofc_plugins.environments.mapf import MAPF
from mofc_plugins.grid.generators import with_errands


@attrs.frozen(kw_only=True)
class Lifelong(MAPF):
    """As mapf, but an agent gets a new goal whenever it arrives."""

    step_limit: int = attrs.field(default=256, validator=gt(0))
    """The steps in an episode."""

    def draw_within(self, rng: np.random.Generator, reach: float) -> mofc.Instance:
        return with_errands(rng, super().draw_within(rng, reach))
