"""Suite: fixed test instances. A plugin registers a function that returns one."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeAlias

import attrs
import numpy as np

from mofc.problem.instance import Instance
from mofc.problem.preference import Preference

Purpose: TypeAlias = Literal["training", "calibration", "validation", "suite"]


def random_stream(purpose: Purpose, *key: int) -> np.random.Generator:
    """A generator that shares nothing with any of another purpose or key."""
    seeds = np.random.SeedSequence(zlib.crc32(purpose.encode()), spawn_key=key)
    return np.random.default_rng(seeds)


@attrs.frozen
class Cell:
    """One setting of a suite, such as a map size with a team size."""

    label: str
    instance: Callable[[int], Instance]
    """The instance with a given index, always the same one."""
    preference: Preference | None = None
    """Set where the preference is part of the setting; the caller's does not replace it."""
    published: Mapping[str, Mapping[str, float]] = attrs.Factory(dict)
    """By method, its published `success` and its figure for each objective."""


@attrs.frozen
class Suite:
    """Cells to solve, and how their protocol scores them."""

    cells: Sequence[Cell]
    preference: Preference
    """The objectives to report, with the protocol's weights."""
    instances: int = 100
    """For each cell."""
    source: str = ""
    """Where the published figures come from."""
