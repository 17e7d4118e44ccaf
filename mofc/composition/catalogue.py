"""What is installed, in words: for `mofc list`, `mofc show` and the reference."""

import inspect
import logging
from typing import Any

from mofc.composition.hooks import KINDS, plural
from mofc.composition.parts import describe_options
from mofc.composition.recipe_file import read_recipe, read_table
from mofc.composition.registry import registry
from mofc.composition.shipped import provenance, training_command
from mofc.errors import MofcError, unknown

log = logging.getLogger("mofc")


def list_parts(kind: str | None = None) -> dict[str, list[dict[str, str]]]:
    """By kind, each part's name, plugin and summary. A broken part is named and left out."""
    kinds = [one for one in KINDS if kind in (None, one, plural(one))]
    if not kinds:
        raise unknown("kind", str(kind), map(plural, KINDS))
    listed: dict[str, list[dict[str, str]]] = {}
    for one in kinds:
        listed[plural(one)] = []
        for name in registry().names(one):
            try:
                listed[plural(one)].append(_outline(one, name))
            except MofcError as error:
                log.warning("The %s %r is left out. %s", one, name, error)
    return listed


def describe(name: str) -> list[dict[str, Any]]:
    """Every part with this name: a recipe with its resolved TOML, any other with its options."""
    if name.endswith(".toml"):
        return [{"kind": "recipe", "name": name, "toml": read_recipe(name).to_toml()}]
    kinds = [kind for kind in KINDS if name in registry().entries[kind]]
    if not kinds:
        raise unknown("name", name, {known for kind in KINDS for known in registry().names(kind)})
    return [{"kind": kind, **_outline(kind, name), **_details(kind, name)} for kind in kinds]


def _outline(kind: str, name: str) -> dict[str, str]:
    summary = " ".join(_description(kind, name).split("\n\n")[0].split())
    return {"name": name, "plugin": registry().entries[kind][name].plugin, "summary": summary}


def _details(kind: str, name: str) -> dict[str, Any]:
    if kind == "recipe":
        return {"toml": read_recipe(name).to_toml()}
    if kind == "policy":
        return {**provenance(name), "command": training_command(name)}
    part = registry().get(kind, name)
    options = describe_options(part) if isinstance(part, type) else []
    return {"description": _description(kind, name), "options": options}


def _description(kind: str, name: str) -> str:
    if kind == "recipe":
        return str(read_table(name).get("description", ""))
    if kind == "policy":
        return provenance(name)["description"]
    part = registry().get(kind, name)
    return getattr(part, "description", None) or inspect.getdoc(part) or ""
