"""Random trips in formation, beyond the published protocol's corner-to-corner crossing."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.generators import ATTEMPTS
from mofc_plugins.grid.graph import components, graph_of, largest_part

PLACINGS = 8
"""A trip takes the farthest apart of this many random pairs of boxes."""
WALL_SPACING = 8


def trip_on(
    rng: np.random.Generator, obstacles: np.ndarray, agents: int, box: int
) -> mofc.Instance:
    """A random formation between two far boxes of any map, in any direction.

    Its slots are among the cells that are free in both boxes, and joined to each other.
    """
    graph, box = graph_of(obstacles), min(box, *obstacles.shape)
    usable = np.zeros(obstacles.shape, dtype=bool)
    usable[*graph.cells[largest_part(graph)].T] = True
    for _ in range(ATTEMPTS):
        pairs = rng.integers(np.subtract(obstacles.shape, box - 1), size=(PLACINGS, 2, 2))
        corners = pairs[abs(pairs[:, 0] - pairs[:, 1]).sum(axis=1).argmax()]
        first, last = (usable[row : row + box, col : col + box] for row, col in corners)
        if len(cells := np.argwhere(first & last)) >= agents and (corners[0] != corners[1]).any():
            starts, goals = corners[:, None] + rng.choice(cells, agents, replace=False)
            return mofc.Instance(obstacles, starts, goals, step_limit=4 * sum(obstacles.shape))
    raise mofc.InputError(
        f"The map has no two boxes of side {box} with room for the same formation of {agents}. "
        "Use fewer agents, a larger box or a larger map."
    )


def with_doorways(rng: np.random.Generator, instance: mofc.Instance, box: int) -> mofc.Instance:
    """A corner-to-corner task with walls across the way. Each has two doors, 2 to 4 cells wide."""
    side = len(instance.obstacles)
    for _ in range(ATTEMPTS):
        obstacles = instance.obstacles.copy()
        across = obstacles.T if rng.random() < 0.5 else obstacles
        for col in range(box + 2, side - box - 2, WALL_SPACING):
            across[:, col] = True
            for row, width in rng.integers((0, 2), (side - 3, 5), (2, 2)):
                across[row : row + width, col - 1 : col + 2] = False
        labels = components(graph_of(obstacles).successors)
        if labels[0] == labels[-1]:
            return attrs.evolve(instance, obstacles=obstacles)
    raise mofc.InputError("No map with doorways can be crossed. Lower the density.")


def with_second_formation(
    rng: np.random.Generator, instance: mofc.Instance, box: int, step: int
) -> mofc.Instance:
    """A corner-to-corner task whose goals are drawn anew in their box at a step."""
    cells = np.stack(np.divmod(rng.choice(box * box, instance.agents, replace=False), box), axis=1)
    return attrs.evolve(instance, changes={step: cells + len(instance.obstacles) - box})
