"""How likely an agent is to finish last, as far as it can tell from the map and its own trip."""

import numpy as np

from mofc_plugins.grid.distances import distances_to
from mofc_plugins.grid.graph import UNREACHABLE, graph_of, largest_part

LONG_TRIP, SPREAD = 0.7, 0.04
"""In diameters. The longest of a few dozen random trips is seldom much shorter than this."""


def diameter(obstacles: np.ndarray, _: np.ndarray) -> np.ndarray:
    """About the longest shortest path in the map's largest part, by two searches; at least 1."""
    graph = graph_of(obstacles)
    far = largest_part(graph)[:1]
    for _sweep in range(2):
        steps = distances_to(graph, far.astype(np.int32))[0]
        far = np.array([np.where(steps == UNREACHABLE, 0, steps).argmax()])
    return np.maximum(steps[far], 1)


def urgency(trips: np.ndarray) -> np.ndarray:
    """From 0 to 1, for trips' lengths in diameters."""
    return 1 / (1 + np.exp((LONG_TRIP - trips) / SPREAD))
