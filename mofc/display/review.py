"""What is known of a plan before it is shown: its faults, and its costs over time."""

import itertools
from collections.abc import Mapping

import attrs
import numpy as np

from mofc.evaluation.definitions import spell_options, with_options
from mofc.evaluation.scoring import step_costs
from mofc.interfaces.objective import Objective
from mofc.problem.plan import Plan
from mofc.problem.validator import MAX_FAULTS, Fault, find_faults

MAX_PLANS = 9


@attrs.frozen(eq=False)
class Review:
    """A plan that has been validated and replayed, whatever its file claims."""

    plan: Plan
    """With the replay's figures."""
    faults: list[Fault]
    """The first MAX_FAULTS."""
    more_faults: bool
    costs: dict[str, np.ndarray]
    """By objective, the team's mean cost at each step before the first illegal one."""

    @property
    def figures(self) -> Mapping[str, float]:
        """Only a finished, valid plan has any to show: a part of one would look cheap."""
        return self.plan.figures if self.plan.solved and not self.faults else {}

    @property
    def spelled_figures(self) -> dict[str, str]:
        return {
            name: f"{value:.3g}" if abs(value) < 1 else f"{round(value, 2):,.12g}"
            for name, value in self.figures.items()
        }

    @property
    def verdict(self) -> str:
        if not self.faults:
            return self.plan.status
        count = len(self.faults)
        return f"{'over ' * self.more_faults}{count:,} fault{'s' * (count > 1)}"


def review(plan: Plan, objectives: Mapping[str, Objective]) -> Review:
    """Validate a plan, and score it as far as it is legal. With no objectives, keep its figures."""
    found = find_faults(plan.instance, plan.paths, finished=plan.solved)
    faults = list(itertools.islice(found, MAX_FAULTS))
    legal = next((fault.step for fault in faults if fault.kind != "goal"), len(plan.paths))
    if legal and objectives:
        costs = step_costs(attrs.evolve(plan, paths=plan.paths[:legal]), objectives)
    else:
        costs = {name: np.zeros(0) for name in objectives}
    figures = {name: float(cost.sum()) for name, cost in costs.items()} or plan.figures
    plan = with_options(attrs.evolve(plan, figures=figures), objectives)
    return Review(plan, faults, any(found), costs)


def conditions(plan: Plan) -> list[str]:
    """What a caption says of how the plan was made."""
    notes = []
    if plan.preference is not None and len(plan.preference) > 1:
        notes.append("preference " + ",".join(f"{w:.2g}" for w in plan.preference.weights))
    if plan.shield is not None:
        notes.append("shield on" if plan.shield else "shield off")
    return notes + spell_options(plan)
