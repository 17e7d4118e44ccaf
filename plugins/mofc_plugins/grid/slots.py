"""Where a formation stands, given where its agents are."""

import numpy as np


def median_offsets(offsets: np.ndarray, present: np.ndarray) -> np.ndarray:
    """[W, 2]: the per-axis median of the present agents' offsets, int [W, A, 2].

    An even team gets the midpoint of its two middle values, so that no direction is favoured.
    """
    ranked = np.where(present[:, None], offsets.swapaxes(1, 2), np.iinfo(np.int32).max)
    ranked.sort()
    worlds, agents = np.arange(len(offsets)), present.sum(axis=1)
    return (ranked[worlds, :, (agents - 1) // 2] + ranked[worlds, :, agents // 2]) / 2
