"""Recursive M* with operator decomposition, on an explicit stack of searches.

A node whose groups need paths of their own waits in its frontier while their searches run above
it. Frontiers and partial moves are stacked in one array each, as the searches are. Every move can
be undone, so a group that has no path from somewhere proves that the whole team has none.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOBODY, NOWHERE, RIGHT, UP
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.paths.odrm.nodes import (
    NEXT_LINK,
    NONE,
    SOURCE,
    Nodes,
    couple,
    enqueue,
    loss_of,
    node_at,
    pass_back,
    reopen,
)
from mofc_plugins.planners.search.hashing import table_size
from mofc_plugins.planners.search.heap import clear_heap, heap_room, heap_size, new_heap, pop

RUNNING, SOLVED, UNSOLVABLE, FULL = range(4)

_LEVEL = np.dtype([("query", np.int64), ("frontier", np.int64), ("partials", np.int64)])
_PARTIAL = np.dtype([(name, np.int32) for name in ("node", "earlier", "agent", "vertex")])
_DEPTH, _QUERIES = range(2)
_GROUPED = -2


class Stack(NamedTuple):
    counts: np.ndarray
    """int64 (2,): the searches on the stack, and those begun so far."""
    levels: np.ndarray
    """From row 1, each search's number, first row of `frontiers`, and next row of `partials`."""
    frontiers: np.ndarray
    """Heaps of nodes, and of partial moves as ~row."""
    partials: np.ndarray
    """One agent's part of a node's joint move, and the row of the part before it or NONE."""
    occupants: np.ndarray
    """int32 (2, vertices), scratch: NOBODY, or who is there before and after the move."""
    rows: np.ndarray
    """int32 (2, agents), scratch: the joint move at hand, and a group's configuration."""


def new_stack(starts: np.ndarray, vertices: int, capacity: int) -> Stack:
    return Stack(
        np.zeros(2, dtype=np.int64),
        np.zeros(len(starts) + 2, dtype=_LEVEL),
        new_heap(4 * capacity),
        np.empty(3 * capacity, dtype=_PARTIAL),
        np.full((2, vertices), NOBODY, dtype=np.int32),
        np.array([starts, starts], dtype=np.int32),
    )


@lean
def advance(successors: np.ndarray, nodes: Nodes, stack: Stack, work: int) -> int:
    """Take `work` items off the frontiers. Once SOLVED, the path leads onward from node 0."""
    facts, counts, move = nodes.facts, stack.counts, stack.rows[0]
    if not counts[_QUERIES]:
        _begin(facts, stack, node_at(nodes, move))
    for _ in range(work):
        level, size = stack.levels[counts[_DEPTH]], table_size(nodes.known.table)
        frontier = stack.frontiers[level.frontier :]
        room = min(len(facts) - size - len(move), heap_room(frontier) - size)
        room = min(room, len(nodes.links) - nodes.links[0, 0], len(stack.partials) - level.partials)
        if room < 8:
            return FULL
        if not heap_size(frontier):
            return UNSOLVABLE

        item = pop(frontier)
        node, partial = (item, NONE) if item >= 0 else (int64(stack.partials[~item].node), ~item)
        if facts[node].onward != NONE:
            _keep_path(nodes, node)
            counts[_DEPTH] -= 1
            if not counts[_DEPTH]:
                return SOLVED
        elif partial != NONE or facts[node].open:
            facts[node].open &= partial != NONE
            if partial != NONE or _all_coupled(nodes.known.rows[node], nodes.groups[node]):
                _branch(successors, nodes, stack, node, partial)
                continue
            unplanned = _follow_policies(successors, nodes, stack.rows, node)
            if unplanned != NONE:
                reopen(facts, frontier, node)
                _begin(facts, stack, unplanned)
            elif _collides(nodes.known.rows[node], move, stack.occupants, nodes.groups, node):
                reopen(facts, frontier, node)
                pass_back(nodes, frontier, node, level.query)
            else:
                child = _reach(nodes, frontier, level.query, node, move)
                link = nodes.links[0, 0] = nodes.links[0, 0] + 1
                nodes.links[link, SOURCE], nodes.links[link, NEXT_LINK] = node, facts[child].link
                facts[child].link = link
                pass_back(nodes, frontier, child, level.query)
    return RUNNING


@inner
def _begin(facts: np.ndarray, stack: Stack, start: int) -> None:
    """Stack a search from a node."""
    counts, frontiers = stack.counts, stack.frontiers
    below, level = stack.levels[counts[_DEPTH]], stack.levels[counts[_DEPTH] + 1]
    counts[_DEPTH] += 1
    counts[_QUERIES] += 1
    level.query, level.partials = counts[_QUERIES], below.partials
    level.frontier = below.frontier + heap_size(frontiers[below.frontier :]) + 1
    facts[start].query, facts[start].cost, facts[start].parent = level.query, 0, NONE
    clear_heap(frontiers[level.frontier :])
    reopen(facts, frontiers[level.frontier :], start)


@inner
def _keep_path(nodes: Nodes, node: int) -> None:
    """Extend the known path from a node back to the start of the search.

    An estimate becomes the highest that a search would meet along the path. That is what keeps the
    searches that reuse it within the inflation of their own optimum.
    """
    facts, rows = nodes.facts, nodes.known.rows
    while facts[node].parent != NONE:
        parent = facts[node].parent
        through = loss_of(nodes.distances, rows[parent], rows[node]) + facts[node].estimate
        facts[parent].onward, facts[parent].estimate = node, max(facts[parent].estimate, through)
        node = parent


@inner
def _all_coupled(here: np.ndarray, groups: np.ndarray) -> bool:
    members = leaders = 0
    for agent in range(len(here)):
        members += here[agent] != NOWHERE
        leaders += here[agent] != NOWHERE and groups[agent] == agent
    return leaders == 1 < members


@inner
def _follow_policies(successors: np.ndarray, nodes: Nodes, rows: np.ndarray, node: int) -> int:
    """Set rows[0] to the joint move in which each group takes its own best step.

    Returns NONE, or else the node of a group whose path has yet to be found.
    """
    here, groups, distances = nodes.known.rows[node], nodes.groups[node], nodes.distances
    move, team = rows[0], rows[1]
    for agent in range(len(here)):
        move[agent] = here[agent]
        if groups[agent] != agent:
            move[groups[agent]] = _GROUPED
        elif here[agent] != NOWHERE:
            for action in range(UP, RIGHT + 1):
                there = successors[here[agent], action]
                if there != NOWHERE and distances[agent, there] < distances[agent, move[agent]]:
                    move[agent] = there
    for leader in range(len(here)):
        if move[leader] != _GROUPED:
            continue
        for agent in range(len(here)):
            team[agent] = here[agent] if groups[agent] == leader else NOWHERE
        part = node_at(nodes, team)
        if nodes.facts[part].onward == NONE:
            return part
        for agent in range(leader, len(here)):
            if groups[agent] == leader:
                move[agent] = nodes.known.rows[nodes.facts[part].onward, agent]
    return NONE


@inner
def _collides(
    here: np.ndarray, move: np.ndarray, occupants: np.ndarray, groups: np.ndarray, node: int
) -> bool:
    """Whether any agents collide in the joint move. They join the node's collision set."""
    collided = False
    for agent in range(len(here)):
        if here[agent] != NOWHERE:
            left, arrived = int64(occupants[0, move[agent]]), int64(occupants[1, move[agent]])
            if arrived != NOBODY:
                collided |= couple(groups, node, agent, arrived)
            if left != NOBODY and move[left] == here[agent]:
                collided |= couple(groups, node, agent, left)
            occupants[0, here[agent]] = occupants[1, move[agent]] = agent
    for agent in range(len(here)):
        if here[agent] != NOWHERE:
            occupants[0, here[agent]] = occupants[1, move[agent]] = NOBODY
    return collided


@inner
def _reach(nodes: Nodes, frontier: np.ndarray, query: int, node: int, move: np.ndarray) -> int:
    """The node that the joint move leads to, opened if this way to it is the cheapest yet."""
    facts, child = nodes.facts, node_at(nodes, move)
    cost = facts[node].cost + loss_of(nodes.distances, nodes.known.rows[node], move)
    if facts[child].query != query or cost < facts[child].cost:
        facts[child].query, facts[child].cost, facts[child].parent = query, cost, node
        reopen(facts, frontier, child)
    return child


@inner
def _branch(successors: np.ndarray, nodes: Nodes, stack: Stack, node: int, partial: int) -> None:
    """Extend a partial move, or NONE, by each action of the team's next agent."""
    here, distances, move = nodes.known.rows[node], nodes.distances, stack.rows[0]
    level = stack.levels[stack.counts[_DEPTH]]
    frontier, earlier = stack.frontiers[level.frontier :], partial
    for agent in range(len(here)):
        move[agent] = NOWHERE
    while earlier != NONE:
        part = stack.partials[earlier]
        move[part.agent], earlier = part.vertex, part.earlier
    mover, undecided, steps_left = 0, 0, 0
    for agent in range(len(here) - 1, -1, -1):
        if move[agent] != NOWHERE:
            steps_left += distances[agent, move[agent]]
        elif here[agent] != NOWHERE:
            steps_left += distances[agent, here[agent]]
            mover, undecided = agent, undecided + 1
    steps_left -= distances[mover, here[mover]]

    for action in range(5):
        there = move[mover] = successors[here[mover], action]
        free = there != NOWHERE
        for agent in range(mover):
            free &= move[agent] != there and (move[agent] != here[mover] or here[agent] != there)
        if free and undecided == 1:
            _reach(nodes, frontier, level.query, node, move)
        elif free:
            part = stack.partials[level.partials]
            part.node, part.earlier, part.agent, part.vertex = node, partial, mover, there
            cost = nodes.facts[node].cost + loss_of(distances, here, move)
            estimate = nodes.weight * (steps_left + distances[mover, there])
            enqueue(frontier, ~level.partials, cost, estimate)
            level.partials += 1
