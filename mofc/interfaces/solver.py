"""Solver: instance, preference and deadline → plan."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import attrs

from mofc.errors import InputError
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan
from mofc.problem.preference import Preference


@attrs.define
class Deadline:
    """A time limit that starts when it is made. Setting `stop` ends it at once."""

    seconds: float
    stop: threading.Event = attrs.Factory(threading.Event)
    started: float = attrs.Factory(time.perf_counter)

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    @property
    def remaining(self) -> float:
        return 0.0 if self.stop.is_set() else max(0.0, self.seconds - self.elapsed)

    @property
    def expired(self) -> bool:
        return self.remaining == 0


@attrs.frozen
class Request:
    """What the caller asks of a solver, beside the instance."""

    preference: Preference
    time_limit: float = 10.0
    """Seconds for each instance."""
    seed: int = 0
    shield: bool = True
    """Whether a policy's moves pass through the collision shield."""
    report: Callable[[str], None] = lambda news: None
    """Takes a line of progress, such as the cost of a better plan."""
    stop: threading.Event = attrs.Factory(threading.Event)
    """Set to make the solver return what it has, as at the time limit."""

    def __attrs_post_init__(self) -> None:
        if not self.time_limit > 0:
            raise InputError(f"The time limit is {self.time_limit}. Give it in seconds, above 0.")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed is {self.seed}. Give a whole number from 0 to 2**63 - 1.")

    def deadline(self) -> Deadline:
        return Deadline(self.time_limit, self.stop)


class Solver(ABC):
    """Turns an instance into a plan. Planners and policies are both solvers."""

    follows_changes: ClassVar[bool] = False
    """Whether it follows an instance's `changes` itself. Otherwise it is asked again at each."""
    runs_errands: ClassVar[bool] = False
    """Whether it takes lifelong tasks."""

    @property
    @abstractmethod
    def objectives(self) -> tuple[str, ...]:
        """The objectives that it optimises, in the order of a preference's weights."""

    @property
    def preference(self) -> Preference:
        """The preference to use when the caller gives none."""
        return Preference.parse(None, self.objectives)

    @abstractmethod
    def solve(self, instance: Instance, request: Request) -> Plan:
        """Plan within the time limit. The caller validates and scores the result."""

    def front(self, instance: Instance, time_limit: float = 60.0) -> list[Plan]:
        """A plan for each point of the Pareto front, from a solver that can list them all."""
        return []

    def controller(self, instance: Instance, **options: Any) -> Any:
        """A `Controller`, to move the team step by step in the caller's own loop.

        The options are `preference`, `following` and `seed`.
        """
        raise InputError(
            f"{type(self).__name__} plans whole trips. For a controller, load a policy, pibt or "
            "formation-rule."
        )

    def solve_many(self, instances: Sequence[Instance], request: Request) -> Iterator[Plan]:
        """One plan for each instance, in order. Override it to solve them as a batch."""
        return (self.solve(instance, request) for instance in instances)
