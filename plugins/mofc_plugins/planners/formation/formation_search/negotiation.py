"""A team's paths close to a given track, with collisions settled by negotiation.

With the track fixed, each agent's deviation is its own affair. Agents may cross each other for a
toll. Those who do are routed again at a higher toll, and a contested spot gets dearer for all,
until whoever loses least has given way. Circuit routers call this negotiated congestion.

In kernels, paths are int32 (agents, steps) and keep their two ends.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.kernel import int64
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.formation.formation_search.routing import (
    Router,
    new_router,
    route,
    spot_of,
    strain,
)
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.timetable import (
    Timetable,
    find_conflicts,
    new_timetable,
    replace_path,
)

SETTLED, TOO_DEAR, STUCK = range(3)
MAX_AGENT_STEPS = 1 << 17
"""The most that one negotiation holds of all agents' paths."""
NODES = 1_500_000
"""The search nodes that one negotiation may make: a few hundredths of a second."""

_STEP, _OTHER, _VERTEX = 0, 2, 3
"""Columns of a conflict."""
_TRIES, _QUEUED, _QUEUE = range(3)
"""Rows of the agenda: each agent's routings, whether it waits, and the ring that it waits in."""
_SETUP = 100
"""What opening a negotiation costs, in search nodes."""
_FIRST_TOLL, _MARKUP, _TOP_PRICE = 4, 2, 1000
"""The cost of a collision at first, what each one adds to its spot's price, and the top price."""
_LEAST_FORESIGHT, _FORESIGHT_RANGE = 6, 4
"""Each negotiation draws the foresight of its routes, from the least to this many times that."""
_PATIENT, _BRISK = (2, 30), (6, 6)
"""What each try adds to an agent's toll, and the tries allowed. A slow rise finds better paths."""


class Negotiator:
    def __init__(self, task: Task, rng: np.random.Generator) -> None:
        self.nodes = 0
        """The search nodes made so far."""
        self._rng, self._agents = rng, len(task.goals)
        self._table = _Table(
            new_router(task),
            new_timetable(len(task.graph.cells), MAX_AGENT_STEPS),
            np.zeros((3, self._agents), dtype=np.int64),
            np.zeros((256, 5), dtype=np.int32),
        )

    def settle(
        self, paths: np.ndarray, track: np.ndarray, movers: np.ndarray, allowance: int
    ) -> tuple[int, np.ndarray]:
        """Route the movers afresh and whoever they displace, then let everyone try to do better.

        paths: int32 (steps, agents), without collisions but for the movers', which need only ends.
        allowance: give up once the distances from the slots on the track add up to more.

        Returns the outcome, and paths that are valid if it is SETTLED.
        """
        rng, by_agent, budget = self._rng, paths.T.copy(), self._table.router.budget
        budget[0] = NODES - rng.integers(5)
        orders = rng.permutation(movers), rng.permutation(self._agents)
        foresight = round(_LEAST_FORESIGHT * _FORESIGHT_RANGE ** rng.random())
        outcome = _settle(
            self._table, by_agent, by_agent.copy(), track, *orders, allowance, foresight
        )
        self.nodes += NODES - int(budget[0])
        return outcome, by_agent.T.copy()


class _Table(NamedTuple):
    router: Router
    traffic: Timetable
    """The paths as they stand. Empty between calls."""
    agenda: np.ndarray
    conflicts: np.ndarray


@lean
def _settle(
    table: _Table,
    paths: np.ndarray,
    kept: np.ndarray,
    track: np.ndarray,
    movers: np.ndarray,
    everyone: np.ndarray,
    allowance: int,
    foresight: int,
) -> int:
    """The movers open one negotiation. Then each agent opens its own, which stands unless it loses.

    kept: a copy of `paths`, to go back to.
    """
    router, traffic, agenda, _ = table
    nothing = paths[0, :0]
    for agent in range(len(paths)):
        agenda[_QUEUED, agent] = False
    for index in range(len(movers)):
        agenda[_QUEUED, movers[index]] = True
    for agent in range(len(paths)):
        if not agenda[_QUEUED, agent]:
            replace_path(traffic, agent, nothing, paths[agent])
            allowance -= strain(router, agent, paths[agent], track)

    outcome, openers, terms = SETTLED, movers, _PATIENT
    for turn in range(-1, len(everyone)):
        if turn >= 0:
            mover, openers, terms = everyone[turn], everyone[turn : turn + 1], _BRISK
            allowance = strain(router, mover, paths[mover], track)
            if allowance == 0 or router.budget[0] <= 0:
                continue
            replace_path(traffic, mover, paths[mover], nothing)
        result = _negotiate(table, paths, track, openers, allowance, terms, foresight)
        if turn < 0 and result != SETTLED:
            outcome = result
            break
        source, target = (paths, kept) if result == SETTLED else (kept, paths)
        for agent in range(len(paths)):
            if agenda[_TRIES, agent]:
                replace_path(traffic, agent, paths[agent], source[agent])
                for step in range(paths.shape[1]):
                    target[agent, step] = source[agent, step]
    for agent in range(len(paths)):
        replace_path(traffic, agent, paths[agent], nothing)
    return outcome


@inner
def _negotiate(
    table: _Table,
    paths: np.ndarray,
    track: np.ndarray,
    openers: np.ndarray,
    allowance: int,
    terms: tuple[int, int],
    foresight: int,
) -> int:
    """Add the openers to the traffic, at no more than `allowance` added strain.

    Every collision has at least one party in the queue, so an empty queue leaves none.
    """
    router, traffic, agenda, conflicts = table
    agents, prices, nothing = len(paths), router.prices, paths[0, :0]
    rise, most_tries = terms
    for spot in range(len(prices)):
        prices[spot] = 0
    for agent in range(agents):
        agenda[_TRIES, agent] = agenda[_QUEUED, agent] = 0
    router.budget[0] -= _SETUP + agents // 4
    head, tail = 0, len(openers)
    for index in range(tail):
        agenda[_QUEUE, index], agenda[_QUEUED, openers[index]] = openers[index], True

    while head < tail:
        agent = agenda[_QUEUE, head % agents]
        head += 1
        path, tries, agenda[_QUEUED, agent] = paths[agent], agenda[_TRIES, agent], False
        if head > len(openers):
            count = find_conflicts(traffic, agent, path, conflicts)
            if not count:
                continue
            if tries == most_tries:
                return STUCK
            for index in range(min(count, len(conflicts))):
                spot = spot_of(int64(conflicts[index, _VERTEX]), int64(conflicts[index, _STEP]))
                prices[spot] = min(prices[spot] + _MARKUP, _TOP_PRICE)
            replace_path(traffic, agent, path, nothing)
            allowance += strain(router, agent, path, track)

        agenda[_TRIES, agent] += 1
        if not route(router, traffic, agent, path, track, _FIRST_TOLL + rise * tries, foresight):
            return STUCK
        replace_path(traffic, agent, nothing, path)
        allowance -= strain(router, agent, path, track)
        if allowance < 0:
            return TOO_DEAR

        # Whoever it meets joins the queue, and then the agent itself.
        count = min(find_conflicts(traffic, agent, path, conflicts), len(conflicts))
        for index in range(count + (count > 0)):
            party = conflicts[index, _OTHER] if index < count else agent
            if not agenda[_QUEUED, party]:
                agenda[_QUEUE, tail % agents], agenda[_QUEUED, party] = party, True
                tail += 1
    return SETTLED
