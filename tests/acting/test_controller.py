import numpy as np
import pytest

import mofc
from mofc_plugins.grid import generators, maps
from tests.planners.oracles import drawn

HALL = drawn(["......", "......", "......"], [(1, 0), (1, 3)], [(1, 5), (1, 3)])


def task_for(name, rng):
    if name in ("mfc-eq", "formation-rule"):
        return generators.formation_instance(rng, 24, 12, box=6)
    return generators.scatter(rng, maps.warehouse(rng, 16, 32, aisle=1), 30)


def drive(controller, positions, steps, **changes):
    trail = [np.array(positions)]
    for _ in range(steps):
        trail.append(controller.step(trail[-1], **changes))
    return np.stack(trail)


@pytest.mark.parametrize("announced", [True, False])
@pytest.mark.parametrize("name", ["pibt", "formation-rule", "sacha", "mfc-eq"])
def test_delays_cause_no_collision_and_all_arrive(name, announced):
    rng = np.random.default_rng(0)
    instance = task_for(name, rng)
    controller, trail = mofc.load(name).controller(instance), [instance.starts]
    while (trail[-1] != instance.goals).any() and len(trail) < 1500:
        here, held = trail[-1], rng.random(instance.agents) < 0.1
        targets = controller.step(here, held if announced else None)
        moving = (targets != here).any(axis=1)
        assert not (targets[moving, None] == here).all(axis=2).any()
        assert not (announced and moving[held].any())
        trail.append(np.where(held[:, None], here, targets))
    assert not list(mofc.find_faults(instance, np.stack(trail)))


def test_with_following_it_takes_the_steps_of_a_whole_plan():
    instance = task_for("formation-rule", np.random.default_rng(1))
    plan = mofc.solve(instance, "formation-rule")
    controller = mofc.load("formation-rule").controller(instance, following=True)
    assert drive(controller, instance.starts, plan.makespan).tolist() == plan.paths.tolist()


def test_a_held_robot_is_gone_round():
    trail = drive(mofc.load("sacha").controller(HALL), HALL.starts, 30, held=[False, True])
    assert (trail[:, 1] == (1, 3)).all()
    assert trail[-1].tolist() == HALL.goals.tolist()


def test_positions_goals_and_obstacles_may_change_between_steps():
    controller = mofc.load("pibt").controller(HALL)
    controller.step(HALL.starts)
    moved, goals = [(0, 5), (2, 0)], [[0, 0], [2, 1]]
    assert drive(controller, moved, 5, goals=goals)[-1].tolist() == goals

    wall = np.zeros((3, 6), dtype=bool)
    wall[:, 3] = True
    cut_off = drive(controller, goals, 4, goals=[(0, 5), (2, 2)], obstacles=wall)
    assert cut_off[-1].tolist() == [[0, 0], [2, 2]]
    wall[1, 3] = False
    assert drive(controller, cut_off[-1], 7, obstacles=wall)[-1].tolist() == [[0, 5], [2, 2]]


def test_a_new_preference_holds_from_then_on():
    instance, policy = task_for("mfc-eq", np.random.default_rng(2)), mofc.load("mfc-eq")
    told = drive(policy.controller(instance), instance.starts, 60, preference=(0.05, 0.95))
    begun = drive(policy.controller(instance, preference=(0.05, 0.95)), instance.starts, 60)
    usual = drive(policy.controller(instance, preference=(1, 0)), instance.starts, 60)
    assert told.tolist() == begun.tolist() != usual.tolist()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"positions": [(1, 0)]}, "one of each for every agent"),
        ({"positions": [(1, 0), (1, 0)]}, "also the position of agent 0"),
        ({"positions": [(1, 0), (9, 0)]}, "off the map"),
        ({"held": [0, 1]}, "2 bools"),
        ({"goals": [(0, 0), (-1, 0)]}, "off the map"),
        ({"obstacles": np.ones((3, 6))}, "on an obstacle"),
        ({"goals": [(0, 0), (0, 1)], "preference": (1, 2)}, "2 weight"),
    ],
)
def test_a_refused_call_changes_nothing(arguments, cause):
    controller = mofc.load("pibt").controller(HALL)
    with pytest.raises(mofc.InputError, match=cause):
        controller.step(**{"positions": HALL.starts, **arguments})
    assert controller.step(HALL.starts).tolist() == [[1, 1], [1, 3]]


def test_a_planner_of_whole_trips_has_no_controller():
    with pytest.raises(mofc.InputError, match="load a policy, pibt"):
        mofc.load("cbs").controller(HALL)
