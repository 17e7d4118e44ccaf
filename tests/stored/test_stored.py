"""What a release saved opens in every later one. Each folder here is one format version.

Never make them anew: add a folder for a new version, and a migration for the old ones.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import mofc
from mofc.training import folder, policy_file, sweep_folder
from tests.training.runs import best_weights, last_weights, same, steps_saved

VERSIONS = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=VERSIONS, ids=lambda path: path.name)
def stored(request, here):
    return shutil.copytree(request.param, here, dirs_exist_ok=True)


def test_the_current_formats_have_a_fixture():
    newest = max(module.FORMAT for module in (folder, policy_file, sweep_folder))
    assert str(newest) in [path.name for path in VERSIONS]


def test_a_plan_opens_with_its_figures(stored):
    saved = json.loads((stored / "plan.json").read_text())
    verdict = mofc.check(mofc.read_plan("plan.json"))
    assert verdict.valid
    assert verdict.plan.figures == pytest.approx(saved["figures"])
    assert verdict.plan.paths[:, 0, 0].tolist() == saved["agents"][0]["rows"]


def test_a_policy_acts_as_it_did(stored):
    before = mofc.read_plan("plan.json")
    now = mofc.solve(before.instance, "run/policy.safetensors")
    assert now.preference == before.preference
    np.testing.assert_array_equal(now.paths, before.paths)


def test_a_run_resumes_where_it_stopped(stored):
    run = stored / "run"
    steps, last, best = steps_saved(run), last_weights(run), best_weights(run)
    history = json.loads((run / "summary.json").read_text())["history"]
    assert mofc.train(resume=run).summary["history"] == history
    assert same(last_weights(run), last) and same(best_weights(run), best)
    assert mofc.train(resume=run, steps=steps + 200).summary["steps"] >= steps + 200
    assert not same(last_weights(run), last)


def test_runs_and_sweeps_are_reported_and_solve(stored):
    _, files = mofc.report("run", "sweep")
    assert {"curves.pdf", "results.csv"} <= {file.name for file in files}
    assert mofc.solve(mofc.read_plan("plan.json").instance, "sweep").solved
