"""`wpbs`: priority-based search within a rolling window (Li et al. 2021)."""

import attrs
import numpy as np

from mofc_plugins.grid.distances import fill_distances
from mofc_plugins.planners.paths.pbs import Orders
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.bounded import BoundedPlanner, Tally
from mofc_plugins.planners.search.limits import CutShort, Watch
from mofc_plugins.planners.search.spacetime import PathFinder
from mofc_plugins.planners.search.timetable import joined
from mofc_plugins.planners.search.tree import Replan


@attrs.frozen
class WindowedPBS(BoundedPlanner):
    """Windowed priority-based search: resolves the next few steps, moves, and plans again."""

    window: int = attrs.field(default=9, validator=attrs.validators.ge(1))
    """The steps ahead in which conflicts are resolved."""
    stride: int = attrs.field(default=5, validator=attrs.validators.ge(1))
    """The steps that are taken of each window's plan, or all of a shorter window."""
    doublings: int = attrs.field(default=5, validator=attrs.validators.ge(0))
    """How often a window that brings the team no closer is doubled, before giving up."""

    runs_errands = True

    def explore(self, task: Task, watch: Watch, tally: Tally) -> Found:
        if task.errands is not None:
            return self._run_errands(task, task.errands, watch, tally)
        finder, steps = PathFinder(task, watch.deadline), [task.starts]
        while (steps[-1] != task.goals).any():
            ahead = self._advance(finder, steps[-1], watch, tally)
            if ahead is None:
                return Found("failed", np.array(steps), details={"reason": "the team is stuck"})
            steps += list(ahead)
            if len(steps) - 1 > task.horizon:
                paths = np.array(steps[: task.horizon + 1])
                return Found("failed", paths, details={"reason": "the plan is over the step limit"})
        return Found("solved", np.array(steps))

    def _run_errands(self, task: Task, errands: np.ndarray, watch: Watch, tally: Tally) -> Found:
        """It plans again at each arrival too. Where it is stuck or out of time, the team stops."""
        steps, served = [task.starts], np.zeros(len(errands), dtype=int)
        try:
            while len(steps) <= task.horizon:
                finder = PathFinder(task, watch.deadline)
                if (ahead := self._advance(finder, steps[-1], watch, tally)) is None:
                    return Found("failed", np.array(steps), details={"reason": "the team is stuck"})
                arrivals = (ahead == task.goals).any(axis=1)
                steps += list(ahead[: arrivals.argmax() + 1] if arrivals.any() else ahead)
                for agent in np.flatnonzero(steps[-1] == task.goals):
                    task.goals[agent] = errands[agent, served[agent] % errands.shape[1]]
                    fill_distances(task.graph, task.goals[[agent]], task.distances[agent:])
                    served[agent] += 1
        except CutShort as cut:
            return Found(cut.status, np.array(steps))
        return Found("solved", np.array(steps[: task.horizon + 1]))

    def _advance(
        self, finder: PathFinder, here: np.ndarray, watch: Watch, tally: Tally
    ) -> np.ndarray | None:
        """The next steps, which end nearer the goals in sum, so that no run goes in circles."""
        for doubling in range(self.doublings + 1):
            node = Orders(
                finder, _within(finder, here, self.window << doubling), watch, tally
            ).search()
            if node is None:
                continue
            ahead = joined(node.paths)
            left = finder.task.distances[np.arange(len(here)), ahead].sum(axis=1)
            for step in range(min(self.stride, len(ahead) - 1), len(ahead)):
                if left[step] < left[0]:
                    return ahead[1 : step + 1]
        return None


def _within(finder: PathFinder, here: np.ndarray, window: int) -> Replan:
    return lambda agent, _: finder.find(agent, window=window, start=here[agent])
