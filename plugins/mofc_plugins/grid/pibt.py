"""PIBT (Okumura et al. 2022): one joint move without collisions, from each agent's ranked moves."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOBODY, NOWHERE
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.lean import lean

AHEAD, BEHIND = range(2)


class Pushes(NamedTuple):
    """What the push loop works on."""

    candidates: np.ndarray
    """int32 (agents, 5), vertices, best first; NOWHERE is passed over."""
    partners: np.ndarray
    """int32 (agents, 2), whom to swap with, AHEAD and BEHIND, or NOBODY."""
    occupant: np.ndarray
    """int32 (vertices,), the agent on each vertex, or NOBODY."""
    reserved: np.ndarray
    """bool (vertices,), where agents have decided to go."""
    pusher: np.ndarray
    """int32 (agents,), overwritten with who pushed each agent, or NOBODY."""
    tried: np.ndarray
    """int32 (agents,), overwritten with the number of candidates that each agent tried."""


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
    there: int32 (agents,), any moves that are fixed, which must fit together, and else NOWHERE.
        It is filled with the next vertices.
    """
    agents = len(here)
    partners = np.full((agents, 2), NOBODY, dtype=np.int32)
    pusher, tried = np.empty(agents, dtype=np.int32), np.empty(agents, dtype=np.int32)
    for vertex in there:
        if vertex != NOWHERE:
            reserved[vertex] = True
    push(Pushes(candidates, partners, occupant, reserved, pusher, tried), here, order, there)


@lean
def push(pushes: Pushes, here: np.ndarray, order: np.ndarray, there: np.ndarray) -> bool:
    """Decide, in order, each agent whose `there` is NOWHERE; then clear `pushes.reserved`.

    The other agents' moves are fixed, and reserved by the caller. False if such a move takes the
    vertex of an agent that cannot leave it, so that the two collide.
    """
    candidates, partners, occupant, reserved, pusher, tried = pushes
    pusher[:], tried[:] = NOBODY, 0
    fits = True
    for first in order:
        if there[first] != NOWHERE:
            continue
        agent, partner = first, _turn_to_swap(candidates, partners, there, first)
        while agent != NOBODY:
            if tried[agent] == candidates.shape[1]:
                # It stays, and takes over the reservation of whoever pushed it.
                fits &= agent != first or not reserved[here[agent]]
                there[agent], reserved[here[agent]] = here[agent], True
                agent = pusher[agent]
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
            pusher[other], agent = agent, other
            _turn_to_swap(candidates, partners, there, agent)
        backed_out = partner != NOBODY and tried[first] == 1 and not reserved[here[first]]
        if backed_out and there[partner] == NOWHERE:
            there[partner], reserved[here[first]] = here[first], True
    for vertex in there:
        reserved[vertex] = False
    return fits


@lean
def _turn_to_swap(
    candidates: np.ndarray, partners: np.ndarray, there: np.ndarray, agent: int
) -> int:
    """The agent's partner in a swap, or NOBODY. With one, it tries its worst candidate first."""
    partner = partners[agent, AHEAD]
    if partner == NOBODY or there[partner] != NOWHERE:
        partner = partners[agent, BEHIND]
    if partner != NOBODY:
        ranked, low, high = candidates[agent], 0, candidates.shape[1] - 1
        while ranked[high] == NOWHERE:
            high -= 1
        while low < high:
            ranked[low], ranked[high] = ranked[high], ranked[low]
            low, high = low + 1, high - 1
    return partner


@kernel
def first_priorities(distances: np.ndarray) -> np.ndarray:
    """Priorities below 1 from each agent's distance to its goal: the farthest goes first."""
    return distances / (distances.max() + 1.0)


@kernel
def age_priorities(priorities: np.ndarray, here: np.ndarray, goals: np.ndarray) -> None:
    """After a step, raise the priority of each agent off its goal and reset the others'."""
    for agent, priority in enumerate(priorities):
        priorities[agent] = priority % 1 if here[agent] == goals[agent] else priority + 1
