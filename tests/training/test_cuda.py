"""Every recipe trains on a GPU, resumes there or on a CPU, and leaves a policy for a CPU."""

import pytest
import torch

import mofc
from mofc.composition.recipe_file import read_recipe
from tests.training.runs import last_weights, same

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no CUDA GPU")

BRIEF = {"tracker": "none", "report.suites": [], "report.instances": 1, "training.validations": 1}
BRIEF |= {"training.validation_episodes": 2, "training.worlds": 4}
NEEDS = {"deep-sea-treasure": "mo_gymnasium", "item-gathering": "momaland"}


@pytest.mark.parametrize("recipe", mofc.registry().names("recipe"))
def test_a_recipe_trains_on_a_gpu(recipe, here):
    pytest.importorskip(NEEDS.get(recipe, "mofc"))
    environment = read_recipe(recipe).make("environment")
    steps = 600 * getattr(environment, "agents", [1])[0]
    run = mofc.train(recipe, settings=BRIEF, steps=steps, device="cuda")
    assert run.summary["device"] == "cuda"
    for more, device in enumerate(("cuda", "cpu"), start=2):
        before = last_weights(run.folder)
        mofc.train(resume=run.folder, steps=more * steps, device=device)
        assert recipe == "pareto-q" or not same(_on_cpu(before), _on_cpu(last_weights(run.folder)))
    policy = mofc.load(run.folder).actor
    assert all(weights.device.type == "cpu" for weights in policy.state_dict().values())


def _on_cpu(weights):
    return {name: tensor.cpu() for name, tensor in weights.items()}
