"""The options that a plan's objectives were scored under. They travel in its details."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from mofc.composition.parts import make_objectives, options_of
from mofc.errors import InputError
from mofc.interfaces.objective import Objective
from mofc.problem.plan import Plan

KEY = "objective"


def with_options(plan: Plan, objectives: Mapping[str, Objective]) -> Plan:
    """The plan with a note of each option that is not at its default."""
    noted = options_in(plan) | {name: _changed(part) for name, part in objectives.items()}
    noted = {name: options for name, options in noted.items() if options}
    others = {key: value for key, value in plan.details.items() if key != KEY}
    return attrs.evolve(plan, details={**others, KEY: noted} if noted else others)


def options_in(plan: Plan) -> dict[str, dict[str, Any]]:
    noted = plan.details.get(KEY, {})
    if not isinstance(noted, dict) or not all(isinstance(each, dict) for each in noted.values()):
        raise InputError(f'"{KEY}" in the plan\'s details must hold options by objective.')
    return noted


def objectives_of(
    plan: Plan, names: Iterable[str], beside: Sequence[Plan] = ()
) -> dict[str, Objective]:
    """Objectives as the plan was scored on them, or else as the first of those `beside` it was."""
    options: dict[str, dict[str, Any]] = {}
    for each in reversed([plan, *beside]):
        options |= {name: {} for name in each.figures} | options_in(each)
    return make_objectives(names, options)


def spell_options(plan: Plan) -> list[str]:
    noted = options_in(plan).items()
    return [f"{name}.{key}={value}" for name, options in noted for key, value in options.items()]


def _changed(objective: Objective) -> dict[str, Any]:
    if not (options := options_of(objective)):
        return {}
    try:
        defaults = options_of(type(objective)())
    except TypeError:  # It has an option without a default.
        return options
    return {key: value for key, value in options.items() if defaults.get(key) != value}
