"""One solver on some instances, judged by the suites' rules."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs
import numpy as np

from mofc.acting.solver import ActorSolver
from mofc.errors import InputError
from mofc.evaluation.contender import Contender
from mofc.evaluation.scoring import figures_of
from mofc.interfaces.objective import Objective
from mofc.interfaces.solver import Request
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan

TIMED_OUT = "ran out of time"


@attrs.frozen(eq=False)
class Trial:
    figures: dict[str, np.ndarray]
    """For each instance: `success`, the objectives, `seconds` and an actor's `blocked_share`."""
    troubles: collections.Counter[str]
    """How many instances it refused, by its reason, and on how many it ran out of time."""
    ignored: tuple[str, ...]


class Job(NamedTuple):
    contender: Contender
    instances: Sequence[Instance]
    request: Request
    objectives: Mapping[str, Objective]


def run_here(jobs: Iterable[Job], advance: Callable[[], None]) -> Iterator[Trial]:
    for _, group in itertools.groupby(jobs, _all_but_preference):
        alike = list(group)
        yield from _run_abreast(alike, advance) or (run_trial(job, advance) for job in alike)


def run_trial(job: Job, advance: Callable[[], None] = lambda: None) -> Trial:
    """Solve and score instances that share their sizes, and that each have a step limit."""
    troubles = collections.Counter[str]()
    return _judge(job, _attempts(job, troubles), troubles, advance)


def _all_but_preference(job: Job) -> tuple[int, int, bool]:
    return id(job.contender.solver), id(job.instances), job.contender.adapt(job.request).shield


def _run_abreast(jobs: Sequence[Job], advance: Callable[[], None]) -> list[Trial]:
    """One actor's jobs under several preferences, in lock-step. Empty if they must run apart."""
    solver, instances = jobs[0].contender.solver, jobs[0].instances
    if len(jobs) == 1 or type(solver) is not ActorSolver:  # A subclass may solve otherwise.
        return []
    requests = [job.contender.served(job.request) for job in jobs]
    tasks = [(instance, request.preference) for request in requests for instance in instances]
    shares = itertools.batched(solver.solve_under(tasks, requests[0]), len(instances), strict=True)
    try:
        return [
            _judge(job, job.contender.checked(plans, job.request), collections.Counter(), advance)
            for job, plans in zip(jobs, shares, strict=True)
        ]
    except InputError:
        return []


def _judge(
    job: Job,
    answers: Iterable[Plan],
    troubles: collections.Counter[str],
    advance: Callable[[], None],
) -> Trial:
    plans, (contender, instances, request, objectives) = [], job
    for plan in answers:
        if request.stop.is_set():
            raise KeyboardInterrupt
        if plan.status == "timeout":
            troubles[TIMED_OUT] += 1
        plans.append(plan)
        advance()
    charged = [_charged_to_limit(plan) for plan in plans]
    solved = np.array([plan.solved for plan in charged])
    figures = {"success": solved, **figures_of(charged, objectives)}
    if "flowtime" in figures:  # In a failure, even the agents that arrived are charged in full.
        limits = [plan.makespan for plan in charged]
        figures["flowtime"] = np.where(solved, figures["flowtime"], limits)
    if instances[0].errands is not None:
        figures["throughput"] = np.array([plan.throughput for plan in charged])
    figures["seconds"] = np.array([plan.seconds for plan in plans])
    if contender.acts:
        blocked = [plan.details.get("blocked_moves", 0) for plan in plans]
        moves = [max(1, plan.makespan * plan.instance.agents) for plan in plans]
        figures["blocked_share"] = np.divide(blocked, moves)
    return Trial(figures, troubles, max(plan.ignored for plan in plans))


def _attempts(job: Job, troubles: collections.Counter[str]) -> Iterator[Plan]:
    """A plan for each instance. Where the solver refuses one, the team stays on its starts."""
    done, instances = 0, job.instances
    try:
        for plan in job.contender.unscored(instances, job.request):
            done += 1
            yield plan
    except InputError as error:
        if len(instances) == 1:
            troubles[f"refused: {error}"] += 1
            yield Plan(instances[0], instances[0].starts[None], "failed")
            return
        for instance in instances[done:]:  # A batch does not say which of them it refused.
            yield from _attempts(job._replace(instances=[instance]), troubles)


def _charged_to_limit(plan: Plan) -> Plan:
    """A plan that fails, or overruns, is scored as far as the step limit, waiting where it ends."""
    limit = plan.instance.step_limit
    assert limit is not None
    if plan.solved and plan.makespan <= limit:
        return plan
    paths = plan.paths[np.minimum(np.arange(limit + 1), plan.makespan)]
    return attrs.evolve(plan, paths=paths, status="failed")
