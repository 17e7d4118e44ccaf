import contextlib
import json
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from mlflow import MlflowClient

import mofc
from mofc_plugins.learners.envelope import EnvelopeLearning
from tests.training.runs import SMALL, start

SETTINGS = {**SMALL, "report.suites": ["maif"], "report.instances": 1}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def runs_in(folder):
    client = MlflowClient(f"sqlite:///{folder}/mlflow.db")
    found = client.search_runs([client.get_experiment_by_name("mofc").experiment_id])
    return client, {run.info.run_name: run for run in found}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder in which two recipes were trained and one solver was evaluated."""
    folder = tmp_path_factory.mktemp("tracked")
    with contextlib.chdir(folder):
        for seed, recipe in enumerate(["mfc-eq", "mfc-eq-paper"]):
            mofc.train(recipe, preference=(0.3, 0.7), settings=SETTINGS, steps=3000, seed=seed)
        mofc.evaluate("formation-rule", suite="maif", instances=1)
    return folder


def test_runs_hold_their_recipe_versions_curves_scores_and_files(home):
    client, runs = runs_in(home)
    ours = runs["mfc-eq time=0.3,formation=0.7 seed=0"]
    paper = runs["mfc-eq-paper time=0.3,formation=0.7 seed=1"]
    differing = ours.data.metrics.keys() ^ paper.data.metrics.keys()
    assert all(name.startswith("front/") for name in differing)  # which needs solved instances
    assert (ours.data.params["critic.mean_action"], paper.data.params["encoder.view"]) == (
        "pairwise",
        "9",
    )
    assert ours.data.tags["version.torch"]
    for curve in ("validation/time", "validation/formation", "train/formation", "train/loss"):
        assert len(client.get_metric_history(ours.info.run_id, curve)) >= 3
    summary = json.loads((home / "runs" / "mfc-eq-1" / "summary.json").read_text())
    reported = summary["evaluations"][0]["rows"][0]["overall"]["mix"]["mean"]
    assert ours.data.metrics["maif/mix"] == pytest.approx(reported)
    files = {file.path for file in client.list_artifacts(ours.info.run_id)}
    assert {"recipe.toml", "policy.safetensors", "team.gif", "team.png", "summary.json"} <= files


def test_baselines_and_evaluated_solvers_are_runs_too(home):
    _, runs = runs_in(home)
    for weights in ("time=0.3,formation=0.7", "time=0.5,formation=0.5"):
        assert runs[f"formation-rule {weights} seed=0"].data.metrics["maif/mix"] > 0


def test_two_runs_can_be_compared_in_the_ui(home, page, tmp_path):
    ui = start("ui", "--port", free_port(), cwd=home)
    try:
        url = ui.stdout.readline().removeprefix("Open ").strip()
        assert url.startswith("http://127.0.0.1:"), ui.stderr.read()
        servers = psutil.Process(ui.pid).children(recursive=True)
        sockets = [link for server in servers for link in server.net_connections()]
        assert {link.laddr.ip for link in sockets} == {"127.0.0.1"}
        page.set_default_timeout(60_000)
        page.route(lambda address: "://127.0.0.1:" not in address, lambda route: route.abort())
        page.goto(url)
        for name in ("mfc-eq time=", "mfc-eq-paper time="):
            row = page.locator(".ag-row", has_text=name).first
            row.get_by_role("checkbox", name="row selection").check()
        page.screenshot(path=tmp_path / "runs.png")
        page.get_by_role("button", name="Compare").click()
        page.get_by_text("Comparing 2 Runs").first.wait_for()
        for shown in ("critic.mean_action", "front/hypervolume"):
            page.get_by_text(shown, exact=True).first.wait_for(state="attached")
        page.screenshot(path=tmp_path / "compare.png")
    finally:
        ui.send_signal(signal.SIGINT)
        ui.wait()
    assert not psutil.wait_procs(servers, timeout=20)[1]


def test_an_unreachable_server_is_reported_before_training(here, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{free_port()}")
    with pytest.raises(mofc.InputError, match="Cannot reach the MLflow store") as refusal:
        mofc.train("mfc-eq", settings=SMALL)
    assert "secret" not in str(refusal.value)
    assert not list(here.glob("runs/*"))


def test_a_server_that_dies_loses_no_training_and_is_filled_in_later(here, monkeypatch, caplog):
    port = free_port()
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    serve = ["server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    store = ["--backend-store-uri", "sqlite:///mlflow.db", "--default-artifact-root", here.as_uri()]
    server = psutil.Popen(
        [sys.executable, "-m", "mlflow", *serve, *store], stderr=subprocess.DEVNULL
    )

    def kill():
        for process in [*server.children(recursive=True), server] if server.poll() is None else ():
            process.kill()
        server.wait()

    def learn_and_kill(self, transition, done, learn=EnvelopeLearning.learn):
        if done > 0.3:
            kill()
        return learn(self, transition, done)

    try:
        while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
            time.sleep(0.2)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        monkeypatch.setattr(EnvelopeLearning, "learn", learn_and_kill)
        run = mofc.train("mfc-eq", settings=SETTINGS, steps=3000)
    finally:
        kill()
    assert run.summary["steps"] >= 3000
    assert caplog.text.count("Lost the MLflow store") == 1

    monkeypatch.delenv("MLFLOW_TRACKING_URI")  # The same store, now without its server.
    mofc.train(resume=run.folder)
    client, _ = runs_in(here)
    curve = client.get_metric_history(run.summary["tracker_run"], "train/seconds")
    assert len(curve) == len(run.summary["history"])
