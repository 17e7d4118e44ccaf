"""Every reader, on clean files, on files as people save them, and on wrong ones."""

import random
import re

import numpy as np
import pytest
import yaml
from PIL import Image
from scipy import ndimage

import mofc
from tests.formats.samples import GOALS, OBSTACLES, PATHS, PLANS, STARTS, TEXTS, edit, read

TASK = [OBSTACLES, STARTS, GOALS]
EXPECTED = {
    **dict.fromkeys(["tiny.map", "tiny.scen", "tiny.pogema", "tasks.csv", "input.yaml"], TASK),
    **dict.fromkeys(PLANS, PATHS),
    "ros.yaml": OBSTACLES,
    "pair.txt": [OBSTACLES, [[0, 1], [1, 2]], [[0, 2], [1, 3]]],
}
SAVINGS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "spaces": lambda text: text.replace("\t", "  "),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing space": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_reads_the_same_however_it_is_saved(folder, name, saving):
    (folder / name).write_bytes(SAVINGS[saving]((folder / name).read_text()).encode())
    assert read(name) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("tiny.map", "type octile\n", ""),
        ("tiny.map", "height 3\nwidth 4", "Width 4\nHeight 3"),
        ("tiny.map", "type octile\nheight 3\nwidth 4\nmap", "3,4"),
        ("tiny.map", "....\n@T", "GSE.\nOW"),
        ("tiny.scen", "version 1\n", ""),
        ("tiny.scen", "version 1", "version 1.0\n# made by a script"),
        ("tiny.scen", "\t4\t3\t", "\t0\t0\t"),
        ("tiny.scen", "tiny.map", "/home/me/my maps/tiny.map"),
        ("tiny.scen", "tiny.map", "C:\\maps\\Tiny.map"),
        ("tiny.pogema", "\n", " "),
        ("tasks.csv", ",", ";"),
        ("tasks.csv", "start_x", "Monday's tasks\n,,,\nstart_x"),
        ("input.yaml", ": ", ":\xa0"),
        ("tasks.csv", "start_x,start_y", '"Start X", "Start Y"'),
        ("input.yaml", "  - [3, 2]", "  - - 3\n    - 2"),
        ("input.yaml", "  - [3, 2]", "  - &corner [3,2]  # a pillar\n  - *corner"),
        ("ros.yaml", "negate: 0", "negate: False\nmode: trinary"),
        ("ros.yaml", "0.5", "5e-1"),
        ("ros.yaml", "tiny.pgm", "/home/robot/maps/tiny.pgm"),
        ("pair.txt", "X.\n.X", "X\n X"),
        ("pair.txt", "X.\n.X", "o .\n. o"),
        ("paths.txt", ": ", ":"),
        ("paths.txt", "->\n", "\n"),
        ("paths.txt", ",", ", "),
        ("paths.txt", "(1,3)->", "(1,3)->(1,3)->(1,3)->"),
        ("result.txt", "(1,0)", "(1,0,X_PLUS)"),
        ("result.txt", "soc=5", "soc=5\na message from the solver"),
        ("schedule.yaml", "      t: 2\n", "      t: 2\n      yaw: 0\n"),
    ],
)
def test_known_deviations_read_the_same(folder, name, old, new):
    edit(folder, name, old, new)
    assert read(name) == EXPECTED[name]


@pytest.mark.parametrize("flow", [True, False, None])
@pytest.mark.parametrize("name", ["input.yaml", "schedule.yaml", "ros.yaml"])
def test_yaml_reads_the_same_in_any_layout(folder, name, flow):
    content = yaml.safe_load(TEXTS[name].replace("!!python/tuple", ""))
    (folder / name).write_text(yaml.safe_dump(content, default_flow_style=flow))
    assert read(name) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("tiny.map", "@T..", "@T.", 6, "3 cells, but the width is 4"),
        ("tiny.map", "@T..", "##..", 6, "'#' at x=0"),
        ("tiny.map", "...@\n", "", 6, "ends after 2 row"),
        ("tiny.map", "...@\n", "...@\n....\n", 8, "more rows"),
        ("tiny.map", "height 3\nwidth 4", "height 4\nwidth 3", 5, "Swapping height and width"),
        ("tiny.map", "width 4", "width 100000", 3, "limit is 2048"),
        ("tiny.scen", "0\t2\t1\t2", "0\t1\t1\t2", 3, r"\(x=0, y=1\) is on an obstacle.*Swapping"),
        ("tiny.scen", "3\t1\t3.41", "1\t3\t3.41", 2, "off the map.*Swapping x and y"),
        ("tiny.scen", "0\t2\t1\t2", "0\t2\t3\t1", 3, "also the goal of agent 0"),
        ("tiny.scen", "0\t2\t1\t2", "0\t0\t1\t2", 3, "also the start of agent 0"),
        ("tiny.scen", "0\t2\t1\t2", "0\t2.5\t1\t2", 3, "Start y is '2.5'"),
        ("tiny.scen", "\t3.41", "", 2, "8 field"),
        ("tiny.scen", "3.41\n", "3.41\t", 2, "18 field"),
        ("tiny.scen", "\t3.41", "\t3.41\t7", 2, "10 field"),
        ("tiny.scen", "\t4\t3\t", "\t32\t32\t", 2, "for another map"),
        ("tiny.pogema", "##.A", "##A", 2, "but the first has 4"),
        ("tiny.pogema", "a...", "a.#.", 1, "cannot be reached"),
        ("tiny.pogema", "a...", "a..a", 1, "'a' appears twice"),
        ("tiny.pogema", "bB", "b.", 3, "'b' has no 'B'"),
        ("tiny.pogema", "#", "@", 2, "MovingAI header"),
        ("tasks.csv", "0,2,1,2", "0,2,1", 3, "3 field"),
        ("tasks.csv", "0,2,1,2", "−1,2,1,2", 3, r"\(x=-1, y=2\) is off the map"),
        ("tasks.csv", "goal_y", "z", 1, "column goal_y"),
        ("input.yaml", "[1, 1]", "[1, 9]", 5, "off the map"),
        ("input.yaml", "[3, 2]", "[2, 3]", 6, "Swapping x and y"),
        ("input.yaml", "[4, 3]", "[4, 30000]", 2, "limit is 2048"),
        ("input.yaml", "  goal: [3, 1]", "  potentialGoals: [[3, 1]]", 8, "does not assign"),
        ("input.yaml", "  goal: [3, 1]", "  goal: [3, 1]\n  goal: [2, 1]", 11, "given twice"),
        ("input.yaml", "start: [0, 2]", "start: [0, 1]", 11, "on an obstacle"),
        ("input.yaml", "[4, 3]", "[" * 50, 2, "nests deeper"),
        ("input.yaml", "agents:", "---\nagents:", 8, "second YAML document"),
        ("ros.yaml", "tiny.pgm", "gone.pgm", 1, "not there"),
        ("ros.yaml", "0.5", "0,5", 2, "resolution is '0,5'"),
        ("ros.yaml", "0.25", "25", 6, "from 0 to 1"),
        ("pair.txt", ".X", ".?", 2, "neither a robot nor a gap"),
        ("paths.txt", "Agent 1", "Agent 2", 2, "agent 1 is due"),
        ("paths.txt", "(2,1)->", "(2,", 2, "cut short"),
        ("paths.txt", "(2,1)->", "(2,1 1)->", 2, "no pair"),
        ("paths.txt", "Agent 1:", "", 2, "no path"),
        ("result.txt", "2:(2,0),(1,2),\n", "", 12, "step 2 is due"),
        ("result.txt", "2:(2,0),(1,2),", "2:(2,0),", 12, "1 agent"),
        ("result.txt", "agents=2", "agents=3", 1, "3 agent"),
        ("schedule.yaml", "t: 3", "t: 2", 15, "must rise"),
        ("schedule.yaml", "t: 4", "t: 999999999", 18, "limit"),
        ("schedule.yaml", "agent1", "agent2", 22, "agent1 is missing"),
        ("plan.json", '"steps": 4,', '"steps": 4', 18, "not valid JSON"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(folder, name, old, new, line, cause):
    edit(folder, name, old, new)
    with pytest.raises(mofc.InputError, match=f"^{re.escape(name)}, line {line}: .*{cause}"):
        read(name)


def test_a_scenario_gives_its_first_agents_and_no_more_than_it_has(folder):
    assert mofc.read_instance("tiny.map", "tiny.scen", agents=1).goals.tolist() == GOALS[:1]
    with pytest.raises(mofc.InputError, match=r"tiny\.scen, line 3: .*after 2 agent.*3 are needed"):
        mofc.read_instance("tiny.map", "tiny.scen", agents=3)


def test_a_scenario_with_both_axes_swapped_is_told_so(folder):
    (folder / "tasks.csv").write_text("start_y,start_x,goal_y,goal_x\n0,0,3,1\n0,2,1,2\n")
    with pytest.raises(mofc.InputError, match="Swapping x and y for every agent would fix it"):
        read("tasks.csv")


def test_a_renamed_map_is_used_but_another_of_the_same_size_is_refused(folder, caplog):
    (folder / "site.map").write_text(TEXTS["tiny.map"])
    assert mofc.read_instance("site.map", "tiny.scen").agents == 2
    assert "tiny.scen, line 2: The file was made for another map" in caplog.text
    edit(folder, "site.map", "@T", "..")
    with pytest.raises(mofc.InputError, match=r"line 2: .*another map, tiny\.map"):
        mofc.read_instance("site.map", "tiny.scen")


def test_a_file_of_the_wrong_kind_is_named_for_what_it_is(folder):
    with pytest.raises(mofc.InputError, match=r"a scenario .* but a map is needed"):
        mofc.read_instance("tiny.scen", "tiny.map")
    (folder / "tiny.map").write_text(TEXTS["tiny.map"], encoding="utf-16")
    with pytest.raises(mofc.InputError, match="save it as UTF-8"):
        mofc.read_map("tiny.map")


def test_too_many_agents_are_refused(folder):
    (folder / "tiny.scen").write_text("0 tiny.map 4 3 0 0 3 1 0\n" * 20_001)
    with pytest.raises(mofc.InputError, match=r"line 20001: .*limit of 20000"):
        read("tiny.scen")
    with pytest.raises(mofc.InputError, match="limit is 20000"):
        mofc.read_instance("absent.map", agents=20_001)


@pytest.mark.parametrize("side", [9000, 12_000, 10**6])
@pytest.mark.parametrize("name", ["tiny.pgm", "ros.yaml"])
def test_a_huge_image_is_refused_from_its_header(folder, name, side):
    (folder / "tiny.pgm").write_text(f"P5\n{side} {side}\n255\n")
    with pytest.raises(mofc.InputError, match=r"tiny\.pgm: .*limit"):
        read(name)


def test_nested_aliases_are_never_expanded(folder):
    bomb = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    edit(folder, "input.yaml", "map:", f"a0: &a0 [0]\n{bomb}map:")
    assert read("input.yaml") == TASK
    edit(folder, "input.yaml", "[3, 2]", "*a30")
    with pytest.raises(mofc.InputError, match="An obstacle has 9 value"):
        read("input.yaml")


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_a_picture_reads_the_same_in_any_colour_mode(folder, mode):
    grey = np.where(OBSTACLES, 40, 255).astype(np.uint8)
    if mode == "I;16":
        Image.fromarray(grey * np.uint16(257)).save("tiny.png")
    else:
        Image.fromarray(grey).convert(mode, dither=Image.Dither.NONE).save("tiny.png")
    assert read("tiny.png") == OBSTACLES


def test_drawn_agents_follow_the_seed_and_stay_in_one_region(folder):
    (folder / "split.pogema").write_text("..#....\n..#....\n")
    first, again, other = (mofc.read_instance("split.pogema", agents=8, seed=s) for s in (1, 1, 2))
    assert first.starts.tolist() == again.starts.tolist() != other.starts.tolist()
    assert first.starts[:, 1].min() == first.goals[:, 1].min() == 3
    with pytest.raises(mofc.InputError, match="room for 8"):
        mofc.read_instance("split.pogema", agents=9)


def test_drawn_agents_keep_to_pogemas_zones(folder):
    (folder / "zones.pogema").write_text("@!.#$\n@...$\n")
    instance = mofc.read_instance("zones.pogema", agents=2)
    assert (set(instance.starts[:, 1]), set(instance.goals[:, 1])) == ({0}, {4})


def test_regions_agree_with_scipy():
    rng = np.random.default_rng(0)
    for _ in range(200):
        obstacles = rng.random(rng.integers(1, 40, 2)) < rng.uniform(0.1, 0.6)
        ours, theirs = mofc.Map(obstacles).regions(), ndimage.label(~obstacles)[0]
        pairs = set(zip(ours.flat, theirs.flat, strict=True))
        assert len(pairs) == len(np.unique(ours)) == len(np.unique(theirs))


def test_a_plugin_adds_a_format(folder, monkeypatch):
    (folder / "plugin.py").write_text(
        "import numpy, mofc\n"
        "class Bits(mofc.MapReader):\n"
        "    patterns = ('*.bits',)\n"
        "    def read_map(self, file):\n"
        "        return mofc.Map(numpy.array([list(row) for _, row in file.lines()]) == '1')\n"
        "@mofc.hookimpl\n"
        "def mofc_formats(): return {'bits': Bits}\n"
    )
    (folder / "tiny.bits").write_text("0000\n1100\n0001\n")
    entries = mofc.registry().entries
    monkeypatch.setitem(entries, "format", dict(entries["format"]))
    mofc.registry().add_file(folder / "plugin.py")
    assert mofc.read_map("tiny.bits").obstacles.tolist() == OBSTACLES


def test_the_benchmarks_first_scenarios_read_whole(benchmark_data):
    for map in sorted((benchmark_data / "movingai" / "maps").iterdir()):
        scen = benchmark_data / "movingai" / "scen" / f"{map.stem}-random-1.scen"
        instance = mofc.read_instance(map, scen)
        assert instance.starts.tolist() == np.loadtxt(scen, skiprows=1, usecols=(5, 4)).tolist()
        assert (~instance.obstacles).sum() == map.read_text().count(".")


JUNK = [
    b"-1",
    b"0",
    b"9" * 30,
    b"1e999",
    b"nan",
    b"null",
    b"[]",
    b"{}",
    b"true",
    b"*a",
    b"&a ",
    b"1.5",
]
JUNK += [
    b"\n",
    b"\t",
    b" ",
    b"\0",
    b"\xff",
    b'"',
    b",",
    b":",
    b"-",
    b"",
    "²".encode(),
    b'""',
    b"[[1]]",
]


def mutate(data, rng):
    pieces = re.findall(rng.choice([rb"(?s)\w+|.", rb"[^\n]*\n?", rb'(?s)\[[^]]*\]|"\w*"|.']), data)
    for _ in range(rng.randint(1, 2)):
        pieces[rng.randrange(len(pieces))] = rng.choice(rng.choice([JUNK, JUNK, pieces]))
    whole = b"".join(pieces)
    return whole[: rng.randrange(len(whole) + 1)] if rng.random() < 0.1 else whole


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*EXPECTED, "tiny.pgm", "tiny.png"])
def test_a_damaged_file_is_read_or_refused_by_name(folder, name):
    Image.open("tiny.pgm").save("tiny.png")
    clean, rng, refused = (folder / name).read_bytes(), random.Random(name), 0
    for _ in range(200):
        (folder / name).write_bytes(mutate(clean, rng))
        try:
            read(name)
        except mofc.InputError as error:
            assert re.match(r"[\w.]+\.\w+(, line \d+)?: ", str(error))
            refused += 1
    assert refused > 20
