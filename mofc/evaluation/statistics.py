"""Means with 95% intervals."""

import math
from statistics import NormalDist

import attrs
import numpy as np
from scipy.special import stdtrit


@attrs.frozen
class Estimate:
    """A mean, with its 95% interval where there is one."""

    mean: float
    low: float | None = None
    high: float | None = None


def mean_of(samples: np.ndarray) -> Estimate:
    """Student's t interval. For a paired comparison, give the differences."""
    count, mean = len(samples), float(np.mean(samples))
    if count < 2:
        return Estimate(mean)
    margin = float(stdtrit(count - 1, 0.975) * np.std(samples, ddof=1) / math.sqrt(count))
    return Estimate(mean, mean - margin, mean + margin)


def excess_of(samples: np.ndarray, bounds: np.ndarray) -> Estimate:
    """By how many percent the samples' mean exceeds their bounds', with a delta-method interval."""
    ratio = samples.mean() / bounds.mean()
    return mean_of(100 * (ratio - 1 + (samples - ratio * bounds) / bounds.mean()))


def share_of(hits: np.ndarray) -> Estimate:
    """Wilson's interval, which stays wide enough when every trial succeeds."""
    share, spread = float(np.mean(hits)), NormalDist().inv_cdf(0.975) ** 2 / hits.size
    centre = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Estimate(
        share, max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))
    )
