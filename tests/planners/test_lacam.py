import threading

import attrs
import numpy as np
import pytest

import mofc
from mofc_plugins.grid.distances import distances_to
from mofc_plugins.grid.graph import graph_of
from mofc_plugins.planners.paths.lacam import LaCAM, refinery, tree
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.intervals import SPARE, new_intervals
from tests.planners.oracles import (
    drawn,
    is_solvable,
    optimal_sum_of_costs,
    optimal_sum_of_loss,
    run,
    small_instance,
)

FIRST = LaCAM(refine=False)
CROWD = small_instance(0, 16, 16, 80)


def task_of(instance):
    graph = graph_of(instance.obstacles)
    starts, goals = graph.vertices(instance.starts), graph.vertices(instance.goals)
    return Task(graph, starts, goals, distances_to(graph, goals))


def refinery_of(instance):
    task = task_of(instance)
    return task, refinery.Refinery(task, task.graph.vertices(run(FIRST, instance).paths), seed=0)


def checked_cost(instance, task, works):
    paths = task.graph.cells[works.plan()]
    assert not list(mofc.find_faults(instance, paths))
    return mofc.Plan(instance, paths).sum_of_costs


def test_it_finds_a_plan_exactly_where_there_is_one():
    instances = [small_instance(seed, 3, 4, 3 + seed % 2, density=0.35) for seed in range(120)]
    expected = ["solved" if is_solvable(each) else "unsolvable" for each in instances]
    assert [run(FIRST, each).status for each in instances] == expected
    assert expected.count("unsolvable") > 20


def test_it_stays_complete_when_its_first_trees_are_too_small(monkeypatch):
    monkeypatch.setattr(tree, "FIRST_NODES", 2)
    for seed in range(20):
        instance = small_instance(seed, density=0.35)
        assert run(FIRST, instance).status == ("solved" if is_solvable(instance) else "unsolvable")


def test_branch_and_bound_ends_at_the_least_loss():
    for seed in range(60):
        instance = small_instance(seed, density=0.25)
        task = task_of(instance)
        search, loss = tree.Search(FIRST.steering(task, seed), task.starts), 1000
        while (outcome := search.run(mofc.Deadline(600), loss)) == tree.FOUND:
            loss = search.loss()
        assert outcome == tree.EXHAUSTED
        least = optimal_sum_of_loss(instance)
        assert loss == (1000 if least is None else least)


def test_its_bound_and_its_claim_of_optimality_hold():
    closed_gaps = 0
    for seed in range(25):
        instance = small_instance(seed)
        if (best := optimal_sum_of_costs(instance)) is None:
            continue
        plan = run(LaCAM(), instance, time_limit=0.5)
        bound = round(plan.lower_bounds["flowtime"] * instance.agents)
        assert bound <= best <= plan.sum_of_costs
        assert (plan.guarantee == "optimal sum of costs") == (plan.sum_of_costs == bound)
        closed_gaps += plan.sum_of_costs == bound > task_of(instance).shortest.sum()
    assert closed_gaps >= 5


def test_every_turn_keeps_the_plan_valid_and_no_dearer():
    task, works = refinery_of(CROWD)
    costs = [checked_cost(CROWD, task, works)]
    with works.running(1) as turns:
        for _ in zip(range(300), turns, strict=False):
            costs.append(checked_cost(CROWD, task, works))
    assert costs == sorted(costs, reverse=True)
    assert works.standing() == (0, costs[-1])
    assert costs[-1] < 0.9 * costs[0]


@pytest.mark.parametrize("spare_rows", [None, 200])
def test_copies_that_fall_behind_merge_into_a_valid_plan(monkeypatch, spare_rows):
    tables = []

    def cramped(traffic):
        tables.append(new_intervals(traffic))
        if spare_rows:
            tables[-1].spans["limit"][SPARE] = tables[-1].spans["begin"][SPARE] + spare_rows
        return tables[-1]

    monkeypatch.setattr(refinery, "new_intervals", cramped)
    task, works = refinery_of(CROWD)
    copies = [works._turns(thread) for thread in range(3)]
    costs = [checked_cost(CROWD, task, works)]
    for copy in np.random.default_rng(0).choice(3, size=500, p=[0.6, 0.3, 0.1]):
        next(copies[copy])
        costs.append(checked_cost(CROWD, task, works))
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] < costs[0]
    assert (len(tables) > 3) == bool(spare_rows)


def test_a_stop_returns_the_best_plan_of_all_threads_and_ends_them():
    stop, threads = threading.Event(), threading.active_count()
    first = run(FIRST, CROWD).sum_of_costs

    def report(news):
        if news.startswith("sum of costs") and f"{first:,}" not in news:
            stop.set()

    plan = run(LaCAM(threads=4), CROWD, time_limit=600, stop=stop, report=report)
    assert plan.sum_of_costs < plan.details["first_sum_of_costs"] == first
    assert 0 < plan.details["first_plan_seconds"] < plan.seconds < 600
    assert threading.active_count() == threads


def test_ctrl_c_leaves_no_thread_running():
    threads = threading.active_count()

    def report(news):
        if threading.active_count() > threads:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(LaCAM(threads=3), CROWD, time_limit=600, report=report)
    assert threading.active_count() == threads


def test_a_search_too_large_to_finish_is_a_timeout():
    room = small_instance(0, 6, 6, 10, density=0)
    obstacles = np.vstack([room.obstacles, np.ones(6), np.zeros(6)])
    starts, goals = [*room.starts, (7, 0), (7, 5)], [*room.goals, (7, 5), (7, 0)]
    assert run(LaCAM(), mofc.Instance(obstacles, starts, goals), time_limit=0.1).status == "timeout"


def test_a_first_plan_over_the_step_limit_is_shortened():
    limit = run(FIRST, CROWD).makespan - 3
    plan = run(FIRST, attrs.evolve(CROWD, step_limit=limit), time_limit=60)
    assert plan.solved
    assert plan.makespan <= limit


@pytest.mark.parametrize(("limit", "status"), [(1, "unsolvable"), (3, "timeout"), (4, "solved")])
def test_no_plan_runs_past_the_step_limit(limit, status):
    passing = drawn(["...", "#.#"], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    seconds = 0.2 if status == "timeout" else 60
    plan = run(LaCAM(), attrs.evolve(passing, step_limit=limit), time_limit=seconds)
    assert plan.status == status
    assert plan.makespan <= limit


@pytest.mark.parametrize("name", ["maze-32-32-2", "room-32-32-4", "warehouse-10-20-10-2-1"])
def test_it_solves_crowded_scenarios(benchmark_data, name):
    folder = benchmark_data / "movingai"
    instance = mofc.read_instance(
        folder / f"maps/{name}.map", folder / f"scen/{name}-random-1.scen"
    )
    assert run(FIRST, instance, time_limit=120).solved
