import itertools

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.generators import formation_instance
from tests.planners.oracles import distances_from, ends, small_instance


def test_the_total_distance_is_the_least_of_all_deals():
    for seed in range(10):
        instance = mofc.assign(small_instance(seed, 6, 6, 5, density=0.3))
        starts, goals = ends(instance)
        tables = [distances_from(instance.obstacles, start) for start in starts]
        totals = [
            sum(map(dict.get, tables, deal, strict=False)) for deal in itertools.permutations(goals)
        ]
        assert totals[0] == min(totals)


def test_a_team_that_is_in_shape_keeps_it():
    instance = formation_instance(np.random.default_rng(0), 20, 9, box=5, density=0)
    shuffled = attrs.evolve(instance, goals=instance.goals[::-1])
    assert mofc.assign(shuffled).goals.tolist() == instance.goals.tolist()
