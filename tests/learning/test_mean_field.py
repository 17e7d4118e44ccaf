import numpy as np
import pytest
import torch

import mofc
from mofc_plugins.critics.mean_field import MeanField, mean_of_others

CRITIC = MeanField()


def test_the_mean_action_is_that_of_the_present_teammates():
    actions, present = torch.tensor([[1, 2, 2, 4]]), torch.tensor([[True, True, True, False]])
    means = mean_of_others(actions, present, 5)[0]
    assert means.tolist() == [[0, 0, 1, 0, 0], [0, 0.5, 0.5, 0, 0], [0, 0.5, 0.5, 0, 0], [0] * 5]
    assert mean_of_others(actions[:, :1], present[:, :1], 5).tolist() == [[[0, 1, 0, 0, 0]]]


def test_the_consensus_is_the_best_of_the_five_candidates():
    table = torch.randn(30, 4, 5, 5, 1, generator=torch.Generator().manual_seed(0))
    choice = CRITIC.choose(table, torch.ones(30, 4, dtype=torch.bool), lambda costs: costs[..., 0])
    for world, costs in enumerate(table[..., 0].numpy()):

        def total(answers, costs=costs):
            return sum(costs[j, answers[j], np.delete(answers, j)].mean() for j in range(4))

        best = min((costs[:, :, candidate].argmin(axis=1) for candidate in range(5)), key=total)
        assert choice.actions[world].tolist() == best.tolist()
        assert choice.scores[world].argmax(dim=1).tolist() == best.tolist()
        assert choice.value[world].sum().item() == pytest.approx(total(best), abs=1e-5)


@pytest.mark.parametrize("form", ["pairwise", "previous"])
def test_values_depend_on_the_preference_and_the_mean_action_for_any_team(form):
    torch.manual_seed(0)
    critic = MeanField(form)
    head = critic.build(mofc.Shapes({"previous_actions": ()}, actions=5, objectives=2, features=8))

    def value(team, preference):
        actions, present = (
            torch.tensor([[0, *team]]),
            torch.ones(1, 1 + len(team), dtype=torch.bool),
        )
        seen = {"previous_actions": actions, "present": present}
        estimates = head(
            torch.ones(*actions.shape, 8), mofc.Context(seen, torch.tensor([preference]))
        )
        return critic.value(estimates, actions, present)[0, 0]

    usual = value([1, 2], [0.5, 0.5])
    assert usual.shape == (2,)
    assert torch.allclose(usual, value([2, 1, 1, 2], [0.5, 0.5]), atol=1e-6)
    assert not torch.allclose(usual, value([1, 3], [0.5, 0.5]))
    assert not torch.allclose(usual, value([1, 2], [0.1, 0.9]))


def test_the_previous_mean_action_needs_an_encoder_that_observes_it():
    with pytest.raises(mofc.InputError, match="previous_actions"):
        MeanField("previous").build(mofc.Shapes({}, actions=5, objectives=2, features=8))
