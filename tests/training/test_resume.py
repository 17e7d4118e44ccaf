import json
import signal
import time

import attrs
import pytest
from mlflow import MlflowClient

import mofc
from mofc_plugins.learners.envelope import EnvelopeLearning
from tests.training.runs import (
    SMALL,
    UNTRACKED,
    best_weights,
    last_weights,
    same,
    start,
    steps_saved,
    words,
)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def test_a_run_that_is_killed_and_interrupted_ends_as_an_unbroken_one(here):
    settings = {**SMALL, "training.checkpoint_seconds": 0.05, "objectives": "flowtime,formation"}
    unbroken = mofc.train("mfc-eq", settings={**settings, "tracker": "none"}, steps=30_000, seed=3)
    folder = here / "broken"

    process = start(
        "train",
        "--recipe",
        "mfc-eq",
        "--steps",
        30_000,
        "--seed",
        3,
        "--out",
        folder,
        *words(settings),
    )
    wait_for((folder / "recipe.toml").exists, process)  # before there is a checkpoint
    process.kill()
    process.wait()

    process = start("train", "--resume", folder)
    wait_for(lambda: steps_saved(folder) > 3000, process)
    with pytest.raises(mofc.InputError, match="Another process"):
        mofc.train(resume=folder)
    process.kill()
    process.wait()

    reached = steps_saved(folder)
    process = start("train", "--resume", folder, cwd=folder)
    wait_for(lambda: steps_saved(folder) > reached, process)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate()
    assert process.returncode == 130
    assert "train --resume" in said
    assert reached < steps_saved(folder) < 30_000

    resumed = mofc.train(resume=folder)
    assert same(last_weights(folder), last_weights(unbroken.folder))
    assert same(best_weights(folder), best_weights(unbroken.folder))
    client = MlflowClient(f"sqlite:///{here}/mlflow.db")
    [run] = client.search_runs([client.get_experiment_by_name("mofc").experiment_id])
    assert (run.info.run_id, run.info.status) == (resumed.summary["tracker_run"], "FINISHED")
    logged = [point.step for point in client.get_metric_history(run.info.run_id, "train/seconds")]
    assert sorted(logged) == [point["step"] for point in unbroken.summary["history"]]


def test_no_run_overwrites_another(here):
    first, second = (mofc.train("mfc-eq", settings=UNTRACKED, steps=900, seed=s) for s in (0, 1))
    assert first.folder != second.folder
    assert not same(last_weights(first.folder), last_weights(second.folder))
    with pytest.raises(mofc.InputError, match="no run overwrites another"):
        mofc.train("mfc-eq", settings=UNTRACKED, out=first.folder)
    assert json.loads((first.folder / "summary.json").read_text())["seed"] == 0


def test_a_resumed_run_may_get_more_steps_but_no_other_recipe(here):
    run = mofc.train("mfc-eq", settings=UNTRACKED, steps=900)
    with pytest.raises(mofc.InputError, match="seed would change it"):
        mofc.train(resume=run.folder, seed=5)
    longer = mofc.train(resume=run.folder, steps=2000)
    assert longer.summary["steps"] >= 2000
    assert longer.recipe == attrs.evolve(run.recipe, steps=2000)


def test_a_damaged_checkpoint_is_refused_and_left_alone(here):
    run = mofc.train("mfc-eq", settings=UNTRACKED, steps=900)
    damaged = bytearray((run.folder / "checkpoint.pt").read_bytes())
    damaged[len(damaged) // 2] ^= 0xFF
    (run.folder / "checkpoint.pt").write_bytes(damaged)
    with pytest.raises(mofc.InputError, match="damaged"):
        mofc.train(resume=run.folder)
    assert (run.folder / "checkpoint.pt").read_bytes() == damaged


def test_a_loss_that_turns_nan_stops_the_run_and_keeps_the_last_good_checkpoint(here, monkeypatch):
    learn = EnvelopeLearning.learn

    def poisoned(self, transition, done):
        if done > 0.7:
            self.replay.arrays["cost"][:] = float("nan")
        return learn(self, transition, done)

    monkeypatch.setattr(EnvelopeLearning, "learn", poisoned)
    with pytest.raises(mofc.MofcError, match="loss turned NaN"):
        mofc.train("mfc-eq", settings=UNTRACKED, steps=3000, out="run")
    assert 1500 <= steps_saved(here / "run") < 2200
    assert all(weights.isfinite().all() for weights in last_weights(here / "run").values())
    monkeypatch.setattr(EnvelopeLearning, "learn", learn)
    assert mofc.train(resume="run").summary["steps"] >= 3000
