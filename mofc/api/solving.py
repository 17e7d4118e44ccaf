"""Loading any solver, and solving one instance with it."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mofc.acting.solver import ActorSolver
from mofc.composition.parts import make
from mofc.composition.registry import registry
from mofc.composition.shipped import policy_path
from mofc.errors import InputError, unknown
from mofc.evaluation.contender import Contender, shared_objectives
from mofc.evaluation.scoring import GRID
from mofc.interfaces.solver import Request, Solver
from mofc.problem.instance import Instance
from mofc.problem.plan import Plan
from mofc.problem.preference import Preference, PreferenceLike
from mofc.training.folder import RunFolder
from mofc.training.sweep_folder import SweepFolder

type SolverLike = Solver | str | os.PathLike[str]


def load(solver: SolverLike, /, **options: Any) -> Solver:
    """A solver from its name and options, or a policy from its name, file or run's folder."""
    if isinstance(solver, Solver):
        return solver
    if solver in registry().entries["solver"]:
        return make("solver", str(solver), options)
    if solver in registry().entries["actor"]:
        return ActorSolver(make("actor", str(solver), options), make("environment", GRID))
    path = locate_policy(solver)
    if options:
        raise InputError(f"A trained policy takes no options. Leave out {', '.join(options)}.")
    from mofc.training.policy_file import load_policy

    return load_policy(path)


def locate_policy(policy: str | os.PathLike[str]) -> Path:
    """The file of a shipped policy, of a run, or of a sweep's best trial."""
    if policy in registry().entries["policy"]:
        return policy_path(str(policy))
    if not (path := Path(policy)).exists():
        if str(policy) in registry().entries["recipe"]:
            raise InputError(
                f"{str(policy)!r} is a recipe, and has no trained policy here. Run "
                f"`mofc train --recipe {policy}`, then give the run's folder."
            )
        raise unknown("solver, run folder or policy file", str(policy), registry().solvers())
    if not path.is_dir():
        return path
    run = RunFolder(SweepFolder(path).best() if SweepFolder(path).exists else path)
    if not run.policy.exists():
        raise InputError(f"{path} holds no {run.policy.name}. Give the folder of a run.")
    return run.policy


def contenders(solvers: Iterable[SolverLike]) -> list[Contender]:
    """One for each solver, but for a sweep's folder one for each variant, with all its seeds."""
    found = []
    for solver in solvers:
        if isinstance(solver, Solver) or not (sweep := SweepFolder(Path(solver))).exists:
            found.append(contender(solver))
            continue
        for variant, runs in sweep.finished().items():
            first, *others = map(load, runs)
            found.append(Contender(f"{sweep.path.name} {variant}".strip(), first, siblings=others))
    return found


def contender(solver: SolverLike) -> Contender:
    """A loaded solver with its name: as the user gave it, or as it is registered."""
    if not isinstance(solver, Solver):
        return Contender(os.fspath(solver), load(solver))
    part = solver.actor if isinstance(solver, ActorSolver) else solver
    return Contender(registry().name_of(type(part)), solver)


def solve(
    instance: Instance,
    solver: SolverLike = "lacam",
    *,
    preference: PreferenceLike | None = None,
    objectives: Sequence[str] | None = None,
    time_limit: float = 10,
    seed: int = 0,
    shield: bool = True,
    report: Callable[[str], None] | None = None,
    stop: threading.Event | None = None,
) -> Plan:
    """Plan for an instance. The plan is validated, and scored on time, flowtime and `objectives`.

    `preference` follows the order of `objectives`, which default to the solver's own. `report`
    gets lines of progress, and setting `stop` ends the search as the time limit would.
    """
    entrant = contender(solver)
    wanted = resolve_preference(preference, objectives, entrant.solver.preference)
    names = list(dict.fromkeys([*wanted, *entrant.solver.objectives, "time", "flowtime"]))
    request = Request(
        wanted, time_limit, seed, shield, report or (lambda news: None), stop or threading.Event()
    )
    return next(entrant.plans([instance], request, shared_objectives(names, [entrant])))


def resolve_preference(
    given: PreferenceLike | None, objectives: Sequence[str] | None, default: Preference
) -> Preference:
    """The caller's preference over the caller's objectives, with `default` for what is missing."""
    if objectives is None and given is not None:
        given = Preference.read(given)
        extra = (
            [name for name in given if name not in default] if isinstance(given, Mapping) else []
        )
        objectives = [*default, *extra]
    names = tuple(objectives or default)
    shared_objectives(names, [])
    return (
        default if given is None and names == default.objectives else Preference.parse(given, names)
    )
