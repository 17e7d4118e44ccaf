"""A named solver, and the one way in which its plans are asked for, checked and scored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from mofc.acting.solver import ActorSolver
from mofc.composition.parts import make_objectives
from mofc.evaluation.legs import solve_each
from mofc.evaluation.scoring import score, validate
from mofc.interfaces.objective import Objective
from mofc.interfaces.solver import Request, Solver
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan
from mofc.problem.preference import Preference


@attrs.frozen(eq=False)
class Contender:
    """A solver under the name that results show."""

    name: str
    solver: Solver
    terms: Mapping[str, Any] = attrs.Factory(dict)
    """The fields of a request that are its own, such as `shield`."""
    siblings: Sequence[Solver] = ()
    """The same policy trained from other seeds. A suite runs them all, and gives one row."""

    @property
    def acts(self) -> bool:
        return isinstance(self.solver, ActorSolver)

    def other_seeds(self) -> list[Contender]:
        return [attrs.evolve(self, solver=solver, siblings=()) for solver in self.siblings]

    def adapt(self, request: Request) -> Request:
        return attrs.evolve(request, **self.terms)

    @property
    def definitions(self) -> Mapping[str, Objective]:
        """The objectives that it brings its own options for: those of a policy's recipe."""
        return self.solver.definitions if isinstance(self.solver, ActorSolver) else {}

    @property
    def baseline(self) -> str:
        return self.solver.baseline if isinstance(self.solver, ActorSolver) else ""

    def plans(
        self, instances: Sequence[Instance], request: Request, objectives: Mapping[str, Objective]
    ) -> Iterator[Plan]:
        """Valid plans, scored on `objectives`, whatever the solver itself optimises."""
        return (score(plan, objectives) for plan in self.unscored(instances, request))

    def unscored(self, instances: Sequence[Instance], request: Request) -> Iterator[Plan]:
        return self.checked(solve_each(self.solver, instances, self.served(request)), request)

    def served(self, request: Request) -> Request:
        """The request as the solver gets it, weighing only the objectives that it optimises."""
        request, own = self.adapt(request), self.solver.objectives
        weights = [request.preference.get(name, 0) for name in own]
        served = Preference.parse(weights, own) if any(weights) else self.solver.preference
        return attrs.evolve(request, preference=served)

    def checked(self, plans: Iterable[Plan], request: Request) -> Iterator[Plan]:
        """The solver's answers to a request, validated, and saying what was asked."""
        wanted, own = self.adapt(request).preference, self.solver.objectives
        ignored = tuple(name for name, weight in wanted.items() if weight and name not in own)
        for plan in plans:
            plan = attrs.evolve(plan, solver=self.name, preference=wanted, ignored=ignored)
            validate(plan)
            yield plan


def shared_objectives(
    names: Sequence[str], contenders: Sequence[Contender]
) -> dict[str, Objective]:
    """One definition of each objective for all: the first policy's options, or the defaults."""
    defined = {k: v for contender in reversed(contenders) for k, v in contender.definitions.items()}
    return {name: defined.get(name, default) for name, default in make_objectives(names).items()}
