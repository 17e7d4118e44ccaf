"""PIBT (Okumura et al. 2022): one joint move without collisions, from each agent's ranked moves."""

import numpy as np

from mofc_plugins.grid.graph import NOBODY, NOWHERE
from mofc_plugins.grid.kernel import kernel


@kernel
def resolve(
    here: np.ndarray,
    candidates: np.ndarray,
    order: np.ndarray,
    occupant: np.ndarray,
    reserved: np.ndarray,
    there: np.ndarray,
) -> None:
    """Give each agent the best candidate that it can take, pushing others out of its way.

    here: int32 (agents,), each agent's vertex.
    candidates: int32 (agents, 5), vertices, best first; NOWHERE is passed over.
    order: int (agents,), the agents by falling priority.
    occupant: int32 (vertices,), the agent on each vertex, or NOBODY.
    reserved: bool (vertices,), all False, and left so.
    there: int32 (agents,), overwritten with the next vertices.
    """
    there[:] = NOWHERE
    pushers = np.empty(len(here), dtype=np.int32)
    tried = np.zeros(len(here), dtype=np.int32)
    for first in order:
        if there[first] != NOWHERE:
            continue
        pushers[0], depth = first, 1
        while depth:
            agent = pushers[depth - 1]
            if tried[agent] == candidates.shape[1]:
                # It stays, and takes over the reservation of whoever pushed it.
                there[agent], reserved[here[agent]] = here[agent], True
                depth -= 1
                continue
            target = candidates[agent, tried[agent]]
            tried[agent] += 1
            if target == NOWHERE or reserved[target]:
                continue
            other = occupant[target]
            if other != NOBODY and there[other] == here[agent]:
                continue
            there[agent], reserved[target] = target, True
            if other == NOBODY or there[other] != NOWHERE:
                break
            pushers[depth] = other
            depth += 1
    for vertex in there:
        reserved[vertex] = False


@kernel
def first_priorities(distances: np.ndarray) -> np.ndarray:
    """Priorities below 1 from each agent's distance to its goal: the farthest goes first."""
    return distances / (distances.max() + 1.0)


@kernel
def age_priorities(priorities: np.ndarray, here: np.ndarray, goals: np.ndarray) -> None:
    """After a step, raise the priority of each agent off its goal and reset the others'."""
    for agent, priority in enumerate(priorities):
        priorities[agent] = priority % 1 if here[agent] == goals[agent] else priority + 1
