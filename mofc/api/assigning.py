"""Giving interchangeable robots their goals."""

import attrs
import numpy as np
from scipy.optimize import linear_sum_assignment

from mofc.composition.parts import make
from mofc.errors import InputError
from mofc.evaluation.scoring import GRID
from mofc.problem.instance import Instance

MAX_ASSIGNED = 3000
OUT_OF_REACH = 1e9


def assign(instance: Instance) -> Instance:
    """The instance with its goals dealt out anew, by the least total distance round obstacles.

    A far formation has many such deals. Of those, it takes the one that best keeps the shape.
    """
    if instance.agents > MAX_ASSIGNED or instance.changes or instance.errands is not None:
        raise InputError(
            f"Goals are assigned only if they are fixed, and at most {MAX_ASSIGNED:,}."
        )
    each_start = instance.starts[:, None].repeat(instance.agents, axis=1)
    distances = make("environment", GRID).distances(instance, each_start).astype(float)
    starts, goals = (cells - cells.mean(axis=0) for cells in (instance.starts, instance.goals))
    astray = np.square(starts[:, None] - goals).sum(axis=2)
    ties = astray / (1 + instance.agents * astray.max())  # which add up to less than one step
    _, order = linear_sum_assignment(distances.clip(max=OUT_OF_REACH) + ties)
    return attrs.evolve(instance, goals=instance.goals[order])
