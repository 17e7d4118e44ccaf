"""The rules by which solvers are judged, on instances small enough to work out by hand."""

import json
from pathlib import Path

import attrs
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import mofc
from mofc.cli.app import app
from mofc.display.console import out
from mofc.display.results_table import print_evaluation

OPEN = np.zeros((3, 5), bool)


def evaluate(*solvers, **options):
    return mofc.evaluate(*solvers, **{"tracker": "none", **options})


@pytest.fixture
def suite_of(register):
    def make(*instances):
        cells = [mofc.Cell("cell", instances.__getitem__, instances=len(instances))]
        register("suite", "toy", lambda: mofc.Suite(cells, mofc.PATH_FINDING))
        return "toy"

    return make


@attrs.frozen
class Scripted(mofc.Solver):
    paths: list
    status: str = "solved"
    objectives = ("flowtime",)

    def solve(self, instance, request):
        return mofc.Plan(instance, np.array(self.paths), self.status, lower_bounds={"time": 99})


@attrs.frozen
class Choosy(mofc.Solver):
    """Refuses a whole batch for one long trip."""

    objectives = ("flowtime",)

    def solve(self, instance, request):
        return mofc.load("pibt").solve(instance, request)

    def solve_many(self, instances, request):
        if any(instance.goals[0, 1] > 2 for instance in instances):
            raise mofc.InputError("That is too far.")
        return super().solve_many(instances, request)


def means(row, *figures):
    return [row.overall[figure].mean for figure in figures]


STARTS, GOALS = [(0, 0), (2, 0)], [(0, 1), (2, 3)]
SLOW = [STARTS, [(0, 1), (2, 0)], [(0, 1), (2, 1)], [(0, 1), (2, 2)], GOALS]


def test_figures_stand_against_the_instances_own_bounds(suite_of):
    found = evaluate(Scripted(SLOW), suite=suite_of(mofc.Instance(OPEN, STARTS, GOALS)))
    assert means(found["lower bound"], "time", "flowtime") == [3, 2]
    figures = means(found.rows[0], "success", "time", "flowtime", "time_excess", "flowtime_excess")
    assert figures == pytest.approx([1, 4, 2.5, 100 / 3, 25])


@pytest.mark.parametrize(
    ("solver", "limit", "charged"),
    [
        (Scripted(SLOW), 3, 3),
        (Scripted(SLOW[:2], "failed"), 20, 20),
        (Scripted(SLOW[:1], "timeout"), None, 256 + 4 * 3),
    ],
)
def test_a_failure_charges_every_agent_the_limit(suite_of, solver, limit, charged):
    row = evaluate(solver, suite=suite_of(mofc.Instance(OPEN, STARTS, GOALS, step_limit=limit)))
    assert means(row.rows[0], "success", "time", "flowtime") == [0, charged, charged]
    assert bool(row.rows[0].troubles) == (solver.status == "timeout")


def test_an_invalid_plan_is_never_scored(suite_of):
    with pytest.raises(mofc.PluginError, match="jumps"):
        evaluate(Scripted([STARTS, GOALS]), suite=suite_of(mofc.Instance(OPEN, STARTS, GOALS)))


def test_a_refusal_costs_only_its_instance(suite_of, capsys):
    trips = [mofc.Instance(OPEN, [(0, 0)], [(0, x)], step_limit=9) for x in (1, 4, 2)]
    found = evaluate(Choosy(), "pibt", suite=suite_of(*trips))
    assert found["Choosy"].samples["time"].tolist() == [[1, 9, 2]]
    assert found["pibt"].samples["time"].tolist() == [[1, 4, 2]]
    print_evaluation(found)
    assert "Choosy, on 1 of cell, refused: That is too far." in capsys.readouterr().out


def test_actors_run_with_and_without_the_shield(suite_of):
    head_on = mofc.Instance(OPEN, [(1, 0), (1, 3)], [(1, 3), (1, 0)], step_limit=50)
    found = evaluate("shortest-path", "pibt", suite=suite_of(head_on))
    assert [row.shield for row in found.rows[:3]] == [True, False, None]
    assert means(found["shortest-path"], "success") == [1]
    # They meet after one step, and every later move is cancelled.
    assert means(found["shortest-path, no shield"], "success", "blocked_share") == [0, 0.98]
    for shield in (True, False):
        rows = evaluate("shortest-path", suite="toy", shield=shield).rows
        assert [row.shield for row in rows if row.kind == "solver"] == [shield]


@pytest.mark.parametrize(
    "options",
    [
        {"suite": "rooms"},
        {"suite": "maif"},
        {"suite": "maif-preferences"},
        {"suite": "maif", "objectives": ["time", "formation", "flowtime"]},
    ],
)
def test_tables_fit_80_columns_in_one_piece(options, capsys, monkeypatch):
    monkeypatch.setattr(out, "_width", 80)
    found = evaluate("formation-rule", instances=3, **options)
    for cells in (True, False):
        print_evaluation(found, cells)
        lines = capsys.readouterr().out.splitlines()
        assert max(map(len, lines)) <= 80
        tables = sum(line.startswith("─") for line in lines)
        assert tables == (3 if cells and options["suite"] == "rooms" else 1)
    assert len(lines) < 32


def test_the_command_plots_without_overwriting():
    Path("rooms-success.png").write_text("mine")
    words = ["evaluate", "pibt", "--suite", "rooms", "--instances", "2", "--agents", "2,4"]
    result = CliRunner().invoke(app, [*words, "--tracker", "none", "--json"])
    assert json.loads(result.stdout)["plot"] == "rooms-success-2.png"
    assert Image.open("rooms-success-2.png").format == "PNG"
    with pytest.raises(mofc.InputError, match="exists"):
        evaluate("pibt", suite="rooms", plot="rooms-success.png")
    assert Path("rooms-success.png").read_text() == "mine"


def test_each_row_is_a_tracked_run_with_the_plot(register):
    runs = {}

    class Kept(mofc.Record):
        id = "kept"

        def log_metrics(self, metrics, step):
            self.metrics = metrics

        def log_file(self, path):
            self.picture = path.read_bytes()

    class Keeper(mofc.Tracker):
        def open(self, label, home):
            return runs.setdefault(label.name, Kept())

    register("tracker", "keeper", Keeper)
    found = evaluate("shortest-path", suite="maze", agents=[2, 16], instances=2, tracker="keeper")
    for run, row in zip(runs.values(), found.rows[:2], strict=True):
        assert run.metrics["maze/flowtime_excess"] == row.overall["flowtime_excess"].mean
        assert "maze/corridor 1 16 agents/success" in run.metrics
        assert run.picture.startswith(b"\x89PNG")
    assert not list(Path().iterdir())
