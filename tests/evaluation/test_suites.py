"""Each suite's instances against its protocol."""

import hashlib

import numpy as np
import pytest

import mofc
from mofc.api.suites import get_suite
from mofc.evaluation.scoring import bounds_of
from mofc_plugins.grid import maps
from tests.evaluation import oracles


def is_connected(obstacles):
    return mofc.Map(obstacles).regions()[~obstacles].std() == 0


@pytest.mark.parametrize("family", maps.FAMILIES)
def test_maps_of_any_size_are_connected_seeded_and_varied(family):
    def make(seed, *shape):
        return maps.FAMILIES[family](np.random.default_rng(seed), *shape)

    for seed, shape in enumerate([(2, 2), (3, 17), (17, 4), (16, 16), (33, 20), (64, 100)] * 5):
        obstacles = make(seed, *shape)
        assert (obstacles.shape, obstacles.dtype) == (shape, bool)
        assert is_connected(obstacles)
        assert (obstacles == make(seed, *shape)).all()
    assert len({make(seed, 32, 32).tobytes() for seed in range(10)}) == 10


def test_a_maze_without_loops_is_a_tree():
    free = ~maps.maze(np.random.default_rng(0), 21, 31, corridor=1, loops=0)
    assert (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum() == free.sum() - 1


def test_maif_follows_its_protocol():
    suite = get_suite("maif")
    settings = [(side, agents) for side in (32, 48, 64) for agents in (10, 20, 30)]
    for cell, (side, agents) in zip(suite.cells, settings, strict=True):
        first, second = cell.instance(0), cell.instance(1)
        assert (first.obstacles != second.obstacles).any()
        assert (first.obstacles.shape, first.agents) == ((side, side), agents)
        assert first.obstacles.sum() == {32: 86, 48: 214, 64: 393}[side]
        assert not first.obstacles[:9, :9].any() and not first.obstacles[-9:, -9:].any()
        assert first.starts.max() < 9 and (first.goals == first.starts + side - 9).all()
        assert first.step_limit == 4 * side
        assert oracles.distance(first.obstacles, first.starts[0], first.goals[0]) >= 2 * (side - 9)


def test_maif_preferences_varies_only_the_weight():
    cells = get_suite("maif-preferences").cells
    assert [cell.preference["time"] for cell in cells] == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9])
    instances = [cell.instance(3) for cell in cells]
    assert len({(i.obstacles.tobytes(), i.starts.tobytes()) for i in instances}) == 1
    assert (instances[0].obstacles.shape, instances[0].agents) == ((48, 48), 16)


def fingerprint(name):
    instances = [cell.instance(index) for cell in get_suite(name).cells for index in (0, 99)]
    arrays = [array for i in instances for array in (i.obstacles, i.starts, i.goals)]
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:12]


FINGERPRINTS = {
    "maif": "41ab728d4203",
    "maif-preferences": "5bd7531bdd20",
    "random": "5420f0aa6ec5",
    "rooms": "3fb04b42fed7",
    "maze": "3b2360f2076b",
    "warehouse": "00d6c64459fe",
}


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_a_suites_instances_never_change(name):
    assert fingerprint(name) == FINGERPRINTS[name]


@pytest.mark.parametrize("name", ["random", "rooms", "maze", "warehouse"])
def test_generated_suites_have_the_bounds_of_a_plain_search(name):
    for cell in get_suite(name, agents=8).cells:
        instances = [cell.instance(index) for index in range(2)]
        assert (instances[0].obstacles != instances[1].obstacles).any()
        shortest = np.array([oracles.distances(instance) for instance in instances])
        bounds = bounds_of(instances, ["time", "flowtime"])
        assert bounds["time"].tolist() == shortest.max(axis=1).tolist()
        assert bounds["flowtime"] == pytest.approx(shortest.mean(axis=1))


def test_mapf_follows_its_protocol(benchmark_data):
    suite = get_suite("mapf", benchmark_data / "movingai" / "maps")
    assert (len(suite.cells), suite.instances) == (20, 300)
    means = {"random-32": 21.6, "random-64": 43.0, "den312d": 54.4, "warehouse": 82.1}
    for cell in suite.cells:
        instance = cell.instance(0)
        assert instance.step_limit == (512 if cell.group == "warehouse" else 256)
        assert len(np.unique([*instance.starts, *instance.goals], axis=0)) == 2 * cell.agents
        assert {"success", "average_step"} == set(cell.published["SACHA"])
        if cell.agents == 64:
            floors = bounds_of([cell.instance(index) for index in range(30)], ["flowtime"])
            assert floors["flowtime"].mean() == pytest.approx(means[cell.group], rel=0.04)
    assert suite.cells[-1].published["SACHA(C)"]["success"] == 0.26


def test_mapf_says_where_to_get_its_maps(tmp_path):
    for folder in (None, tmp_path):
        with pytest.raises(mofc.InputError, match=r"movingai\.com.*--maps DIR"):
            get_suite("mapf", folder)
    for name in ("random-32-32-10", "random-64-64-10", "den312d", "warehouse-10-20-10-2-1"):
        (tmp_path / f"{name}.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    with pytest.raises(mofc.InputError, match="benchmark's has 922"):
        get_suite("mapf", tmp_path)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("maif", {"agents": [4]}, "takes no --agents"),
        ("rooms", {"step_limit": 9}, "takes no --step-limit"),
        ("rooms", {"agents": [0, 4]}, "whole numbers from 1"),
        ("rooms", {"agents": []}, "whole numbers from 1"),
        ("room", {}, "Did you mean 'rooms'"),
    ],
)
def test_bad_options_are_refused(name, options, message):
    with pytest.raises(mofc.InputError, match=message):
        get_suite(name, **options)
