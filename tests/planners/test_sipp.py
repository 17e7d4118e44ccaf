import itertools

import numpy as np
import pytest

from mofc_plugins.grid.distances import distances_to
from mofc_plugins.grid.graph import graph_of
from mofc_plugins.grid.lean import dice_from
from mofc_plugins.planners.search.intervals import SPARE, fits, lay, lift, new_intervals, overflowed
from mofc_plugins.planners.search.sipp import NO_PATH, find_path, new_sipp
from tests.planners.oracles import small_instance

HORIZON = 40


def at(path, step):
    return path[min(step, len(path) - 1)]


def is_clear(others, here, there, step):
    """Whether a move that arrives at `step` meets none of the other paths."""
    return not any(
        at(path, step) == there or (at(path, step), at(path, step - 1)) == (here, there)
        for path in others
    )


def can_rest(others, vertex, step):
    return all(is_clear(others, vertex, vertex, later) for later in range(step + 1, HORIZON + 2))


def is_valid(others, path):
    moves = enumerate(itertools.pairwise(path), 1)
    clear = all(is_clear(others, here, there, step) for step, (here, there) in moves)
    return clear and can_rest(others, path[-1], len(path) - 1)


def earliest_arrival(successors, others, start, goal):
    reached = {start}
    for step in range(HORIZON + 1):
        if goal in reached and can_rest(others, goal, step):
            return step
        reached = {
            there
            for here in reached
            for there in successors[here]
            if there >= 0 and is_clear(others, here, there, step + 1)
        }
    return NO_PATH


@pytest.mark.parametrize("seed", range(30))
def test_paths_arrive_as_early_as_a_step_by_step_search_says(seed):
    instance = small_instance(seed, 5, 6, 10)
    graph = graph_of(instance.obstacles)
    starts, goals = (graph.vertices(cells).tolist() for cells in (instance.starts, instance.goals))
    distances = distances_to(graph, np.array(goals, dtype=np.int32))
    table = new_intervals(np.zeros(len(graph.cells), dtype=int))
    sipp = new_sipp(graph.successors, table, dice_from(seed))
    sipp.tally["fuel"] = 10**6
    paths = [np.array([start], dtype=np.int32) for start in starts]
    for agent, path in enumerate(paths):
        lay(table, agent, path)
    history = [[] for _ in paths]
    for agent in np.random.default_rng(seed).integers(len(paths), size=30).tolist():
        lift(table, paths[agent])
        others = [path.tolist() for other, path in enumerate(paths) if other != agent]
        for old in history[agent]:
            assert fits(table, old) == is_valid(others, old.tolist())
        ends, draft = (starts[agent], goals[agent]), np.empty(HORIZON + 1, dtype=np.int32)
        best = earliest_arrival(graph.successors.tolist(), others, *ends)
        assert find_path(sipp, distances[agent], *ends, HORIZON, 0, draft) == best
        if best != NO_PATH:
            assert find_path(sipp, distances[agent], *ends, best - 1, 0, draft) == NO_PATH
            assert find_path(sipp, distances[agent], *ends, best, 16, draft) == best
            paths[agent] = draft[: best + 1]
            history[agent].append(paths[agent])
            assert is_valid(others, paths[agent].tolist())
        lay(table, agent, paths[agent])


def test_fits_sees_a_swap_a_shared_cell_and_a_later_visitor():
    table = new_intervals(np.zeros(5, dtype=int))
    lay(table, 0, np.array([1, 2, 2, 3, 4], dtype=np.int32))
    verdicts = {(0, 1): True, (2, 1): False, (3, 2, 1): False, (3,): False, (0, 1, 1, 2): True}
    assert {path: fits(table, np.array(path, dtype=np.int32)) for path in verdicts} == verdicts


def test_a_table_without_spare_rows_says_so():
    table = new_intervals(np.zeros(2, dtype=int))
    table.spans["limit"][SPARE] = 5
    assert not overflowed(table)
    lay(table, 0, np.array([0, 1, 0, 1], dtype=np.int32))
    assert overflowed(table)
