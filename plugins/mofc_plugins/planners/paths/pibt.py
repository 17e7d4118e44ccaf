"""`pibt`: one greedy joint move after another."""

from typing import Any

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.steering import Driver, Steering, steering_for
from mofc_plugins.planners.planner import Found, Planner, Task, must_hand_over

MAX_POSITIONS = 2**27
"""The most steps × agents that are kept: half a gigabyte."""


@attrs.frozen
class PIBTRules(Planner):
    """The options of the planners that move by PIBT."""

    swap: bool = True
    """Let two agents that meet in a corridor back out of it to pass (Okumura 2023)."""
    hindrance: bool = True
    """Among equally good moves, prefer one that is in no neighbour's way."""
    regret: bool = True
    """Try each step three times, and prefer the pushes that cost others least."""

    @property
    def objectives(self) -> tuple[str, ...]:
        return ("flowtime",)

    @property
    def rules(self) -> dict[str, bool]:
        return {"swap": self.swap, "hindrance": self.hindrance, "regret": self.regret}

    def steering(self, task: Task, seed: int, skip: float = 0.0) -> Steering:
        return steering_for(
            task.graph.successors, task.goals, task.distances, seed, skip=skip, **self.rules
        )


@attrs.frozen
class PIBT(PIBTRules):
    """Priority inheritance with backtracking: very fast, neither complete nor optimal.

    At each step every agent takes its best move, pushing those of lower priority out of its way
    (Okumura et al. 2022), with the tie-breaks of Okumura and Nagai (2025).
    """

    patience: int = attrs.field(default=1000, validator=attrs.validators.ge(1))
    """Give up after this many steps that bring the team no closer than it has been."""

    runs_errands = True

    def solve(self, instance: mofc.Instance, request: mofc.Request) -> mofc.Plan:
        if instance.errands is None:
            return super().solve(instance, request)
        plan = self._stepwise().solve(instance, attrs.evolve(request, shield=True))
        return attrs.evolve(plan, shield=None, details={})

    def controller(self, instance: mofc.Instance, **options: Any) -> mofc.Controller:
        return self._stepwise().controller(instance, **options)

    def _stepwise(self) -> mofc.ActorSolver:
        from mofc_plugins.planners.paths.pibt_actor import PIBTActor

        return mofc.ActorSolver(PIBTActor(self.rules), mofc.make("environment", "mapf"))

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        driver = Driver(self.steering(task, request.seed), task.starts)
        agents = np.arange(len(task.starts))
        last_step = min(task.horizon, MAX_POSITIONS // len(agents))
        steps, closest, closest_at = [task.starts], np.inf, 0
        while remaining := int(task.distances[agents, steps[-1]].sum()):
            step = len(steps) - 1
            if remaining < closest:
                closest, closest_at = remaining, step
            if step == last_step or step - closest_at >= self.patience:
                return Found("failed", np.stack(steps))
            if must_hand_over(deadline, step * len(agents)):
                return Found("timeout", np.stack(steps))
            if step % 100 == 99:
                request.report(f"step {step + 1:,}: {remaining:,} moves to go")
            steps.append(driver.step(steps[-1]))
        return Found("solved", np.stack(steps), details={"first_plan_seconds": deadline.elapsed})
