"""Putting a recipe's parts together, and refusing what would not fit the machine."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import psutil
import torch
from torch.nn.modules.module import register_module_parameter_registration_hook

from mofc.composition.recipe import Recipe
from mofc.errors import InputError, unknown
from mofc.interfaces.learner import Parts
from mofc.interfaces.network import Shapes
from mofc.interfaces.suite import random_stream

COPIES_OF_WEIGHTS = 8
"""With gradients, optimiser moments, a target, the best so far and working space."""


def choose_device(name: str) -> str:
    if name not in ("auto", "cpu", "cuda"):
        raise unknown("device", name, ("auto", "cpu", "cuda"))
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError(
            "The device is cuda, but torch finds no CUDA GPU. "
            "Use --device cpu, or install a CUDA build of torch."
        )
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


def parts_of(recipe: Recipe, shapes: Shapes) -> Parts:
    kinds = ("encoder", "communicator", "critic", "scalarizer")
    made = {kind: recipe.make(kind) for kind in kinds}
    return Parts(**made, objectives=recipe.objectives, shapes=shapes)


def assemble(recipe: Recipe, start: Mapping[str, torch.Tensor] | None = None) -> Parts:
    """The recipe's parts, tried on one world. Raises InputError if they cannot be trained."""
    environment, learner = recipe.make("environment"), recipe.make("learner")
    schedule = recipe.training
    needed = environment.memory_needed(schedule.worlds + schedule.validation_episodes)
    _check_memory(
        needed, "training.worlds, training.validation_episodes or the environment's sizes"
    )
    worlds = environment.build(recipe.make_objectives(), 1, random_stream("calibration"))
    observation = recipe.make("encoder").observation(worlds)
    needed += learner.memory_needed(observation)
    _check_memory(needed, "the learner's replay or batch")
    sizes = {key: array.shape[2:] for key, array in observation.items()}
    parts = parts_of(recipe, Shapes(sizes, int(worlds.action_space.n), len(recipe.objectives)))
    with weights_that_fit(beside=needed):
        policy = learner.policy(parts)
    try:
        if start is not None:
            policy.load_state_dict(start)
    except (RuntimeError, KeyError) as error:
        raise InputError(
            f"The policy {recipe.start} does not fit the recipe {recipe.name} "
            f"({str(error).splitlines()[-1].strip()[:200]}). Leave out --recipe to keep the "
            "policy's own, and change no part's size and no objective."
        ) from None
    return parts


@contextmanager
def weights_that_fit(beside: int = 0) -> Iterator[None]:
    """Refuse a network that is too large, before its weights are filled in."""
    needed = beside

    def count(module: torch.nn.Module, name: str, weights: torch.Tensor | None) -> None:
        nonlocal needed
        needed += 0 if weights is None else COPIES_OF_WEIGHTS * weights.nbytes
        _check_memory(needed, "the widths of the layers")

    with register_module_parameter_registration_hook(count):
        try:
            yield
        except RuntimeError as error:
            raise InputError(
                f"The network cannot be built from these parts: {str(error).splitlines()[0]}. "
                "Check that they fit each other, and that the layers fit in memory."
            ) from error


def _check_memory(needed: int, remedy: str) -> None:
    if needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"This needs about {needed / 1e9:,.1f} GB of memory, but {free / 1e9:,.1f} GB is free. "
            f"Reduce {remedy}."
        )
