"""A policy as one safetensors file. Loading resolves installed names only, and runs no code."""

import json
import tomllib
import zlib
from collections.abc import Mapping
from pathlib import Path

import attrs
import safetensors.torch
from torch import Tensor

from mofc.acting.solver import ActorSolver
from mofc.composition.recipe import Recipe
from mofc.composition.registry import registry
from mofc.errors import InputError
from mofc.interfaces.network import Shapes
from mofc.storage import replacing
from mofc.training.assembly import parts_of, weights_that_fit

FORMAT = 1


def save_policy(
    path: Path,
    recipe: Recipe,
    shapes: Shapes,
    weights: Mapping[str, Tensor],
    training: Mapping[str, float],
) -> None:
    """`training` holds the `steps` and `seconds` that the run has spent."""
    # A file that gets shared holds neither the user's floor plans nor where the runs are kept.
    portable = attrs.evolve(recipe, sites=(), tracker={"name": recipe.tracker["name"]})
    metadata = {
        "mofc_format": str(FORMAT),
        "recipe": portable.to_toml(),
        "shapes": json.dumps(attrs.asdict(shapes)),
        "plugins": json.dumps(recipe.plugins()),
        "training": json.dumps(training),
    }
    tensors = {name: tensor.contiguous() for name, tensor in weights.items()}
    metadata["checksum"] = _checksum(tensors)
    with replacing(path) as file:
        file.write(safetensors.torch.save(tensors, metadata))


def load_policy(path: Path) -> ActorSolver:
    recipe, shapes, weights = read_policy(path)
    with weights_that_fit():
        policy = recipe.make("learner").policy(parts_of(recipe, shapes))
        policy.load_state_dict(weights)
    baseline = recipe.report.baseline if recipe.report.baseline in registry().solvers() else ""
    environment, objectives = recipe.make("environment"), recipe.make_objectives()
    return ActorSolver(policy, environment, objectives, recipe.weights, baseline)


def read_policy(path: Path) -> tuple[Recipe, Shapes, dict[str, Tensor]]:
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            metadata = file.metadata() or {}
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if int(metadata["mofc_format"]) > FORMAT:
            raise InputError(
                f"The policy {path} has format {metadata['mofc_format']}, and this mofc reads up "
                f"to {FORMAT}. Upgrade mofc."
            )
        if metadata["checksum"] != _checksum(weights):
            raise ValueError("its weights fail their checksum")
        registry().require(json.loads(metadata["plugins"]), f"The policy {path}")
        sizes = json.loads(metadata["shapes"])
        sizes["observation"] = {key: tuple(shape) for key, shape in sizes["observation"].items()}
        return Recipe.of(tomllib.loads(metadata["recipe"])), Shapes(**sizes), weights
    except InputError:
        raise
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is cut short, damaged or not a mofc policy ({error}). "
            "Copy it again, or give a run's folder or its policy.safetensors."
        ) from None


def _checksum(weights: Mapping[str, Tensor]) -> str:
    """safetensors has none, and damaged weights would load and act."""
    return str(zlib.crc32(b"".join(weights[name].numpy().tobytes() for name in sorted(weights))))
