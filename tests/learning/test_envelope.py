import itertools

import attrs
import numpy as np
import pytest
import torch

import mofc
from mofc.composition.parts import make
from mofc.composition.recipe_file import read_recipe
from mofc.training.assembly import assemble
from mofc_plugins.grid.generators import formation_instance
from mofc_plugins.learners.envelope_loss import envelope_target, homotopy_loss
from mofc_plugins.learners.network import ValueNetwork
from tests.grid.worlds import load, prefer

PREFERENCES = torch.tensor([[[0.9, 0.1]], [[0.1, 0.9]]])
ALONE = {"present": torch.ones(1, 1, dtype=torch.bool), "accrued": torch.zeros(1, 1, 2)}


class Tabled(ValueNetwork):
    """One agent whose costs, [actions, K], are looked up by which objective is favoured."""

    def __init__(self, tables):
        torch.nn.Module.__init__(self)
        self.scales, self.tables = torch.ones(2), torch.tensor(tables)
        self.parts = mofc.Parts(
            None, None, make("critic", "dueling"), make("scalarizer", "linear"), (), None
        )

    def encode(self, observation):
        return mofc.Exchange(torch.zeros(1, 1, 1))

    def estimate(self, features, observation, preference):
        return self.tables[preference.argmax(dim=1)][:, None]


def test_the_target_takes_a_better_preferences_vector_whole():
    network = Tabled([[[5.0, 5], [6, 0]], [[9.0, 9], [1, 7]]])
    target = envelope_target(network, network, ALONE, PREFERENCES)
    assert target.view(2, 2).tolist() == [[1, 7], [6, 0]]


def test_with_one_preference_the_target_is_double_q_learning():
    online, slow = Tabled([[[1.0, 1], [2, 2]]]), Tabled([[[8.0, 7], [3, 3]]])
    assert envelope_target(online, slow, ALONE, PREFERENCES[:1]).flatten().tolist() == [8, 7]


@pytest.mark.parametrize(("zeta", "expected"), [(0, 3**2 + 4**2), (1, abs(0.9 * 3 - 0.1 * 4))])
def test_the_homotopy_runs_from_the_vector_loss_to_the_scalarised_one(zeta, expected):
    errors = torch.tensor([3.0, -4]).view(1, 1, 1, 2)
    loss = homotopy_loss(errors, ALONE["present"], PREFERENCES[:1], zeta, team=0.5, knee=0)
    assert loss.item() == pytest.approx(expected)


def test_the_team_loss_sees_only_the_sum_of_the_present_agents_errors():
    present = torch.tensor([[True, True, False]])

    def loss(errors, team):
        errors = torch.tensor(errors).view(1, 1, 3, 1).expand(-1, -1, -1, 2)
        return homotopy_loss(errors, present, PREFERENCES[:1], 0.3, team, knee=0).item()

    assert loss([1.0, 3, 0], team=1) == pytest.approx(loss([-2.0, 6, 50], team=1))
    assert loss([1.0, 3, 0], team=0) < loss([-2.0, 6, 0], team=0)


def test_the_published_rewards():
    rewards = read_recipe("mfc-eq-paper").environment["rewards"]
    instance = mofc.Instance(np.zeros((3, 2)), [[0, 0], [1, 0], [2, 0]], [[0, 1], [1, 1], [2, 1]])
    worlds = load([instance], shield=False, objectives=("time", "formation"), rewards=rewards)
    arriving_bumping_waiting = worlds.step(prefer([[4, 3, 0]]))
    assert -arriving_bumping_waiting.signal[0, :, 0] == pytest.approx([3 - 0.075, -0.5, -0.075])
    assert arriving_bumping_waiting.signal[0, :, 1].tolist() == [1, 0, 0]
    assert arriving_bumping_waiting.costs[0, :, 0].tolist() == [1, 1, 1]
    assert -worlds.step(prefer([[0, 0, 0]])).signal[0, 0, 0] == pytest.approx(-0.075)


def test_relabelling_agents_or_padding_the_team_changes_no_score():
    torch.manual_seed(0)
    recipe, rng = read_recipe("mfc-eq"), np.random.default_rng(0)
    policy = recipe.make("learner").policy(assemble(recipe))
    instance, order = formation_instance(rng, 20, 9), rng.permutation(9)
    relabelled = attrs.evolve(instance, starts=instance.starts[order], goals=instance.goals[order])

    def scores(*instances):
        worlds = load(instances, objectives=recipe.objectives)
        return policy.score(policy.observe(worlds), np.full((len(instances), 2), 0.5), None)[0][0]

    padded = scores(relabelled, formation_instance(rng, 25, 14))
    assert padded[:9] == pytest.approx(scores(instance)[order], abs=1e-4)


ARMS = np.array([[0.0, 4000], [1, 1000], [4, 0], [3, 900]])
"""One-step costs of very different scale. The last is on the front, but in a dent of it."""


@attrs.frozen
class Arms(mofc.Encoder):
    def observe(self, worlds):
        return {}

    def build(self, shapes):
        layer = torch.nn.Identity()
        layer.forward = lambda observation: observation["present"][..., None].float()
        return layer


def test_one_network_finds_the_corners_of_the_convex_hull_and_misses_the_dent():
    torch.manual_seed(0)
    rng, ended = np.random.default_rng(0), np.ones(32, dtype=bool)
    seen = {"present": ended[:, None], "accrued": np.zeros((32, 1, 2), dtype=np.float32)}
    seen["label"] = np.full((32, 1), -1)
    others = make("communicator", "none"), make("critic", "dueling"), make("scalarizer", "linear")
    parts = mofc.Parts(Arms(), *others, ("a", "b"), mofc.Shapes({"present": ()}, 4, 2))
    even = mofc.Preference.parse(None, ("a", "b"))
    setting = mofc.Setting(seen, even, np.zeros(2), ARMS.mean(axis=0), rng, "cpu")
    learning = make("learner", "envelope", {"learning_rate": 0.01}).start(parts, setting)
    for step in range(250):
        scores = rng.random((32, 1, 4))
        costs, nothing = ARMS[scores.argmax(axis=2)], np.zeros((32, 1))
        outcome = mofc.Outcome(costs, costs, nothing, scores.argmax(axis=2), ended, ~ended)
        learning.learn(mofc.Transition(seen, scores, outcome), step / 250)
    weights = np.stack([np.ones(32), np.geomspace(1e-5, 1e-1, 32)], axis=1)
    chosen = learning.policy.score(seen, weights / weights.sum(axis=1, keepdims=True), None)[0]
    assert [arm for arm, _ in itertools.groupby(chosen.argmax(axis=2).ravel())] == [0, 1, 2]


def test_mfc_eq_learns_to_arrive_and_to_trade_time_for_formation(here):
    small = {"environment.side": 16, "environment.box": 5, "environment.agents": 6}
    small |= {"encoder.layers": [96, 96], "training.validations": 1, "report.suites": []}
    small |= {"training.validation_episodes": 8, "environment.doorways": 0}
    run = mofc.train("mfc-eq", settings={**small, "tracker": "none"}, steps=250_000)
    policy, rng = mofc.load(run.folder), np.random.default_rng(0)
    instances = [formation_instance(rng, 24, 6, box=5, density=0.13) for _ in range(40)]

    def figures(solver, weight):
        plans = [mofc.solve(task, solver, preference=(weight, 1 - weight)) for task in instances]
        assert sum(plan.solved for plan in plans) >= 38
        return np.median([[plan.figures["time"], plan.figures["formation"]] for plan in plans], 0)

    tight, fast, rule = figures(policy, 0.1), figures(policy, 0.9), figures("formation-rule", 0.1)
    assert fast[0] < tight[0]
    assert tight[1] < min(fast[1], rule[1])


def test_solving_works_out_no_training_rewards(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "mofc_plugins.grid.rewards.tolls_paid", lambda worlds: asked.append(1) or np.zeros(1)
    )
    policy, task = mofc.load("mfc-eq"), formation_instance(np.random.default_rng(0), 24, 10)
    assert mofc.solve(task, policy, time_limit=600).solved
    assert not asked
    policy.environment.load([task], policy.definitions, 0, True).step(prefer([[0] * 10]))
    assert asked
