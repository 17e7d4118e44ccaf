"""A team's paths close to a given track, with collisions settled by negotiation.

With the track fixed, each agent's deviation is its own affair. Agents may cross each other for a
toll. Those who do are routed again at a higher toll, and a contested spot gets dearer for all,
until whoever loses least has given way. Circuit routers call this negotiated congestion.

Here paths are int32 (agents, steps), at most MAX_AGENT_STEPS in all, and keep their two ends.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.kernel import kernel
from mofc_plugins.planners.formation.formation_search.routing import (
    Workspace,
    route,
    spot_of,
    strain,
)
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.timetable import find_conflicts, replace_path

SETTLED, TOO_DEAR, STUCK = range(3)
_STEP, _OTHER, _VERTEX = 0, 2, 3
"""Columns of a conflict."""
_SETUP = 100
"""What opening a negotiation costs, in search nodes."""


class Terms(NamedTuple):
    """How agents bargain. Low tolls that rise slowly find better paths, and take longer."""

    toll: int
    """The cost of a collision at first."""
    rise: int
    """What each further try adds to an agent's toll."""
    markup: int
    """What each collision adds to the price of its spot."""
    tries: int
    """How often one agent may be routed."""


@kernel
def follow(
    task: Task,
    paths: np.ndarray,
    track: np.ndarray,
    movers: np.ndarray,
    allowance: int,
    terms: Terms,
    space: Workspace,
) -> int:
    """Route the movers afresh, and whoever they displace, within `allowance` total strain.

    The movers' paths need only their ends. Unless it returns SETTLED, the paths are spoilt.
    """
    absent = np.zeros(len(paths), dtype=np.bool_)
    for agent in movers:
        absent[agent] = True
    for agent in range(len(paths)):
        if not absent[agent]:
            replace_path(space.traffic, agent, paths[agent, :0], paths[agent])
            allowance -= strain(task, agent, paths[agent], track)
    outcome, _ = _negotiate(task, paths, track, movers, allowance, terms, space)
    _clear(paths, space)
    return outcome


@kernel
def tidy(
    task: Task,
    paths: np.ndarray,
    track: np.ndarray,
    movers: np.ndarray,
    terms: Terms,
    space: Workspace,
) -> None:
    """Improve valid paths: each mover in turn opens a negotiation, which stands unless it loses."""
    kept = paths.copy()
    for agent in range(len(paths)):
        replace_path(space.traffic, agent, paths[agent, :0], paths[agent])
    for index in range(len(movers)):
        mover = np.int64(movers[index])
        allowance = strain(task, mover, paths[mover], track)
        if allowance == 0 or space.budget[0] <= 0:
            continue
        replace_path(space.traffic, mover, paths[mover], paths[mover, :0])
        opener = movers[index : index + 1]
        outcome, tries = _negotiate(task, paths, track, opener, allowance, terms, space)
        for agent in range(len(paths)):
            if tries[agent]:
                source, target = (paths, kept) if outcome == SETTLED else (kept, paths)
                replace_path(space.traffic, agent, paths[agent], source[agent])
                for step in range(paths.shape[1]):
                    target[agent, step] = source[agent, step]
    _clear(paths, space)


@kernel
def _negotiate(
    task: Task,
    paths: np.ndarray,
    track: np.ndarray,
    openers: np.ndarray,
    allowance: int,
    terms: Terms,
    space: Workspace,
) -> tuple[int, np.ndarray]:
    """Add the openers to the traffic, at no more than `allowance` added strain.

    Returns the outcome and how often each agent was routed.
    Every collision has at least one party in the queue, so an empty queue leaves none.
    """
    agents, (traffic, prices) = len(paths), space[:2]
    tries = np.zeros(agents, dtype=np.int32)
    queued = np.zeros(agents, dtype=np.bool_)
    queue = np.empty(agents, dtype=np.int64)
    conflicts = np.empty((paths.shape[1], 5), dtype=np.int32)
    prices[:] = 0
    space.budget[0] -= _SETUP + agents // 4
    head, tail = 0, len(openers)
    for index in range(tail):
        queue[index], queued[openers[index]] = openers[index], True

    while head < tail:
        agent = queue[head % agents]
        head += 1
        path, nothing = paths[agent], paths[agent, :0]
        if head > len(openers):
            count = find_conflicts(traffic, agent, path, conflicts)
            if not count:
                queued[agent] = False
                continue
            if tries[agent] == terms.tries:
                return STUCK, tries
            for index in range(min(count, len(conflicts))):
                spot = spot_of(conflicts[index, _VERTEX], conflicts[index, _STEP])
                prices[spot] = min(prices[spot] + terms.markup, 1000)
            replace_path(traffic, agent, path, nothing)
            allowance += strain(task, agent, path, track)

        routed = route(task, agent, path, track, terms.toll + terms.rise * tries[agent], space)
        tries[agent] += 1
        if not routed:
            return STUCK, tries
        replace_path(traffic, agent, nothing, path)
        allowance -= strain(task, agent, path, track)
        if allowance < 0:
            return TOO_DEAR, tries

        count = find_conflicts(traffic, agent, path, conflicts)
        for index in range(min(count, len(conflicts))):
            other = conflicts[index, _OTHER]
            if not queued[other]:
                queue[tail % agents], queued[other] = other, True
                tail += 1
        queued[agent] = count > 0
        if count:
            queue[tail % agents] = agent
            tail += 1
    return SETTLED, tries


@kernel
def _clear(paths: np.ndarray, space: Workspace) -> None:
    for agent in range(len(paths)):
        replace_path(space.traffic, agent, paths[agent], paths[agent, :0])
