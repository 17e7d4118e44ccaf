"""Replay of whole-team transitions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]

LEAST_PRIORITY = 1e-3


class Replay:
    """A ring of the latest steps of every world. A step's successor is the next one in the ring."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.added = 0
        self.arrays: Arrays = {}

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    @property
    def worlds(self) -> int:
        return self.arrays["truncated"].shape[1]

    def add(self, step: Mapping[str, np.ndarray]) -> None:
        """Store arrays [W, ...], with `truncated` among them."""
        for key, value in step.items():
            if key not in self.arrays:
                self.arrays[key] = np.zeros((self.capacity, *value.shape), dtype=value.dtype)
            self.arrays[key][self.added % self.capacity] = value
        self.added += 1

    def sample(self, rng: np.random.Generator, count: int) -> tuple[Arrays, Arrays]:
        """Steps and their successors, never one that was cut short: its successor is lost."""
        rows = np.arange(self.added - len(self), self.added - 1) % self.capacity
        usable, width = np.flatnonzero(~self.arrays["truncated"][rows]), self.worlds
        index, worlds = np.divmod(rng.choice(usable, count, p=self._chances(rows, usable)), width)
        now, later = rows[index], (rows[index] + 1) % self.capacity
        return (
            {key: array[now, worlds] for key, array in self.arrays.items()}
            | {"place": now * width + worlds},
            {key: array[later, worlds] for key, array in self.arrays.items()},
        )

    def _chances(self, rows: np.ndarray, usable: np.ndarray) -> np.ndarray | None:
        return None

    def latest(self, length: int) -> Arrays:
        """Every world's last steps, [length, W, ...]."""
        rows = np.arange(self.added - length, self.added) % self.capacity
        return {key: array[rows] for key, array in self.arrays.items()}

    def state_dict(self) -> dict[str, Any]:
        return {"added": self.added, "arrays": self.arrays}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.added, self.arrays = state["added"], dict(state["arrays"])


class PrioritisedReplay(Replay):
    """Steps are drawn more often the larger their errors (Schaul et al. 2016).

    A new step has the highest priority there is.
    """

    def add(self, step: Mapping[str, np.ndarray]) -> None:
        highest = self.arrays["priority"].max() if self.added else 1.0
        super().add({**step, "priority": np.full(len(step["truncated"]), highest)})

    def prioritise(self, places: np.ndarray, errors: np.ndarray) -> None:
        self.arrays["priority"].flat[places] = errors + LEAST_PRIORITY

    def _chances(self, rows: np.ndarray, usable: np.ndarray) -> np.ndarray:
        priorities = self.arrays["priority"][rows].ravel()[usable]
        return priorities / priorities.sum()


class SequenceReplay(PrioritisedReplay):
    """Runs of consecutive steps. A run may pass from one episode into the next."""

    def draw(
        self, rng: np.random.Generator, count: int, length: int, scored: slice, power: float
    ) -> tuple[Arrays, np.ndarray]:
        """Runs [length, count, ...], and the chance [count] that each had of being drawn.

        That follows the mean priority of its `scored` steps, to a `power`. `place` is among the
        arrays, for `prioritise`.
        """
        oldest, worlds = self.added - len(self), self.worlds
        priorities = self.arrays["priority"][np.arange(oldest, self.added) % self.capacity]
        starts = len(self) - length + 1
        chances = np.sum([priorities[t : t + starts] for t in range(length)[scored]], axis=0)
        chances = chances.ravel() ** power
        chances /= chances.sum()
        drawn = rng.choice(len(chances), count, p=chances)
        start, world = np.divmod(drawn, worlds)
        rows = (oldest + start + np.arange(length)[:, None]) % self.capacity
        # Early in a curriculum, most places for agents are empty in every world.
        team = slice(1 + self.arrays["present"][rows, world].nonzero()[2].max(initial=0))
        runs = {
            key: array[rows, world, team] if array.ndim > 2 else array[rows, world]
            for key, array in self.arrays.items()
        }
        return {**runs, "place": rows * worlds + world}, chances[drawn]
