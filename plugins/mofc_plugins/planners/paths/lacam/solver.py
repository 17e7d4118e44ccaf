"""The solver: its options, and the order of its stages."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.kernel import CORES
from mofc_plugins.planners.paths.lacam.board import costs_of
from mofc_plugins.planners.paths.lacam.prover import Prover
from mofc_plugins.planners.paths.lacam.refinery import Refinery
from mofc_plugins.planners.paths.lacam.tree import EXHAUSTED, FOUND, Search
from mofc_plugins.planners.paths.pibt import PIBTRules
from mofc_plugins.planners.planner import Found, Task, must_hand_over

SKIPPED_SWAPS = 1 / 8
REPORT_SECONDS = 0.1
STALL_SECONDS = 0.05
"""Refinement has stalled after this long without a gain, or a quarter of its time if more."""


@attrs.frozen
class LaCAM(PIBTRules):
    """Complete and anytime: a first plan fast, then better ones until the time limit.

    LaCAM (Okumura 2023) finds a plan or proves that there is none. Large-neighbourhood search (Li
    et al. 2021) then lowers its sum of costs on all cores, and stops early at a proved optimum.
    """

    refine: bool = True
    """Keep improving the first plan. Turn it off to stop there."""
    threads: int = attrs.field(default=0, validator=attrs.validators.ge(0))
    """Threads that refine the plan; 0 for one on each core."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        if task.shortest.max() > task.horizon:
            return Found("unsolvable", guarantee="a goal lies beyond the step limit")
        steering = self.steering(task, request.seed, SKIPPED_SWAPS)
        search = Search(steering, task.starts)
        outcome = search.run(deadline, report=request.report)
        if outcome == EXHAUSTED:
            return Found("unsolvable", guarantee="every reachable configuration was tried")
        if outcome != FOUND:
            return Found("timeout")
        plan = search.plan()
        del search

        progress = _Progress(request, deadline, Prover(task, steering, request))
        progress.note(max(len(plan) - 1 - task.horizon, 0), int(costs_of(plan).sum()))
        if not self._is_done(progress, plan):
            plan = self._refined(task, plan, progress)
        bounds = {"flowtime": progress.prover.bound / len(task.starts)}
        if progress.late:
            return Found("timeout", plan[: task.horizon + 1], lower_bounds=bounds)
        guarantee = "optimal sum of costs" if progress.optimal else "complete, not proved optimal"
        return Found("solved", plan, guarantee, bounds, progress.details)

    def _refined(self, task: Task, plan: np.ndarray, progress: _Progress) -> np.ndarray:
        deadline = progress.deadline
        refinery = Refinery(task, plan, progress.request.seed)
        began = progress.changed_at = deadline.elapsed
        with refinery.running(self.threads or CORES) as turns:
            for _ in turns:
                progress.note(*refinery.standing())
                if self._is_done(progress, plan):
                    break
                idle = deadline.elapsed - progress.changed_at
                if idle > max(STALL_SECONDS, (deadline.elapsed - began) / 4):
                    progress.prover.attempt(refinery, min(2 * idle, deadline.remaining))
                    progress.changed_at = deadline.elapsed
        progress.note(*refinery.standing())
        return refinery.plan()

    def _is_done(self, progress: _Progress, plan: np.ndarray) -> bool:
        good_enough = not progress.late and (progress.optimal or not self.refine)
        return good_enough or must_hand_over(progress.deadline, plan.size)


@attrs.define
class _Progress:
    """How the best plan stands, told to the user as it changes."""

    request: mofc.Request
    deadline: mofc.Deadline
    prover: Prover
    late: int = -1
    cost: int = -1
    changed_at: float = 0.0
    next_report: float = 0.0
    details: dict[str, float] = attrs.Factory(dict)

    @property
    def optimal(self) -> bool:
        return self.cost == self.prover.bound

    def note(self, late: int, cost: int) -> None:
        if (late, cost) == (self.late, self.cost):
            return
        self.late, self.cost, self.changed_at = late, cost, self.deadline.elapsed
        if not late and not self.details:
            self.details = {"first_plan_seconds": self.changed_at, "first_sum_of_costs": cost}
        if self.changed_at >= self.next_report:
            self.next_report = self.changed_at + REPORT_SECONDS
            over = cost / max(self.prover.bound, 1) - 1 if cost else 0
            self.request.report(
                "shortening a plan that is over the step limit"
                if late
                else f"sum of costs {cost:,}, {over:.1%} over the lower bound"
            )
