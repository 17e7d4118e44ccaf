"""The nodes of recursive M*, and their collision sets.

One table serves the searches of all teams: a configuration has NOWHERE for each agent outside its
team. A collision set gives each agent the lowest agent of its group, so at first itself.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import inner
from mofc_plugins.planners.search.hashing import (
    Configurations,
    intern_configuration,
    new_configurations,
)
from mofc_plugins.planners.search.heap import push

NONE = -1
STEP = 64
"""The cost of one agent's step, so that the inflated cost of a step left is a whole number too."""

FACTS = np.dtype(
    [
        ("query", np.int64),  # the search for which the next three hold
        ("cost", np.int64),
        ("parent", np.int32),
        ("open", np.bool_),
        ("grown", np.bool_),  # its collision set has yet to be passed to its predecessors
        ("link", np.int32),  # the first of its predecessors
        ("onward", np.int32),  # the next node on a known path to the goals, or NONE
        ("estimate", np.int64),  # the inflated distances; on a known path, no less than its loss
    ],
    align=True,
)
SOURCE, NEXT_LINK = range(2)


class Nodes(NamedTuple):
    distances: np.ndarray
    weight: int
    """What a step of the distances counts for: STEP, times the inflation."""
    known: Configurations
    facts: np.ndarray
    """FACTS (capacity,)."""
    groups: np.ndarray
    """int16 (capacity, agents), the collision sets."""
    links: np.ndarray
    """int32 (2 × capacity, 2), lists of predecessors. Row 0 counts them, and ends each list."""
    pending: np.ndarray
    """int32 (capacity,), scratch."""


def new_nodes(distances: np.ndarray, weight: int, capacity: int) -> Nodes:
    return Nodes(
        distances,
        weight,
        new_configurations(capacity, len(distances)),
        np.zeros(capacity, dtype=FACTS),
        np.empty((capacity, len(distances)), dtype=np.int16),
        np.zeros((2 * capacity, 2), dtype=np.int32),
        np.empty(capacity, dtype=np.int32),
    )


@inner
def node_at(nodes: Nodes, row: np.ndarray) -> int:
    node, new = intern_configuration(nodes.known, row)
    if new:
        facts = nodes.facts[node]
        for agent in range(len(row)):
            nodes.groups[node, agent] = agent
            if row[agent] != NOWHERE:
                facts.estimate += nodes.weight * nodes.distances[agent, row[agent]]
        facts.onward = NONE if facts.estimate else node
    return node


@inner
def loss_of(distances: np.ndarray, before: np.ndarray, after: np.ndarray) -> int:
    """A STEP for each agent that has a vertex `after`, unless it waits on its goal."""
    loss = 0
    for agent in range(len(after)):
        if after[agent] != NOWHERE:
            loss += after[agent] != before[agent] or distances[agent, after[agent]] > 0
    return STEP * loss


@inner
def enqueue(frontier: np.ndarray, item: int, cost: int, estimate: int) -> None:
    """Ties go to what is nearer the goals."""
    push(frontier, (cost + estimate) << 16 | min(estimate // STEP, 0xFFFF), item)


@inner
def reopen(facts: np.ndarray, frontier: np.ndarray, node: int) -> None:
    facts[node].open = True
    enqueue(frontier, node, facts[node].cost, facts[node].estimate)


@inner
def couple(groups: np.ndarray, node: int, a: int, b: int) -> bool:
    """Merge the groups of two agents in a node's collision set. True if they were apart."""
    low, high = min(groups[node, a], groups[node, b]), max(groups[node, a], groups[node, b])
    if low == high:
        return False
    for agent in range(high, groups.shape[1]):
        if groups[node, agent] == high:
            groups[node, agent] = low
    return True


@inner
def pass_back(nodes: Nodes, frontier: np.ndarray, node: int, query: int) -> None:
    """Spread a node's collision set through its predecessors, reopening those that change."""
    facts, groups, links, pending = nodes.facts, nodes.groups, nodes.links, nodes.pending
    pending[0], count = node, 1
    while count:
        count -= 1
        node = pending[count]
        facts[node].grown, link = False, facts[node].link
        while link:
            source, link = int64(links[link, SOURCE]), links[link, NEXT_LINK]
            grew = False
            for agent in range(groups.shape[1]):
                if groups[node, agent] != agent:
                    grew |= couple(groups, source, agent, int64(groups[node, agent]))
            if grew and not facts[source].grown:
                facts[source].grown, pending[count] = True, source
                count += 1
            if grew and facts[source].query == query and not facts[source].open:
                reopen(facts, frontier, source)
