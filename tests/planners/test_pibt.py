import attrs
import numpy as np
import pytest

import mofc
from mofc_plugins.grid.distances import distances_to
from mofc_plugins.grid.graph import NOBODY, NOWHERE, graph_of
from mofc_plugins.grid.pibt import age_priorities, first_priorities, resolve
from mofc_plugins.grid.steering import Driver, first_order, next_order, steering_for
from mofc_plugins.planners.paths.pibt import PIBT
from tests.planners.oracles import drawn, run, small_instance

DEAD_END = drawn(["....#", "#.###", "#.###"], [(0, 2), (0, 3)], [(0, 3), (0, 2)])


def crowd(seed, side=8, agents=30):
    instance = small_instance(seed, side, side, agents)
    graph = graph_of(instance.obstacles)
    return instance, graph, graph.vertices(instance.starts), graph.vertices(instance.goals)


def assert_no_faults(instance, graph, steps):
    assert not list(mofc.find_faults(instance, graph.cells[np.stack(steps)], finished=False))


def shielded(graph, here, candidates, order):
    occupant = np.full(len(graph.cells), NOBODY, dtype=np.int32)
    occupant[here] = np.arange(len(here))
    reserved, there = np.zeros(len(graph.cells), dtype=bool), np.empty_like(here)
    there[:] = -1
    resolve(here, candidates, order, occupant, reserved, there)
    assert not reserved.any()
    return there


@pytest.mark.parametrize("seed", range(5))
def test_any_ranking_gives_a_move_without_collisions_which_then_passes_unchanged(seed):
    instance, graph, starts, _ = crowd(seed)
    rng, steps = np.random.default_rng(seed), [starts]
    for _ in range(30):
        here = steps[-1]
        ranked = rng.permuted(graph.successors[here], axis=1)
        steps.append(shielded(graph, here, ranked, rng.permutation(len(here))))
        ranked[:, 0] = steps[-1]
        assert (shielded(graph, here, ranked, rng.permutation(len(here))) == steps[-1]).all()
    assert_no_faults(instance, graph, steps)
    assert (steps[-1] != starts).any()


@pytest.mark.parametrize("seed", range(5))
def test_driver_leaves_held_agents_in_place_and_avoids_them(seed):
    instance, graph, starts, goals = crowd(seed)
    driver = Driver(steering_for(graph.successors, goals, distances_to(graph, goals)), starts)
    rng, steps = np.random.default_rng(seed), [starts]
    for _ in range(30):
        held = rng.random(len(starts)) < 0.3
        steps.append(driver.step(steps[-1], held))
        assert (steps[-1] == steps[-2])[held].all()
    assert NOWHERE not in np.stack(steps)
    assert_no_faults(instance, graph, steps)


def test_next_order_is_the_order_of_aged_priorities():
    rng, agents = np.random.default_rng(0), 20
    remaining = rng.permutation(agents).astype(np.uint16)
    goals = np.zeros(agents, dtype=np.int32)
    priorities, first = first_priorities(remaining), first_order(remaining[:, None], goals)
    order = first.copy()
    for _ in range(50):
        here = (rng.random(agents) < 0.8).astype(np.int32)
        age_priorities(priorities, here, goals)
        next_order(first, order, here, goals, order)
        assert (order == np.argsort(-priorities)).all()


def test_only_swap_gets_two_agents_past_each_other_in_a_dead_end():
    assert run(PIBT(hindrance=False, regret=False), DEAD_END).solved
    assert run(PIBT(swap=False, patience=100), DEAD_END).status == "failed"


@pytest.mark.parametrize("rule", ["hindrance", "regret"])
def test_each_tie_break_lowers_the_cost_in_a_crowd(rule):
    instances = [small_instance(seed, 24, 24, 200, density=0.03) for seed in range(8)]

    def median(solver):
        return np.median([run(solver, instance).sum_of_costs for instance in instances])

    assert median(PIBT()) < 0.98 * median(PIBT(**{rule: False}))


def test_it_fails_at_the_step_limit_with_the_steps_so_far():
    plan = run(PIBT(), attrs.evolve(DEAD_END, step_limit=2))
    assert (plan.status, plan.makespan) == ("failed", 2)


def test_it_times_out_and_claims_no_proof():
    corridor = drawn(["..."], [(0, 0), (0, 2)], [(0, 2), (0, 0)])
    assert run(PIBT(patience=10**9), corridor, time_limit=0.05).status == "timeout"
