import csv
import functools
import threading

import attrs
import pytest

import mofc
from mofc_plugins.planners.paths.cbs.improvements import Improvements
from tests.planners import oracles
from tests.planners.oracles import drawn, run, small_instance

AMPLE = 600
IMPROVEMENTS = [field.name for field in attrs.fields(Improvements)]
PASSING = drawn(["...", "#.#"], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
STUCK = drawn(["..."], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
each_planner = pytest.mark.parametrize("name", ["cbs", "pbs", "wpbs", "odrm"])


@functools.cache
def puzzles():
    """Small instances with their least sum of costs, or None. Long tangles are left out."""
    instances = [small_instance(seed, 3, 4, 3) for seed in range(30)]
    instances += [small_instance(seed, 5, 5, 2, density=0.3) for seed in range(30)]
    found = [(instance, oracles.optimal_sum_of_costs(instance)) for instance in instances]
    return [(instance, least) for instance, least in found if least is None or least <= 18]


def test_cbs_is_optimal_and_complete():
    for instance, least in puzzles():
        plan = run(mofc.load("cbs"), instance, time_limit=AMPLE)
        assert plan.status == ("unsolvable" if least is None else "solved")
        if least is not None:
            assert (
                plan.sum_of_costs == least == round(plan.lower_bounds["flowtime"] * instance.agents)
            )
    assert any(least is None for _, least in puzzles())


@pytest.mark.parametrize("only", IMPROVEMENTS)
def test_no_improvement_changes_the_cost_of_cbs(only):
    plain = dict.fromkeys(IMPROVEMENTS, False)
    for seed in range(12):
        instance = small_instance(seed, 8, 8, 6, density=0.1)
        plans = [
            run(mofc.load("cbs", **options), instance, time_limit=AMPLE)
            for options in (plain | {only: True}, {only: False})
        ]
        assert plans[0].sum_of_costs == plans[1].sum_of_costs


def test_cbs_meets_the_published_optima(benchmark_data):
    with (benchmark_data / "optimal-costs.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["map"] == "random-32-32-20"]
    rows = [row for row in rows if int(row["agents"]) <= 30]
    folder = benchmark_data / "movingai"
    for row in rows:
        scenario = folder / "scen" / f"{row['map']}-random-{row['scen']}.scen"
        site = folder / "maps" / f"{row['map']}.map"
        instance = mofc.read_instance(site, scenario, int(row["agents"]))
        assert run(mofc.load("cbs"), instance, time_limit=AMPLE).sum_of_costs == int(row["optimal"])
    assert len(rows) >= 10


@pytest.mark.parametrize("inflation", [1, 2])
def test_odrm_is_complete_and_within_its_inflation(inflation):
    for instance, _ in puzzles():
        plan = run(mofc.load("odrm", inflation=inflation), instance, time_limit=AMPLE)
        least = oracles.optimal_sum_of_loss(instance)
        assert plan.status == ("unsolvable" if least is None else "solved")
        assert least is None or least <= oracles.sum_of_loss(plan) <= inflation * least


@pytest.mark.parametrize("name", ["pbs", "wpbs"])
def test_priorities_solve_most_puzzles_and_claim_no_proof(name):
    plans = [(run(mofc.load(name), each, time_limit=AMPLE), least) for each, least in puzzles()]
    assert {plan.status for plan, _ in plans} == {"solved", "failed"}
    assert all(plan.sum_of_costs >= least for plan, least in plans if plan.solved)
    solvable = [plan.solved for plan, least in plans if least is not None]
    assert sum(solvable) > 0.8 * len(solvable)


@each_planner
def test_a_stop_is_a_timeout_and_no_proof(name):
    stop = threading.Event()
    stop.set()
    assert run(mofc.load(name), STUCK, stop=stop).status == "timeout"


@each_planner
def test_no_plan_runs_past_the_step_limit(name):
    plan = run(mofc.load(name), attrs.evolve(PASSING, step_limit=3), time_limit=AMPLE)
    assert plan.status in ("failed", "unsolvable")
    assert plan.makespan <= 3
