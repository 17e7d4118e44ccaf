import shutil
from pathlib import Path

import pytest
import safetensors

import mofc
from mofc.api.solving import locate_policy
from mofc.training.policy_file import read_policy
from tests.training.runs import best_weights, last_weights, same

ROOMS = Path(__file__).parents[2] / "examples" / "rooms.map"
BRIEF = {"tracker": "none", "training.worlds": 4, "training.validation_episodes": 4}
BRIEF |= {"training.validations": 1, "report.instances": 3, "environment.agents": 5}


def test_the_starting_policy_is_a_candidate_and_the_table_shows_before_and_after(here):
    name, ruinous = "mfc-eq", BRIEF | {"learner.learning_rate": 0.1}
    run = mofc.train(start=name, maps=[ROOMS], settings=ruinous, steps=2000)
    start = read_policy(locate_policy(name))[2]
    assert same(best_weights(run.folder), start)
    assert not same(last_weights(run.folder), start)
    (table,) = run.evaluations
    assert table.rows[0].overall["mix"] == table[f"before ({name})"].overall["mix"]
    plan = mofc.read_plan(run.folder / "plan.json")
    assert (plan.instance.obstacles == mofc.read_map(ROOMS).obstacles).all()


def test_a_run_needs_neither_file_again_and_its_policy_holds_no_floor_plan(here):
    site, start = shutil.copy(ROOMS, here), shutil.copy(locate_policy("sacha"), here)
    run = mofc.train("sacha", start=start, maps=[site], settings=BRIEF, steps=500)
    for file in (site, start):
        Path(file).unlink()
    assert mofc.train(resume=run.folder, steps=900).summary["steps"] >= 900
    with safetensors.safe_open(run.folder / "policy.safetensors", "pt") as file:
        assert run.recipe.sites[0] not in file.metadata()["recipe"]


def test_a_policy_that_does_not_fit_the_recipe_is_refused(here):
    with pytest.raises(mofc.InputError, match="does not fit the recipe mfc-eq"):
        mofc.train("mfc-eq", start="sacha")
    assert not list(here.iterdir())


@pytest.mark.parametrize("recipe", ["sacha-meta", "sacha-lifelong"])
def test_the_recipes_for_adapting_start_from_sacha_and_resume(here, recipe):
    settings = BRIEF | {"environment.step_limit": 30}
    run = mofc.train(recipe, start="sacha", settings=settings, steps=1000)
    assert mofc.train(resume=run.folder, steps=1500).summary["steps"] >= 1500
