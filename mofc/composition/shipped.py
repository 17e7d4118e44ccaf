"""Trained policies that plugins ship by name, as far as their files' headers tell."""

import json
import shlex
import tomllib
from pathlib import Path
from typing import Any

import safetensors

from mofc.composition.recipe import Recipe
from mofc.composition.recipe_file import read_recipe
from mofc.composition.registry import registry
from mofc.errors import PluginError


def policy_path(name: str) -> Path:
    return Path(registry().entries["policy"][name].target)


def provenance(name: str) -> dict[str, Any]:
    """A shipped policy's description and size, and its training `steps` and `seconds` if stored."""
    recipe, training = _header(name)
    summary = recipe.description
    if training:
        steps, minutes = training["steps"], training["seconds"] / 60
        summary += f" Trained for {steps:,} agent-steps in {minutes:.1f} minutes."
    return {"description": summary.strip(), "bytes": policy_path(name).stat().st_size, **training}


def departures(name: str) -> dict[str, Any]:
    """By dotted key, the policy's settings that differ from the installed recipe of its name."""
    stored, current = _header(name)[0].resolved().to_params(), read_recipe(name).to_params()
    return {
        key: stored.get(key)
        for key in stored | current
        if stored.get(key) != current.get(key)
        and key.partition(".")[0] not in ("name", "description", "report", "tracker")
    }


def training_command(name: str) -> str:
    """The command that trains the policy again; empty where no recipe has its name."""
    if name not in registry().entries["recipe"]:
        return ""
    words = ["mofc", "train", "--recipe", name]
    for key, value in departures(name).items():
        own_option = key in ("steps", "minutes", "seed")
        if value is not None and not (key == "steps" and _header(name)[0].minutes):
            text = json.dumps(value)
            words += [f"--{key}", text] if own_option else ["--set", f"{key}={text}"]
    return shlex.join(words)


def _header(name: str) -> tuple[Recipe, dict[str, float]]:
    try:
        with safetensors.safe_open(policy_path(name), framework="numpy") as file:
            metadata = file.metadata() or {}
        recipe = Recipe.of(tomllib.loads(metadata["recipe"]))
        return recipe, json.loads(metadata.get("training", "{}"))
    except (safetensors.SafetensorError, OSError, KeyError, ValueError) as error:
        raise PluginError(
            f"The policy {name!r}, {policy_path(name)}, cannot be read ({error}). "
            "Install its plugin again."
        ) from None
