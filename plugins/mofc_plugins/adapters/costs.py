"""The objectives of outside environments: their rewards, negated."""

from typing import ClassVar

import numpy as np

import mofc


class OutsideCost(mofc.Objective):
    """Names one entry of a reward vector. The environment, not this class, works it out."""

    index: ClassVar[int]

    def cost(self, step: mofc.Step) -> np.ndarray:
        raise mofc.InputError(
            "It is an outside environment's reward, which a grid does not have. "
            "Use an objective such as time"
        )


def outside_cost(index: int) -> type[OutsideCost]:
    """The objective for `reward[index]`, to register under any name."""
    summary = f"Minus reward[{index}] of an outside environment."
    return type(f"Cost{index}", (OutsideCost,), {"index": index, "__doc__": summary})
