import threading

import attrs
import numpy as np
import pytest

import mofc
from mofc_plugins.grid.generators import formation_instance
from mofc_plugins.grid.graph import graph_of
from mofc_plugins.planners.formation import exact_front
from mofc_plugins.planners.formation.cbs_m import CBSM
from mofc_plugins.planners.formation.exact_front import ExactFront
from mofc_plugins.planners.formation.formation_search import FormationSearch
from mofc_plugins.planners.formation.spp import SPP
from mofc_plugins.planners.formation.subtasks import task_on
from mofc_plugins.planners.formation.swarm import Swarm
from mofc_plugins.planners.formation.swarm.leader import choose_leader
from mofc_plugins.planners.formation.tolls import deviation_tolls
from mofc_plugins.planners.search.limits import Watch
from tests.planners.formation_oracles import deviation, mix_of, point_of, puzzles
from tests.planners.oracles import distances_from, drawn, ends, moves_from, run, small_instance

AMPLE = 600
PLANNERS = [SPP(), Swarm(), CBSM(), ExactFront(), FormationSearch(edits=20, exact=False)]
PASSING = drawn(["...", "#.#"], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
each_planner = pytest.mark.parametrize("planner", PLANNERS, ids=lambda each: type(each).__name__)


def task_of(instance):
    graph = graph_of(instance.obstacles)
    starts, goals = graph.vertices(instance.starts), graph.vertices(instance.goals)
    return task_on(graph, starts, goals, mofc.Deadline(AMPLE))


def test_the_exact_front_is_that_of_brute_force():
    for instance, front in puzzles():
        plans = ExactFront().front(instance, AMPLE)
        assert [point_of(plan) for plan in plans] == front
        for plan, (steps, total) in zip(plans, front, strict=True):
            assert not list(mofc.find_faults(instance, plan.paths))
            assert plan.figures == {"time": steps, "formation": total / instance.agents}
    assert sum(len(front) > 1 for _, front in puzzles()) >= 3
    assert sum(not front for _, front in puzzles()) >= 5


@pytest.mark.parametrize("weight", [0, 0.1, 1])
def test_the_exact_front_gives_the_best_plan_for_the_preference(weight):
    for instance, front in puzzles():
        if len(front) > 1:
            plan = run(ExactFront(), instance, (weight, 1 - weight), time_limit=AMPLE)
            assert point_of(plan) == min(front, key=lambda p: mix_of(p, weight, instance.agents))
            assert plan.guarantee == "optimal for the preference"


def test_a_step_limit_cuts_the_front_off():
    for instance, front in puzzles():
        if len(front) > 1:
            limited = attrs.evolve(instance, step_limit=front[-1][0] - 1)
            assert [point_of(plan) for plan in ExactFront().front(limited, AMPLE)] == front[:-1]


def test_the_exact_front_grows_its_room_and_fails_at_the_last(monkeypatch):
    instance, front = max(puzzles(), key=lambda puzzle: len(puzzle[1]))
    monkeypatch.setattr(exact_front, "CAPACITIES", (*range(2, 200, 3), 1 << 16))
    assert [point_of(plan) for plan in ExactFront().front(instance, AMPLE)] == front
    monkeypatch.setattr(exact_front, "CAPACITIES", (2,))
    assert run(ExactFront(), instance, time_limit=AMPLE).status == "failed"
    with pytest.raises(mofc.MofcError, match="not finished"):
        ExactFront().front(instance, AMPLE)


def test_the_exact_front_refuses_a_large_instance():
    with pytest.raises(mofc.InputError, match=r"5 agents on 100 free cells.*formation-search"):
        run(ExactFront(), small_instance(0, 10, 10, 5, density=0))


@pytest.mark.parametrize("planner", [SPP(), Swarm(), CBSM()], ids=["spp", "swarm", "cbs-m"])
def test_each_baseline_keeps_its_guarantee_and_its_bounds(planner):
    solved = 0
    for instance, front in puzzles():
        if front and front[0][0] > 3 + task_of(instance).shortest.max():
            continue  # a constraint tree takes minutes over such a tangle
        plan = run(planner, instance, time_limit=AMPLE)
        if planner == SPP():
            assert plan.status in ("solved", "failed")
        else:
            assert plan.status == ("solved" if front else "unsolvable")
        if plan.solved:
            solved += 1
            steps, total = point_of(plan)
            assert any(steps >= least and total >= lowest for least, lowest in front)
            assert plan.lower_bounds["time"] <= front[0][0]
            assert plan.lower_bounds["formation"] <= front[-1][1] / instance.agents
            if planner == CBSM():
                assert steps == front[0][0] == plan.lower_bounds["time"]
    assert solved > 60


@pytest.mark.parametrize("agents", [2, 3, 4, 5])
def test_tolls_are_the_deviation_of_those_planned(agents):
    instance, rng = small_instance(agents, 5, 6, 6), np.random.default_rng(agents)
    task = task_of(instance)
    cells, goals = task.graph.cells, instance.goals[:agents].tolist()
    paths = [rng.integers(len(cells), size=4 * (agent < agents)) for agent in range(6)]
    whole, added = (deviation_tolls(task, 0, paths, 3, whole=flag) for flag in (True, False))
    for step in range(4):
        others = [cells[path[step]].tolist() for path in paths[1:agents]]
        for row, col in cells.tolist():
            expected = 3 * deviation([(row, col), *others], goals)
            assert whole.rows[step, row] + whole.cols[step, col] == expected
            expected -= 3 * deviation(others, goals[1:])
            assert added.rows[step, row] + added.cols[step, col] == expected


def test_spp_trades_time_for_formation():
    instance = formation_instance(np.random.default_rng(0), 20, 6, box=5)
    hasty, tidy = (point_of(run(SPP(), instance, (w, 1 - w), time_limit=AMPLE)) for w in (1, 0.1))
    assert hasty[0] <= tidy[0]
    assert tidy[1] < hasty[1]


def test_spp_starts_again_with_the_agent_that_was_shut_out():
    dead_end = drawn(["....", ".###"], [(0, 0), (0, 1)], [(0, 2), (0, 3)])
    parked = drawn([".....", "##.##", "##.##"], [(0, 1), (0, 4)], [(1, 2), (2, 2)])
    assert run(SPP(), dead_end, time_limit=AMPLE).solved
    for restarts, statuses in ((0, {"solved", "failed"}), (1, {"solved"})):
        plans = [run(SPP(restarts), parked, seed=seed, time_limit=AMPLE) for seed in range(8)]
        assert {plan.status for plan in plans} == statuses


def test_swarm_crosses_an_empty_map_in_formation():
    instance = formation_instance(np.random.default_rng(0), 20, 8, box=5, density=0)
    plan = run(Swarm(), instance, time_limit=AMPLE)
    assert (point_of(plan), plan.details["cbs_m_calls"]) == ((30, 0), 0)


def least_blocked(instance, agent, longest):
    """The fewest blocking cells on a path of the agent's, and then the fewest cells."""
    obstacles, (starts, goals) = instance.obstacles, ends(instance)
    free = set(map(tuple, np.argwhere(~obstacles).tolist()))
    slots = (instance.goals - goals[agent]).tolist()
    blocking = {c: any((c[0] + row, c[1] + col) not in free for row, col in slots) for c in free}
    layer, keys = {starts[agent]: blocking[starts[agent]]}, []
    for length in range(1, longest + 2):
        keys += [(layer[goals[agent]], length)] if goals[agent] in layer else []
        before, layer = layer, {}
        for here, count in before.items():
            for there in moves_from(obstacles, here):
                layer[there] = min(layer.get(there, np.inf), count + blocking[there])
    return min(keys)


def test_the_leaders_path_has_the_fewest_blocking_cells():
    for seed in range(15):
        instance = formation_instance(np.random.default_rng(seed), 12, 3, box=3, density=0.15)
        starts, goals = ends(instance)
        trips = zip(starts, goals, strict=True)
        longest = seed % 3 * 3 + max(distances_from(instance.obstacles, s)[g] for s, g in trips)
        watch = Watch(mofc.Deadline(AMPLE), lambda news: None, 8)
        _, path, fits = choose_leader(task_of(instance), longest, watch)
        best = min(least_blocked(instance, agent, longest) for agent in range(3))
        assert ((~fits).sum(), len(path)) == best


@each_planner
def test_a_team_on_its_goals_needs_no_step(planner):
    plan = run(planner, attrs.evolve(PASSING, starts=PASSING.goals), time_limit=AMPLE)
    assert (plan.status, plan.makespan) == ("solved", 0)


@each_planner
@pytest.mark.parametrize("weight", [0, 1])
def test_a_lone_agent_takes_a_shortest_path(planner, weight):
    instance = drawn([".#.", "..."], [(0, 0)], [(0, 2)])
    assert run(planner, instance, (weight, 1 - weight), time_limit=AMPLE).makespan == 4


@pytest.mark.parametrize(
    ("planner", "status"),
    [
        (SPP(), "failed"),
        (Swarm(), "failed"),
        (CBSM(), "unsolvable"),
        (ExactFront(), "unsolvable"),
        (FormationSearch(), "unsolvable"),
    ],
)
def test_no_plan_runs_past_the_step_limit(planner, status):
    plan = run(planner, attrs.evolve(PASSING, step_limit=3), time_limit=AMPLE)
    assert plan.status == status
    assert plan.makespan <= 3


@each_planner
def test_a_stop_before_any_plan_is_a_timeout(planner):
    stop = threading.Event()
    stop.set()
    plan = run(planner, PASSING, stop=stop)
    assert (plan.status, plan.guarantee, plan.lower_bounds["time"]) == ("timeout", "none", 2)


@pytest.mark.parametrize("weight", [0.1, 0.5, 0.9])
def test_formation_search_is_complete_and_near_the_optimum_without_its_exact_stage(weight):
    found = least = 0
    for instance, front in puzzles()[::3]:
        solver = FormationSearch(edits=30, exact=False)
        plan = run(solver, instance, (weight, 1 - weight), time_limit=AMPLE)
        assert plan.status == ("solved" if front else "unsolvable")
        if front:
            found += mix_of(point_of(plan), weight, instance.agents)
            least += min(mix_of(point, weight, instance.agents) for point in front)
    assert least <= found + 1e-9 < 1.1 * least


def test_formation_search_is_optimal_on_tiny_instances():
    for instance, front in puzzles():
        if len(front) > 1:
            plan = run(FormationSearch(), instance, (0.1, 0.9), time_limit=AMPLE)
            assert point_of(plan) == min(front, key=lambda p: mix_of(p, 0.1, instance.agents))


def test_formation_search_improves_with_edits_and_beats_the_published_planners():
    instance = formation_instance(np.random.default_rng(0), 24, 8, box=6)
    solvers = FormationSearch(edits=40), FormationSearch(edits=0), SPP(), Swarm()
    best, *others = (mix_of(point_of(run(s, instance, time_limit=AMPLE)), 0.5, 8) for s in solvers)
    assert best <= others[0]
    assert best < min(others[1:])
