"""Units for the objectives that the baseline seldom pays for, or never."""

import attrs
import numpy as np

import mofc

LEAST_RATE = 0.2
"""The least that a step of progress is worth in any objective, in its usual steps."""


def with_worthwhile_progress(setting: mofc.Setting) -> mofc.Setting:
    """Progress is worth something in every objective, so that no preference is content to wait.

    Where the baseline pays nothing on balance, or earns, it is worth a whole usual step.
    """
    least = setting.scales * np.where(setting.rates > 0, LEAST_RATE, 1)
    return attrs.evolve(setting, rates=np.maximum(setting.rates, least))


def sized_by(setting: mofc.Setting, signal: np.ndarray) -> mofc.Setting:
    """An objective that calibration never saw takes its size from its first `signal` [W, A, K]."""
    unseen = (setting.rates == 0) & (setting.scales == 1)
    if not (unseen.any() and (sizes := abs(signal).max(axis=(0, 1)) * unseen).any()):
        return setting
    scales = np.where(sizes > 0, sizes / 2, setting.scales)
    return attrs.evolve(setting, scales=scales, rates=setting.rates + LEAST_RATE * sizes / 2)
