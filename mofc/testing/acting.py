"""The checks of environments, actors and solvers."""

from collections.abc import Iterator

import numpy as np

from mofc.acting.driver import Driver
from mofc.evaluation.contender import Contender
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Environment, Worlds
from mofc.interfaces.solver import Request, Solver
from mofc.testing.bench import WORLDS, Bench, random_scores

EPISODE_STEPS = 5000
"""Random play must end an episode within this many steps."""
SOLVER_SECONDS = 1.0


def check_environment(environment: Environment, bench: Bench) -> None:
    if not np.array_equal(_play(environment, bench), _play(environment, bench)):
        raise bench.fault("gives different costs from the same seed. Draw only from `rng`.")


def _play(environment: Environment, bench: Bench) -> np.ndarray:
    """Each step's costs, under random play, until every world has ended an episode."""
    worlds = environment.build(bench.objectives, WORLDS, np.random.default_rng(0))
    rng, costs, ended = np.random.default_rng(1), [], np.zeros(WORLDS, dtype=bool)
    for _ in range(EPISODE_STEPS):
        before = worlds.accrued.copy()
        outcome = worlds.step(random_scores(worlds, rng))
        costs.append(outcome.costs.copy())
        if not np.allclose(before + outcome.costs, worlds.accrued):
            raise bench.fault("does not add each step's costs to `accrued`.")
        if outcome.costs[~worlds.present].any():
            raise bench.fault("charges a place that `present` marks as empty. Give it zeros.")
        if not outcome.terminated.dtype == outcome.truncated.dtype == worlds.present.dtype == bool:
            raise bench.fault("must give `terminated`, `truncated` and `present` as bool arrays.")
        if (outcome.terminated & outcome.truncated).any():
            raise bench.fault("ends an episode as both terminated and truncated. Choose one.")
        if (over := outcome.ended).any():
            others = worlds.accrued[~over]
            worlds.reset(over)
            if not np.array_equal(others, worlds.accrued[~over]):
                raise bench.fault("resets worlds that reset() was not asked to.")
        if (ended := ended | over).all():
            return np.array(costs)
    raise bench.fault(f"runs past {EPISODE_STEPS:,} steps. Set `truncated` at a step limit.")


def check_actor(actor: Actor, bench: Bench) -> None:
    def measure(moments: Iterator[Worlds]) -> Iterator[dict[str, np.ndarray]]:
        memory = None
        for worlds in moments:
            scores, memory = actor.score(actor.observe(worlds), _even(actor, worlds), memory)
            yield {"scores": np.where(np.isneginf(scores), 0, scores)}

    worlds = next(bench.wander())
    Driver(actor, worlds).step(_even(actor, worlds))
    bench.check_invariance(measure)


def _even(actor: Actor, worlds: Worlds) -> np.ndarray:
    count = len(actor.objectives)
    return np.ones((len(worlds.present), count)) / max(count, 1)


def check_solver(solver: Solver, bench: Bench) -> None:
    """Its plans must keep the rules. It may give up on some tasks."""
    request = Request(solver.preference, SOLVER_SECONDS)
    instances = bench.instances()[:2]
    plans = list(Contender(bench.name, solver).unscored(instances, request))
    if [plan.instance for plan in plans] != instances:
        raise bench.fault("must return one plan for each instance, in order, with that instance.")
