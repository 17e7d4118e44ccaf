"""Observations of any Gymnasium space as vectors of about unit size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

import mofc

MAX_LEVELS = 16
MAX_ONE_HOT = 4096
"""A box of whole numbers is one-hot if it has few levels, and that leaves it this narrow."""
UNBOUNDED = 1e6


def vectors(space: spaces.Space, samples: Sequence[Any]) -> np.ndarray:
    """float [samples, F]."""
    if isinstance(space, spaces.Tuple | spaces.Dict):
        parts = space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
        return np.hstack([vectors(part, [one[key] for one in samples]) for key, part in parts])
    if isinstance(space, spaces.Box):
        return _box(space, np.reshape(samples, (len(samples), -1)))
    if not space.is_np_flattenable:
        raise mofc.InputError(
            f"Observations in {space} have no fixed size. Wrap the environment so that they do."
        )
    return np.array([spaces.flatten(space, one) for one in samples])


def _box(space: spaces.Box, values: np.ndarray) -> np.ndarray:
    low = space.low.ravel().astype(float)
    span = space.high.ravel() - low
    levels = span.max() + 1
    if space.dtype.kind in "iu" and levels <= min(MAX_LEVELS, MAX_ONE_HOT / len(low)):
        return ((values - low)[..., None] == np.arange(levels)).reshape(len(values), -1)
    bounded = (span > 0) & (span < UNBOUNDED)
    scaled = 2 * (values - np.where(bounded, low, 0)) / np.where(bounded, span, 1) - 1
    return np.where(bounded, scaled, np.arcsinh(values, dtype=float))
