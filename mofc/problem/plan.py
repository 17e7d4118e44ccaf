"""A solver's answer."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs
import numpy as np

from mofc.problem.instance import Instance
from mofc.problem.preference import Preference

type Status = Literal["solved", "timeout", "unsolvable", "failed"]
"""`unsolvable` is proved; `failed` means that an incomplete solver gave up."""


@attrs.frozen(eq=False)
class Plan:
    """Where every agent stands at every step, and how that was found."""

    instance: Instance
    paths: np.ndarray = attrs.field(repr=False)
    """int [steps + 1, agents, 2], as (row, col). Unless solved, as far as the solver got."""
    status: Status = "solved"
    guarantee: str = "none"
    """What the solver promises of this plan, such as "optimal sum of costs"."""
    lower_bounds: Mapping[str, float] = attrs.Factory(dict)
    """By objective, a figure that no plan can beat."""
    details: Mapping[str, Any] = attrs.Factory(dict)
    """What else the solver counted, as JSON values."""
    shield: bool | None = None
    """Whether a policy ran behind the collision shield; None for a planner."""
    solver: str = ""
    seconds: float = 0.0
    preference: Preference | None = None
    ignored: tuple[str, ...] = ()
    """The objectives that the preference weighs but the solver does not optimise."""
    figures: Mapping[str, float] = attrs.Factory(dict)
    """By objective, the cost summed over steps and averaged over agents."""

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def makespan(self) -> int:
        return len(self.paths) - 1

    @property
    def throughput(self) -> float:
        """In a lifelong task, the goals that the team reaches in a step."""
        arrivals = (self.paths == self.instance.goals_along(self.paths)).all(axis=2)[1:]
        return float(arrivals.sum() / max(self.makespan, 1))

    @property
    def sum_of_costs(self) -> int:
        """The steps of the agents' last arrivals, added up."""
        away = (self.paths != self.instance.final_goals).any(axis=2)
        settles = (away * np.arange(1, len(away) + 1)[:, None]).max(axis=0)
        return int(np.minimum(settles, self.makespan).sum())
