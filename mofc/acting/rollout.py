"""One episode in each of some worlds, summed up."""

import attrs
import numpy as np

from mofc.acting.driver import Driver
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Worlds
from mofc.problem.preference import Preference


@attrs.frozen(eq=False)
class Rollout:
    """Totals for each world's episode, averaged over its agents."""

    solved: np.ndarray
    """bool [W]."""
    steps: np.ndarray
    """[W]."""
    figures: np.ndarray
    """[W, K]."""
    signal: np.ndarray
    """[W, K]."""
    squares: np.ndarray
    """[W, K], the signal's squares."""
    progress: np.ndarray
    """[W]."""


def roll_out(actor: Actor, worlds: Worlds, preference: Preference) -> Rollout:
    count = len(worlds.present)
    driver, running = Driver(actor, worlds), np.ones(count, dtype=bool)
    weights = np.tile([preference.get(name, 0) for name in actor.objectives], (count, 1))
    figures = team_mean(worlds.accrued, worlds.present)
    signal, squares = np.zeros((2, *figures.shape))
    solved, (steps, progress) = ~running, np.zeros((2, count))
    while running.any():
        outcome = driver.step(weights).outcome
        present = worlds.present & running[:, None]
        figures += team_mean(outcome.costs, present)
        signal += team_mean(outcome.signal, present)
        squares += team_mean(outcome.signal**2, present)
        progress += team_mean(outcome.progress[..., None], present)[:, 0]
        steps += running
        solved |= running & outcome.terminated
        running &= ~outcome.ended
        driver.retire(~running)
    return Rollout(solved, steps, figures, signal, squares, progress)


def team_mean(values: np.ndarray, present: np.ndarray) -> np.ndarray:
    """[W, K] from values [W, A, K]; 0 for a world with nobody present."""
    total = np.einsum("wak,wa->wk", values, present)
    return total / np.maximum(present.sum(axis=1, keepdims=True), 1)
