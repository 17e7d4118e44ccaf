"""Shipped policies: found by name, and still what their recipes would train."""

import tomllib
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import mofc
from mofc.cli.app import app
from mofc.composition.recipe_file import read_recipe
from mofc.composition.registry import Registry
from mofc.composition.shipped import departures, provenance
from mofc.training.assembly import assemble
from mofc.training.policy_file import save_policy
from mofc_plugins.grid import generators, maps

BUNDLED = [name for name, e in mofc.registry().entries["policy"].items() if e.plugin == "mofc"]
BUDGET = {"steps", "minutes", "seed"}


def changes(name):
    """Beyond the budget and the seed, and how often the run validated or saved."""
    keys = departures(name).keys() - BUDGET
    return {key for key in keys if not key.startswith("training.") or key == "training.worlds"}


def solves_well(name):
    """The shield alone can get a poor policy home, so the cost counts too."""
    policy, rng, plans = mofc.load(name), np.random.default_rng(0), []
    for _ in range(4):
        if "formation" in policy.objectives:
            instance = generators.formation_instance(rng, 32, 10)
        else:
            instance = generators.scatter(rng, maps.random(rng, 24, 24, 0.1), 8, step_limit=128)
        plans.append(mofc.solve(instance, policy, time_limit=600))
    cost = sum(plan.figures["flowtime"] for plan in plans)
    bound = sum(plan.lower_bounds["flowtime"] for plan in plans)
    return all(plan.solved for plan in plans) and cost < 1.3 * bound


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_weights_are_small_and_fresh(name):
    facts = provenance(name)
    assert facts["bytes"] <= 3_000_000
    assert facts["steps"] > 0 and facts["seconds"] > 0
    assert not changes(name), f"The recipe has changed. Train {name} again."
    assert solves_well(name)


@pytest.fixture
def untrained(tmp_path, register):
    """Ships `mine`: a recipe, and random weights made with some of its settings changed."""

    def ship(**settings):
        recipe_file, policy_file = tmp_path / "mine.toml", tmp_path / "mine.safetensors"
        recipe_file.write_text('extends = "mfc-eq"\n[report]\nbaseline = "pibt"\n')
        recipe = read_recipe(recipe_file, settings)
        parts = assemble(recipe)
        torch.manual_seed(0)
        weights = recipe.make("learner").policy(parts).state_dict()
        save_policy(policy_file, recipe, parts.shapes, weights, {"steps": 12_000, "seconds": 90})
        register("recipe", "mine", recipe_file)
        register("policy", "mine", policy_file)

    return ship


def test_any_plugin_can_ship_a_policy(tmp_path):
    registry, hook = Registry(), mofc.hookimpl(lambda: {"mine": tmp_path})
    registry.add(SimpleNamespace(mofc_policies=hook), "theirs")
    assert registry.solvers() == ["mine"]


def test_stale_weights_are_caught(untrained):
    untrained(**{"learner.learning_rate": 0.123, "minutes": 3})
    assert changes("mine") == {"learner.learning_rate"}
    assert not solves_well("mine")


def test_a_shipped_policy_is_listed_shown_and_judged_beside_its_baseline(untrained):
    untrained(minutes=60, seed=2)
    listed = CliRunner().invoke(app, ["list", "policies", "--json"]).stdout
    assert "12,000 agent-steps in 1.5 minutes" in listed
    shown = CliRunner().invoke(app, ["show", "mine"]).stdout
    assert "# mofc train --recipe mine --seed 2 --minutes 60" in shown
    assert tomllib.loads(shown)["name"] == "mine"
    found = mofc.evaluate("mine", suite="rooms", agents=2, instances=1, tracker="none")
    assert [row.title for row in found.rows] == ["mine", "mine, no shield", "pibt", "lower bound"]
