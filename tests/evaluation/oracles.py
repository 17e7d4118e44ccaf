"""Slow and obvious versions of the figures, which share no code with mofc."""

import itertools


def distance(obstacles, start, goal):
    free = {(r, c) for r, row in enumerate(obstacles.tolist()) for c, x in enumerate(row) if not x}
    front, goal = {tuple(start)}, tuple(goal)
    steps = 0
    while goal not in front:
        steps += 1
        free -= front
        front = free & {
            cell for r, c in front for cell in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))
        }
        assert front, "the goal is cut off"
    return steps


def distances(instance):
    trips = zip(instance.starts.tolist(), instance.goals.tolist(), strict=True)
    return [distance(instance.obstacles, start, goal) for start, goal in trips]


def mean_arrival(paths, goals):
    total = 0
    for path, goal in zip(paths.transpose(1, 0, 2).tolist(), goals.tolist(), strict=True):
        while len(path) > 1 and path[-1] == path[-2] == goal:
            path.pop()
        total += len(path) - 1
    return total / len(goals)


def deviation(paths, goals):
    """At each step, the least summed distance to the goals under any shift that could be best."""
    total = 0
    for offsets in (paths - goals).tolist():
        shifts = itertools.product(*zip(*offsets, strict=True))
        total += min(sum(abs(r - y) + abs(c - x) for r, c in offsets) for y, x in shifts)
    return total / len(goals)
