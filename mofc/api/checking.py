"""Judging a plan by its paths alone, whoever made it."""

import itertools
import logging
from collections.abc import Sequence

import attrs

from mofc.api.solving import resolve_preference
from mofc.composition.registry import registry
from mofc.evaluation.definitions import objectives_of
from mofc.evaluation.scoring import score
from mofc.problem.plan import Plan
from mofc.problem.preference import Preference, PreferenceLike
from mofc.problem.validator import MAX_FAULTS, Fault, find_faults

log = logging.getLogger("mofc")

USUAL = ("time", "flowtime", "formation")


@attrs.frozen(eq=False)
class Verdict:
    """What `check` found."""

    plan: Plan
    """With none of the solver's claims, and, if it is valid, with figures worked out afresh."""
    faults: tuple[Fault, ...] = ()
    """In order of time, up to 1,000."""
    more_faults: bool = False
    swapped: bool = False
    """Whether the plan has faults, but would have none with x and y exchanged."""

    @property
    def valid(self) -> bool:
        return not self.faults


def check(
    plan: Plan,
    *,
    preference: PreferenceLike | None = None,
    objectives: Sequence[str] | None = None,
) -> Verdict:
    """Validate a plan and score it on time, flowtime, formation and its preference's objectives.

    `preference` follows the order of `objectives`, which default to those that the plan weighs
    against each other, or else to time and formation. Objectives have the plan's own options.
    """
    wanted = _own_preference(plan)
    if preference is not None or objectives is not None:
        default = wanted if wanted and len(wanted) > 1 else Preference.parse(None, USUAL[::2])
        wanted = resolve_preference(preference, objectives, default)
    plan = attrs.evolve(plan, guarantee="none", figures={}, lower_bounds={}, preference=wanted)
    faults = tuple(itertools.islice(find_faults(plan.instance, plan.paths), MAX_FAULTS + 1))
    if faults:
        mirrored = (plan.paths[0, :, ::-1] == plan.instance.starts).all()
        swapped = bool(mirrored) and not any(find_faults(plan.instance, plan.paths[..., ::-1]))
        return Verdict(plan, faults[:MAX_FAULTS], len(faults) > MAX_FAULTS, swapped)
    names = dict.fromkeys([*USUAL, *(wanted or ())])
    return Verdict(score(attrs.evolve(plan, status="solved"), objectives_of(plan, names)))


def _own_preference(plan: Plan) -> Preference | None:
    missing = set(plan.preference or ()) - set(registry().names("objective"))
    if missing:
        log.warning(
            "The plan's preference is left out: it weighs %s, which no plugin provides.",
            ", ".join(map(repr, sorted(missing))),
        )
    return None if missing else plan.preference
