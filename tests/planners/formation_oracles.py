"""Brute force for time and formation, which shares no code with the planners."""

import functools
import statistics

import numpy as np

from tests.planners.oracles import ends, joint_moves, small_instance


def deviation(cells, goals):
    """The team's deviation at one step."""
    total = 0
    for axis in range(2):
        offsets = [cell[axis] - goal[axis] for cell, goal in zip(cells, goals, strict=True)]
        total += sum(abs(offset - statistics.median_low(offsets)) for offset in offsets)
    return total


def point_of(plan):
    """Its makespan and its total deviation."""
    goals = plan.instance.goals.tolist()
    return plan.makespan, sum(deviation(cells, goals) for cells in plan.paths.tolist())


def mix_of(point, weight, agents):
    return weight * point[0] + (1 - weight) * point[1] / agents


def pareto_front(instance):
    """Every best (makespan, total deviation), from one layer of joint positions for each step."""
    starts, goals = ends(instance)
    moves = functools.cache(lambda cells: joint_moves(instance.obstacles, cells))
    cost = functools.cache(lambda cells: deviation(cells, goals))
    layer, earlier, front, step = {starts: cost(starts)}, {}, [], 0
    while layer:
        if goals in layer:
            front.append((step, layer[goals]))
        earlier.update(layer)
        before, layer, step = layer, {}, step + 1
        for cells, paid in before.items():
            for after in moves(cells):
                if paid + cost(after) < layer.get(after, earlier.get(after, np.inf)):
                    layer[after] = paid + cost(after)
    return front


@functools.cache
def puzzles():
    """Small instances with their fronts, which are empty where there is no plan."""
    instances = [small_instance(seed, 3, 4, 3, density=0.3) for seed in range(40)]
    instances += [small_instance(seed, 5, 5, 2, density=0.3) for seed in range(60)]
    instances += [small_instance(seed, 4, 5, 3, density=0.3) for seed in range(10)]
    return [(instance, pareto_front(instance)) for instance in instances]
