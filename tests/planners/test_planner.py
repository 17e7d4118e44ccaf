import threading
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import mofc
from mofc_plugins.planners import planner
from tests.planners.oracles import distances_from, drawn, run, small_instance


class Onlooker(planner.Planner):
    objectives = ("flowtime",)
    task = None

    def search(self, task, request, deadline):
        self.task = task
        return planner.Found("failed")


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("mofc_plugins.grid.distances.BATCH_ENTRIES", 250)


def test_tables_made_in_batches_hold_the_shortest_distances(small_batches):
    instance, onlooker = small_instance(0, 9, 12, 25), Onlooker()
    plan = run(onlooker, instance)
    graph, tables = onlooker.task.graph, onlooker.task.distances
    for goal, table in zip(instance.goals.tolist(), tables, strict=True):
        reached = {tuple(c): d for c, d in zip(graph.cells.tolist(), table, strict=True) if d < 999}
        assert reached == distances_from(instance.obstacles, tuple(goal))
    shortest = onlooker.task.shortest
    assert plan.lower_bounds == {"time": shortest.max(), "flowtime": shortest.mean()}


def test_a_stop_ends_the_making_of_tables(small_batches):
    stop, onlooker = threading.Event(), Onlooker()
    stop.set()
    instance = small_instance(0, 9, 12, 25)
    plan = run(onlooker, instance, stop=stop)
    assert (plan.status, onlooker.task) == ("timeout", None)
    assert 0 < plan.lower_bounds["flowtime"] <= run(onlooker, instance).lower_bounds["flowtime"]


def test_a_goal_out_of_reach_is_unsolvable():
    assert run(Onlooker(), drawn([".#."], [(0, 0)], [(0, 2)])).status == "unsolvable"


def test_tables_that_cannot_fit_are_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    cells = np.argwhere(np.ones((10, 100)))
    with pytest.raises(mofc.InputError, match=r"need 2\.0 GB.*at most 375 agents"):
        run(Onlooker(), mofc.Instance(np.zeros((1000, 1000)), cells, cells[::-1]))
