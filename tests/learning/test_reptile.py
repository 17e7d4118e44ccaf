import pytest
import torch

from mofc_plugins.learners.reptile import toward
from tests.learning.test_parts_mix import trained
from tests.training.runs import same

SETTINGS = {"learner": "reptile", "encoder": "mlp", "critic": "dueling", "learner.updates": 8}


def test_one_plain_step_on_each_task_is_a_step_on_their_mean_loss():
    shared, centres = torch.tensor([1.0, -2.0]), torch.tensor([[3.0, 0], [-1, 4]])
    adapted = [{"w": shared - 0.1 * 2 * (shared - centre)} for centre in centres]
    stepped = shared - 0.1 * 2 * (shared - centres.mean(dim=0))
    assert toward({"w": shared}, adapted, 1)["w"].tolist() == pytest.approx(stepped.tolist())
    assert toward({"w": shared}, adapted, 0)["w"].equal(shared)
    assert toward({"w": shared}, adapted[:1], 1)["w"].allclose(adapted[0]["w"])


def test_tasks_drift_apart_and_then_start_again_from_the_shared_weights():
    for steps, together in ((15, False), (16, True)):
        learning, _, _ = trained(SETTINGS, 4, steps)
        first, second = (task.policy.state_dict() for task in learning.tasks)
        assert same(first, second) == same(first, learning.policy.state_dict()) == together
        assert all(bool(task.optimiser.state) != together for task in learning.tasks)
