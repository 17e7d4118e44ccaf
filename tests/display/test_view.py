import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import mofc
from mofc.display.review import MAX_FAULTS
from tests.display.plans import crash, march, wander

PLUGIN = """
import attrs
import mofc

@attrs.frozen
class Waits(mofc.Objective):
    '''Standing still.'''

    def cost(self, step):
        return (step.actions == 0) & (step.t > 0)[:, None]

@mofc.hookimpl
def mofc_objectives():
    return {"waits": Waits}
"""


@pytest.fixture
def run(tmp_path):
    mofc.write_plan(march(), tmp_path / "a.json")
    mofc.write_plan(crash(), tmp_path / "b.json")
    command = [sys.executable, "-c", "from mofc.cli.app import main; main()", "view"]
    return lambda *words: subprocess.run(
        [*command, *words], cwd=tmp_path, capture_output=True, text=True
    )


def test_the_command_writes_a_page_and_reports_each_plan(run, tmp_path):
    done = run("a.json", "b.json", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["out"]) == (0, "a-vs-b.html")
    assert [plan["faults"] for plan in report["plans"]] == [0, 3]
    assert report["plans"][0]["figures"] == pytest.approx({"time": 8, "formation": 4})
    assert report["plans"][1]["figures"] == {}
    assert (tmp_path / "a-vs-b.html").read_text().startswith("<!doctype html>")


def test_a_plugins_objective_is_scored(run, tmp_path):
    (tmp_path / "waits.py").write_text(PLUGIN)
    done = run("a.json", "--plugin", "waits.py", "--objectives", "waits,time", "--json")
    assert json.loads(done.stdout)["plans"][0]["figures"] == {"waits": 2, "time": 8}


@pytest.mark.parametrize("map", ["site.png", "site.yaml"])
def test_a_maps_image_is_never_overwritten(run, tmp_path, map):
    Image.fromarray(~march().instance.obstacles).convert("L").save(tmp_path / "site.png")
    (tmp_path / "site.yaml").write_text(
        "image: site.png\nresolution: 1\norigin: [0, 0, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    before = (tmp_path / "site.png").read_bytes()
    done = run("a.json", "--map", map, "--out", "site.png")
    assert done.returncode == 2
    assert "one of the files to read" in done.stderr
    assert (tmp_path / "site.png").read_bytes() == before


def test_a_plan_is_never_overwritten(run, tmp_path):
    before = (tmp_path / "a.json").rename(tmp_path / "a.html").read_bytes()
    assert "one of the files to read" in run("a.html").stderr
    assert (tmp_path / "a.html").read_bytes() == before


@pytest.mark.parametrize(("name", "kind"), [("a.gif", "GIF"), ("a.PNG", "PNG")])
def test_the_files_name_picks_the_picture(tmp_path, name, kind):
    mofc.view(march(), tmp_path / name)
    with Image.open(tmp_path / name) as picture:
        assert picture.format == kind


@pytest.mark.parametrize(
    ("plans", "name", "objectives", "message"),
    [
        (0, "a.html", None, "0 plans"),
        (10, "a.gif", None, "10 plans"),
        (1, "a.mp4", None, ".html, .gif or .png"),
        (1, "absent/a.html", None, "no folder"),
        (1, "a.html", ["formaton"], "Did you mean 'formation'"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, plans, name, objectives, message):
    with pytest.raises(mofc.InputError, match=message):
        mofc.view([march()] * plans, tmp_path / name, objectives=objectives)
    assert not list(tmp_path.iterdir())


def test_figures_come_from_the_replay_not_from_the_plan(tmp_path, caplog):
    [review] = mofc.view(march(figures={"formation": 0, "gone": 1}), tmp_path / "a.html")
    assert review.figures == pytest.approx({"formation": 4})
    assert review.costs["formation"] * 3 == pytest.approx([0, 1, 2, 2, 2, 2, 2, 1, 0])
    assert "'gone' is not installed" in caplog.text


def test_a_faulty_plan_is_scored_up_to_its_first_illegal_step(tmp_path):
    [review] = mofc.view(crash(), tmp_path / "a.html")
    assert review.costs["time"].tolist() == [0, 1, 1]


def test_a_flood_of_faults_is_cut_short_and_says_so(tmp_path):
    [review] = mofc.view(wander(seed=0, agents=150, steps=100), tmp_path / "a.html")
    assert len(review.faults) == MAX_FAULTS
    assert review.verdict == "over 1,000 faults"


def test_a_page_takes_under_half_a_byte_for_each_move(tmp_path):
    """At worst: each of 1,000 agents moves at random along a row of its own."""
    rng = np.random.default_rng(0)
    cols = 500 + rng.integers(-1, 2, (500, 1000)).cumsum(axis=0)
    paths = np.stack(np.broadcast_arrays(np.arange(1000), cols), axis=-1)
    plan = mofc.Plan(mofc.Instance(np.zeros((1000, 1000), bool), paths[0], paths[-1]), paths)
    mofc.view(plan, tmp_path / "a.html")
    assert (tmp_path / "a.html").stat().st_size < cols.size / 2
