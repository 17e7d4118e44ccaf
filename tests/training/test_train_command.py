import json
import shlex
import subprocess

import numpy as np
import pytest
import safetensors
import safetensors.torch
import torch

import mofc
from mofc.api.reporting import final_suites
from mofc.cli.app import main
from mofc.composition.recipe_file import read_recipe
from mofc_plugins.grid.generators import formation_instance
from tests.conftest import ROOT
from tests.training.runs import UNTRACKED, start, words

TURNS = ROOT / "examples" / "turns.py"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A run with a plugin's objective, made by the command, and what it printed."""
    home = tmp_path_factory.mktemp("a folder [with] spaces")
    settings = words({**UNTRACKED, "report.suites": "maif", "report.instances": 2})
    asked = ["--plugin", TURNS, "--objectives", "time,formation,turns", "--preference", "2,1,1"]
    process = start("train", "--recipe", "mfc-eq", "--steps", 4000, *asked, *settings, cwd=home)
    printed, progress = process.communicate()
    assert process.returncode == 0, progress
    assert "Training 100%" in progress
    return home / "runs" / "mfc-eq-1", printed


def test_training_ends_with_the_policy_the_rule_the_bound_and_a_picture(trained):
    folder, printed = trained
    for shown in ("mfc-eq-1", "formation-rule", "lower bound", "MFC-EQ", "shield", "turns", "±"):
        assert shown in printed
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["preference"] == {"time": 0.5, "formation": 0.25, "turns": 0.25}
    assert summary["evaluations"][0]["rows"][0]["overall"]["turns"]["mean"] > 0
    assert (folder / "team.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize(
    ("changes", "tested"),
    [
        ({}, ["maif", "maif-preferences"]),
        ({"objectives": "time,energy"}, ["maif"]),
        ({"objectives": "time,energy", "report.suites": "maif-doorways"}, ["maif-doorways"]),
    ],
)
def test_a_suite_of_weights_that_the_policy_ignores_is_left_out(changes, tested):
    assert list(final_suites(read_recipe("mfc-eq", changes))) == tested


def test_the_next_commands_work_as_pasted(trained):
    folder, printed = trained
    view, evaluate = printed.split("Next:\n")[1].splitlines()
    for command in (view, f"{evaluate} --instances 1 --tracker none"):
        subprocess.run(shlex.split(command), cwd=folder.parent.parent, check=True)


def test_a_policy_solves_under_its_own_preference_by_default(trained, plugins):
    plugins.add_file(TURNS)
    plan = mofc.solve(formation_instance(np.random.default_rng(0), 16, 7, box=5), trained[0])
    assert (plan.preference["time"], plan.shield, plan.ignored) == (0.5, True, ())
    assert plan.figures["turns"] > 0


def test_a_policy_names_the_plugin_that_it_needs(trained):
    with pytest.raises(mofc.PluginError, match=r"'turns' from the plugin turns\.py"):
        mofc.load(trained[0])


def rewrite(folder, path, change):
    with safetensors.safe_open(folder / "policy.safetensors", "pt") as file:
        metadata = file.metadata()
    weights = safetensors.torch.load_file(folder / "policy.safetensors")
    safetensors.torch.save_file(weights, path, change(metadata))
    return path


def test_a_policy_cannot_name_code_to_load(trained, plugins, here, monkeypatch):
    plugins.add_file(TURNS)
    (here / "sneaky.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(here)

    def change(metadata):
        return {**metadata, "recipe": metadata["recipe"].replace('"mean-field"', '"sneaky:Critic"')}

    with pytest.raises(mofc.InputError, match="Unknown critic"):
        mofc.load(rewrite(trained[0], here / "policy", change))
    assert not (here / "ran").exists()


def test_a_policy_that_is_newer_foreign_or_cut_short_is_refused(trained, here):
    with pytest.raises(mofc.InputError, match="Upgrade mofc"):
        mofc.load(rewrite(trained[0], here / "newer", lambda old: {**old, "mofc_format": "99"}))
    with pytest.raises(mofc.InputError, match="not a mofc policy"):
        mofc.load(rewrite(trained[0], here / "foreign", lambda _: None))
    whole = (trained[0] / "policy.safetensors").read_bytes()
    for length in (0, 5, 100, len(whole) - 1):
        (here / "short").write_bytes(whole[:length])
        with pytest.raises(mofc.InputError, match="cut short"):
            mofc.load(here / "short")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--recipe mfceq", "Did you mean 'mfc-eq'"),
        ("", "--recipe"),
        ("--resume nowhere", "no run to resume"),
        ("--recipe mfc-eq --preference 1,2,3", "3 weight"),
        ("--recipe mfc-eq --preference=-1,2", "negative"),
        ("--recipe mfc-eq --preference 0,0", "all zero"),
        ("--recipe mfc-eq --objectives time,formaton", "Did you mean 'formation'"),
        ("--recipe mfc-eq --set view", "KEY=VALUE"),
        ("--recipe mfc-eq --steps 5 --minutes 1", "one budget"),
        ("--recipe mfc-eq --device tpu", "Unknown device"),
        ("--recipe mfc-eq --set learner.replay=1e11", "GB of memory"),
        ("--recipe mfc-eq --set training.worlds=1e9", "GB of memory"),
        ("--recipe mfc-eq --set encoder.layers=1000,300000000", "memory"),
        pytest.param(
            "--recipe mfc-eq --device cuda",
            "no CUDA GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(here, monkeypatch, capsys, arguments, cause):
    monkeypatch.setattr("sys.argv", ["mofc", "train", *arguments.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert not list(here.iterdir())


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_policy_trained_on_a_gpu_runs_on_the_cpu(here):
    run = mofc.train("mfc-eq", settings=UNTRACKED, steps=3000)
    assert run.summary["device"] == "cuda"
    assert mofc.solve(formation_instance(np.random.default_rng(0), 16, 4), run.folder).makespan
