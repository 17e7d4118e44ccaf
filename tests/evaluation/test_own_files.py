import json
from pathlib import Path

import pytest
from PIL import Image

import mofc
from mofc.api.suites import get_suite


def write_map(path, width=8):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"type octile\nheight 5\nwidth {width}\nmap\n" + ("." * width + "\n") * 5)


def write_scenario(path, map, length, width=8):
    """Three agents, each `length` cells along its own row."""
    Path(path).parent.mkdir(exist_ok=True)
    rows = [f"0\t{map}\t{width}\t5\t0\t{y}\t{length}\t{y}\t{length}\n" for y in range(3)]
    Path(path).write_text("version 1\n" + "".join(rows))


def test_a_bare_map_gets_the_teams_that_fit():
    write_map("hall.map")
    suite = get_suite("hall.map")
    assert [cell.label for cell in suite.cells] == ["hall 4 agents", "hall 8 agents"]
    first, again, second = (suite.cells[1].instance(index).starts.tolist() for index in (0, 0, 1))
    assert first == again != second


def test_every_scenario_in_a_folder_counts_once():
    write_map("set/maps/hall.map")
    write_map("set/maps/hall-wide.map", 9)
    for number, length in ((1, 2), (2, 3), (10, 7)):
        write_scenario(f"set/scen/hall-{number}.scen", "hall.map", length)
    write_scenario("set/scen/other.scen", "hall-wide.map", 8, 9)
    Path("set/notes.md").write_text("Some words.")
    for folder in ("set", "set/scen"):
        found = mofc.evaluate("pibt", suite=folder, agents=[1, 3], tracker="none")
        assert found.groups["hall-wide"] == {1: "hall-wide 1 agents", 3: "hall-wide 3 agents"}
        row = json.loads(json.dumps(found.to_json(), allow_nan=False))["rows"][0]
        assert row["samples"]["time"] == [[2, 3, 7], [2, 3, 7], [8], [8]]
        assert row["overall"]["time"]["mean"] == 5


def test_a_scenario_finds_its_map_or_says_how():
    write_map("elsewhere/hall.map")
    write_scenario("team.scen", "hall.map", 4)
    Path("lone").mkdir()
    scenario = Path("team.scen").rename("lone/team.scen")
    with pytest.raises(mofc.InputError, match="with --maps"):
        get_suite(scenario)
    for maps in ("elsewhere", "elsewhere/hall.map"):
        (cell,) = get_suite(scenario, maps, step_limit=9).cells
        assert (cell.instances, cell.instance(0).agents, cell.instance(0).step_limit) == (1, 3, 9)
    with pytest.raises(mofc.InputError, match="ends after 3 agent"):
        get_suite(scenario, "elsewhere", agents=[2, 4])


def test_a_damaged_or_empty_folder_is_refused():
    Path("set").mkdir()
    Image.new("L", (9, 9), 255).save("set/set-success-2.png")
    with pytest.raises(mofc.InputError, match="holds no map"):
        get_suite("set")
    write_map("set/hall.map")
    write_scenario("set/hall-1.scen", "hall.map", 4)
    for damage in ("version 1\n0 hall.map 8\n", "", "\0\0\0"):
        Path("set/hall-2.scen").write_text(damage)
        with pytest.raises(mofc.InputError, match=r"hall-2\.scen"):
            get_suite("set")
