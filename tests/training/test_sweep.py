import csv
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import distributed
import numpy as np
import psutil
import pytest
from mlflow import MlflowClient
from scipy import stats

import mofc
from mofc.display.comparison_table import as_latex
from tests.training.runs import SMALL, best_weights, same

ROOMS = Path(__file__).parents[2] / "examples" / "rooms.map"
OPTIONS = {"settings": SMALL | {"report.instances": 3}, "steps": 2000, "maps": [ROOMS]}
SWEEP = OPTIONS | {"seeds": (1, 2), "vary": {"critic.width": [8, 16]}}


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("sweep"))
        found = mofc.sweep("mfc-eq", **SWEEP)
        yield found, Path.cwd()


@pytest.fixture
def local(swept, monkeypatch):
    monkeypatch.chdir(swept[1])
    return swept[0]


def tracked():
    client = MlflowClient(f"sqlite:///{Path.cwd()}/mlflow.db")
    return client.search_runs([client.get_experiment_by_name("mofc").experiment_id])


def test_trials_are_child_runs_and_their_table_is_over_seeds(local):
    (parent,) = [run for run in tracked() if run.data.tags["kind"] == "sweep"]
    children = [r for r in tracked() if r.data.tags.get("mlflow.parentRunId") == parent.info.run_id]
    mixes = {
        (r.data.params["critic.width"], r.data.params["seed"]): r.data.metrics["held-back/mix"]
        for r in children
    }
    gaps = [mixes["16", seed] - mixes["8", seed] for seed in "12"]
    narrow, wide, rule = local.comparison.scores
    assert (narrow.seeds, rule.name, narrow.difference) == (2, "formation-rule", None)
    interval = stats.t.interval(0.95, 1, np.mean(gaps), stats.sem(gaps))
    assert (wide.difference.low, wide.difference.high) == pytest.approx(interval, abs=1e-3)


def test_running_it_again_finishes_only_what_is_missing(local):
    first, *others = sorted(local.folder.glob("*/summary.json"))
    written, runs = [path.stat().st_mtime_ns for path in others], len(tracked())
    first.unlink()
    again = mofc.sweep("mfc-eq", **SWEEP)
    assert again.to_json() == local.to_json()
    assert ([path.stat().st_mtime_ns for path in others], len(tracked())) == (written, runs)
    with pytest.raises(mofc.InputError, match="no sweep overwrites"):
        mofc.sweep("mfc-eq", **SWEEP | {"steps": 9}, out=local.folder)


def test_a_failed_trial_does_not_stop_the_rest(local, tmp_path):
    copy = shutil.copytree(local.folder, tmp_path / "copy")
    (broken,) = copy.glob("1-*-seed-1")
    (broken / "summary.json").unlink()
    (broken / "checkpoint.pt").write_text("damaged")
    found = mofc.sweep("mfc-eq", **SWEEP, out=copy)
    assert "checkpoint" in found.failures[broken.name]
    assert [score.seeds for score in found.comparison.scores] == [1, 2, 0]


def test_evaluate_groups_the_seeds(local):
    options = {"suite": ROOMS, "agents": 3, "instances": 2, "shield": True, "tracker": "none"}
    grouped = mofc.evaluate(local.folder, **options).rows[0]
    alone = mofc.evaluate(*sorted(local.folder.glob("1-*")), **options).rows[:2]
    assert (grouped.seeds, grouped.name.endswith("critic.width=8")) == (2, True)
    assert grouped.overall["mix"].mean == pytest.approx(
        np.mean([r.overall["mix"].mean for r in alone])
    )


def test_a_report_is_vector_and_names_stay_text(local, tmp_path):
    odd = shutil.copytree(next(local.folder.glob("1-*")), tmp_path / r"=1&\x_$")
    found, files = mofc.report(odd, local.folder, out=tmp_path / "paper")
    assert [path.name for path in files] == [
        "curves.pdf",
        "fronts.pdf",
        "results.tex",
        "results.csv",
    ]
    assert b"/Subtype /Image" not in files[0].read_bytes()
    assert r"=1\&\textbackslash{}x\_\$ &" in as_latex(found)
    assert next(csv.DictReader(files[3].read_text().splitlines()))["name"].startswith("'=1")
    with pytest.raises(mofc.InputError, match="not empty"):
        mofc.report(odd, out=tmp_path / "paper")


def test_a_cluster_gives_the_same_results_also_when_a_worker_is_killed(local, tmp_path):
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **loopback
    ) as cluster:
        victim, killed = psutil.Process(cluster.workers[0].pid), threading.Event()

        def kill_it_at_work():
            while not victim.children():
                time.sleep(0.1)
            for process in [victim, *victim.children()]:
                process.kill()
            killed.set()

        threading.Thread(target=kill_it_at_work, daemon=True).start()
        address = cluster.scheduler_address
        remote = mofc.sweep(
            "mfc-eq", **SWEEP | {"seeds": [2]}, cluster=address, out=tmp_path / "far"
        )
        options = {"suite": ROOMS, "agents": [3, 4], "instances": 2, "tracker": "none"}
        there = mofc.evaluate(remote.folder, **options, cluster=address)
    assert killed.is_set()
    assert not remote.failures
    for trial in remote.folder.glob("*-seed-2"):
        assert same(best_weights(trial), best_weights(local.folder / trial.name))
    here = mofc.evaluate(remote.folder, **options)
    assert [row.overall["mix"] for row in there.rows[:-1]] == [
        row.overall["mix"] for row in here.rows[:-1]
    ]


def test_eight_processes_writing_to_a_fresh_store_lose_nothing(here):
    script = (
        "import mofc, pathlib\n"
        "label = mofc.RunLabel('one', {}, {})\n"
        "record = mofc.make('tracker', 'mlflow').open(label, pathlib.Path())\n"
        "for step in range(40): record.log_metrics({'x': step}, step)\n"
        "record.close('finished')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script], env=os.environ) for _ in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    client = MlflowClient(f"sqlite:///{here}/mlflow.db")
    found = [
        (run.info.status, len(client.get_metric_history(run.info.run_id, "x"))) for run in tracked()
    ]
    assert found == [("FINISHED", 40)] * 8


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seeds": (1, 1)}, "distinct seeds"),
        ({"vary": {"steps": [5, 6]}}, "same steps"),
        ({"vary": {"critic": ["mean-field", "nonesuch"]}}, "nonesuch"),
        ({"maps": ()}, "needs a test"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_trial(here, options, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.sweep("mfc-eq", **OPTIONS | options)
    assert not list(here.iterdir())
