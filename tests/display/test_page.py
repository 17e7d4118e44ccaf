"""The viewer, used in Chromium as a person would use it."""

import attrs
import numpy as np
import pytest
from playwright.sync_api import expect

import mofc
from mofc.display import team
from mofc.problem.frame import Frame
from tests.display.plans import crash, march, straight, wander


@pytest.fixture
def show(page, tmp_path):
    """Opens plans, paused. Any script error, or request for another file, fails the test."""
    path, problems = tmp_path / "page.html", []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda r: r.url.startswith(("blob:", path.as_uri())) or problems.append(r))
    page.emulate_media(reduced_motion="reduce")

    def show(*plans, **options):
        mofc.view(plans, path, **options)
        page.goto(path.as_uri())
        expect(page.locator("#clock")).to_contain_text("step")
        settle(page)

    yield show
    assert not problems


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def point(page, row, col, board=0):
    """Where a cell's centre is in the window."""
    view = page.evaluate("(index) => viewer.boards[index].view", board)
    box = page.locator(".map").nth(board).bounding_box()
    return (
        box["x"] + view["left"] + (col + 0.5) * view["cell"],
        box["y"] + view["top"] + (row + 0.5) * view["cell"],
    )


def painted(page, row, col, board=0):
    """The colours on the team's canvas within a cell."""
    script = """([row, col, index]) => {
        const { view: { left, top, cell }, painter } = viewer.boards[index];
        const pen = painter.team.getContext("2d");
        return [...pen.getImageData(left + col * cell, top + row * cell, cell, cell).data];
    }"""
    pixels = np.reshape(page.evaluate(script, [row, col, board]), (-1, 4))
    return {tuple(pixel[:3]) for pixel in pixels[pixels[:, 3] == 255].tolist()}


def test_the_page_unpacks_exactly_the_plan(page, show):
    plan = wander(seed=1)
    show(plan)
    paths = page.evaluate("[...viewer.plans[0].paths]")
    assert paths == plan.paths.swapaxes(0, 1)[..., ::-1].ravel().tolist()
    assert (
        page.evaluate("[...viewer.plans[0].goals]") == plan.instance.goals[:, ::-1].ravel().tolist()
    )


def test_playing_stepping_and_scrubbing(page, show):
    show(march())
    clock, first = page.locator("#clock"), tuple(team.colours(march())[0])
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    expect(clock).to_have_text("step 2 / 8")
    assert first in painted(page, 1, 2)
    assert first not in painted(page, 1, 4)
    page.locator("#scrub").click()  # its middle
    expect(clock).to_have_text("step 4 / 8")
    assert first in painted(page, 1, 4)
    press(page, "Home", "ArrowUp", "ArrowUp")
    expect(page.locator("#speed")).to_have_value("16")
    page.get_by_role("button", name="Step forward").click()
    press(page, "Space")
    expect(clock).to_have_text("step 8 / 8")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")


def test_slots_follow_the_median_and_can_be_hidden(page, show):
    show(march())
    press(page, *["ArrowRight"] * 4)
    assert tuple(team.colours(march())[2]) in painted(page, 4, 4)  # the agent itself is at col 2
    press(page, "s")
    assert not painted(page, 4, 4)


def test_zooming_holds_the_cell_under_the_pointer_and_dragging_pans(page, show):
    show(straight(agents=3, steps=39, side=40))
    x, y = np.round(point(page, 10, 30))
    page.mouse.move(x, y)
    page.mouse.wheel(0, -500)
    settle(page)
    assert page.evaluate("viewer.state.zoom") > 2
    assert point(page, 10, 30) == pytest.approx((x, y), abs=2)
    page.mouse.down()
    page.mouse.move(x - 100, y + 50, steps=3)
    page.mouse.up()
    assert point(page, 10, 30) == pytest.approx((x - 100, y + 50), abs=2)
    press(page, "0")
    assert point(page, 10, 30) == pytest.approx((x, y), abs=1)


def test_a_clicked_agent_is_described_and_followed(page, show):
    show(straight(agents=60, steps=199, side=200))
    page.mouse.click(*point(page, 50, 0))
    expect(page.locator("#agent")).to_have_value("50")
    press(page, "f", *["PageDown"] * 7)
    expect(page.locator("#agent-facts")).to_have_text("x=70, y=50 · arrives at step 199")
    box = page.locator(".map").bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert point(page, 50, 70) == pytest.approx(middle, abs=1)


def test_positions_are_in_metres_on_a_map_that_has_them(page, show):
    frame = Frame(origin=(-1, 2), cell_size=0.5, rows=6)
    show(march(instance=attrs.evolve(march().instance, frame=frame)))
    page.mouse.move(*point(page, 4, 0))
    expect(page.locator(".pointed")).to_have_text("x=-0.75 m, y=2.75 m · agent 2")


def test_two_plans_share_the_clock_and_the_charts(page, show):
    show(march(), march(paths=march().paths[:4], status="timeout"), objectives=["formation"])
    expect(page.locator(".caption h3")).to_have_text(["march (1)", "march (2)"])
    expect(page.locator(".status")).to_have_text(["solved", "timeout"])
    readings = page.locator(".reading b")
    press(page, "ArrowRight")
    expect(readings).to_have_text(["0.333", "0.333"])
    page.get_by_role("button", name="So far").click()
    press(page, "ArrowRight", "ArrowRight")
    expect(readings).to_have_text(["1.67", "1.67"])
    press(page, "End")
    expect(readings).to_have_text(["4", "not scored"])
    expect(page.locator(".figures")).to_have_text(["formation 4", ""])
    first = tuple(team.colours(march())[0])
    assert first in painted(page, 1, 6, board=0) & painted(page, 1, 3, board=1)


def test_faults_are_listed_marked_and_visited(page, show):
    plan = crash()
    show(plan)
    faults = list(mofc.find_faults(plan.instance, plan.paths))
    expect(page.locator("#faults li")).to_have_text([str(fault) for fault in faults])
    expect(page.locator(".status")).to_have_text("3 faults")
    expect(page.locator("#marks .fault")).to_have_count(2)
    expect(page.locator("#clock")).to_have_text("step 3 / 8")
    expect(page.locator(".reading b").first).to_have_text("not scored")
    page.locator("#faults button").last.click()
    expect(page.locator("#clock")).to_have_text("step 4 / 8")
    press(page, "p")
    expect(page.locator("#clock")).to_have_text("step 3 / 8")
    press(page, "Home")
    assert (217, 24, 47) in painted(page, 2, 3)


def test_a_plan_of_no_steps_opens(page, show):
    show(march(paths=march().paths[:1], status="unsolvable"))
    press(page, "Space", "End", "n", "c")
    expect(page.locator("#clock")).to_have_text("step 0 / 0")
    expect(page.locator(".status")).to_have_text("unsolvable")


def test_names_stay_text(page, show):
    name = '</script><!--<img src=x> & $plans "é" 倉庫'
    show(march(solver=name, guarantee=name, instance=attrs.evolve(march().instance, name=name)))
    for selector in ("h1", ".caption h3", ".figures > :last-child", ".reading .name"):
        expect(page.locator(selector).first).to_have_text(name)
    assert page.title() == f"{name} · mofc"
    expect(page.locator("img")).to_have_count(0)


def test_themes_and_a_narrow_window(page, show):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 700})
    show(march(solver="a-very-long-name-" * 20), crash())
    expect(page.locator("body")).to_have_css("color-scheme", "dark")
    press(page, "d")
    expect(page.locator("body")).to_have_css("color-scheme", "light")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#play")).to_be_in_viewport()
    upper, lower = (board.bounding_box() for board in page.locator(".map").all())
    assert lower["y"] > upper["y"] + upper["height"]
