"""Reading a recipe from TOML: what it extends, then the file itself, then the caller's settings."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mofc.composition.parts import options_of
from mofc.composition.recipe import PARTS, Recipe
from mofc.composition.registry import registry
from mofc.errors import InputError, unknown


def read_recipe(
    source: str | os.PathLike[str] | Recipe, settings: Mapping[str, Any] | None = None
) -> Recipe:
    """The resolved recipe with a name or in a file. `settings` has dotted keys, as `--set` does."""
    table = options_of(source) if isinstance(source, Recipe) else read_table(source)
    # Parts are swapped first, so that the order of the settings does not matter.
    swaps_first = sorted((settings or {}).items(), key=lambda item: _is_option(item[0]))
    for key, value in swaps_first:
        for name in reversed(key.split(".")):
            value = {name: value}
        table = _extend(table, value)
    return Recipe.of(table).resolved()


def read_table(source: str | os.PathLike[str]) -> dict[str, Any]:
    """A recipe's values with those that it extends, as yet unchecked."""
    return _read(_locate(os.fspath(source), Path()), extending=())


def _is_option(key: str) -> bool:
    return key.removesuffix(".name") not in (*PARTS, "objectives")


def _locate(source: str, folder: Path) -> Path:
    if source in registry().entries["recipe"]:
        return Path(registry().entries["recipe"][source].target)
    if not (folder / source).is_file():
        raise unknown("recipe or recipe file", source, registry().names("recipe"))
    return folder / source


def _read(path: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in extending:
        raise InputError(f"The recipe {path} extends itself. Remove one `extends`.")
    try:
        table = {"name": path.stem, **tomllib.loads(path.read_text(encoding="utf-8-sig"))}
    except ValueError as error:
        raise InputError(f"The recipe {path} is not TOML in UTF-8: {error}.") from None
    if "extends" not in table:
        return _extend({}, table)
    base = _locate(str(table.pop("extends")), path.parent)
    return _extend(_read(base, (*extending, path.resolve())), table)


def _extend(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes`. What belonged to a replaced part, budget or objective is dropped."""
    kept, changes = dict(base), dict(changes)
    options = changes.get("objective", {})
    if not isinstance(options, Mapping) or not all(
        isinstance(v, Mapping) for v in options.values()
    ):
        raise InputError(
            "`objective` holds options, as in objective.turns.penalty=2. "
            "To choose the objectives, set `objectives`."
        )
    for kind in PARTS:
        if kind in changes and not isinstance(changes[kind], Mapping):
            changes[kind] = {"name": changes[kind]}
        if (name := changes.get(kind, {}).get("name")) and name != kept.get(kind, {}).get("name"):
            kept.pop(kind, None)
    if isinstance(changes.get("objectives"), str):
        changes["objectives"] = [name.strip() for name in changes["objectives"].split(",")]
    if (objectives := changes.get("objectives")) and objectives != kept.get("objectives"):
        kept.pop("preference", None)
        kept["objective"] = {k: v for k, v in kept.get("objective", {}).items() if k in objectives}
    if "steps" in changes:
        kept.pop("minutes", None)
    if "preference" in changes:
        kept.pop("preference", None)
    return _merge(kept, changes)


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if both else value
    return merged
