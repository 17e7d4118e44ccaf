"""Untrained networks on drawn worlds."""

import numpy as np
import torch

import mofc
from mofc.composition.recipe_file import read_recipe
from mofc.training.assembly import assemble


def untrained(name, **settings):
    """A recipe's policy, with every weight random, as some begin at zero."""
    recipe = read_recipe(name, {key.replace("__", "."): value for key, value in settings.items()})
    torch.manual_seed(0)
    policy = recipe.make("learner").policy(assemble(recipe))
    for weights in policy.parameters():
        weights.data += 0.1 * torch.randn_like(weights)
    return policy


def floor(starts, goals, side=32, obstacles=()):
    blocked = np.zeros((side, side), dtype=bool)
    for cell in obstacles:
        blocked[cell] = True
    return worlds_of(mofc.Instance(blocked, starts, goals))


def worlds_of(instance, **rewards):
    environment = mofc.make("environment", "mapf", {"rewards": rewards})
    return environment.load([instance], {"time": mofc.make("objective", "time")}, 0, shield=False)


def scores(policy, worlds):
    """[A, actions], before any dice."""
    return policy.decide(policy.observe(worlds), np.ones((1, 1)), None).scores[0]
