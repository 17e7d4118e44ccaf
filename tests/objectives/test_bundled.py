"""Each bundled objective against a slow, obvious version, on random walks in crowded worlds."""

import itertools
import math

import attrs
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import mofc
from mofc.composition.parts import make, make_objectives
from mofc.evaluation.scoring import score
from tests.grid.worlds import crowded, load, prefer


def energy(plan, move=1, turn=1):
    total = 0
    for path in plan.paths.swapaxes(0, 1):
        angles = [math.atan2(*step) for step in np.diff(path, axis=0) if step.any()]
        turned = sum(abs(math.remainder(b - a, math.tau)) for a, b in itertools.pairwise(angles))
        total += move * len(angles) + turn * turned / (math.tau / 4)
    return total / plan.instance.agents


def gaps(cells):
    return np.linalg.norm(cells[:, None] - cells, axis=2)


def connectivity(plan, reach=3):
    pairs = plan.instance.agents * (plan.instance.agents - 1)
    labels = [connected_components(gaps(cells) <= reach)[1] for cells in plan.paths]
    return sum((each[:, None] != each).sum() for each in labels) / max(pairs, 1)


def separation(plan, distance=2):
    return sum((gaps(cells) < distance).sum() / len(cells) - 1 for cells in plan.paths)


def delays(plan):
    """As if every agent went straight home from where the plan leaves it."""
    shortest, left = make("environment", "mapf").distances(plan.instance, plan.paths[[0, -1]])
    away = (plan.paths != plan.instance.goals).any(axis=2)
    settled = [max(np.flatnonzero(column), default=-1) + 1 for column in away.T]
    return np.where(left > 0, plan.makespan + left, settled) - shortest


def fairness(plan):
    return delays(plan).max()


def priority(plan, weights=(10, 1, 1, 1, 1)):
    cycled = list(itertools.islice(itertools.cycle(weights), plan.instance.agents))
    return np.average(delays(plan), weights=cycled)


CASES = [
    (energy, {}),
    (energy, {"move": 0.5, "turn": 3}),
    (connectivity, {}),
    (connectivity, {"reach": 1.5}),
    (separation, {}),
    (separation, {"distance": 3.2}),
    (fairness, {}),
    (priority, {}),
    (priority, {"weights": (2, 0, 1)}),
]


@pytest.mark.parametrize(("oracle", "options"), CASES)
def test_the_simulator_and_a_replay_charge_what_the_slow_version_does(oracle, options):
    name, instances, rng = oracle.__name__, crowded(2, count=12), np.random.default_rng(0)
    objectives = make_objectives([name], {name: options})
    worlds = make("environment", "maif").load(instances, objectives, 0, True)
    trail = [worlds.state.positions]
    for _ in range(30):
        nearer = -abs(worlds.state.destinations - worlds.state.goals[:, :, None]).sum(axis=3)
        worlds.step(nearer + 3 * rng.random(nearer.shape))  # Agents arrive, rest and leave again.
        trail.append(worlds.state.positions)
    expected = []
    for world, instance in enumerate(instances):
        plan = mofc.Plan(instance, np.stack(trail)[:, world, : instance.agents], "failed")
        expected.append(oracle(plan, **options))
        assert worlds.accrued[world, : instance.agents].mean() == pytest.approx(expected[-1])
        assert score(plan, objectives).figures[name] == pytest.approx(expected[-1])
    assert len(set(expected)) > 4


def test_no_plan_beats_a_lower_bound_and_a_plain_one_meets_them_all():
    names = ["energy", "connectivity", "separation", "fairness", "priority"]
    plans = [mofc.solve(task, "shortest-path", objectives=names) for task in crowded(3, count=12)]
    assert sum(plan.solved for plan in plans) >= 6
    for plan, name in itertools.product(plans, names):
        assert not plan.solved or plan.lower_bounds[name] <= plan.figures[name] + 1e-9
    starts = np.array([[0, 0], [0, 1], [0, 7]])
    instance = mofc.Instance(np.zeros((2, 8)), starts, starts + mofc.MOVES[2])
    plain = score(mofc.Plan(instance, np.stack([instance.starts, instance.goals])), names)
    assert plain.lower_bounds == pytest.approx(plain.figures)
    assert list(plain.figures.values()) == pytest.approx([1, 4 / 3, 4 / 3, 0, 0])


def test_separation_foresees_each_move():
    instance = mofc.Instance(np.zeros((5, 5)), [[2, 2], [1, 1], [2, 4]], [[0, 0], [0, 1], [0, 2]])
    seen = np.expm1(load([instance], objectives=["separation"]).move_features()[0, 0, :, 0])
    assert seen == pytest.approx([1, 1, 0, 1, 1])


def test_features_of_moves_turn_with_the_view():
    """Every mirror image of a task looks the same to the formation encoder."""
    obstacles = np.zeros((9, 9), dtype=bool)
    obstacles[0, 3] = obstacles[6, 1] = True
    task = mofc.Instance(obstacles, [[0, 0], [1, 1]], [[5, 7], [6, 8]])
    flipped = mofc.Instance(obstacles[::-1, ::-1], 8 - task.starts, 8 - task.goals)
    worlds = load([task, flipped], objectives=["energy"])
    worlds.step(prefer([[4, 4], [3, 3]]))
    extras = make("encoder", "formation").observation(worlds)["extras"]
    assert extras[0] == pytest.approx(extras[1])
    assert (worlds.move_features()[0] != worlds.move_features()[1]).any()


@pytest.mark.parametrize("name", ["energy", "connectivity", "separation", "fairness", "priority"])
def test_a_lone_agent_that_is_cut_off_has_finite_costs_and_features(name):
    worlds = load([mofc.Instance([[0, 1, 0]], [[0, 0]], [[0, 2]])], objectives=[name])
    worlds.state = attrs.evolve(worlds.state, t=worlds.state.t + 1)
    assert worlds.ledger.costs(worlds.state).item() == (name in ("fairness", "priority"))
    assert np.isfinite(worlds.features()).all() and np.isfinite(worlds.move_features()).all()
