"""The solver: its options, and the legs between the places where the formation fits."""

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.graph import UNREACHABLE
from mofc_plugins.planners.formation.cbs_m import MakespanTree
from mofc_plugins.planners.formation.deviation import FormationPlanner, bounds_of
from mofc_plugins.planners.formation.subtasks import task_on
from mofc_plugins.planners.formation.swarm.leader import choose_leader
from mofc_plugins.planners.planner import Found, Task
from mofc_plugins.planners.search.limits import CutShort, Watch


@attrs.frozen
class Swarm(FormationPlanner):
    """SWARM-MAPF: in formation behind a leader where there is room; optimal in neither objective.

    Where the formation does not fit, `cbs-m` takes the team to the next place where it does (Li
    et al. 2020). The preference has no effect on it.
    """

    detour: float = attrs.field(default=1.0, validator=attrs.validators.ge(1))
    """The leader's path may be this many times the least makespan: the paper's w."""
    nodes: int = attrs.field(default=300, validator=attrs.validators.ge(1))
    """After this many nodes of `cbs-m`, head for the next place where the formation fits."""
    gigabytes: float = attrs.field(default=2.0, validator=attrs.validators.gt(0))
    """Give up when the search has taken this much memory."""

    def search(self, task: Task, request: mofc.Request, deadline: mofc.Deadline) -> Found:
        try:
            found = self._follow(task, request, Watch(deadline, request.report, self.gigabytes))
        except CutShort as cut:
            found = Found(cut.status)
        return attrs.evolve(found, lower_bounds=bounds_of(task))

    def _follow(self, task: Task, request: mofc.Request, watch: Watch) -> Found:
        graph, longest = task.graph, int(min(self.detour * int(task.shortest.max()), 2**30))
        leader, path, fits = choose_leader(task, longest, watch)
        slots = graph.cells[task.goals] - graph.cells[task.goals[leader]]
        steps, legs = [task.starts], 0
        for index in np.flatnonzero(fits):
            cells = graph.cells[path[index]] + slots
            target, shifts = graph.vertices(cells), cells - graph.cells[steps[-1]]
            if (shifts == shifts[0]).all() and abs(shifts[0]).sum() <= 1:
                steps += [target] if shifts.any() else []
                continue
            legs += 1
            last = index == len(path) - 1
            leg, paths = task_on(graph, steps[-1], target, watch.deadline), None
            if leg.shortest.max() != UNREACHABLE:
                paths = MakespanTree(leg, watch).solve(request, np.inf if last else self.nodes)
            if paths is not None:
                steps.extend(paths[1:])
            elif last:
                # Moves can be undone, so the starts are no better off than this leg's.
                return Found("unsolvable", guarantee="no plan exists")
        details = {"leader": leader, "cbs_m_calls": legs}
        status: mofc.Status = "solved" if len(steps) - 1 <= task.horizon else "failed"
        return Found(status, np.stack(steps[: task.horizon + 1]), details=details)
