import attrs
import numpy as np
import pytest

import mofc
from mofc.evaluation import scoring
from tests.evaluation import oracles

NAMES = ("time", "flowtime", "formation")


def wandering(rng, steps):
    """A plan whose agents wait a lot and cross their goals. Scoring does not mind collisions."""
    starts = np.array([(20, 20), (20, 22), (23, 21), (25, 25)])
    moves = mofc.MOVES[rng.choice(5, (steps, 4), p=(0.6, 0.1, 0.1, 0.1, 0.1))]
    paths = np.concatenate([starts[None], starts + moves.cumsum(axis=0)])
    if len(np.unique(paths[-1], axis=0)) < 4:
        return wandering(rng, steps)
    return mofc.Plan(mofc.Instance(np.zeros((45, 45), bool), starts, paths[-1]), paths)


@pytest.fixture
def plans():
    rng = np.random.default_rng(0)
    return [wandering(rng, steps) for steps in (7, 0, 19, 1, 7, 12, 3, 15)]


@pytest.mark.parametrize("chunk", [8, scoring.CHUNK])
def test_a_batch_of_plans_scores_as_the_definitions_say(plans, chunk, monkeypatch):
    monkeypatch.setattr(scoring, "CHUNK", chunk)
    batch = scoring.figures_of(plans, NAMES)
    for index, plan in enumerate(plans):
        expected = {
            "time": len(plan.paths) - 1,
            "flowtime": oracles.mean_arrival(plan.paths, plan.instance.goals),
            "formation": oracles.deviation(plan.paths, plan.instance.goals),
        }
        assert {name: batch[name][index] for name in NAMES} == pytest.approx(expected)
        assert scoring.score(plan, NAMES).figures == pytest.approx(expected)


@pytest.mark.parametrize("remembers", [False, True])
def test_objectives_see_each_plans_own_moves_and_distances(plans, remembers):
    @attrs.frozen
    class Probe(mofc.Objective):
        def memory(self, step):
            return np.zeros(len(step.t)) if remembers else None

        def cost(self, step):
            assert (step.previous_positions + mofc.MOVES[step.actions] == step.positions).all()
            return step.distances + 100 * (step.actions != step.previous_actions)

    found = scoring.figures_of(plans, {"probe": Probe()})["probe"]
    for plan, figure in zip(plans, found, strict=True):
        moves = np.diff(plan.paths[[0, *range(len(plan.paths))]], axis=0)
        turns = (moves[1:] != moves[:-1]).any(axis=2).sum()
        assert figure == pytest.approx((abs(plan.paths - plan.paths[-1]).sum() + 100 * turns) / 4)
