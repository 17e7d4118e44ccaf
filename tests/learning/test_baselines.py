import numpy as np
import pytest
import torch

import mofc
from mofc.composition.recipe_file import read_recipe
from mofc.training.assembly import assemble
from mofc.training.folder import RunFolder
from mofc.training.trainer import Trainer
from mofc_plugins.grid import generators, maps
from mofc_plugins.grid.blocking import blocked_by
from mofc_plugins.learners.replay import SequenceReplay
from tests.grid.worlds import prefer
from tests.learning.networks import floor, scores, untrained, worlds_of
from tests.planners.oracles import distances_from, drawn

ONE = np.ones((1, 1))


def crowd(seed=0, agents=20):
    rng = np.random.default_rng(seed)
    return generators.scatter(rng, maps.random(rng, 12, 12, 0.15), agents)


def test_following_dhcs_guidance_gives_a_shortest_path():
    encoder, instance = mofc.make("encoder", "guidance"), crowd(agents=1)
    worlds, (start,), (goal,) = (
        worlds_of(instance),
        instance.starts.tolist(),
        instance.goals.tolist(),
    )
    for _ in range(distances_from(instance.obstacles, tuple(start))[tuple(goal)]):
        seen = encoder.observe(worlds)
        guided = 1 + seen["view"][0, 0, 2:, 4, 4].argmax()
        worlds.step(prefer([[seen["moves"][0, 0, guided]]]))
    assert worlds.state.positions[0, 0].tolist() == goal


def test_dhc_hears_its_two_nearest_in_view_and_a_lone_agent_nothing():
    policy = untrained("dhc", communicator__rounds=1)
    starts = [(5, 5), (5, 6), (7, 5), (8, 8), (20, 20)]
    seen = policy.tensors(policy.observe(floor(starts, starts[::-1])))
    features = torch.randn(1, 5, 32, requires_grad=True)
    heard = policy.communicator(features, seen).features[0]
    heard[0].sum().backward()
    assert features.grad[0].any(dim=1).tolist() == [True, True, True, False, False]
    assert heard[4].equal(features[0, 4])


def test_dcc_asks_exactly_those_whose_erasure_changes_its_move():
    policy, instance = mofc.load("dcc").actor, crowd()
    seen = policy.observe(worlds_of(instance))
    memory = 0.1 * torch.randn(1, instance.agents, 32)
    kept = memory.clone()
    partners = policy.decide(seen, ONE, memory).given["partners"][0]
    assert memory.equal(kept)

    def silent_move(agent, view):
        alone = {**seen, "view": view, "partners": np.zeros_like(partners)[None]}
        return policy.decide(alone, ONE, memory).scores[0, agent].argmax()

    visible = seen["neighbours"][0] >= 0
    for agent, place in np.argwhere(visible):
        erased, (row, col) = seen["view"].copy(), seen["offsets"][0, agent, place] + 4
        assert erased[0, agent, 1, row, col] == 1
        erased[0, agent, 1, row, col] = 0
        assert partners[agent, place] == (
            silent_move(agent, erased) != silent_move(agent, seen["view"])
        )
    assert 0 < partners.sum() == partners[visible].sum() < visible.sum()


@pytest.mark.parametrize("recipe", ["dhc", "dcc", "primal"])
def test_a_recurrent_policy_remembers(recipe):
    policy = untrained(recipe)
    seen = policy.observe(worlds_of(crowd()))
    first = policy.decide(seen, ONE, None)
    assert policy.decide(seen, ONE, first.memory).scores != pytest.approx(first.scores, abs=1e-3)


def test_replay_draws_runs_in_order_and_large_errors_more_often():
    replay, rng = SequenceReplay(8), np.random.default_rng(0)
    for t in range(11):
        flags = {"truncated": np.zeros(2, dtype=bool), "present": np.ones((2, 1), dtype=bool)}
        replay.add({"t": np.array([t, t]), **flags})
    replay.prioritise(np.array([2 * 5 + 1]), np.array([100.0]))
    runs, _ = replay.draw(rng, 200, 3, slice(1), power=1)
    assert (np.diff(runs["t"], axis=0) == 1).all()
    assert runs["t"].min() >= 3
    assert np.mean(runs["place"][0] == 11) > 0.8


def test_primal_knows_nothing_of_obstacles_beyond_its_window():
    policy, task = untrained("primal"), ([(10, 10)], [(10, 30)])
    usual = scores(policy, floor(*task))
    assert scores(policy, floor(*task, obstacles=[np.s_[1:, 20]])) == pytest.approx(usual)
    assert scores(policy, floor(*task, obstacles=[(10, 12)])) != pytest.approx(usual)


def test_primal_imitates_in_some_episodes_and_samples_valid_moves_in_the_rest(here):
    recipe = read_recipe("primal", {"environment.agents": 4, "learner.rollout": 2})
    learning = (trainer := Trainer(recipe, assemble(recipe), RunFolder(here), "cpu")).learning
    losses = []
    for _ in range(160):
        transition = trainer.driver.step(learning.preferences)
        seen, chosen = transition.observation, transition.scores.argmax(axis=2)
        taught = seen["label"] >= 0
        valid = np.take_along_axis(seen["valid"], chosen[..., None], axis=2)[..., 0]
        assert valid[~taught].all()
        assert (chosen == seen["label"])[taught].all()
        if "loss" in (figures := learning.learn(transition, 0)):
            share = max(taught.mean(), 0.05)
            losses.append((figures["imitation_loss"] / share, figures["policy_loss"]))
        trainer.driver.restart(transition.outcome.ended)
    imitation, policy = np.transpose(losses)
    assert 0 < imitation[-20:].mean() < imitation[:20].mean() / 2
    assert policy.any()


@pytest.mark.parametrize(("rows", "blocked"), [(["....."], 1), ([".....", "....."], 0)])
def test_an_agent_parked_in_a_corridor_blocks_but_not_in_the_open(rows, blocked):
    worlds = worlds_of(drawn(rows, [(0, 2), (0, 0)], [(0, 2), (0, 4)]))
    assert blocked_by(worlds.state)[0].tolist() == [blocked, 0]


@pytest.mark.parametrize(("name", "millions"), [("dhc", 2.05), ("dcc", 1.9), ("primal", 5)])
def test_the_published_sizes_are_a_config_away(name, millions):
    weights = sum(w.numel() for w in untrained(f"{name}-paper").parameters())
    assert weights / 1e6 == pytest.approx(millions, rel=0.25)
