import itertools

import numpy as np
import pytest

import mofc
from mofc_plugins.grid.distances import distances_to
from mofc_plugins.grid.graph import NOWHERE, graph_of
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search import hashing, heap, spacetime
from mofc_plugins.planners.search.constraints import Constraints, move_ban, vertex_ban
from mofc_plugins.planners.search.limits import OutOfMemory, OutOfTime, slices
from mofc_plugins.planners.search.spacetime import BARRED, PathFinder, Tolls
from mofc_plugins.planners.search.timetable import FOREVER, Reservations, joined
from tests.planners.oracles import cheapest, drawn, small_instance


def finder_for(instance, seconds=60):
    graph = graph_of(instance.obstacles)
    starts, goals = graph.vertices(instance.starts), graph.vertices(instance.goals)
    task = Task(graph, starts, goals, distances_to(graph, goals))
    return PathFinder(task, mofc.Deadline(seconds))


def random_walk(rng, graph, start, steps):
    walk = [start]
    for _ in range(steps):
        walk.append(rng.choice([v for v in graph.successors[walk[-1]] if v != NOWHERE]))
    return np.array(walk, dtype=np.int32)


def at(path, step):
    return path[min(step, len(path) - 1)]


def collides(other, here, there, step):
    return at(other, step) == there or (at(other, step - 1), at(other, step)) == (there, here)


def test_the_heap_pops_in_order_and_survives_growing():
    rng, queue, model = np.random.default_rng(0), heap.new_heap(1), []
    for key in rng.integers(-50, 50, 2000).tolist():
        if not heap.heap_room(queue):
            queue = heap.new_heap(2 * len(queue), keep=queue)
        heap.push(queue, key, key)
        model = sorted([*model, key])
        while model and rng.random() < 0.47:
            assert heap.least_key(queue) == heap.pop(queue) == model.pop(0)
        assert heap.heap_size(queue) == len(model)


def test_the_table_numbers_keys_as_a_dict_does():
    rng, table = np.random.default_rng(0), hashing.new_table(64)
    for _ in range(5):
        model = {}
        for key in (rng.integers(-32, 32, 200) << rng.integers(50)).tolist():
            assert hashing.number_of(table, key) == model.get(key, hashing.ABSENT)
            new = key not in model
            assert hashing.intern(table, key) == (model.setdefault(key, len(model)), new)
        hashing.clear_table(table)


def test_configurations_keep_their_numbers_as_the_table_grows():
    known, model = hashing.new_configurations(2, 3), {}
    for row in np.random.default_rng(0).integers(5, size=(400, 3), dtype=np.int32):
        if len(model) == len(known.rows):
            known = hashing.new_configurations(2 * len(model), 3, keep=known)
        number, _ = hashing.intern_configuration(known, row)
        assert number == model.setdefault(tuple(row), len(model))


def test_slices_end_at_a_stop():
    deadline = mofc.Deadline(60)
    budgets = slices(deadline)
    assert next(budgets) > 0
    deadline.stop.set()
    assert not list(budgets)


def test_reservations_find_the_first_conflict_of_each_pair():
    rng, graph = np.random.default_rng(0), graph_of(np.zeros((4, 4), dtype=bool))
    reservations = Reservations(16, 4)
    for _ in range(60):
        paths = [random_walk(rng, graph, v, rng.choice([3, 9, 500])) for v in (0, 3, 12, 15)]
        reservations.set_all(paths)
        found = reservations.conflicts(0, paths[0])
        joint = joined(paths)
        for other in (1, 2, 3):
            moves = enumerate(itertools.pairwise(joint[:, 0]), 1)
            first = next((t for t, move in moves if collides(paths[other], *move, t)), None)
            assert min((c.step for c in found if c.other == other), default=None) == first


@pytest.mark.parametrize("seed", range(150))
def test_paths_cost_what_brute_force_finds(seed):
    rng, finder = np.random.default_rng(seed), finder_for(small_instance(seed, 4, 4, agents=2))
    graph, (start, second), (goal, _), *_ = finder.task
    other = random_walk(rng, graph, second, 6)
    finder.reservations.set(1, other)
    finder.penalties[1] = BARRED
    cells = {(int(rng.integers(len(graph.cells))), int(rng.integers(8))) for _ in range(5)}
    move, move_step = random_walk(rng, graph, start, 2)[1:].tolist(), 2
    bans = {vertex_ban(vertex, step, step) for vertex, step in cells} | {move_ban(*move, move_step)}
    earliest, until = [(0, 0), (5, 0), (0, 7)][seed % 3]
    tolls = Tolls(*rng.integers(3 * (seed % 2) + 1, size=(2, 5, 4)))

    def price(here, there, step):
        banned = (there, step) in cells or ([here, there], step) == (move, move_step)
        if there == NOWHERE or banned or collides(other, here, there, step):
            return None
        row, col = graph.cells[there]
        return 2 + tolls.rows[min(step, 4), row] + tolls.cols[min(step, 4), col]

    def successors(state):
        here, step, _ = state
        for there in graph.successors[here] if step < 30 else ():
            if (cost := price(here, there, step + 1)) is not None:
                yield cost, (there, step + 1, there != here)

    def is_goal(state):
        here, step, moved = state
        ready = here == goal and step >= max(earliest, until) and (moved or until)
        return ready and all(
            (goal, t) not in cells and at(other, t) != goal for t in range(step, 40)
        )

    best = None if (start, 0) in cells else cheapest((start, 0, True), is_goal, successors)
    constraints = Constraints(frozenset(bans), earliest)
    path = finder.find(0, constraints, step_cost=2, tolls=tolls, until=until)
    if best is None:
        assert path is None
    else:
        assert (path[0], path[-1]) == (start, goal)
        assert sum(price(*move, t) for t, move in enumerate(itertools.pairwise(path), 1)) == best


def test_a_late_ban_on_the_goal_delays_the_arrival():
    finder = finder_for(drawn(["..."], [(0, 0)], [(0, 2)]))
    assert len(finder.find(0, Constraints().adding([vertex_ban(2, 50, 50)]))) - 1 == 51
    assert finder.find(0, Constraints().adding([vertex_ban(2, 50, 50)], latest=50)) is None


def test_a_parked_agent_blocks_the_way_but_not_a_window():
    finder = finder_for(drawn(["....."], [(0, 0), (0, 2)], [(0, 4), (0, 2)]))
    finder.reservations.set(1, finder.find(1))
    assert finder.find(0).tolist() == [0, 1, 2, 3, 4]
    finder.penalties[1] = BARRED
    assert finder.find(0) is None
    assert finder.find(0, window=3)[3:].tolist() == [1]


def test_a_long_search_resumes_and_keeps_to_its_limits(monkeypatch):
    instance = mofc.Instance(np.zeros((30, 30)), [(0, 0)], [(29, 29)])
    gate = Constraints().adding([vertex_ban(898, 0, FOREVER), vertex_ban(869, 0, 200)])
    assert len(finder_for(instance).find(0, gate)) - 1 == 202
    with pytest.raises(OutOfTime):
        finder_for(instance, seconds=0).find(0, gate)
    monkeypatch.setattr(spacetime, "MAX_STATES", 1 << 14)
    with pytest.raises(OutOfMemory):
        finder_for(instance).find(0, gate)
