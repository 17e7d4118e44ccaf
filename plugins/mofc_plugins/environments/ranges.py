"""Options that give the least and the most of something."""

from typing import Any

import attrs
import numpy as np


def span(least: float, most: float, *, within: tuple[float, float]) -> Any:
    """A field of one value, or of two between which values are drawn."""

    def check(_: object, field: attrs.Attribute, value: tuple[float, ...]) -> None:
        if len(value) not in (1, 2) or not within[0] <= value[0] <= value[-1] <= within[1]:
            raise ValueError(
                f"'{field.name}' must be one number or [least, most], "
                f"from {within[0]} to {within[1]}: {list(value)}"
            )

    return attrs.field(default=(least, most), validator=check)


def pick(rng: np.random.Generator, values: tuple[int, ...], least: int = 0) -> int:
    return int(rng.integers(max(values[0], least), values[-1], endpoint=True))
