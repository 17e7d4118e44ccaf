"""`exact-front`: every best trade-off between time and formation, for a tiny instance."""

from collections.abc import Iterator
from typing import NamedTuple

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.graph import NOWHERE, Graph
from mofc_plugins.grid.kernel import int64, kernel
from mofc_plugins.planners.formation.deviation import (
    FormationPlanner,
    least_deviation,
    median_near,
    mix,
    still_to_come,
    time_weight,
    total_deviation,
)
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.hashing import intern, new_table
from mofc_plugins.planners.search.heap import heap_size, new_heap, pop, push
from mofc_plugins.planners.search.limits import CutShort, OutOfMemory, OutOfTime, slices

MAX_AGENTS = 6
MAX_CONFIGURATIONS = 2**27
"""The most free cells to the power of the agents."""
CAPACITIES = (1 << 14, 1 << 18, 1 << 22)
"""The labels that a search has room for. The last takes about 400 MB."""

_KEY, _NUMBER, _STEP, _DEVIATION, _PARENT = range(5)
"""A label's columns. The key is the agents' vertices as the digits of one number."""
_EXPANDED, _QUEUED, _QUEUED_STEP = range(3)
"""By configuration: the least deviation expanded, and the deviation and step last queued."""
_PAUSED, _EXHAUSTED, _FULL = -1, -2, -3
_NEVER = 2**31 - 1


def is_tiny(free_cells: int, agents: int) -> bool:
    return agents <= MAX_AGENTS and free_cells**agents <= MAX_CONFIGURATIONS


@attrs.frozen
class ExactFront(FormationPlanner):
    """The whole Pareto front of a tiny instance, and the best plan on it for the preference.

    A* over the team's joint positions (Li et al. 2020), ordered by makespan and then deviation so
    that one run meets every point of the front in turn.
    """

    def solve(self, instance: mofc.Instance, request: mofc.Request) -> mofc.Plan:
        free_cells = int(np.count_nonzero(~instance.obstacles))
        if not is_tiny(free_cells, instance.agents):
            raise mofc.InputError(
                f"The instance has {instance.agents:,} agents on {free_cells:,} free cells, too "
                f"many for exact-front. It takes at most {MAX_AGENTS} agents, and free cells to "
                f"the power of the agents up to {MAX_CONFIGURATIONS:,}: 3 agents on 512 cells, or "
                "4 on 107. Use formation-search."
            )
        return super().solve(instance, request)

    def front(self, instance: mofc.Instance, time_limit: float = 60.0) -> list[mofc.Plan]:
        """A plan for each point of the front, quickest first; none if the instance has no plan."""
        keeper = _Keeper()
        plan = keeper.solve(instance, mofc.Request(self.preference, time_limit))
        if plan.status != "unsolvable" and not plan.details.get("complete"):
            raise mofc.MofcError(
                f"The front was not finished within {time_limit:g} s and {CAPACITIES[-1]:,} "
                "labels. Allow more time, or use a smaller instance."
            )
        cells = np.argwhere(~instance.obstacles).astype(np.int32)
        return [
            attrs.evolve(plan, paths=cells[paths], guarantee="Pareto-optimal", figures=figures)
            for paths, figures in zip(keeper.plans, plan.details.get("front", ()), strict=True)
        ]

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        agents, weight = len(task.goals), time_weight(request.preference)
        plans, front, cut = [], [], None
        try:
            for paths in self._points(task, request, deadline):
                plans.append(paths)
                figure = total_deviation(task, paths) / agents
                front.append({"time": float(len(paths) - 1), "formation": figure})
        except CutShort as error:
            cut = error
        if not plans:
            return Found(cut.status) if cut else Found("unsolvable", guarantee="no plan exists")
        best = np.argmin([mix(weight, each["time"], each["formation"], 1) for each in front])
        least = least_deviation(task) / agents if cut else front[-1]["formation"]
        return Found(
            "solved",
            plans[best],
            "Pareto-optimal" if cut else "optimal for the preference",
            {"time": front[0]["time"], "formation": least},
            {"front": front, "complete": not cut},
        )

    def _points(
        self, task: Task, request: mofc.Request, deadline: mofc.Deadline
    ) -> Iterator[np.ndarray]:
        """The front's plans, quickest first. A search that runs out of room starts again."""
        digits = len(task.graph.cells) ** np.arange(len(task.goals))
        ceiling, points = _NEVER, 0
        for capacity in CAPACITIES:
            search = _start(task, digits, capacity)
            for work in slices(deadline, 4):
                label = _advance(search, task.graph, task.distances, task.horizon, ceiling, work)
                if label == _EXHAUSTED:
                    return
                if label == _FULL:
                    break
                if label != _PAUSED:
                    ceiling, points = int(search.labels[label, _DEVIATION]), points + 1
                    yield _paths_to(search, label, len(task.graph.cells))
                request.report(f"{points} points of the front, {search.used[0]:,} labels")
            else:
                raise OutOfTime
        raise OutOfMemory


@attrs.frozen
class _Keeper(ExactFront):
    """Keeps the plan of every point."""

    plans: list[np.ndarray] = attrs.Factory(list)

    def _points(
        self, task: Task, request: mofc.Request, deadline: mofc.Deadline
    ) -> Iterator[np.ndarray]:
        for paths in super()._points(task, request, deadline):
            self.plans.append(paths)
            yield paths


class _Search(NamedTuple):
    goals: np.ndarray
    digits: np.ndarray
    """int64 (agents,), what each agent's vertex is multiplied by in a key."""
    labels: np.ndarray
    used: np.ndarray
    """int64 (1,), the labels made."""
    numbers: np.ndarray
    """A hash table from keys to the rows of `records`."""
    records: np.ndarray
    frontier: np.ndarray


def _start(task: Task, digits: np.ndarray, capacity: int) -> _Search:
    labels, records = np.empty((capacity, 5), np.int32), np.empty((capacity, 3), np.int32)
    labels[0] = digits @ task.starts, 0, 0, total_deviation(task, task.starts[None]), 0
    used = np.zeros(1, dtype=np.int64)
    return _Search(
        task.goals, digits, labels, used, new_table(capacity), records, new_heap(capacity)
    )


def _paths_to(search: _Search, label: int, vertices: int) -> np.ndarray:
    chain = [label]
    while chain[-1]:
        chain.append(search.labels[chain[-1], _PARENT])
    return (search.labels[chain[::-1], _KEY, None] // search.digits % vertices).astype(np.int32)


@kernel
def _advance(
    search: _Search, graph: Graph, distances: np.ndarray, horizon: int, ceiling: int, work: int
) -> int:
    """Expand labels that can end below `ceiling` deviation. Returns one on the goals, or a code."""
    goals, digits, labels, used, numbers, records, frontier = search
    agents, cells = len(goals), graph.cells
    here, there, offsets = np.empty((3, agents), dtype=np.int32)
    actions = np.empty(agents, dtype=np.int32)
    if not used[0]:
        number, new = intern(numbers, labels[0, _KEY])
        used[0], records[0, _EXPANDED], records[0, _QUEUED] = 1, _NEVER, _NEVER
        push(frontier, 0, 0)

    for _ in range(work):
        if not heap_size(frontier):
            return _EXHAUSTED
        label = pop(frontier)
        number, paid = labels[label, _NUMBER], labels[label, _DEVIATION]
        if paid >= min(ceiling, records[number, _EXPANDED]):
            continue
        records[number, _EXPANDED], step, home = paid, labels[label, _STEP] + 1, True
        for agent in range(agents):
            here[agent] = labels[label, _KEY] // digits[agent] % len(cells)
            home &= here[agent] == goals[agent]
        if home:
            return label

        actions[0] = -1
        agent = int64(0)
        while True:
            agent = _next_move(graph.successors, here, there, actions, agent)
            if agent < 0:
                break
            key = left = deviation = 0
            for each in range(agents):
                key += digits[each] * there[each]
                left = max(left, int64(distances[each, there[each]]))
            for axis in range(2):
                for each in range(agents):
                    offsets[each] = cells[there[each], axis] - cells[goals[each], axis]
                centre = median_near(offsets, int64(offsets[0]))
                for each in range(agents):
                    deviation += abs(offsets[each] - centre)
            total = paid + deviation
            least = total + still_to_come(deviation, agents)
            if least >= ceiling or step + left > horizon:
                continue
            if used[0] == len(labels):
                return _FULL
            number, new = intern(numbers, key)
            if new:
                records[number, _EXPANDED] = records[number, _QUEUED] = _NEVER
            beaten = total >= records[number, _QUEUED] and step >= records[number, _QUEUED_STEP]
            if beaten or total >= records[number, _EXPANDED]:
                continue
            records[number, _QUEUED], records[number, _QUEUED_STEP] = total, step
            child = used[0]
            used[0] += 1
            labels[child, _KEY], labels[child, _NUMBER], labels[child, _STEP] = key, number, step
            labels[child, _DEVIATION], labels[child, _PARENT] = total, label
            push(frontier, (step + left) << 44 | least << 16 | left, child)
    return _PAUSED


@kernel
def _next_move(
    successors: np.ndarray, here: np.ndarray, there: np.ndarray, actions: np.ndarray, agent: int
) -> int:
    """Turn the agents' actions, like an odometer, to the next joint move without a collision.

    Returns the agent to turn next time, or -1 when no move is left.
    """
    while agent >= 0:
        actions[agent] += 1
        if actions[agent] == 5:
            agent -= 1
            continue
        there[agent] = target = successors[here[agent], actions[agent]]
        free = target != NOWHERE
        for other in range(agent):
            swaps = here[other] == target and there[other] == here[agent]
            free &= there[other] != target and not swaps
        if free and agent == len(here) - 1:
            break
        if free:
            agent += 1
            actions[agent] = -1
    return agent
