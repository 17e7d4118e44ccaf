"""Random instances."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.graph import components, graph_of, largest_part

ATTEMPTS = 1000
ERRANDS = 64


def formation_instance(
    rng: np.random.Generator, side: int, agents: int, box: int = 9, density: float = 0.1
) -> mofc.Instance:
    """A random formation that crosses from a free box at the top left to one at the bottom right.

    This is the protocol of Lin (2023), with a limit of 4 × side steps. A map on which the boxes
    are cut off from each other is drawn again.
    """
    outside = np.ones((side, side), dtype=bool)
    outside[:box, :box] = outside[-box:, -box:] = False
    spots = np.flatnonzero(outside)
    starts = np.stack(np.divmod(rng.choice(box * box, agents, replace=False), box), axis=1)
    for _ in range(ATTEMPTS):
        obstacles = np.zeros((side, side), dtype=bool)
        obstacles.flat[rng.choice(spots, int(density * len(spots)), replace=False)] = True
        labels = components(graph_of(obstacles).successors)
        if labels[0] == labels[-1]:
            return mofc.Instance(obstacles, starts, starts + side - box, step_limit=4 * side)
    raise mofc.InputError(f"At density {density:.2f} no map can be crossed. Lower the density.")


def scatter(
    rng: np.random.Generator, obstacles: np.ndarray, agents: int, step_limit: int | None = None
) -> mofc.Instance:
    """Distinct uniform starts and distinct uniform goals in the map's largest connected part."""
    mofc.check_limits(len(obstacles), obstacles.shape[1], agents)
    graph = graph_of(obstacles)
    cells = graph.cells[largest_part(graph)]
    if agents > len(cells):
        raise mofc.InputError(
            f"{agents} agents do not fit the map's largest connected part, of {len(cells)} cells. "
            "Use fewer agents or a larger map."
        )
    # Starts and goals differ from each other too, where there is room for that.
    if 2 * agents <= len(cells):
        starts, goals = rng.choice(cells, (2, agents), replace=False)
    else:
        starts, goals = (rng.choice(cells, agents, replace=False) for _ in range(2))
    return mofc.Instance(obstacles, starts, goals, step_limit=step_limit)


def with_errands(rng: np.random.Generator, instance: mofc.Instance) -> mofc.Instance:
    """The task as a lifelong one. Each agent has its own stream of uniform goals within reach."""
    graph = graph_of(instance.obstacles)
    labels = components(graph.successors)
    cells = np.flatnonzero(labels == labels[graph.vertices(instance.starts[0])])
    if len(cells) < 3:
        raise mofc.InputError("A lifelong task needs at least three free cells. Use a larger map.")
    goals = starts = cells.searchsorted(graph.vertices(instance.starts))[:, None]
    while (goals == starts).any():
        goals = rng.choice(len(cells), starts.shape, replace=False)
    # Each stop lies some way round the list of cells from the last, so that none repeats it.
    stops = (goals + rng.integers(1, len(cells), (len(goals), ERRANDS)).cumsum(axis=1)) % len(cells)
    while (repeats := (stops[:, -1] == stops[:, 0]) | (stops[:, -1] == stops[:, -2])).any():
        stops[repeats, -1] = rng.integers(len(cells), size=repeats.sum())
    places = graph.cells[cells]
    return attrs.evolve(instance, goals=places[goals[:, 0]], errands=places[stops])
