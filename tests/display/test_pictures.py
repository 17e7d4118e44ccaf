import attrs
import numpy as np
import pytest
from PIL import Image

import mofc
from mofc.display import board, pictures, team
from mofc.evaluation.scoring import step_costs
from tests.display.plans import crash, march, straight, wander


def centre_of(image, colour):
    """The mean (x, y) of the pixels that have about this colour."""
    near = abs(np.asarray(image.convert("RGB"), dtype=int) - colour).max(axis=2) < 6
    return np.argwhere(near).mean(axis=0)[::-1] if near.any() else None


def test_a_frame_shows_each_agent_on_its_cell_and_between_cells():
    plan = march(figures={})
    painted = board.Board(plan, [], side=360)
    for time, cols in [(0, [0, 0, 0]), (3.5, [3.5, 3.5, 1.5]), (99, [6, 6, 6])]:
        frame = painted.frame(time)
        for colour, row, col in zip(team.colours(plan), [1, 2, 4], cols, strict=True):
            assert centre_of(frame, colour) / 40 == pytest.approx([col + 0.5, row + 0.5], abs=0.05)
    assert frame.getpixel((2 * 40 + 20, 5 * 40 + 20)) == board.WALL


def test_slots_are_drawn_only_for_a_plan_with_a_formation_figure():
    slot = (4 * 40, 4 * 40, 5 * 40, 5 * 40)  # agent 2 lags two cells behind it at step 4
    colour = team.colours(march())[2]
    assert centre_of(board.Board(march(), [], 360).frame(4).crop(slot), colour) is not None
    assert centre_of(board.Board(march(figures={}), [], 360).frame(4).crop(slot), colour) is None


@pytest.mark.parametrize("agents", [1, 2, 7, 30])
def test_the_distances_to_the_slots_add_up_to_the_formation_objective(agents):
    plan = wander(agents, agents=agents)
    slots = plan.instance.goals + team.slot_offsets(plan)[:, None]
    for paths, placed in zip(plan.paths, slots, strict=True):
        cost = step_costs(attrs.evolve(plan, paths=paths[None]), ["formation"])["formation"]
        assert abs(paths - placed).sum() / agents == pytest.approx(cost[0])


def test_a_gif_runs_from_the_starts_to_the_goals(tmp_path):
    plan = march(figures={})
    pictures.write_gif([plan], tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        first = centre_of(gif, team.colours(plan)[0])
        gif.seek(gif.n_frames - 1)
        last = centre_of(gif, team.colours(plan)[0])
        assert gif.n_frames > plan.makespan
    assert (last - first) / 48 == pytest.approx([6, 0], abs=0.05)


def test_plans_stand_side_by_side(tmp_path):
    pictures.write_still([march()], tmp_path / "one.png")
    pictures.write_still([march(), march(solver="x" * 5000)], tmp_path / "two.png")
    with Image.open(tmp_path / "one.png") as one, Image.open(tmp_path / "two.png") as two:
        assert two.height == one.height
        assert two.width == pytest.approx(2 * one.width, rel=0.05)


@pytest.mark.parametrize("write", [pictures.write_gif, pictures.write_still])
def test_only_a_faulty_plan_gets_red_marks(tmp_path, write):
    for plan, faulty in [(march(), False), (crash(), True)]:
        write([plan], tmp_path / "picture")
        with Image.open(tmp_path / "picture") as picture:
            assert (centre_of(picture, board.FAULT) is not None) == faulty


def test_a_long_plan_on_a_large_map_is_bounded(tmp_path):
    pictures.write_gif([straight(agents=3, steps=3000, side=2048)], tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert 50 < gif.n_frames <= pictures.MAX_FRAMES
        assert max(gif.size) < 1000


@pytest.mark.parametrize("write", [pictures.write_gif, pictures.write_still])
def test_odd_plans_are_drawn(tmp_path, write):
    far = march().paths.copy()
    far[2] = 2**31 - 1
    thin = mofc.Instance(np.zeros((1, 2048), bool), [(0, 0)], [(0, 0)])
    unmoved = march(paths=march().paths[:1], status="unsolvable", solver="")
    for plan in [march(paths=far), unmoved, mofc.Plan(thin, thin.starts[None])]:
        write([plan], tmp_path / "picture")
        with Image.open(tmp_path / "picture") as picture:
            assert centre_of(picture, team.colours(plan)[0]) is not None or plan.instance is thin
