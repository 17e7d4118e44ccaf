"""Formation deviation and MIX, as the planners count them.

An agent's offset is its cell less its goal. The team's centre is the median offset, an agent's
slot is its goal plus the centre, and the deviation adds up the agents' distances from their slots.
"""

import numpy as np

import mofc
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.planner import Planner, Task


class FormationPlanner(Planner):
    """A planner for time and formation."""

    @property
    def objectives(self) -> tuple[str, ...]:
        return ("time", "formation")


def time_weight(preference: mofc.Preference) -> float:
    """λ: the share of time in the weights of time and formation. Even if both are 0."""
    total = preference["time"] + preference["formation"]
    return preference["time"] / total if total else 0.5


def mix(weight: float, makespan: float, deviation: float, agents: int) -> float:
    """MIX(λ) of a plan with this total deviation."""
    return weight * makespan + (1 - weight) * deviation / agents


def total_deviation(task: Task, paths: np.ndarray) -> int:
    return measure(task, paths)[0]


def least_deviation(task: Task) -> int:
    """A total deviation that no plan can beat: that of closing ranks at full speed."""
    at_first = total_deviation(task, task.starts[None])
    return at_first + still_to_come(at_first, len(task.goals))


def bounds_of(task: Task) -> dict[str, float]:
    """The lower bound that every formation planner reports."""
    return {"formation": least_deviation(task) / len(task.goals)}


def measure(task: Task, paths: np.ndarray) -> tuple[int, np.ndarray]:
    """The total deviation of paths, int32 (steps, agents), and their track.

    The track, int32 (steps, 2), is the centre at each step. Where the median is an interval, it
    is the point nearest the previous centre.
    """
    track = np.empty((len(paths), 2), dtype=np.int32)
    offsets = np.empty(len(task.goals), dtype=np.int32)
    return _measure(task.graph.cells, task.goals, paths, offsets, track), track


@lean
def _measure(
    cells: np.ndarray, goals: np.ndarray, paths: np.ndarray, offsets: np.ndarray, track: np.ndarray
) -> int:
    total = 0
    for axis in range(2):
        centre = cells[paths[0, 0], axis] - cells[goals[0], axis]
        for t in range(len(paths)):
            for agent in range(len(goals)):
                offsets[agent] = cells[paths[t, agent], axis] - cells[goals[agent], axis]
            track[t, axis] = centre = median_near(offsets, centre)
            for agent in range(len(goals)):
                total += abs(offsets[agent] - centre)
    return total


@inner
def median_near(values: np.ndarray, guess: int) -> int:
    """The median of int32 values that is nearest to `guess`. Quick when that is close."""
    while True:
        below = above = 0
        for index in range(len(values)):
            below += values[index] < guess
            above += values[index] > guess
        if 2 * max(below, above) <= len(values):
            return guess
        guess += 1 if above > below else -1


@lean
def still_to_come(deviation: int, agents: int) -> int:
    """The least total deviation of all later steps: one step lowers it by at most `agents`."""
    steps = deviation // agents
    return steps * deviation - agents * steps * (steps + 1) // 2


@inner
def is_inside(shape: tuple[int, ...], row: int, col: int) -> bool:
    return (row >= 0) & (row < shape[0]) & (col >= 0) & (col < shape[1])
