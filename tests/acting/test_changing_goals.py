"""Formations that change on a schedule, and lifelong tasks."""

import itertools

import attrs
import numpy as np
import pytest

import mofc
from mofc.api.suites import get_suite
from mofc_plugins.grid import generators, maps, trips
from tests.planners.formation_oracles import deviation
from tests.planners.oracles import distances_from, drawn

AMPLE = 600


def changing(seed):
    rng = np.random.default_rng(0)
    first = generators.formation_instance(rng, 18, 5, box=5)
    return trips.with_second_formation(np.random.default_rng(seed), first, 5, step=12)


@pytest.mark.parametrize("name", ["formation-rule", "mfc-eq", "spp"])
def test_a_change_is_not_seen_sooner_and_is_scored_from_its_step(name):
    plan, other = (mofc.solve(changing(seed), name, time_limit=AMPLE) for seed in (1, 2))
    assert plan.paths[:13].tolist() == other.paths[:13].tolist()
    first, second = plan.instance.goals.tolist(), plan.instance.changes[12].tolist()
    assert plan.paths[-1].tolist() == second
    total = sum(
        deviation(c, first if t < 12 else second) for t, c in enumerate(plan.paths.tolist())
    )
    assert plan.figures["formation"] == pytest.approx(total / 5)
    assert all(plan.lower_bounds[name] <= plan.figures[name] for name in plan.lower_bounds)


@pytest.mark.parametrize("name", ["pibt", "shortest-path"])
def test_a_team_that_is_home_early_waits_for_the_change(name):
    instance = attrs.evolve(drawn(["...."], [(0, 0)], [(0, 1)]), changes={5: [(0, 3)]})
    assert mofc.solve(instance, name).paths[:, 0, 1].tolist() == [0, 1, 1, 1, 1, 1, 2, 3]
    early = [[(0, 0)], [(0, 1)], [(0, 2)], [(0, 3)]]
    assert [fault.kind for fault in mofc.find_faults(instance, early)] == ["early"]


def lifelong(agents, steps=80):
    rng = np.random.default_rng(0)
    task = generators.scatter(rng, maps.warehouse(rng, 12, 20, aisle=1), agents, steps)
    return generators.with_errands(rng, task)


@pytest.mark.parametrize("name", ["pibt", "wpbs", "shortest-path"])
def test_a_lone_agent_arrives_at_the_running_sums_of_its_legs(name):
    instance = lifelong(1)
    stops = map(
        tuple, [*instance.starts.tolist(), *instance.goals.tolist(), *instance.errands[0].tolist()]
    )
    legs = [distances_from(instance.obstacles, a)[b] for a, b in itertools.pairwise(stops)]
    arrivals = sum(np.cumsum(legs) <= 80)
    plan = mofc.solve(instance, name, objectives=["underway"], time_limit=AMPLE)
    assert (plan.status, plan.makespan, plan.throughput) == ("solved", 80, arrivals / 80)
    assert plan.figures["underway"] == 80 - arrivals


@pytest.mark.parametrize("name", ["pibt", "wpbs", "sacha"])
def test_a_lifelong_team_keeps_moving_without_collisions(name):
    plan = mofc.solve(lifelong(12), name, time_limit=AMPLE)
    assert not list(mofc.find_faults(plan.instance, plan.paths))
    assert plan.throughput > 0.5


def test_the_lifelong_suite_reports_throughput_and_who_cannot_take_part():
    found = mofc.evaluate(
        "pibt", "cbs", suite="lifelong", agents=5, step_limit=60, instances=2, tracker="none"
    )
    assert found["pibt"].overall["throughput"].mean > 0 == found["cbs"].overall["throughput"].mean
    assert "lifelong" in str(found["cbs"].troubles)


@pytest.mark.parametrize("instance", [changing(1), lifelong(3)], ids=["changes", "errands"])
def test_a_saved_plan_keeps_its_goals(here, instance):
    plan = mofc.solve(instance, "formation-rule")
    mofc.write_plan(plan, "plan.json")
    verdict = mofc.check(mofc.read_plan("plan.json"))
    assert verdict.valid
    assert verdict.plan.figures["formation"] == plan.figures["formation"]
    assert mofc.view(verdict.plan, "plan.png")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"changes": {0: [(0, 2)]}}, "from 1 up"),
        ({"changes": {3: [(0, 9)]}}, "off the map"),
        ({"errands": [[(0, 2), (0, 3)]]}, "step_limit"),
        ({"errands": [[(0, 1), (0, 3)]], "step_limit": 9}, "repeats"),
    ],
)
def test_bad_goals_are_refused(options, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.Instance(np.zeros((1, 4)), [(0, 0)], [(0, 1)], **options)


@pytest.mark.parametrize("suite", ["maif-sizes", "maif-dynamic", "maif-doorways", "maif-away"])
def test_every_agent_of_a_formation_suite_can_reach_its_slot(suite):
    for cell in get_suite(suite).cells:
        instance = cell.instance(0)
        reached = distances_from(instance.obstacles, tuple(instance.starts[0].tolist()))
        assert all(
            tuple(cell) in reached
            for cell in [*instance.starts.tolist(), *instance.final_goals.tolist()]
        )
        assert len(np.unique(instance.goals - instance.starts, axis=0)) == 1
