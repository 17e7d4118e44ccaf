import csv
import itertools
from pathlib import Path

import numpy as np
import pytest

import mofc
from mofc.evaluation import indicators
from tests.planners.formation_oracles import pareto_front

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("objectives", [2, 3])
def test_the_hypervolume_counts_the_dominated_cells(objectives):
    costs = np.random.default_rng(0).integers(9, size=(7, objectives))
    cells = np.array(list(itertools.product(range(8), repeat=objectives)))
    covered = (costs[:, None] <= cells).all(axis=2).any(axis=0).sum()
    assert indicators.hypervolume(costs.astype(float), np.full(objectives, 8.0)) == covered


def test_expected_utility_is_the_mean_of_the_best_weighted_cost():
    assert indicators.expected_utility(np.array([[0, 1], [1, 0]])) == pytest.approx(-0.25, abs=1e-3)


def test_fronts_of_several_solvers_on_one_instance(here):
    scenario = EXAMPLES / "dent.scen"
    found = mofc.pareto(
        "exact-front",
        "spp",
        suite=scenario,
        reference=(12, 20),
        plot=True,
        csv=True,
        tracker="none",
    )
    exact = pareto_front(mofc.read_instance(EXAMPLES / "dent.map", scenario))
    assert found["exact-front"].costs.tolist() == [[time, total / 2] for time, total in exact]
    assert found["exact-front"].hypervolume > found["spp"].hypervolume > 0
    rows = list(csv.DictReader(found.csv.read_text().splitlines()))
    assert {row["reference_time"] for row in rows} == {"12.0"}
    assert len(rows) == sum(len(front.points) for front in found.fronts)
    assert found.plot.read_bytes().startswith(b"\x89PNG")


def test_preferences_played_in_one_batch_give_what_each_gives_alone(here):
    terms = {"suite": "maif-doorways", "instances": 2, "tracker": "none", "min_success": 0}
    weights = [(1, 0), (0.1, 0.9)]
    together = mofc.pareto("mfc-eq", preferences=weights, **terms)["mfc-eq"].points
    alone = [mofc.pareto("mfc-eq", preferences=[w], **terms)["mfc-eq"].points[0] for w in weights]
    assert alone[0].figures != alone[1].figures
    assert [point.figures for point in together] == [point.figures for point in alone]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reference": (1, 2, 3)}, "reference point"),
        ({"objectives": ["time"]}, "at least two"),
        ({"suite": None}, "Give --suite"),
        ({"plot": "front.bmp"}, "must end in"),
    ],
)
def test_bad_input_is_refused(here, options, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.pareto("spp", **{"suite": "maif", "tracker": "none", **options})
