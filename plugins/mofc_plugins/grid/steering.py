"""PIBT as a planner: agents rank their moves by distance to goal, and push to get them.

Ties go to the move that hinders fewer neighbours, then to the one that has cost the agents it
pushed less (Okumura and Nagai 2025), then to chance.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import ACTIONS, NOBODY, NOWHERE, RIGHT, UP
from mofc_plugins.grid.lean import dice_from, lean, roll
from mofc_plugins.grid.pibt import AHEAD, BEHIND, Pushes, push
from mofc_plugins.grid.swap import Scene, find_partners

REGRET_RATE = 0.9
"""How far one trial moves a regret toward what it saw."""


class Steering(NamedTuple):
    """All that `steer` needs, for one team on one graph."""

    scene: Scene
    pushes: Pushes
    keys: np.ndarray
    """int64 (agents, 5), by action: distance, hindrance, regret and chance as one number."""
    regrets: np.ndarray
    """float32 (agents, 5), by action: the steps lost by the agents that it pushed."""
    dice: np.ndarray
    swap: bool
    skip: float
    """The share of swaps passed up, so that two agents cannot repeat a failing one forever."""
    hindrance: bool
    trials: int
    """For `steer`, as the options ask."""


def steering_for(
    successors: np.ndarray,
    goals: np.ndarray,
    distances: np.ndarray,
    seed: int = 0,
    *,
    swap: bool = True,
    skip: float = 0.0,
    hindrance: bool = True,
    regret: bool = True,
) -> Steering:
    """Goals and distances are not copied, so they may change between steps."""
    agents, vertices = len(goals), len(successors)
    occupant = np.full(vertices, NOBODY, dtype=np.int32)
    pushes = Pushes(
        candidates=np.empty((agents, ACTIONS), dtype=np.int32),
        partners=np.full((agents, 2), NOBODY, dtype=np.int32),
        occupant=occupant,
        reserved=np.zeros(vertices, dtype=bool),
        pusher=np.empty(agents, dtype=np.int32),
        tried=np.empty(agents, dtype=np.int32),
    )
    keys = np.empty((agents, ACTIONS), dtype=np.int64)
    regrets = np.empty((agents, ACTIONS), dtype=np.float32)
    scene = Scene(successors, goals, distances, occupant)
    return Steering(
        scene,
        pushes,
        keys,
        regrets,
        dice_from(seed),
        swap,
        float(skip),
        hindrance,
        3 if regret else 1,
    )


@lean
def steer(
    steering: Steering,
    here: np.ndarray,
    order: np.ndarray,
    fixed: np.ndarray,
    there: np.ndarray,
    trials: int,
) -> bool:
    """One joint move toward the goals, from any positions.

    here: int32 (agents,), distinct vertices.
    order: int32 (agents,), the agents by falling priority.
    fixed: int32 (agents,), where an agent must go, or NOWHERE. These moves must not collide.
    there: int32 (agents,), overwritten with the next vertices.
    trials: runs of the step. All but the last only learn regrets.

    False if a fixed move runs into an agent that cannot give way; a fixed wait never does.
    """
    occupant, agents = steering.scene.occupant, len(here)
    for agent in range(agents):
        occupant[here[agent]] = agent
    for agent in range(agents):
        _score_moves(steering, agent, here[agent])
    steering.regrets[:] = 0
    for trial in range(trials):
        if trial:
            _learn_regrets(steering, here, there)
        for agent in range(agents):
            _rank_moves(steering, agent, here[agent])
            there[agent] = fixed[agent]
            if fixed[agent] != NOWHERE:
                steering.pushes.reserved[fixed[agent]] = True
        fits = push(steering.pushes, here, order, there)
    for vertex in here:
        occupant[vertex] = NOBODY
    return fits


@lean
def _score_moves(steering: Steering, agent: int, here: int) -> None:
    """Fill the agent's keys: distance from bit 40, hindrance from 36, chance below 20."""
    successors, _, distances, occupant = steering.scene
    keys = steering.keys[agent]
    for action in range(ACTIONS):
        target = successors[here, action]
        distance = 1 << 16 if target == NOWHERE else np.int64(distances[agent, target])
        keys[action] = distance << 40 | roll(steering.dice, 1 << 16) << 3 | action
    if not steering.hindrance:
        return
    for side in range(UP, RIGHT + 1):
        beside = successors[here, side]
        other = NOBODY if beside == NOWHERE else occupant[beside]
        if other == NOBODY:
            continue
        for action in range(ACTIONS):
            target = successors[here, action]
            if target != NOWHERE and action != side:
                keys[action] += (distances[other, target] < distances[other, beside]) << 36


@lean
def _rank_moves(steering: Steering, agent: int, here: int) -> None:
    """Fill the agent's candidates and its partners."""
    keys, candidates = steering.keys[agent], steering.pushes.candidates[agent]
    for action in range(ACTIONS):
        regret = min(int(steering.regrets[agent, action] * 256), 0xFFFF)
        keys[action] = keys[action] & ~(0xFFFF << 20) | regret << 20
    for action in range(ACTIONS):
        place = 0
        for other in range(ACTIONS):
            place += keys[other] < keys[action]
        candidates[place] = steering.scene.successors[here, action]
    if steering.swap:
        ahead, behind = find_partners(steering.scene, agent, here, candidates[0])
        if max(ahead, behind) != NOBODY and roll(steering.dice, 1024) < 1024 * steering.skip:
            ahead = behind = NOBODY
        partners = steering.pushes.partners
        partners[agent, AHEAD], partners[agent, BEHIND] = ahead, behind


@lean
def _learn_regrets(steering: Steering, here: np.ndarray, there: np.ndarray) -> None:
    """Charge each push of the last trial with the steps lost down its chain of pushed agents."""
    successors, _, distances, occupant = steering.scene
    pusher = steering.pushes.pusher
    for pushed, agent in enumerate(pusher):
        if agent == NOBODY:
            continue
        lost, link = 0, pushed
        while True:
            best = max(np.int64(distances[link, here[link]]) - 1, 0)
            lost += distances[link, there[link]] - best
            following = occupant[there[link]]
            if following == NOBODY or pusher[following] != link:
                break
            link = following
        for action in range(UP, RIGHT + 1):
            if successors[here[agent], action] == here[pushed]:
                regrets = steering.regrets[agent]
                regrets[action] += REGRET_RATE * (lost - regrets[action])


def first_order(distances: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """int32 (agents,): the agents, those farthest from their goals first."""
    remaining = distances[np.arange(len(starts)), starts].astype(np.int32)
    return np.argsort(-remaining, kind="stable").astype(np.int32)


@lean
def next_order(
    first: np.ndarray, order: np.ndarray, here: np.ndarray, goals: np.ndarray, out: np.ndarray
) -> None:
    """After a step, agents on their goals go to the back, as in `first`. `out` may be `order`.

    This is the order of `age_priorities`, without the sorting.
    """
    place = 0
    for agent in order:
        if here[agent] != goals[agent]:
            out[place] = agent
            place += 1
    for agent in first:
        if here[agent] == goals[agent]:
            out[place] = agent
            place += 1


class Driver:
    """Runs PIBT one step at a time, from wherever the agents turn out to be."""

    def __init__(self, steering: Steering, starts: np.ndarray) -> None:
        self._steering = steering
        self._first = first_order(steering.scene.distances, starts)
        self._order = self._first.copy()

    def step(self, here: np.ndarray, held: np.ndarray | None = None) -> np.ndarray:
        """The next vertices after `here`, int32 (agents,). Agents that are `held` stay put."""
        fixed = np.full_like(here, NOWHERE) if held is None else np.where(held, here, NOWHERE)
        there = np.empty_like(here)
        next_order(self._first, self._order, here, self._steering.scene.goals, self._order)
        steer(self._steering, here, self._order, fixed, there, self._steering.trials)
        return there
