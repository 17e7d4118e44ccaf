"""Finding a suite by its name or its files, with the caller's options."""

import functools
import inspect
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mofc.api.suite_files import suite_of_files
from mofc.composition.registry import registry
from mofc.errors import InputError, unknown
from mofc.interfaces.suite import Suite
from mofc.problem.instance import MAX_AGENTS

MAX_STEP_LIMIT = 100_000


def get_suite(
    suite: str | os.PathLike[str],
    maps: str | os.PathLike[str] | None = None,
    agents: int | Sequence[int] | None = None,
    step_limit: int | None = None,
) -> Suite:
    if suite in registry().entries["suite"]:
        build = registry().get("suite", str(suite))
    elif suite and Path(suite).exists():
        build = functools.partial(suite_of_files, Path(suite))
    else:
        raise unknown("suite, file or folder", os.fspath(suite), registry().names("suite"))
    if step_limit is not None and not 0 < step_limit <= MAX_STEP_LIMIT:
        raise InputError(f"--step-limit is {step_limit}. Give 1 to {MAX_STEP_LIMIT:,} steps.")
    options = {
        "maps": None if maps is None else Path(maps),
        "agents": None if agents is None else _team_sizes(agents),
        "step_limit": step_limit,
    }
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - inspect.signature(build).parameters.keys():
        raise InputError(f"The suite {suite} takes no --{name.replace('_', '-')}. Leave it out.")
    return build(**given)


def suite_name(suite: str | os.PathLike[str]) -> str:
    """What results call it: its name, or the last part of its path."""
    return str(suite) if suite in registry().entries["suite"] else Path(suite).resolve().name


def _team_sizes(agents: int | Sequence[int]) -> list[int]:
    sizes = np.unique(agents)
    if sizes.dtype.kind not in "iu" or not 0 < sizes[0] <= sizes[-1] <= MAX_AGENTS:
        raise InputError(f"--agents is {agents}. Give whole numbers from 1 to {MAX_AGENTS:,}.")
    return sizes.tolist()
