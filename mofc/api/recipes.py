"""From what the caller gives to the recipe of a new run."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mofc.api.files import read_map
from mofc.api.solving import locate_policy
from mofc.composition.recipe import Recipe
from mofc.composition.recipe_file import read_recipe
from mofc.composition.sites import pack_map
from mofc.errors import InputError
from mofc.problem.map import Map
from mofc.training.policy_file import read_policy


def recipe_changes(settings: Mapping[str, Any] | None, **given: Any) -> dict[str, Any]:
    """The settings, and on top of them the options that are not None."""
    given = {key: value for key, value in given.items() if value is not None}
    if given.keys() >= {"steps", "minutes"}:
        raise InputError("Both steps and minutes are given. Give one budget.")
    return {**(settings or {}), **given}


def new_recipe(
    recipe: str | os.PathLike[str] | None,
    changes: Mapping[str, Any],
    maps: Sequence[str | os.PathLike[str] | Map],
    start: str | os.PathLike[str] | None,
) -> Recipe:
    """Without a recipe, it is that of the policy to `start` from."""
    notes: dict[str, Any] = {"start": "" if start is None else Path(start).name or "policy"}
    if maps:
        sites = (site if isinstance(site, Map) else read_map(Path(site)) for site in maps)
        notes["sites"] = [pack_map(site.obstacles) for site in sites]
    if recipe is not None:
        return read_recipe(recipe, {**changes, **notes})
    if start is None:
        raise InputError("Give --recipe, such as mfc-eq, or --from with a policy.")
    return read_recipe(read_policy(locate_policy(start))[0], {**changes, **notes})
