"""One thread's large-neighbourhood search (Li et al. 2021), on its own copy of the plan."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import lean, roll
from mofc_plugins.planners.paths.lacam.board import Board, copy_path, new_board, path_of
from mofc_plugins.planners.paths.lacam.groups import SIZES, Team, choose_group, late_charge
from mofc_plugins.planners.search.intervals import fits, free_from, lay, lift, overflowed
from mofc_plugins.planners.search.sipp import NO_PATH, Sipp, find_path

HASTES = (0, 2, 2, 8)
"""Each group draws the haste of its searches."""
GROUP_FUEL = 2**18
"""The most expansions for one group: some 50 ms."""
TURN_FUEL = 2**15
"""No new group is begun once a call has burnt this much."""
WITHDRAWN = -1
"""In place of a path's version."""


class Workshop(NamedTuple):
    team: Team
    board: Board
    """This thread's copy of the plan. Between calls, all its paths lie in `sipp.table`."""
    sipp: Sipp
    group: np.ndarray
    """int64, the agents being replanned."""
    drafts: Board
    """Their new paths, by place in the group."""


def new_workshop(team: Team, board: Board, sipp: Sipp) -> Workshop:
    """The caller goes on to `lay_paths` for all the agents."""
    drafts = new_board(max(SIZES), board.paths.shape[1] - 1)
    return Workshop(team, board, sipp, np.empty(max(SIZES), dtype=np.int64), drafts)


@lean
def lay_paths(shop: Workshop, first: int, count: int) -> None:
    for agent in range(first, min(first + count, len(shop.board.costs))):
        lay(shop.sipp.table, agent, path_of(shop.board, agent))


@lean
def propose(shop: Workshop) -> int:
    """Replan groups until one costs no more than before, and return its size; 0 if none does."""
    tally, burnt = shop.sipp.tally[0], 0
    while burnt < TURN_FUEL and not overflowed(shop.sipp.table):
        tally.fuel = GROUP_FUEL
        size = choose_group(shop.team, shop.board, shop.sipp, shop.group)
        if _replan(shop, shop.group[:size]):
            return size
        burnt += GROUP_FUEL - tally.fuel + len(shop.board.costs) // 64
    return 0


@lean
def _replan(shop: Workshop, group: np.ndarray) -> bool:
    """Plan the agents anew, in order. False, with nothing changed, once they would cost more."""
    team, board, sipp, _, drafts = shop
    table, haste = sipp.table, HASTES[roll(sipp.dice, len(HASTES))]
    for agent in group:
        lift(table, path_of(board, agent))
        sipp.tally[0].fuel -= 1 + board.costs[agent] // 2
    # Each draft starts at the least that it can cost, and the slack is what that leaves over.
    slack = 0
    for place, agent in enumerate(group):
        goal_free = free_from(table, int64(team.goals[agent]))
        drafts.costs[place] = max(team.shortest[agent], goal_free)
        slack += board.costs[agent] - drafts.costs[place]
    for place, agent in enumerate(group):
        before, least = board.costs[agent], drafts.costs[place]
        latest = min(least + slack, max(before, team.step_limit), board.paths.shape[1] - 1)
        start, goal = int64(team.starts[agent]), int64(team.goals[agent])
        distances, path = team.distances[agent], drafts.paths[place]
        cost = find_path(sipp, distances, start, goal, latest, haste, path)
        if cost == NO_PATH:
            for earlier in range(place):
                lift(table, path_of(drafts, earlier))
            for member in group:
                lay(table, member, path_of(board, member))
            return False
        slack += least - cost + late_charge(team, before) - late_charge(team, cost)
        drafts.costs[place], drafts.versions[place] = cost, board.versions[agent]
        lay(table, agent, path_of(drafts, place))
    for place, agent in enumerate(group):
        copy_path(drafts, place, board, agent)
    return True


@lean
def merge(shop: Workshop, size: int, shared: Board) -> None:
    """Publish the proposed group if it fits what other threads have changed, and take that in.

    The caller holds the lock on `shared`. Afterwards the two boards are equal.
    """
    board, table, group = shop.board, shop.sipp.table, shop.group[:size]
    stands, behind = True, False
    for agent in group:
        stands &= board.versions[agent] == shared.versions[agent]
    for agent, version in enumerate(shared.versions):
        behind |= board.versions[agent] != version
    if not stands:
        for agent in group:
            board.versions[agent] = WITHDRAWN
        _catch_up(shop, shared)
        return
    if behind:
        for agent in group:
            lift(table, path_of(board, agent))
        _catch_up(shop, shared)
        for agent in group:
            stands = stands and fits(table, path_of(board, agent))
        for agent in group:
            if not stands:
                copy_path(shared, agent, board, agent)
            lay(table, agent, path_of(board, agent))
    if stands and not overflowed(table):
        for agent in group:
            board.versions[agent] += 1
            copy_path(board, agent, shared, agent)


@lean
def _catch_up(shop: Workshop, shared: Board) -> None:
    """Replace each path whose version is not the shared one."""
    board, table = shop.board, shop.sipp.table
    for agent, version in enumerate(shared.versions):
        if board.versions[agent] != version:
            lift(table, path_of(board, agent))
    for agent, version in enumerate(shared.versions):
        if board.versions[agent] != version:
            copy_path(shared, agent, board, agent)
            lay(table, agent, path_of(board, agent))
