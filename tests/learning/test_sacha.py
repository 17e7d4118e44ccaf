import numpy as np
import pytest
import torch

import mofc
from mofc.composition.recipe_file import read_recipe
from mofc_plugins.learners.sac_loss import Reading, actor_loss, advantages, entropy_tolls
from tests.grid.worlds import prefer
from tests.learning.networks import floor, scores, untrained, worlds_of

STARTS, GOALS = [(5, 5), (5, 7), (7, 5), (30, 30)], [(5, 20), (5, 1), (0, 5), (20, 30)]
both_forms = pytest.mark.parametrize("recipe", ["sacha", "sacha-paper"])


@both_forms
def test_a_neighbours_goal_matters_and_nothing_beyond_the_view_does(recipe):
    policy = untrained(recipe)
    usual = scores(policy, floor(STARTS, GOALS))[0]
    near = scores(policy, floor(STARTS, [GOALS[0], (9, 9), *GOALS[2:]]))[0]
    far = scores(policy, floor([*STARTS[:3], (25, 17)], [*GOALS[:3], (5, 6)]))[0]
    assert near != pytest.approx(usual, abs=1e-4)
    assert far == pytest.approx(usual, abs=1e-5)


@pytest.mark.parametrize("recipe", ["sacha", "sacha-c", "sacha-paper"])
def test_the_agents_numbering_changes_nothing(recipe):
    policy, order = untrained(recipe), [2, 0, 3, 1]
    renumbered = floor(np.take(STARTS, order, axis=0), np.take(GOALS, order, axis=0))
    expected = scores(policy, floor(STARTS, GOALS))[order]
    assert scores(policy, renumbered) == pytest.approx(expected, abs=1e-4)


def test_the_critic_heeds_the_subgroups_actions_and_no_others():
    policy = untrained("sacha")
    seen = policy.tensors(policy.observe(floor(STARTS, GOALS)))

    def values(chosen):
        steps = seen | {"chosen": torch.tensor([chosen])}
        return policy.costs_to_go(policy.encode(seen).features, steps, torch.ones(1, 1))[0, 0]

    assert not values([0, 1, 0, 0]).allclose(values([0, 0, 0, 0]))
    assert values([3, 0, 0, 2]).equal(values([0, 0, 0, 0]))


def reading(logits, costs):
    log_policy = logits.log_softmax(dim=3)
    return Reading(log_policy, entropy_tolls(log_policy, None, 0.1), costs[..., None], costs)


def test_the_counterfactual_advantage_has_mean_zero_under_the_policy():
    found = reading(*torch.randn(2, 1, 2, 3, 5, generator=torch.Generator().manual_seed(0)))
    assert (found.log_policy.exp() * advantages(found)).sum(dim=3).abs().max() < 1e-6
    assert advantages(found).abs().max() > 0.1


def test_under_equal_values_the_actor_moves_toward_uniform():
    logits = torch.tensor([[[[2.0, 0, 0, 0, -1]]]], requires_grad=True)
    actor_loss(reading(logits, torch.full((1, 1, 1, 5), 7.0))).sum().backward()
    assert logits.grad[0, 0, 0, 0] > 0 > logits.grad[0, 0, 0, 4]


def test_the_gcn_carries_news_two_hops_and_tells_a_pair_apart():
    torch.manual_seed(0)
    shapes = mofc.Shapes({"neighbours": (2,), "offsets": (2, 2)}, 5, 1, features=4)
    gcn = mofc.make("communicator", "gcn").build(shapes)
    chain_and_pair = torch.tensor([[[1, -1], [0, 2], [1, 3], [2, -1], [5, -1], [4, -1]]])
    features = torch.randn(1, 6, 4, requires_grad=True)
    heard = gcn(features, {"neighbours": chain_and_pair}).features[0]
    heard[0].sum().backward()
    assert features.grad[0].any(dim=1).tolist() == [True] * 3 + [False] * 3
    assert not heard[4].allclose(heard[5])


def test_sacha_c_adds_the_gcn_and_nothing_else():
    plain, talking = (read_recipe(name).to_params() for name in ("sacha", "sacha-c"))
    changed = {key.partition(".")[0] for key in talking if talking[key] != plain.get(key)}
    assert changed == {"name", "description", "communicator"}


@pytest.mark.parametrize(("name", "shaping"), [("sacha-paper", 0.9 * 0.95), ("dhc-paper", 0)])
def test_the_published_rewards(name, shaping):
    recipe = read_recipe(name)
    starts, goals = [(0, 0), (1, 0), (2, 0), (3, 0)], [(0, 1), (1, 1), (2, 1), (3, 0)]
    worlds = worlds_of(
        mofc.Instance(np.zeros((4, 2)), starts, goals), **recipe.environment["rewards"]
    )
    moving_bumping_waiting_home = -worlds.step(prefer([[4, 3, 0, 0]])).signal[0, :, 0]
    left = shaping / 4**2
    assert moving_bumping_waiting_home == pytest.approx([-0.075, -0.5 - left, -0.075 - left, 0])
    assert -worlds.step(prefer([[0, 4, 4, 0]])).signal[0, :, 0] == pytest.approx([3] * 4)
    assert not recipe.environment["shield"]
    assert not recipe.learner.get("imitation", {}).get("weight")
