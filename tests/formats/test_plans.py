"""Writing plans, and reading them back."""

import json
import os

import attrs
import numpy as np
import pytest
import yaml

import mofc
from tests.formats.samples import PATHS, PLANS, TEXTS, edit, tiny_plan

VERSION_1 = """{
"format": "mofc-plan", "version": 1, "status": "timeout", "guarantee": "none at all",
"solver": "a <b> \\u00e9", "seconds": 1.5, "shield": false,
"preference": [["time", 0.25], ["formation", 0.75]], "ignored": ["formation"],
"figures": {"time": 3.0}, "lower_bounds": {"time": 1.0}, "details": {"front": [[1, 2.5]]},
"name": "floor", "step_limit": 9, "steps": 3, "map": ["..@", "..."],
"frame": {"origin": [-1.0, 2.0], "cell_size": 0.5, "rows": 2, "yaw": 0.1, "robot_radius": 0.15},
"agents": [{"start": [0, 0], "goal": [1, 2], "rows": [0, 0, 1], "cols": [0, 1, 1]}]
}"""
FULL = mofc.Plan(
    mofc.Instance(
        [[0, 0, 1], [0, 0, 0]],
        [[0, 0]],
        [[1, 2]],
        name="floor",
        step_limit=9,
        frame=mofc.Frame((-1.0, 2.0), 0.5, 2, 0.1, 0.15),
    ),
    np.array([[[0, 0]], [[0, 1]], [[1, 1]], [[1, 1]]]),
    status="timeout",
    guarantee="none at all",
    lower_bounds={"time": 1.0},
    details={"front": [[1, 2.5]]},
    shield=False,
    solver="a <b> é",
    seconds=1.5,
    preference=mofc.Preference.parse("1,3", ["time", "formation"]),
    ignored=("formation",),
    figures={"time": 3.0},
)


def fields(plan):
    def plain(owner, field, value):
        return value.tolist() if isinstance(value, np.ndarray) else value

    return attrs.asdict(plan, value_serializer=plain)


def test_json_holds_every_field_of_a_plan(folder):
    for full, bare in ((FULL, tiny_plan()), (FULL.instance, tiny_plan().instance)):
        alike = {key for key, value in fields(full).items() if value == fields(bare)[key]}
        assert alike <= {"changes", "errands"}  # which are saved in test_changing_goals.py
    mofc.write_plan(FULL, "full.json")
    assert fields(mofc.read_plan("full.json")) == fields(FULL)


def test_a_version_1_file_opens_whole_and_a_newer_one_is_refused(folder):
    (folder / "old.json").write_text(VERSION_1)
    assert fields(mofc.read_plan("old.json")) == fields(FULL)
    (folder / "new.json").write_text('{"format": "mofc-plan", "version": 2}')
    with pytest.raises(mofc.InputError, match=r"version 2.*Upgrade mofc"):
        mofc.read_plan("new.json")


def test_details_of_numpy_types_are_saved_as_strict_json(folder):
    details = {"nodes": np.int64(3), "best": np.inf}
    mofc.write_plan(attrs.evolve(tiny_plan(), details=details), "plan.json")
    assert json.loads((folder / "plan.json").read_text())["details"] == {"nodes": 3, "best": None}


def test_written_files_are_as_their_owners_write_them(folder):
    for name in ("paths.txt", "result.txt", "schedule.yaml", "waypoints.csv"):
        mofc.write_plan(tiny_plan(), name)
    assert (folder / "paths.txt").read_text() == TEXTS["paths.txt"]
    result = (folder / "result.txt").read_text()
    assert result.partition("starts=")[2] == TEXTS["result.txt"].partition("starts=")[2]
    assert {"soc=5", "makespan=4", "sum_of_loss=5", "solved=1"} <= set(result.split())
    schedule = yaml.safe_load((folder / "schedule.yaml").read_text())
    assert schedule["schedule"] == yaml.safe_load(TEXTS["schedule.yaml"])["schedule"]
    rows = np.loadtxt("waypoints.csv", delimiter=",", skiprows=1, dtype=int).tolist()
    assert rows == [[a, t, *PATHS[t][a][::-1]] for a in range(2) for t in range(5)]


@pytest.mark.parametrize("name", PLANS)
def test_any_paths_come_back_as_they_were_written(folder, name):
    rng = np.random.default_rng(0)
    instance = mofc.Instance(np.zeros((4, 4)), *[np.argwhere(np.ones((3, 4)))] * 2)
    for low in (0, -3):
        paths = rng.integers(low, 7, (6, 12, 2))
        paths[3:, :5] = paths[3, :5]
        mofc.write_plan(mofc.Plan(instance, paths), name)
        assert mofc.read_plan(name, instance).paths.tolist() == paths.tolist()


def test_a_schedule_orders_agents_by_number_and_waits_through_gaps(folder):
    instance = mofc.Instance(np.zeros((2, 12)), *([(row, x) for x in range(12)] for row in (0, 1)))
    states = {f"agent{x}": [{"x": x, "y": 0, "t": 0}, {"x": x, "y": 1, "t": 2}] for x in range(12)}
    (folder / "schedule.yaml").write_text(yaml.safe_dump({"schedule": states}))
    paths = mofc.read_plan("schedule.yaml", instance).paths
    assert np.array_equal(paths, [instance.starts, instance.starts, instance.goals])


def test_a_foreign_plan_asks_for_what_it_lacks(folder):
    with pytest.raises(mofc.InputError, match="--map FILE"):
        mofc.read_plan("result.txt")
    with pytest.raises(mofc.InputError, match="--scen FILE"):
        mofc.read_plan("paths.txt", map="tiny.map")
    assert mofc.read_plan("result.txt", map="tiny.map").sum_of_costs == 5
    edit(folder, "paths.txt", "Agent 1: (2,0)->(2,1)->", "")
    with pytest.raises(mofc.InputError, match=r"moves 1 agent.*task has 2"):
        mofc.read_plan("paths.txt", map="input.yaml")


def test_a_name_that_does_not_tell_the_format_is_refused(folder):
    with pytest.raises(mofc.InputError, match="--format"):
        mofc.write_plan(tiny_plan(), "plan.txt")
    mofc.write_plan(tiny_plan(), "plan.txt", format="paths")
    assert mofc.read_plan("plan.txt", map="input.yaml").paths.tolist() == PATHS


def test_a_failed_write_leaves_the_earlier_file(folder):
    before = (folder / "plan.json").read_bytes()
    with pytest.raises(AttributeError):
        mofc.write_plan(attrs.evolve(tiny_plan(), details={"bad": object()}), "plan.json")
    assert (folder / "plan.json").read_bytes() == before


def test_only_a_plain_file_is_replaced_and_a_link_is_followed(folder):
    os.mkfifo("pipe.json")
    with pytest.raises(mofc.InputError, match="not a plain file"):
        mofc.write_plan(FULL, "pipe.json")
    (folder / "link.json").symlink_to("plan.json")
    mofc.write_plan(FULL, "link.json")
    assert mofc.read_plan("plan.json").status == "timeout"
