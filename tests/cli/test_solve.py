import json
import signal
import subprocess
import sys
from pathlib import Path

import attrs
import numpy as np
import pytest

import mofc
from mofc.composition.registry import Entry
from tests.formats.command import runner
from tests.formats.samples import PATHS

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def requests(monkeypatch):
    """Installs the solver `scripted`, and gives the requests that it gets."""
    seen = []

    @attrs.frozen
    class Scripted(mofc.Solver):
        steps: int = 4
        interrupt: bool = False
        objectives = ("time",)

        def solve(self, instance, request):
            seen.append(request)
            if self.interrupt:
                signal.raise_signal(signal.SIGINT)
                assert request.stop.is_set()
            status = "solved" if self.steps == 4 else "timeout"
            paths = np.array(PATHS[: self.steps + 1])
            return mofc.Plan(instance, paths, status, "as scripted", shield=request.shield)

    monkeypatch.setitem(mofc.registry().entries["solver"], "scripted", Entry(Scripted, "test"))
    return seen


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, requests):
    return runner(tmp_path, monkeypatch, capsys)


SCRIPTED = "solve input.yaml --solver scripted"


def test_the_default_solver_saves_a_plan_that_checks(run):
    code, out, _ = run("solve tiny.map tiny.scen --time-limit 3 --out new.json --json")
    result = json.loads(out)
    assert (code, result["solver"], result["sum_of_costs"]) == (0, "lacam", 5)
    assert result["next"].endswith("mofc view new.json")
    assert run("check new.json")[0] == 0


def test_twelve_robots_cross_the_example_floor(run):
    code, out, _ = run(
        f"solve {EXAMPLES}/floor.yaml --formation wedge --agents 12 --start 2.5,5.5 --goal 22,7 "
        "--robot-radius 0.2 --time-limit 2 --out waypoints.csv --json"
    )
    assert (code, json.loads(out)["solver"]) == (0, "formation-search")
    points = np.loadtxt("waypoints.csv", delimiter=",", skiprows=1)[:, 2:].reshape(12, -1, 2)
    for step, centre in ((0, (2.5, 5.5)), (-1, (22, 7))):
        middle = (points[:, step].min(axis=0) + points[:, step].max(axis=0)) / 2
        assert middle == pytest.approx(centre, abs=0.6)
    assert np.linalg.norm(np.diff(points, axis=1), axis=-1).max() == pytest.approx(0.6)


def test_the_table_states_the_guarantee_the_shield_and_what_was_ignored(run, requests):
    code, out, _ = run(f"{SCRIPTED} --preference time=1,formation=1 --no-shield --seed 7")
    lines = {" ".join(line.split()) for line in out.splitlines()}
    assert (code, requests[0].seed) == (0, 7)
    assert lines >= {
        "Status solved",
        "Guarantee as scripted",
        "Shield off",
        "Ignored formation (not optimised)",
        "sum of costs 5 5 0.0%",
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--out input.yaml", "overwrite an input"),
        ("--out link.yaml", "overwrite an input"),
        ("--out absent/plan.json", "cannot be written"),
        ("--out .", "not a plain file"),
        ("--out plan.txt", "--format"),
        ("--out a.json --out b.txt --format paths", "exactly once"),
        ("--set steps", "KEY=VALUE"),
        ("--set stpes=1", "steps"),
        ("--agents 0", "1 or more"),
        ("--time-limit 0", "above 0"),
        ("--formation line --start 0,0", "--goal"),
        ("--formation wedg --start 0,0 --goal 1,0", "Did you mean 'wedge'"),
        ("--formation line --agents 1 --start 0.5,0 --goal 1,0", "counts in cells"),
    ],
)
def test_bad_input_is_refused_before_solving(run, requests, tmp_path, options, cause):
    (tmp_path / "link.yaml").symlink_to("input.yaml")
    code, out, err = run(f"{SCRIPTED} {options}")
    assert (code, out, requests) == (2, "", [])
    assert cause in err


def test_a_ros_maps_image_is_an_input_too(run):
    code, _, err = run("solve ros.yaml --agents 1 --out tiny.pgm --format json")
    assert code == 2
    assert "overwrite an input" in err


def test_a_failed_solve_keeps_the_earlier_plan(run, tmp_path):
    before = (tmp_path / "plan.json").read_bytes()
    code, out, _ = run(f"{SCRIPTED} --set steps=2 --out plan.json --json")
    assert (code, json.loads(out)["figures"]) == (1, {})
    assert (tmp_path / "plan.json").read_bytes() == before
    assert mofc.read_plan("plan.unfinished.json").status == "timeout"


def test_ctrl_c_saves_the_best_plan_so_far(run):
    code, out, _ = run(f"{SCRIPTED} --set interrupt=true --out new.json")
    assert code == 130
    assert "solved (interrupted)" in out
    assert mofc.read_plan("new.json").paths.tolist() == PATHS


def test_help_imports_nothing_heavy():
    code = "import sys, mofc.cli.solve, mofc.cli.check; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"numpy", b"yaml", b"PIL", b"rich"} & set(loaded.split())
