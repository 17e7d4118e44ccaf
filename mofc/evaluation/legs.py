"""Tasks whose goals change, for solvers that plan for fixed goals: they plan again each time."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from mofc.errors import InputError
from mofc.interfaces.solver import Request, Solver
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan


def solve_each(solver: Solver, instances: Sequence[Instance], request: Request) -> Iterator[Plan]:
    if not solver.runs_errands and any(each.errands is not None for each in instances):
        raise InputError("It does not take lifelong tasks. Use a policy, pibt or wpbs.")
    if solver.follows_changes or not any(each.changes for each in instances):
        return solver.solve_many(instances, request)
    return (_in_legs(solver, each, request) for each in instances)


def _in_legs(solver: Solver, instance: Instance, request: Request) -> Plan:
    """Each leg has an equal share of the time, and is followed until the next goals are known."""
    schedule = {0: instance.goals, **instance.changes}
    share = attrs.evolve(request, time_limit=request.time_limit / len(schedule))
    paths, seconds = instance.starts[None], 0.0
    for (step, goals), until in zip(schedule.items(), [*instance.changes, None], strict=True):
        limit = instance.step_limit and max(1, instance.step_limit - step)
        leg = Instance(instance.obstacles, paths[-1], goals, step_limit=limit)
        plan = solver.solve(leg, share)
        paths, seconds = np.concatenate([paths[:-1], plan.paths]), seconds + plan.seconds
        if not plan.solved:  # What it proved of one leg, it has not proved of the task.
            status = "failed" if plan.status == "unsolvable" else plan.status
            return Plan(instance, paths[: until and until + 1], status, seconds=seconds)
        if until:
            paths = paths[np.minimum(np.arange(until + 1), len(paths) - 1)]
    return Plan(instance, paths, seconds=seconds)
