"""ROS maps in metres, the robots' size, and formations."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mofc
from tests.formats.samples import edit

EXAMPLES = Path(__file__).parents[2] / "examples"


def ros_map(pixels, resolution=0.1, **fields):
    Image.fromarray(np.array(pixels, dtype=np.uint8)).save("floor.png")
    fields = {"image": "floor.png", "resolution": resolution, "origin": [0, 0, 0], **fields}
    Path("floor.yaml").write_text("".join(f"{key}: {value}\n" for key, value in fields.items()))
    return "floor.yaml"


@pytest.mark.parametrize(
    ("fields", "pixels", "blocked"),
    [
        ({"free_thresh": 0.196}, [254, 206, 205, 200, 0], [0, 0, 1, 1, 1]),
        ({"free_thresh": 0.25}, [254, 206, 205, 200, 0], [0, 0, 1, 0, 1]),
        ({"free_thresh": 0.25, "negate": 1}, [1, 50, 205, 255], [0, 1, 1, 1]),
        ({"free_thresh": 0.25}, [[254] * 3 + [255], [205] * 3 + [255], [254] * 3 + [0]], [0, 1, 1]),
        ({"mode": "scale"}, [254, 128, 0], [0, 1, 1]),
        ({"mode": "raw"}, [0, 10, 50, 100, 255], [0, 0, 1, 1, 1]),
    ],
)
def test_occupied_and_unknown_pixels_are_blocked(folder, fields, pixels, blocked):
    assert mofc.read_map(ros_map([pixels], **fields)).obstacles.tolist() == [blocked]


def test_cells_agree_with_the_distance_to_every_blocked_pixel(folder):
    rng, mixed = np.random.default_rng(0), 0
    for _ in range(60):
        blocked = rng.random(rng.integers(15, 30, 2)) < 0.01
        size = rng.choice([0.07, 0.1, 0.2, 0.25, 0.3, 0.43])
        radius = rng.choice([0, size / 2, rng.uniform(0, size / 2)])
        site = mofc.read_map(ros_map(254 * ~blocked), cell_size=size, robot_radius=radius)
        rows, cols = np.nonzero(np.pad(blocked, 1, constant_values=True))
        pixels = 0.1 * np.stack([cols - 0.5, len(blocked) - rows + 0.5], axis=1)
        centres = site.frame.to_metres(np.moveaxis(np.indices(site.obstacles.shape), 0, -1))
        gaps = abs(centres[:, :, None] - pixels) - (size + 0.1) / 2
        near = np.linalg.norm(gaps.clip(min=0), axis=-1) < radius - 1e-9
        assert np.array_equal(site.obstacles, (near | (gaps < -1e-9).all(axis=-1)).any(axis=-1))
        mixed += 0 < site.obstacles.mean() < 1
    assert mixed > 50


def test_positions_are_in_the_maps_metres(folder):
    frame = mofc.read_map("ros.yaml").frame
    assert frame.to_metres([(2, 0), (0, 3)]).tolist() == [[-0.75, 2.25], [0.75, 3.25]]
    assert frame.to_cells([(-1, 2), (0.99, 3.49), (-1.01, 2)]).tolist() == [[2, 0], [0, 3], [2, -1]]
    edit(folder, "ros.yaml", "0.0]", f"{math.pi / 2}]")
    turned = mofc.read_map("ros.yaml").frame
    assert turned.to_metres((2, 3)) == pytest.approx([-1.25, 3.75])
    assert turned.to_cells((-1.25, 3.75)).tolist() == [2, 3]


def test_a_spreadsheets_tasks_come_out_as_waypoints_through_json(folder):
    (folder / "tasks.csv").write_text("name;start_x;start_y;goal_x;goal_y\nA;-0,7;3,3;-0,2;3,1\n")
    instance = mofc.read_instance("ros.yaml", "tasks.csv")
    mofc.write_plan(mofc.Plan(instance, np.stack([instance.starts, instance.goals])), "plan.json")
    mofc.write_plan(mofc.read_plan("plan.json"), "out.csv")
    assert (folder / "out.csv").read_text() == "agent,step,x,y\n0,0,-0.75,3.25\n0,1,-0.25,3.25\n"


def test_a_saved_plan_is_held_to_a_map_in_its_own_cells(folder):
    floor = ros_map(np.full((40, 40), 254))
    instance = mofc.read_instance(floor, agents=2, robot_radius=0.1)
    mofc.write_plan(mofc.Plan(instance, instance.starts[None]), "plan.json")
    assert mofc.read_plan("plan.json", map=floor).instance.frame == instance.frame
    with pytest.raises(mofc.InputError, match="another grid"):
        mofc.read_plan("plan.json", map=floor, cell_size=0.5)


def test_cells_leave_room_for_the_robots(folder, caplog):
    floor = ros_map(np.full((40, 40), 254))
    assert mofc.read_map(floor, robot_radius=0.2).frame.cell_size == 0.6
    assert not caplog.text
    mofc.read_map(floor, robot_radius=0.2, cell_size=0.5)
    assert "round a corner" in caplog.text
    with pytest.raises(mofc.InputError, match="would overlap"):
        mofc.read_map(floor, robot_radius=0.2, cell_size=0.3)
    with pytest.raises(mofc.InputError, match="no scale"):
        mofc.read_map("tiny.map", robot_radius=0.2)


def test_an_image_past_the_maps_limit_is_read_with_larger_cells(folder):
    floor = ros_map(np.full((10, 4000), 254))
    with pytest.raises(mofc.InputError, match="larger cells"):
        mofc.read_map(floor)
    assert mofc.read_map(floor, cell_size=0.5).obstacles.shape == (2, 800)


OPEN = mofc.Map(np.zeros((200, 200), dtype=bool))


@pytest.mark.parametrize("spacing", [1, 2, 3])
@pytest.mark.parametrize("name", ["line", "column", "wedge", "ring", "grid"])
def test_a_formation_is_centred_and_keeps_its_spacing(name, spacing):
    for agents in (1, 2, 3, 5, 12, 31):
        team = mofc.read_instance(
            OPEN, agents=agents, formation=name, start=(60, 70), goal="120,80", spacing=spacing
        )
        assert (team.goals - team.starts == (10, 60)).all()
        middle = (team.starts.min(axis=0) + team.starts.max(axis=0)) / 2
        assert abs(middle - (70, 60)).max() <= 0.5
        apart = np.linalg.norm(team.starts[:, None] - team.starts, axis=-1)
        assert agents == 1 or spacing <= np.sort(apart)[:, 1].min() <= 1.5 * spacing + 0.5


@pytest.mark.parametrize("travel", [(30, 4), (-30, 4), (4, 30), (4, -30)])
def test_formations_face_the_goal(travel):
    def progress(name):
        goal = np.add((100, 100), travel)
        team = mofc.read_instance(OPEN, agents=3, formation=name, start=(100, 100), goal=goal)
        ahead = team.starts[:, ::-1] @ np.trunc(np.divide(travel, 30))
        return (ahead - ahead[0]).tolist()

    assert progress("line") == [0, 0, 0]
    assert progress("column") == [0, -1, -2]
    assert progress("wedge") == [0, -1, -1]


def test_a_blocked_formation_is_told_where_it_fits():
    def place(start):
        task = {"formation": "grid", "goal": "22,7", "robot_radius": 0.2, "start": start}
        return mofc.read_instance(EXAMPLES / "floor.yaml", agents=12, **task)

    with pytest.raises(mofc.InputError, match=r"m, y=.* m\) is on an obstacle") as error:
        place("8,2")
    assert place(re.search(r"--start (\S+)\.$", str(error.value))[1]).agents == 12


def test_the_examples_read():
    assert (
        mofc.read_instance(EXAMPLES / "warehouse.map", EXAMPLES / "warehouse.scen").agents == 1000
    )
    floor = mofc.read_map(EXAMPLES / "floor.yaml", robot_radius=0.2)
    assert mofc.read_instance(floor, EXAMPLES / "deliveries.csv").agents == 4
    arrow = mofc.read_instance(
        floor, formation=EXAMPLES / "arrow.txt", start="2.5,5.5", goal="22,7"
    )
    assert arrow.agents == 12
