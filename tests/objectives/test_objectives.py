import itertools

import attrs
import numpy as np
import pytest

import mofc
from mofc.composition.parts import make_objectives
from mofc.evaluation.scoring import score
from tests.conftest import ROOT
from tests.grid.worlds import crowded, load


def test_deviation_is_the_least_over_every_placing_of_the_formation():
    instances = crowded(0, count=20)
    worlds = load(instances, objectives=["formation"])
    for costs, instance in zip(worlds.accrued, instances, strict=True):
        offsets = instance.starts - instance.goals
        shifts = itertools.product(range(-8, 9), repeat=2)
        assert costs.sum() == min(abs(offsets - shift).sum() for shift in shifts)


def test_flowtime_charges_waits_on_the_goal_only_if_the_agent_leaves_it():
    instance = mofc.Instance(np.zeros((2, 3)), [[0, 0], [1, 0]], [[0, 1], [1, 1]])
    columns = np.array([[0, 1, 1, 1, 2, 1], [0, 1, 1, 1, 1, 1]]).T
    plan = mofc.Plan(instance, np.stack([np.tile([0, 1], (6, 1)), columns], axis=2))
    assert score(plan, ["time", "flowtime"]).figures == {"time": 5, "flowtime": (5 + 1) / 2}
    assert plan.sum_of_costs == 5 + 1


def test_replaying_a_plan_gives_the_figures_that_the_simulator_charged(plugins):
    plugins.add_file(ROOT / "examples" / "turns.py")
    names, instances = ["time", "flowtime", "formation", "turns"], crowded(1)
    worlds, rng = load(instances, objectives=names), np.random.default_rng(0)
    trail = [worlds.state.positions]
    for _ in range(25):
        worlds.step(rng.random((*worlds.present.shape, 5)))
        trail.append(worlds.state.positions)
    for world, instance in enumerate(instances):
        plan = mofc.Plan(instance, np.stack(trail)[:, world, : instance.agents], "failed")
        charged = worlds.accrued[world, : instance.agents].mean(axis=0)
        assert list(score(plan, make_objectives(names)).figures.values()) == pytest.approx(charged)


@attrs.frozen
class Broken(mofc.Objective):
    how: object

    def cost(self, step):
        return self.how(step)


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        (lambda step: step.positions, "shape"),
        (lambda step: None, "None"),
        (lambda step: step.t * np.nan, "NaN"),
        (lambda step: step.speed, "AttributeError"),
    ],
)
def test_an_objective_that_breaks_its_interface_is_named(how, cause):
    instance = crowded(0)[0]
    with pytest.raises(mofc.PluginError, match=f"'mine'.*{cause}"):
        score(mofc.Plan(instance, instance.starts[None]), {"mine": Broken(how)})
