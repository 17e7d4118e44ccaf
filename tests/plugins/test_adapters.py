import re

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import mofc
from mofc_plugins.adapters.pettingzoo_env import parallel_env
from tests.formats.command import runner
from tests.planners.oracles import small_instance

UNTRACKED = {"tracker": "none"}
GYMNASIUM = "mofc_plugins.adapters.gymnasium_env"


@pytest.mark.parametrize("environment", ["maif", "mapf"])
def test_pettingzoos_own_tests_pass(environment):
    parallel_api_test(parallel_env(environment), num_cycles=300)
    parallel_seed_test(lambda: parallel_env(environment))


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_gymnasiums_own_check_passes():
    check_env(gymnasium.make(f"{GYMNASIUM}:mofc/maif-v0").unwrapped)


def test_an_episodes_vector_return_is_minus_the_plans_figures():
    plan = mofc.solve(small_instance(0, 5, 5, 3), "cbs", objectives=["time", "formation"])
    env = parallel_env(instance=plan.instance)
    env.reset(seed=0)
    total = np.zeros(2)
    for moves in np.diff(plan.paths, axis=0):
        actions = (moves[:, None] == mofc.MOVES).all(axis=2).argmax(axis=1)
        _, rewards, done, _, _ = env.step(dict(zip(env.agents, actions, strict=True)))
        assert all(env.reward_space(agent).contains(reward) for agent, reward in rewards.items())
        total += np.mean(list(rewards.values()), axis=0)
    assert all(done.values())
    assert -total == pytest.approx([plan.figures["time"], plan.figures["formation"]])


def test_a_momaland_task_learns_clearly_better_than_random(here):
    fronts = mofc.train("item-gathering", settings=UNTRACKED, steps=25_000).fronts
    policy, chance = fronts.fronts
    assert policy.expected_utility > 1.5 * chance.expected_utility > 0


def test_a_plain_gymnasium_task_trains(here):
    cart = {"environment.id": "CartPole-v1", "environment.step_limit": 50, "report.instances": 2}
    run = mofc.train(
        "deep-sea-treasure", objectives=["cost-0"], settings=UNTRACKED | cart, steps=2000
    )
    assert run.summary["history"][-1]["validation/cost-0"] < 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"environment.id": "os:system"}, "environment.id"),
        ({"environment.id": "Pendulum-v1"}, "discrete actions only"),
        ({"objectives": ["time", "formation"]}, "its own rewards"),
        ({"encoder": "formation"}, "reads a grid"),
    ],
)
def test_what_does_not_fit_an_outside_task_is_refused(here, settings, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.train("deep-sea-treasure", settings=UNTRACKED | settings)


def test_the_files_that_an_outside_run_points_to_exist(here, monkeypatch, capsys):
    run = runner(here, monkeypatch, capsys)
    brief = "--steps 500 --set tracker=none --set report.instances=1 --set training.validations=1"
    code, out, _ = run(f"train --recipe deep-sea-treasure --out sea {brief}")
    named = re.findall(r"sea/\S+", out)
    assert (code, len(named)) == (0, 2)
    assert all((here / name).exists() for name in named)
    assert "hypervolume" in out
