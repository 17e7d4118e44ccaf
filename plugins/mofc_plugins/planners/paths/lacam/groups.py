"""Which agents to replan together: the neighbourhoods of the search."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOBODY, NOWHERE, UP
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import lean, roll, shuffle
from mofc_plugins.planners.paths.lacam.board import Board
from mofc_plugins.planners.search.intervals import owner_at
from mofc_plugins.planners.search.sipp import Sipp

BLOCKERS, CROWD, ANYONE = range(3)
WAYS = (BLOCKERS, BLOCKERS, CROWD, ANYONE)
SIZES = (2, 2, 2, 3, 3, 4, 4, 6, 8, 12)
"""Each group draws a way and a size. Small groups gain fastest; large ones get further."""
LATE = 16
"""A step past the step limit counts as this many more."""


class Team(NamedTuple):
    """A task's agents, as the refinement reads them."""

    starts: np.ndarray
    goals: np.ndarray
    distances: np.ndarray
    shortest: np.ndarray
    """int64 (agents,), what each agent would cost alone."""
    step_limit: int


@lean
def choose_group(team: Team, board: Board, sipp: Sipp, room: np.ndarray) -> int:
    """Write distinct agents to `room`, and count them: a delayed one, then others at random."""
    dice = sipp.dice
    way, group = WAYS[roll(dice, len(WAYS))], room[: SIZES[roll(dice, len(SIZES))]]
    group[0], size = _delayed_agent(team, board, dice), int64(1)
    for _ in range(2 * len(group)):
        if size == len(group):
            break
        member = group[roll(dice, size)]
        if way == BLOCKERS:
            size = _add_blockers(team, board, sipp, member, group, size)
        elif way == CROWD:
            size = _add_crowd(team, board, sipp, member, group, size)
        else:
            size = _add(group, size, roll(dice, len(team.goals)))
    shuffle(dice, group[1:size])
    return size


@lean
def late_charge(team: Team, cost: int) -> int:
    return LATE * max(cost - team.step_limit, 0)


@lean
def _delayed_agent(team: Team, board: Board, dice: np.ndarray) -> int:
    """An agent drawn in proportion to its delay."""
    total = 0
    for agent in range(len(board.costs)):
        total += board.costs[agent] - team.shortest[agent] + late_charge(team, board.costs[agent])
    ticket = roll(dice, min(total, 2**31))
    for agent in range(len(board.costs)):
        ticket -= board.costs[agent] - team.shortest[agent] + late_charge(team, board.costs[agent])
        if ticket < 0:
            break
    return agent


@lean
def _add_blockers(
    team: Team, board: Board, sipp: Sipp, agent: int, group: np.ndarray, size: int
) -> int:
    """Add those whom the agent would meet on a quicker way to its goal, from a random step on."""
    successors, table, dice = sipp.successors, sipp.table, sipp.dice
    distances, cost, goal = team.distances[agent], board.costs[agent], team.goals[agent]
    step = roll(dice, cost + 1)
    while step and step + distances[board.paths[agent, step]] >= cost:
        step = roll(dice, step)
    here = int64(board.paths[agent, step])
    # The last stay on its goal is its own. Whoever makes the one before may be what it waits for.
    row = table.spans[goal].end - 2
    if row >= table.spans[goal].begin and table.stays[row].last + 1 >= cost:
        size = _add(group, size, int64(table.stays[row].owner))
    while here != goal and size < len(group):
        step += 1
        turn, onward, blocker = roll(dice, 4), here, NOBODY
        for side in range(4):
            there = int64(successors[here, UP + (side + turn) % 4])
            if there != NOWHERE and distances[there] < distances[here]:
                onward, blocker = there, owner_at(table, there, step)
                leaver = owner_at(table, there, step - 1)
                if blocker == NOBODY and leaver == owner_at(table, here, step):
                    blocker = leaver
                if blocker in (NOBODY, agent):
                    break
        here, size = onward, _add(group, size, blocker)
    while row >= table.spans[goal].begin and table.stays[row].last >= step:
        size = _add(group, size, int64(table.stays[row].owner))
        row -= 1
    return size


@lean
def _add_crowd(
    team: Team, board: Board, sipp: Sipp, agent: int, group: np.ndarray, size: int
) -> int:
    """Add those who stand in the way at a random step on which the agent loses time."""
    distances, path, cost = team.distances[agent], board.paths[agent], board.costs[agent]
    seen, chosen = 0, -1
    for step in range(cost):
        if distances[path[step + 1]] >= distances[path[step]]:
            seen += 1
            if roll(sipp.dice, seen) == 0:
                chosen = step
    if chosen >= 0:
        for action in range(5):
            there = int64(sipp.successors[path[chosen], action])
            if there != NOWHERE:
                size = _add(group, size, owner_at(sipp.table, there, chosen + 1))
    return size


@lean
def _add(group: np.ndarray, size: int, agent: int) -> int:
    if agent == NOBODY or size == len(group):
        return size
    for member in group[:size]:
        if member == agent:
            return size
    group[size] = agent
    return size + 1
