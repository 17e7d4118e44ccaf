"""Replay of whole-team transitions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]


class Replay:
    """A ring of the latest steps of every world. A step's successor is the next one in the ring."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.added = 0
        self.arrays: Arrays = {}

    def __len__(self) -> int:
        return min(self.added, self.capacity)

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
        usable = np.flatnonzero(~self.arrays["truncated"][rows])
        index, worlds = np.divmod(rng.choice(usable, count), self.arrays["truncated"].shape[1])
        now, later = rows[index], (rows[index] + 1) % self.capacity
        return (
            {key: array[now, worlds] for key, array in self.arrays.items()},
            {key: array[later, worlds] for key, array in self.arrays.items()},
        )

    def state_dict(self) -> dict[str, Any]:
        return {"added": self.added, "arrays": self.arrays}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.added, self.arrays = state["added"], dict(state["arrays"])
