"""Any Actor as a Solver."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs
import numpy as np

from mofc.acting.controller import Controller
from mofc.acting.driver import Driver
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Environment
from mofc.interfaces.objective import Objective
from mofc.interfaces.solver import Deadline, Request, Solver
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan, Status
from mofc.problem.preference import Preference, PreferenceLike

type Task = tuple[Instance, Preference]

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

    follows_changes = runs_errands = True

    @property
    def objectives(self) -> tuple[str, ...]:
        return self.actor.objectives

    @property
    def preference(self) -> Preference:
        return self.default or Preference.parse(None, self.objectives)

    def controller(  # type: ignore[override]
        self,
        instance: Instance,
        *,
        preference: PreferenceLike | None = None,
        following: bool = False,
        seed: int = 0,
    ) -> Controller:
        weights = (
            self.preference if preference is None else Preference.parse(preference, self.objectives)
        )
        parts = self.actor, self.environment, self.definitions
        return Controller(*parts, instance, weights, following, seed)

    def solve(self, instance: Instance, request: Request) -> Plan:
        return next(self.solve_many([instance], request))

    def front(self, instance: Instance, time_limit: float = 60.0) -> list[Plan]:
        worlds = self.environment.load([instance], self.definitions, 0, shield=True)
        request = Request(self.preference, time_limit)
        actors = self.actor.variants(worlds)
        return [attrs.evolve(self, actor=actor).solve(instance, request) for actor in actors]

    def solve_many(self, instances: Sequence[Instance], request: Request) -> Iterator[Plan]:
        return self.solve_under([(instance, request.preference) for instance in instances], request)

    def solve_under(self, tasks: Iterable[Task], request: Request) -> Iterator[Plan]:
        """As `solve_many`, with each instance under a preference of its own."""
        for (agents, area), alike in itertools.groupby(tasks, _size):
            worlds = max(1, min(BATCH_CELLS // area, BATCH_AGENTS) // agents)
            for batch in itertools.batched(alike, worlds, strict=False):
                yield from self._solve_batch(batch, request)

    def _solve_batch(self, tasks: Sequence[Task], request: Request) -> Iterator[Plan]:
        instances = [instance for instance, _ in tasks]
        worlds = self.environment.load(instances, self.definitions, request.seed, request.shield)
        worlds.forgo_rewards()
        driver, count = Driver(self.actor, worlds), len(instances)
        preferences = np.array([[own[name] for name in self.objectives] for _, own in tasks])
        trail = [worlds.state.positions]
        longest = np.where(worlds.present, worlds.state.distances, 0).max(axis=1)
        statuses: np.ndarray = np.select(
            [longest == 0, np.isinf(longest)], ["solved", "unsolvable"], "timeout"
        )
        last_change = np.array([max(instance.changes, default=0) for instance in instances])
        statuses[(statuses == "solved") & (last_change > 0)] = "timeout"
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
            step, arrived = len(trail) - 1, outcome.terminated
            for world in np.flatnonzero(running & (last_change >= step)).tolist():
                if step in instances[world].changes:
                    worlds.redirect(world, instances[world].changes[step])
                arrived[world] = (
                    step == last_change[world] and not worlds.state.distances[world].any()
                )
            statuses[running & outcome.truncated] = "failed"
            statuses[running & arrived] = "solved"
            request.report(f"step {step}")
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


def _size(task: Task) -> tuple[int, int]:
    return task[0].agents, task[0].obstacles.size
