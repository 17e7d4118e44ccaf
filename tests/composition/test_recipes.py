import pytest

import mofc
from mofc.composition.recipe_file import read_recipe
from tests.conftest import ROOT


def test_a_file_extends_a_recipe_and_settings_go_on_top(here):
    text = 'extends = "mfc-eq"\r\nseed = 4\r\n[encoder]\r\nview = 5\r\n[critic]\r\nwidth = 16\r\n'
    (here / "mine.toml").write_text(text, encoding="utf-8-sig")
    recipe = read_recipe("mine.toml", {"encoder.view": 9, "learner.exploration.team": 0})
    assert (recipe.name, recipe.seed, recipe.critic["width"]) == ("mine", 4, 16)
    assert recipe.make("encoder").view == 9
    assert recipe.make("learner").exploration.team == 0
    assert recipe.environment == read_recipe("mfc-eq").environment


@pytest.mark.parametrize("order", [1, -1])
def test_swapping_a_part_drops_the_old_ones_options_in_any_order(order):
    recipe = read_recipe(
        "mfc-eq-paper", dict([("critic", "dueling"), ("critic.width", 8)][::order])
    )
    assert recipe.critic == {"name": "dueling", "width": 8}


def test_every_resolved_recipe_reads_back_the_same(here):
    for name in mofc.registry().names("recipe"):
        recipe = read_recipe(name)
        (here / "copy.toml").write_text(recipe.to_toml(), encoding="utf-8")
        assert read_recipe("copy.toml") == recipe


def test_an_objective_takes_typed_options(plugins):
    plugins.add_file(ROOT / "examples" / "turns.py")
    recipe = read_recipe("mfc-eq", {"objective.turns.penalty": 2, "objectives": "time,turns"})
    assert recipe.make_objectives()["turns"].penalty == 2.0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"encoder.veiw": 9}, "Did you mean 'view'"),
        ({"lerner.batch": 9}, "Did you mean 'learner'"),
        ({"critic": "meanfield"}, "Did you mean 'mean-field'"),
        ({"learner.exploration.epsilom": 0}, "Did you mean 'epsilon'"),
        ({"encoder.view": 8}, "'view' must be"),
        ({"encoder.view": 7.5}, "must be int"),
        ({"encoder.track": "maybe"}, "must be bool"),
        ({"learner.discount": 1.5}, "'discount' must be <= 1"),
        ({"learner.learning_rate": float("nan")}, "must be float"),
        ({"environment.agents": 99}, "do not fit"),
        ({"objectives": "time,time"}, "twice"),
        ({"objective.flowtime.x": 1}, "among this recipe's"),
        ({"objective": 3}, "objective"),
        ({"preference": 3}, "1 weight"),
        ({"steps": 0}, "'steps' must be > 0"),
    ],
)
def test_a_bad_setting_names_its_fault(settings, cause):
    with pytest.raises(mofc.InputError, match=cause):
        read_recipe("mfc-eq", settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('extends = "mine.toml"', "extends itself"), ("seed = ", "not TOML"), ("", "objectives")],
)
def test_a_bad_file_names_its_fault(here, text, cause):
    (here / "mine.toml").write_text(text)
    with pytest.raises(mofc.InputError, match=cause):
        read_recipe("mine.toml")


def test_the_published_form_differs_by_config_alone():
    ours, paper = read_recipe("mfc-eq"), read_recipe("mfc-eq-paper")
    assert ours.plugins() == paper.plugins()
    assert (paper.critic["mean_action"], paper.learner["team_loss"]) == ("previous", 1)
    assert (paper.environment["shield"], paper.learner["shaping"]) == (False, 0)
