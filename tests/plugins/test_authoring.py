"""Writing a plugin: the templates, the examples, the checks and the tutorial."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import attrs
import numpy as np
import pytest
import torch

import mofc
from mofc import scaffold
from mofc.cli.options import parse_settings

ROOT = Path(__file__).parents[2]
BRIEF = {"tracker": "none", "report.suites": [], "training.worlds": 4, "learner.batch": 4}
BRIEF |= {"training.validations": 1, "training.validation_episodes": 2}


def train_briefly(command):
    """The recipe and the part that a documented `mofc train` command names."""
    words = shlex.split(command)
    settings = parse_settings([words[words.index("--set") + 1]])
    recipe = words[words.index("--recipe") + 1]
    run = mofc.train(recipe, settings=BRIEF | settings, steps=3000)
    assert any(np.isfinite(point.get("train/loss", np.nan)) for point in run.summary["history"])


@pytest.mark.parametrize("kind", scaffold.TRY_WITH)
def test_a_new_plugin_passes_its_own_test(here, plugins, monkeypatch, kind):
    folder = scaffold.new_plugin(f"my-{kind}", kind)
    monkeypatch.syspath_prepend(folder)
    (test,) = folder.glob("test_*.py")
    runpy.run_path(str(test))["test_it_keeps_to_its_interface"]()
    plugins.add_file(next(folder.glob("mofc_*.py")))
    assert f"my-{kind}" in plugins.names(kind)


@pytest.mark.parametrize("name", ["../up", "Bad Name", "time", "1st", "taken"])
def test_a_bad_name_writes_nothing(here, name):
    (here / "taken").mkdir()
    with pytest.raises(mofc.InputError):
        scaffold.new_plugin(name)
    assert [path.name for path in here.rglob("*")] == ["taken"]


def test_a_new_package_and_the_example_one_install_and_train(here):
    scaffold.new_plugin("my-objective")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--target=site"]
    packages = ["./my-objective", ROOT / "examples" / "mofc-congestion"]
    subprocess.run([*install, "--no-build-isolation", *packages], check=True)
    words = [word for key, value in BRIEF.items() for word in ("--set", f"{key}={value}")]
    train = [sys.executable, "-m", "mofc", "train", "--recipe=mfc-eq", "--steps=3000", "--json"]
    objectives = "--objectives=time,congestion,my-objective"
    found = os.environ | {"PYTHONPATH": "site"}
    printed = subprocess.check_output([*train, objectives, *words], env=found)
    assert json.loads(printed)["history"][-1]["validation/congestion"] > 0


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples" / "plugins").glob("*.py")), ids=lambda p: p.stem
)
def test_each_example_conforms_and_trains(here, plugins, path):
    plugins.add_file(path)
    command = path.read_text().split('"""')[1]
    mofc.testing.check(mofc.make(path.stem, command.rpartition("=")[2]))
    train_briefly(command)


@pytest.mark.parametrize("kind", ["objective", "communicator", "critic", "learner", "actor"])
def test_the_bundled_parts_conform(kind):
    outside = re.compile(r"cost-\d|pareto-q|selective")  # which need other parts round them
    for name in mofc.registry().names(kind):
        if not outside.fullmatch(name):
            mofc.testing.check(mofc.make(kind, name), agent_order=name != "priority")


def objective(cost):
    return type("Odd", (mofc.Objective,), {"cost": lambda self, step: cost(step)})()


@pytest.mark.parametrize(
    ("cost", "cause"),
    [
        (lambda step: step.positions, "shape"),
        (lambda step: np.full(step.t.shape, np.nan), "NaN"),
        (lambda step: np.random.default_rng().random(step.t.shape), "run again"),
        (lambda step: step.positions[:, 0, 0], "another order"),
        (lambda step: step.present.shape[1] + step.t, "runs alone"),
        (lambda step: np.add(step.actions, 1, out=step.actions), "changes step.actions"),
    ],
)
def test_the_check_says_what_is_wrong(cost, cause):
    with pytest.raises(mofc.PluginError, match=cause):
        mofc.testing.check(objective(cost))


@pytest.mark.parametrize(
    ("spoil", "cause"), [(lambda f: f[0], "shape"), (lambda f: f * torch.nan, "NaN")]
)
def test_a_part_that_breaks_during_a_run_is_named(here, plugins, spoil, cause):
    class Spoilt(torch.nn.Module):
        def forward(self, features, observation):
            return mofc.Exchange(spoil(features) if observation["present"].any() else features)

    @attrs.frozen
    class Noisy(mofc.Communicator):
        def build(self, shapes):
            return Spoilt()

    hooks = type("Hooks", (), {"mofc_communicators": mofc.hookimpl(lambda self: {"noisy": Noisy})})
    plugins.add(hooks(), "theirs")
    with pytest.raises(mofc.PluginError, match=f"communicator 'noisy' returned {cause}"):
        train_briefly("--recipe mfc-eq --set communicator=noisy")
