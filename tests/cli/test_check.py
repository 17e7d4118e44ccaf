import json

import pytest

from tests.formats.command import runner
from tests.formats.samples import edit


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    return runner(tmp_path, monkeypatch, capsys)


@pytest.mark.parametrize(
    "plan",
    [
        "plan.json",
        "result.txt --map tiny.map",
        "paths.txt --map tiny.map --scen tiny.scen",
        "schedule.yaml --map input.yaml",
    ],
)
def test_every_format_gets_the_same_figures(run, plan):
    code, out, _ = run(f"check {plan} --preference 1,3 --json")
    result = json.loads(out)
    assert (code, result["valid"], result["makespan"], result["sum_of_costs"]) == (0, True, 4, 5)
    # The two agents' offsets differ by 3, 3, 2, 1 and 0 cells.
    assert result["figures"] == {"time": 4, "flowtime": 2.5, "formation": 4.5}
    assert result["mix"] == 0.25 * 4 + 0.75 * 4.5
    assert result["next"].endswith(f"mofc view {plan}")


def test_the_files_claims_are_not_trusted(run, tmp_path):
    edit(tmp_path, "plan.json", '"figures": {}', '"figures": {"time": 1}')
    edit(tmp_path, "plan.json", '"lower_bounds": {}', '"lower_bounds": {"flowtime": 99}')
    edit(tmp_path, "plan.json", '"guarantee": "none"', '"guarantee": "optimal"')
    result = json.loads(run("check plan.json --json")[1])
    assert (result["figures"]["time"], result["lower_bounds"]["flowtime"]) == (4, 2.5)
    assert result["guarantee"] == "none"


def test_a_fault_is_named_by_agents_step_and_cell(run, tmp_path):
    edit(tmp_path, "paths.txt", "(2,1)->", "(2,1)->(2,2)->(1,2)->(2,2)->(2,1)->")
    code, out, _ = run("check paths.txt --map input.yaml")
    assert code == 1
    assert "Step 3: agents 0 and 1 share a cell at x=2, y=1" in out
    result = json.loads(run("check paths.txt --map input.yaml --json")[1])
    (fault,) = result["faults"]
    assert [fault[key] for key in ("kind", "step", "agents", "x", "y")] == [
        "vertex",
        3,
        [0, 1],
        2,
        1,
    ]
    assert result["figures"] == {}


def test_a_plan_is_held_to_the_map_that_is_given(run, tmp_path):
    edit(tmp_path, "tiny.map", "....", ".@..")
    edit(tmp_path, "tiny.map", "@T", "..")
    code, out, _ = run("check plan.json --map tiny.map")
    assert code == 1
    assert "Step 1: agent 0 is on an obstacle at x=1, y=0" in out


def test_swapped_axes_are_pointed_out(run, tmp_path):
    swapped = "Agent 0: (0,0)->(1,0)->(2,0)->(2,1)->(3,1)->\nAgent 1: (0,2)->(1,2)->\n"
    (tmp_path / "paths.txt").write_text(swapped)
    code, out, _ = run("check paths.txt --map input.yaml")
    assert code == 1
    assert "Swapping x and y" in out


def test_a_result_without_a_solution_is_invalid(run, tmp_path):
    (tmp_path / "result.txt").write_text("solved=0\nstarts=(0,0),\ngoals=(3,1),\nsolution=\n")
    code, out, _ = run("check result.txt --map tiny.map")
    assert code == 1
    assert "ended with 'failed'" in out


def test_a_files_text_stays_text(run, tmp_path):
    edit(tmp_path, "result.txt", "planner", "[red]x\x1b[2J")
    assert "[red]x?[2J" in run("check result.txt --map tiny.map")[1]


def test_an_error_passes_no_control_code_to_the_terminal(run):
    code, _, err = run("check gone\x1b]0;title\x07.json")
    assert code == 2
    assert "gone?]0;title?.json" in err


def test_bad_input_exits_with_2(run):
    code, out, err = run("check paths.txt")
    assert (code, out) == (2, "")
    assert "--map FILE" in err
