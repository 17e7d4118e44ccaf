import numpy as np
import pytest

import mofc
from mofc.composition.parts import make, make_objectives
from tests.grid.worlds import crowded, load, prefer

CORRIDOR = np.zeros((1, 4), dtype=bool)


def cancel_slowly(obstacles, positions, actions):
    """DHC's rule, repeated until nothing conflicts."""
    here = [tuple(cell) for cell in positions]
    there = [tuple(cell) for cell in positions + mofc.MOVES[actions]]
    walls, team = np.pad(obstacles, 1, constant_values=True), range(len(here))
    there = [h if walls[t[0] + 1, t[1] + 1] else t for h, t in zip(here, there, strict=True)]
    swaps = [any(there[i] == here[j] and there[j] == here[i] for j in team) for i in team]
    there = [here[i] if swaps[i] else there[i] for i in team]
    while losers := [
        i
        for i in team
        for j in team
        if i != j and there[i] == there[j] != here[i] and (there[j] == here[j] or j < i)
    ]:
        there = [here[i] if i in losers else there[i] for i in team]
    return np.array(there)


@pytest.mark.parametrize("seed", range(4))
def test_without_the_shield_collisions_cancel_moves_by_the_published_rule(seed):
    instances, rng = crowded(seed), np.random.default_rng(seed)
    worlds = load(instances, shield=False)
    for _ in range(40):
        before, actions = worlds.state.positions, rng.integers(5, size=worlds.present.shape)
        outcome = worlds.step(prefer(actions))
        for world, instance in enumerate(instances):
            team = world, slice(instance.agents)
            expected = cancel_slowly(instance.obstacles, before[team], actions[team])
            assert (worlds.state.positions[team] == expected).all()
            assert (before[team] + mofc.MOVES[outcome.actions[team]] == expected).all()
            assert (worlds.state.blocked[team] == (outcome.actions != actions)[team]).all()


@pytest.mark.parametrize("rounds", [1, 6])
@pytest.mark.parametrize("seed", range(3))
def test_no_ranking_makes_the_shield_collide(seed, rounds):
    instances, rng = crowded(seed), np.random.default_rng(seed)
    worlds = load(instances, shield_rounds=rounds, shield_escape=2.0 * (rounds > 1))
    trail = [worlds.state.positions]
    for _ in range(60):
        outcome = worlds.step(rng.integers(3, size=(*worlds.present.shape, 5)))
        trail.append(worlds.state.positions)
        assert (trail[-2] + mofc.MOVES[outcome.actions] == trail[-1]).all()
    for paths, instance in zip(np.stack(trail, axis=1), instances, strict=True):
        assert not list(mofc.find_faults(instance, paths[:, : instance.agents], finished=False))


def test_the_shield_passes_a_valid_joint_move_unchanged():
    ring = [[0, 0], [0, 1], [1, 1], [1, 0]]
    worlds, rotation = load([mofc.Instance(np.zeros((2, 2)), ring, ring[::-1])]), [[4, 2, 3, 1]]
    assert worlds.step(prefer(rotation)).actions.tolist() == rotation
    assert not worlds.state.blocked.any()


@pytest.mark.parametrize("keen", [0, 1])
def test_bidding_gives_a_contested_cell_to_whoever_has_more_at_stake(keen):
    instance = mofc.Instance(CORRIDOR, [[0, 0], [0, 2]], [[0, 3], [0, 1]])
    scores = prefer([[4, 3]]) + 0.1 * prefer([[0, 0]])
    scores[0, keen] *= 5
    assert load([instance], shield_rounds=4).step(scores).actions[0, keen] != 0


def test_arriving_terminates_and_running_out_of_steps_truncates():
    instances = [mofc.Instance(CORRIDOR, [[0, 0]], [[0, goal]], step_limit=2) for goal in (2, 3)]
    worlds = load(instances)
    first, second = (worlds.step(prefer([[4], [4]])) for _ in range(2))
    assert not first.ended.any()
    assert (second.terminated.tolist(), second.truncated.tolist()) == ([True, False], [False, True])


@pytest.mark.parametrize("name", ["maif", "mapf"])
def test_a_reset_leaves_the_other_worlds_as_they_were(name):
    objectives, rng = make_objectives(["flowtime", "formation"]), np.random.default_rng(0)
    twins = [make("environment", name).build(objectives, 3, np.random.default_rng(1)) for _ in "ab"]
    for step in range(8):
        scores = rng.random((*twins[0].present.shape, 5))
        kept, changed = (worlds.step(scores) for worlds in twins)
        assert (kept.costs[1:] == changed.costs[1:]).all()
        if step == 3:
            twins[1].reset(np.array([True, False, False]))
    assert twins[1].state.t.tolist() == [4, 8, 8]
    assert (twins[0].accrued[1:] == twins[1].accrued[1:]).all()


def test_a_plan_does_not_depend_on_the_rest_of_its_batch():
    rule, instances = mofc.load("formation-rule"), crowded(5) + crowded(5)
    request = mofc.Request(rule.preference, seed=3)
    for together, instance in zip(rule.solve_many(instances, request), instances, strict=True):
        assert np.array_equal(together.paths, rule.solve(instance, request).paths)


def test_an_actor_proves_a_walled_off_goal_unsolvable():
    instance = mofc.Instance([[0, 1, 0]], [[0, 0]], [[0, 2]])
    assert mofc.solve(instance, "formation-rule").status == "unsolvable"


def test_agents_that_were_long_frustrated_stay_on_their_goals():
    cells = np.argwhere(np.ones((6, 6))) * 3 + 1
    worlds = load([mofc.Instance(np.zeros((18, 18)), cells, cells)], shield_escape=4.0)
    worlds.episodes.frustration[:] = 100
    for _ in range(20):
        assert not worlds.step(prefer([[0] * 36])).actions.any()
