"""The solver: its options, and the order of its stages."""

import contextlib
import itertools
from collections.abc import Iterator

import attrs

import mofc
from mofc_plugins.planners.formation.deviation import (
    FormationPlanner,
    least_deviation,
    mix,
    time_weight,
)
from mofc_plugins.planners.formation.exact_front import ExactFront, is_tiny
from mofc_plugins.planners.formation.formation_search.convoy import convoys
from mofc_plugins.planners.formation.formation_search.draft import MAX_STRETCH, Draft
from mofc_plugins.planners.formation.formation_search.schedule import Schedule
from mofc_plugins.planners.formation.subtasks import any_plan, share_of
from mofc_plugins.planners.planner import Found, Task, must_hand_over
from mofc_plugins.planners.search.limits import LOOK_SECONDS, OutOfTime

TIE_BREAK = 1e-5
"""The least weight of an objective, so that one of weight 0 still decides between equal plans."""
WALL_DEVIATIONS = (4, 12)
"""The deviation expected of a slot on an obstacle. Each gives a route for the convoys."""


@attrs.frozen
class FormationSearch(FormationPlanner):
    """Complete and anytime, for any balance of time and formation, on any map.

    It takes the best of several first plans. Then it edits one stretch of steps after another: a
    beam search proposes a track for the formation, and the agents negotiate their paths along it.
    """

    edits: int | None = attrs.field(
        default=None, validator=attrs.validators.optional(attrs.validators.ge(0))
    )
    """Stop after this many edits, which makes a seed's plan the same on any machine."""
    exact: bool = True
    """On a tiny instance, spend up to half of the time on finding and proving the optimum."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        if self.exact and is_tiny(len(task.graph.cells), len(task.goals)):
            best = ExactFront().search(task, request, share_of(deadline, 0.5))
            if best.details.get("complete") or best.status == "unsolvable":
                return attrs.evolve(best, details={})
        first = any_plan(task, request, deadline)
        if first.status != "solved" or first.paths is None:
            return attrs.evolve(first, lower_bounds={})
        details = {"first_plan_seconds": deadline.elapsed}

        weight, agents = time_weight(request.preference), len(task.goals)
        bounds = int(task.shortest.max()), least_deviation(task)
        odds = max(weight, TIE_BREAK) / max(1 - weight, TIE_BREAK)
        draft = Draft(task, first.paths, agents * odds, request.seed)
        stages, next_report = self._stages(task, draft, request, deadline), 0.0
        while (draft.makespan, draft.deviation) != bounds:
            if must_hand_over(deadline, draft.paths.size) or not next(stages, False):
                break
            if deadline.elapsed >= next_report:
                next_report = deadline.elapsed + LOOK_SECONDS
                request.report(
                    f"makespan {draft.makespan:,}, deviation {draft.deviation / agents:,.1f}"
                )
        optimal = mix(weight, draft.makespan, draft.deviation, agents) <= mix(
            weight, *bounds, agents
        )
        guarantee = "optimal for the preference" if optimal else "complete, not proved optimal"
        return Found("solved", draft.paths, guarantee, {"formation": bounds[1] / agents}, details)

    def _stages(
        self, task: Task, draft: Draft, request: mofc.Request, deadline: mofc.Deadline
    ) -> Iterator[bool]:
        """Improve the draft, and yield True after each short piece of work."""
        if draft.makespan < MAX_STRETCH:
            draft.retrack(draft.stretch(MAX_STRETCH))
            yield True
        half = share_of(deadline, 0.5)
        with contextlib.suppress(OutOfTime):
            for deviation in WALL_DEVIATIONS:
                wall_price = min(deviation * len(task.goals) / draft.step_price, 50)
                for paths in convoys(task, wall_price, request, half):
                    draft.consider(paths)
                    yield True
        schedule = Schedule(draft)
        for _ in itertools.islice(itertools.count(), self.edits):
            schedule.edit()
            yield True
