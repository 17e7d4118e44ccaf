"""LaCAM's search (Okumura 2023): depth first over joint configurations, with PIBT as its guide.

A node yields one successor at a time. The first is PIBT's own; each later one fixes the moves of
the first few agents in the node's order, counting through their choices like an odometer. So
every successor turns up in the end, and the search is complete.

Under a bound on the loss (steps not spent waiting on one's goal) it is a branch and bound, as in
LaCAM*: when it runs out of nodes, no plan loses less than the bound.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.graph import ACTIONS, NOBODY, NOWHERE
from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import lean, roll, scramble, shuffle
from mofc_plugins.grid.steering import Steering, first_order, next_order, steer
from mofc_plugins.planners.search.hashing import (
    Configurations,
    intern_configuration,
    new_configurations,
    table_size,
)
from mofc_plugins.planners.search.limits import slices

PAUSED, FOUND, EXHAUSTED, FULL = range(4)
UNBOUNDED = 2**62
MAX_BYTES = 2**30
FIRST_NODES = 2**15
SHUFFLE_ODDS = 4
"""One in this many nodes that PIBT alone did not reach draws new priorities, to end a livelock."""
RESTART_ODDS = 1500
"""One in this many returns to a known configuration goes back to the start instead."""

ROOT = 0
STACK = -1
"""The last node stands for both ends of the stack, which is a ring."""
NODE = np.dtype(
    [
        ("loss", np.int64),  # on the best known way here
        ("remaining", np.int64),  # the agents' distances to their goals, added up
        ("parent", np.int32),
        ("depth", np.int32),  # how many agents' moves the next successor fixes
        ("above", np.int32),  # neighbours in the stack; itself, when not in it
        ("below", np.int32),
    ]
)


class Tree(NamedTuple):
    known: Configurations
    nodes: np.ndarray
    """NODE (capacity + 1,)."""
    orders: np.ndarray
    """int32 (capacity, agents), the agents by falling priority."""
    choices: np.ndarray
    """uint8 (capacity, agents), the odometer's digits, by place in the order."""
    fixed: np.ndarray
    """int32 (agents,), scratch: the moves that the odometer shows, or NOWHERE."""
    there: np.ndarray
    """int32 (agents,), scratch: the successor."""


class Search:
    """A search that can be paused, and that starts afresh, with more room, when it is full."""

    def __init__(self, steering: Steering, starts: np.ndarray) -> None:
        self._steering, self._starts = steering, starts
        self._tree = _plant(steering, starts, FIRST_NODES)

    def run(
        self,
        deadline: mofc.Deadline,
        bound: int = UNBOUNDED,
        report: Callable[[str], None] = lambda news: None,
    ) -> int:
        """Go on to the next plan whose loss is below `bound`, which must never rise.

        Returns FOUND, EXHAUSTED, or at the deadline PAUSED.
        """
        for turn, work in enumerate(slices(deadline, 1), 1):
            outcome = _grow(self._tree, self._steering, bound, work)
            if outcome == FULL:
                self._tree = _plant(self._steering, self._starts, 8 * len(self._tree.orders))
            elif outcome != PAUSED:
                return outcome
            if turn % 32 == 0:
                report(f"no plan yet, after {deadline.elapsed:.1f} s")
        return PAUSED

    def loss(self) -> int:
        """Of the plan just found."""
        return int(self._tree.nodes["loss"][self._tree.nodes["below"][STACK]])

    def plan(self) -> np.ndarray:
        """int32 (steps + 1, agents): the plan just found."""
        parents, chain = self._tree.nodes["parent"], [self._tree.nodes["below"][STACK]]
        while chain[-1] != ROOT:
            chain.append(parents[chain[-1]])
        return self._tree.known.rows[chain[::-1]]


def _plant(steering: Steering, starts: np.ndarray, capacity: int) -> Tree:
    """A tree of one node. Its memory is reserved whole, and used as it fills."""
    agents, distances = len(starts), steering.scene.distances
    capacity = min(capacity, MAX_BYTES // (9 * agents + 100))
    tree = Tree(
        new_configurations(capacity, agents),
        np.empty(capacity + 1, dtype=NODE),
        np.empty((capacity, agents), dtype=np.int32),
        np.empty((capacity, agents), dtype=np.uint8),
        np.empty(agents, dtype=np.int32),
        np.empty(agents, dtype=np.int32),
    )
    intern_configuration(tree.known, starts)
    tree.orders[ROOT] = first_order(distances, starts)
    tree.nodes[ROOT] = 0, distances[np.arange(agents), starts].sum(), ROOT, 0, STACK, STACK
    tree.nodes[STACK] = 0, 0, ROOT, 0, ROOT, ROOT
    return tree


@lean
def _grow(tree: Tree, steering: Steering, bound: int, work: int) -> int:
    """Try up to `work` successors, in search of a plan whose loss is below `bound`."""
    nodes, agents = tree.nodes, len(tree.there)
    for _ in range(work):
        node = int64(nodes[STACK].below)
        if node == STACK:
            return EXHAUSTED
        slack = bound - nodes[node].loss - nodes[node].remaining
        if slack <= 0 or nodes[node].depth > agents:
            _unstack(nodes, node)
            continue
        if nodes[node].remaining == 0:
            return FOUND
        if table_size(tree.known.table) == len(tree.orders):
            return FULL
        sound = _fix_moves(tree, steering, node, slack)
        whole = sound == nodes[node].depth
        _turn_odometer(tree, node, sound - whole)
        here, order = tree.known.rows[node], tree.orders[node]
        # Regret is slow and repeats its choices, so it is dropped in a livelock or after a restart.
        restarted = nodes[ROOT].depth > 1 or tree.choices[ROOT, 0] > 0
        trials = 1 if sound or restarted else steering.trials
        if whole and steer(steering, here, order, tree.fixed, tree.there, trials):
            _stack(nodes, _reach(tree, steering, node, bound))
    return PAUSED


@lean
def _fix_moves(tree: Tree, steering: Steering, node: int, slack: int) -> int:
    """Read the odometer into `tree.fixed`, and count its moves up to the first hopeless one."""
    successors, goals, distances, occupant = steering.scene
    here, order, fixed = tree.known.rows[node], tree.orders[node], tree.fixed
    reserved, depth = steering.pushes.reserved, tree.nodes[node].depth
    fixed[:] = NOWHERE
    sound = 0
    while sound < depth:
        agent = order[sound]
        offset = scramble(np.uint64(node * len(here) + sound))
        source = here[agent]
        target = successors[source, (tree.choices[node, sound] + offset) % ACTIONS]
        if target == NOWHERE or reserved[target]:
            break
        if occupant[target] != NOBODY and fixed[occupant[target]] == source:
            break
        slack -= source != goals[agent] or target != source
        slack -= int64(distances[agent, target]) - int64(distances[agent, source])
        if slack <= 0:
            break
        fixed[agent], reserved[target], occupant[source] = target, True, agent
        sound += 1
    for agent in order[:sound]:
        reserved[fixed[agent]], occupant[here[agent]] = False, NOBODY
    return sound


@lean
def _turn_odometer(tree: Tree, node: int, place: int) -> None:
    """Pass all the choices that share the digits up to `place`. After the last, add a digit."""
    digits = tree.choices[node]
    while place >= 0 and digits[place] == ACTIONS - 1:
        place -= 1
    if place >= 0:
        digits[place] += 1
    else:
        tree.nodes[node].depth += 1
    digits[place + 1 : tree.nodes[node].depth] = 0


@lean
def _reach(tree: Tree, steering: Steering, parent: int, bound: int) -> int:
    """Record the step from `parent` to `tree.there`, and return the node to go on from."""
    nodes, here, there = tree.nodes, tree.known.rows[parent], tree.there
    _, goals, distances, _ = steering.scene
    loss, remaining, away = nodes[parent].loss, 0, 0
    for agent, goal in enumerate(goals):
        loss += (here[agent] != goal) | (there[agent] != goal)
        remaining += distances[agent, there[agent]]
        away += there[agent] != goal
    number, new = intern_configuration(tree.known, there)
    node = nodes[number]
    if new:
        node.loss, node.remaining, node.parent, node.depth = loss, remaining, parent, 0
        node.above = node.below = number
        next_order(tree.orders[ROOT], tree.orders[parent], there, goals, tree.orders[number])
        forced = tree.fixed[tree.orders[parent, 0]] != NOWHERE
        if forced and roll(steering.dice, SHUFFLE_ODDS) == 0:
            shuffle(steering.dice, tree.orders[number, :away])
        return number
    if loss < node.loss:
        node.loss, node.parent = loss, parent
        if bound != UNBOUNDED:
            node.depth = 0  # successors that were over the bound may now be under it
    elif roll(steering.dice, RESTART_ODDS) == 0:
        return ROOT
    return number


@lean
def _stack(nodes: np.ndarray, node: int) -> None:
    """Put the node on top, from wherever it is."""
    _unstack(nodes, node)
    below = nodes[STACK].below
    nodes[node].above, nodes[node].below = STACK, below
    nodes[below].above = nodes[STACK].below = node


@lean
def _unstack(nodes: np.ndarray, node: int) -> None:
    above, below = nodes[node].above, nodes[node].below
    nodes[above].below, nodes[below].above = below, above
    nodes[node].above = nodes[node].below = node
