"""Small random instances, and plain brute force that shares no code with any planner.

Each optimum is None where the instance has no plan. Keep to about 12 free cells and 3 agents.
"""

import heapq
import itertools

import numpy as np

import mofc


def drawn(rows, starts, goals):
    """An instance from strings in which # is an obstacle, and (row, col) pairs."""
    return mofc.Instance([[cell == "#" for cell in row] for row in rows], starts, goals)


def small_instance(seed, height=3, width=4, agents=3, density=0.2):
    """Each agent can reach its goal alone, but the team may have no plan."""
    rng = np.random.default_rng(seed)
    while True:
        obstacles = rng.random((height, width)) < density
        free = [tuple(cell) for cell in np.argwhere(~obstacles).tolist()]
        if len(free) <= agents:
            continue
        region = sorted(distances_from(obstacles, free[rng.integers(len(free))]))
        if len(region) > agents:
            starts, goals = (rng.permutation(region)[:agents] for _ in range(2))
            return mofc.Instance(obstacles, starts, goals)


def moves_from(obstacles, cell):
    """The cell itself and its free neighbours."""
    (row, col), (height, width) = cell, obstacles.shape
    around = [(row, col), (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    return [(r, c) for r, c in around if 0 <= r < height and 0 <= c < width and not obstacles[r, c]]


def distances_from(obstacles, cell):
    distances, queue = {cell: 0}, [cell]
    for here in queue:
        for there in moves_from(obstacles, here):
            if there not in distances:
                distances[there] = distances[here] + 1
                queue.append(there)
    return distances


def joint_moves(obstacles, cells):
    """Every tuple of cells that the team can be on one step later."""
    joint = [()]
    for agent, here in enumerate(cells):
        joint = [
            (*moved, there)
            for there in moves_from(obstacles, here)
            for moved in joint
            if there not in moved
            and not (there in cells[:agent] and moved[cells.index(there)] == here)
        ]
    return joint


def ends(instance):
    """The starts and the goals, as tuples of cells."""
    return (tuple(map(tuple, cells.tolist())) for cells in (instance.starts, instance.goals))


def cheapest(start, is_goal, successors):
    """Dijkstra's algorithm, where `successors(state)` yields (cost, state)."""
    best, queue = {start: 0}, [(0, start)]
    while queue:
        cost, state = heapq.heappop(queue)
        if is_goal(state):
            return cost
        if cost == best[state]:
            for price, after in successors(state):
                if cost + price < best.get(after, np.inf):
                    best[after] = cost + price
                    heapq.heappush(queue, (cost + price, after))
    return None


def optimal_makespan(instance):
    starts, goals = ends(instance)

    def successors(cells):
        return ((1, after) for after in joint_moves(instance.obstacles, cells))

    return cheapest(starts, goals.__eq__, successors)


def is_solvable(instance):
    return optimal_makespan(instance) is not None


def optimal_sum_of_loss(instance):
    starts, goals = ends(instance)

    def successors(cells):
        for after in joint_moves(instance.obstacles, cells):
            yield sum(not a == b == g for a, b, g in zip(cells, after, goals, strict=True)), after

    return cheapest(starts, goals.__eq__, successors)


def optimal_sum_of_costs(instance):
    """An agent on its goal may retire: from then on it pays nothing and never moves."""
    starts, goals = ends(instance)
    agents = range(instance.agents)

    def successors(state):
        cells, retired = state
        for agent in agents:
            if cells[agent] == goals[agent] and agent not in retired:
                yield 0, (cells, tuple(sorted((*retired, agent))))
        for after in joint_moves(instance.obstacles, cells):
            if all(after[agent] == cells[agent] for agent in retired):
                yield len(agents) - len(retired), (after, retired)

    return cheapest((starts, ()), lambda state: state[0] == goals, successors)


def sum_of_loss(plan):
    """The steps of all agents, but for waits on their goals."""
    home = (plan.paths == plan.instance.goals).all(axis=2)
    return sum(int((~(before & after)).sum()) for before, after in itertools.pairwise(home))


def run(solver, instance, preference=None, **request):
    """The solver's plan, which the validator has passed as far as it goes."""
    weights = mofc.Preference.parse(preference, solver.objectives)
    plan = solver.solve(instance, mofc.Request(weights, **request))
    assert not list(mofc.find_faults(instance, plan.paths, finished=plan.solved))
    return plan
