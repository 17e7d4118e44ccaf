"""Pareto Q-learning and the scalarizers that reach into a front's dents."""

import pytest
import torch

import mofc
from mofc.composition.recipe_file import read_recipe
from tests.planners.formation_oracles import pareto_front, point_of
from tests.planners.oracles import small_instance

UNTRACKED = {"tracker": "none"}


def as_puzzle(instance):
    rows = ["".join(".#"[int(cell)] for cell in row) for row in instance.obstacles]
    task = {"map": rows, "starts": instance.starts.tolist(), "goals": instance.goals.tolist()}
    return {f"environment.{key}": value for key, value in task.items()}


@pytest.fixture(scope="module")
def dent():
    return read_recipe("pareto-q").make("environment").draw()


def test_pareto_q_recovers_the_whole_front_and_executes_each_point(here, dent):
    front = pareto_front(dent)
    (first, *_, last), (time, deviation) = front, front[1]
    assert deviation > first[1] + (last[1] - first[1]) * (time - first[0]) / (last[0] - first[0])
    limit = {"scalarizer": "thresholded", "scalarizer.limits.formation": deviation / 2}
    table = mofc.load(mofc.train("pareto-q", settings=UNTRACKED | limit).folder)
    assert [point_of(plan) for plan in table.front(dent)] == front
    assert point_of(mofc.solve(dent, table)) == front[1]
    with pytest.raises(mofc.InputError, match="only for the map and the goals"):
        mofc.solve(small_instance(0, 5, 6, 2), table)


def test_pareto_q_on_three_agents(here):
    instance = small_instance(3, 3, 3, 3, density=0.1)
    run = mofc.train("pareto-q", settings=UNTRACKED | as_puzzle(instance), steps=900_000)
    front = [point_of(plan) for plan in mofc.load(run.folder).front(instance)]
    assert front == pareto_front(instance) != []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (as_puzzle(small_instance(0, 8, 8, 3)), "entries, and pareto-q takes"),
        ({"encoder": "mlp"}, "whole state"),
        ({"objectives": ["time", "energy"]}, "cells and moves alone"),
        (
            {
                "environment": "mapf",
                "environment.side": 4,
                "environment.agents": 2,
                "environment.density": 0,
            },
            "one fixed task",
        ),
    ],
)
def test_pareto_q_refuses_what_a_table_cannot_hold(here, settings, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.train("pareto-q", settings=UNTRACKED | settings)


def test_scalarizers_weigh_what_has_accrued_and_what_is_to_come():
    totals = torch.tensor([[0.0, 10], [6, 6], [10, 0]])
    accrued, even = torch.tensor([3.0, 0]), torch.tensor([0.5, 0.5])

    def best(name, **options):
        scalarizer = mofc.make("scalarizer", name, options).over(("a", "b"))
        return scalarizer.scalarize(totals - accrued, accrued, even).argmin().item()

    assert best("linear") != 1
    assert best("chebyshev") == 1
    assert [best("thresholded", limits={"b": most}) for most in (10, 9, 5, -1)] == [0, 1, 2, 2]
