"""Any Actor as a Solver."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np

from mofc.acting.driver import Driver
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Environment
from mofc.interfaces.objective import Objective
from mofc.interfaces.solver import Deadline, Request, Solver
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan, Status
from mofc.problem.preference import Preference

BATCH_CELLS = 2**24
"""The most agents × map cells to run in lock-step, which bounds the distance tables."""
BATCH_AGENTS = 4096
"""The most agents to run in lock-step. More would only wait longer for the slowest world."""


@attrs.frozen(eq=False)
class ActorSolver(Solver):
    """Runs an actor once on each instance, until all agents are on their goals."""

    actor: Actor
    environment: Environment
    definitions: Mapping[str, Objective] = attrs.Factory(dict)
    """The objectives as the actor was trained on them; it sees their features."""
    default: Preference | None = None
    baseline: str = ""
    """The rule without learning that its results stand beside."""

    @property
    def objectives(self) -> tuple[str, ...]:
        return self.actor.objectives

    @property
    def preference(self) -> Preference:
        return self.default or Preference.parse(None, self.objectives)

    def solve(self, instance: Instance, request: Request) -> Plan:
        return next(self.solve_many([instance], request))

    def solve_many(self, instances: Sequence[Instance], request: Request) -> Iterator[Plan]:
        for (agents, area), alike in itertools.groupby(instances, _size):
            worlds = max(1, min(BATCH_CELLS // area, BATCH_AGENTS) // agents)
            while batch := list(itertools.islice(alike, worlds)):
                yield from self._solve_batch(batch, request)

    def _solve_batch(self, instances: list[Instance], request: Request) -> Iterator[Plan]:
        worlds = self.environment.load(instances, self.definitions, request.seed, request.shield)
        driver, count = Driver(self.actor, worlds), len(instances)
        preferences = np.tile([request.preference[name] for name in self.objectives], (count, 1))
        trail = [worlds.state.positions]
        longest = np.where(worlds.present, worlds.state.distances, 0).max(axis=1)
        statuses: np.ndarray = np.select(
            [longest == 0, np.isinf(longest)], ["solved", "unsolvable"], "timeout"
        )
        lengths, cancelled = np.zeros(count, dtype=int), np.zeros(count, dtype=int)
        deadline = Deadline(request.time_limit * count, request.stop)
        while (running := statuses == "timeout").any() and not deadline.expired:
            driver.retire(~running)
            outcome = driver.step(preferences).outcome
            if len(trail) == 1:  # The first step may compile kernels, which is not solving.
                deadline = Deadline(request.time_limit * count, request.stop)
            trail.append(worlds.state.positions)
            lengths += running
            cancelled += running * worlds.state.blocked.sum(axis=1)
            statuses[running & outcome.terminated] = "solved"
            statuses[running & outcome.truncated] = "failed"
            request.report(f"step {len(trail) - 1}")
        paths, seconds = np.stack(trail, axis=1), deadline.elapsed / count
        for world, instance in enumerate(instances):
            status: Status = statuses[world].item()
            yield Plan(
                instance,
                paths[world, : lengths[world] + 1].copy(),
                status,
                details={"blocked_moves": int(cancelled[world])},
                shield=request.shield,
                seconds=seconds,
            )


def _size(instance: Instance) -> tuple[int, int]:
    return instance.agents, instance.obstacles.size
