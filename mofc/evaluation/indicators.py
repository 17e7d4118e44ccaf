"""How good a set of cost vectors [points, K] is. Lower costs are better."""

import itertools
import math

import moocore
import numpy as np

UTILITY_WEIGHTS = 1001
"""The fewest weights that expected utility is averaged over."""


def lattice(objectives: int, least: int) -> np.ndarray:
    """[N, K], the coarsest even lattice of weights with N ≥ `least`. It includes the corners."""
    if objectives == 1:
        return np.ones((1, 1))
    bars = objectives - 1
    parts = next(n for n in itertools.count(1) if math.comb(n + bars, bars) >= least)
    cuts = np.array(list(itertools.combinations(range(parts + bars), bars)))
    return (np.diff(cuts, prepend=-1, append=parts + bars) - 1) / parts


def nondominated(costs: np.ndarray) -> np.ndarray:
    """bool [points]. Equal points share their verdict."""
    if costs.shape[1] == 1 or not len(costs):
        return costs[:, 0] == costs.min(initial=np.inf)
    return moocore.is_nondominated(costs, keep_weakly=True)


def hypervolume(costs: np.ndarray, reference: np.ndarray) -> float:
    """The volume that the points dominate, up to the reference. A point beyond it adds none."""
    return float(moocore.hypervolume(costs, ref=reference)) if len(costs) else 0.0


def expected_utility(costs: np.ndarray) -> float | None:
    """Minus the least weighted cost, averaged over weights. Concave points add nothing to it."""
    if not len(costs):
        return None
    return -float((lattice(costs.shape[1], UTILITY_WEIGHTS) @ costs.T).min(axis=1).mean())


def reference_beyond(costs: np.ndarray) -> np.ndarray:
    """[K], past the worst of each objective by a tenth of its range, or by 1 if it has none."""
    ranges = np.ptp(costs, axis=0)
    return costs.max(axis=0) + np.where(ranges > 1e-9, ranges / 10, 1)
