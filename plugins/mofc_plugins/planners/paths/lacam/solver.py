"""The solver: its options, and the order of its stages."""

import attrs

import mofc
from mofc_plugins.planners.paths.lacam import tree as trees
from mofc_plugins.planners.paths.pibt import PIBTRules
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.limits import slices


@attrs.frozen
class LaCAM(PIBTRules):
    """Complete and anytime: a first plan fast, then better ones until the time limit."""

    refine: bool = True
    """Keep improving the first plan. Turn it off to stop there."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        steering = self.steering(task, request.seed)
        tree = trees.plant(steering, task.starts)
        for work in slices(deadline, 1):
            outcome = trees.grow(tree, steering, trees.UNBOUNDED, work)
            if outcome == trees.FOUND:
                details = {"first_plan_seconds": deadline.elapsed}
                return Found("solved", trees.paths_to(tree, trees.top(tree)), details=details)
            if outcome == trees.EXHAUSTED:
                return Found("unsolvable", guarantee="no plan exists")
            if outcome == trees.FULL:
                tree = trees.plant(steering, task.starts)
        return Found("timeout")
