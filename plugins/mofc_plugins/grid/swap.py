"""PIBT's swap (Okumura 2023): spotting two agents that can pass only by leaving a corridor."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOBODY, NOWHERE, RIGHT, UP
from mofc_plugins.grid.lean import lean

JUNCTION = -2
"""In place of a corridor's next vertex, where there are several."""


class Scene(NamedTuple):
    """A team on a graph, heading for its goals."""

    successors: np.ndarray
    """int32 (vertices, 5), as in Graph."""
    goals: np.ndarray
    """int32 (agents,), vertices."""
    distances: np.ndarray
    """uint16 (agents, vertices), the steps to each agent's goal."""
    occupant: np.ndarray
    """int32 (vertices,), the agent on each vertex, or NOBODY."""


@lean
def find_partners(scene: Scene, agent: int, here: int, best: int) -> tuple[int, int]:
    """The agent ahead and the one behind that `agent`, bound for `best`, should draw back.

    Either may be NOBODY. Ahead stands one that it would push into a dead end. Behind stands one
    that would follow it into the corridor and then have to get past.
    """
    ahead = behind = NOBODY
    if best == here:
        return ahead, behind
    other = scene.occupant[best]
    if other != NOBODY and _must_pass(scene, agent, other, here, best):
        ahead = other
    for action in range(UP, RIGHT + 1):
        beside = scene.successors[here, action]
        if beside != NOWHERE and beside != best:
            other = scene.occupant[beside]
            if other != NOBODY and _must_pass(scene, other, agent, here, best):
                behind = other
    if (ahead != NOBODY or behind != NOBODY) and _reaches_junction(scene, best, here):
        return ahead, behind
    return NOBODY, NOBODY


@lean
def _must_pass(scene: Scene, pusher: int, pushed: int, back: int, front: int) -> bool:
    """Whether pushing along the corridor ends with the two still in each other's way."""
    distances = scene.distances
    while distances[pusher, front] < distances[pusher, back]:
        onward = _onward(scene, back, front)
        if onward == JUNCTION:
            return False
        if onward == NOWHERE:
            break
        back, front = front, onward
    return distances[pushed, back] < distances[pushed, front] and (
        distances[pusher, back] == 0 or distances[pusher, front] < distances[pusher, back]
    )


@lean
def _reaches_junction(scene: Scene, back: int, front: int) -> bool:
    """Whether the corridor that leads on from `back` through `front` has a place to pass."""
    origin = back
    while front >= 0 and front != origin:
        back, front = front, _onward(scene, back, front)
    return front == JUNCTION


@lean
def _onward(scene: Scene, back: int, front: int) -> int:
    """The vertex after `back` and `front`, or JUNCTION, or NOWHERE."""
    onward = NOWHERE
    for action in range(UP, RIGHT + 1):
        beside = scene.successors[front, action]
        if beside != NOWHERE and beside != back and not _is_plugged(scene, beside):
            if onward != NOWHERE:
                return JUNCTION
            onward = beside
    return onward


@lean
def _is_plugged(scene: Scene, vertex: int) -> bool:
    """Whether the vertex is a dead end that holds an agent on its goal."""
    agent = scene.occupant[vertex]
    if agent == NOBODY or scene.goals[agent] != vertex:
        return False
    exits = 0
    for action in range(UP, RIGHT + 1):
        exits += scene.successors[vertex, action] != NOWHERE
    return exits == 1
