"""Any parts train together or are refused with a reason, and every learner learns."""

import itertools

import numpy as np
import pytest
import torch

import mofc
from mofc.acting.driver import Driver
from mofc.acting.rollout import roll_out
from mofc.composition.recipe_file import read_recipe
from mofc.training.assembly import assemble

LEARNERS = ["envelope", "sac", "dqn", "actor-critic"]
ENCODERS = ["formation", "heuristic-attention", "guidance", "goal-direction", "mlp"]
QUICK = {
    "envelope": {"dice.pull": 0},
    "sac": {"batch": 48, "sequence": 2},
    "actor-critic": {"imitation": 0, "rollout": 1, "discount": 0.5, "memory.cell": "none"},
    "reptile": {"inner": {"name": "dqn", "batch": 8, "memory": {"cell": "none"}}},
}
SMALL = {"environment": "mapf", "environment.side": 7, "environment.density": 0.1}


def trained(settings, worlds, steps):
    """The learning, its recipe and its losses."""
    recipe, rng = read_recipe("mfc-eq", SMALL | settings), np.random.default_rng(0)
    parts, ones = assemble(recipe), np.ones(len(recipe.objectives))
    playing = recipe.make("environment").build(recipe.make_objectives(), worlds, rng)
    setting = mofc.Setting(
        parts.encoder.observation(playing), recipe.weights, ones, ones, rng, "cpu"
    )
    torch.manual_seed(0)
    learning = recipe.make("learner").start(parts, setting)
    driver, losses = Driver(learning.explorer, playing), []
    for step in range(steps):
        transition = driver.step(learning.preferences)
        losses.append(learning.learn(transition, step / steps).get("loss"))
        driver.restart(transition.outcome.ended)
    return learning, recipe, [loss for loss in losses if loss is not None]


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_combination_trains_or_is_refused_with_its_reason(learner):
    communicators, critics = (mofc.registry().names(kind) for kind in ("communicator", "critic"))
    fitting = 0
    for encoder, communicator, critic in itertools.product(ENCODERS, communicators, critics):
        parts = {"encoder": encoder, "communicator": communicator, "critic": critic}
        settings = parts | {"learner": learner, "environment.agents": [2, 4]}
        if learner != "actor-critic":
            settings["learner.batch"] = 2
        try:
            _, _, losses = trained(settings, 2, {"envelope": 16, "actor-critic": 9}.get(learner, 6))
        except mofc.InputError as refusal:
            assert " needs " in str(refusal), parts
            assert (communicator, critic) != ("gcn", "dueling"), parts
        else:
            assert losses and np.isfinite(losses).all(), parts
            fitting += 1
    assert fitting >= 30


@pytest.mark.parametrize("learner", [*LEARNERS, "reptile"])
def test_each_learner_learns_to_walk_home(learner):
    settings = {"learner": learner, "encoder": "mlp", "encoder.view": 3, "critic": "dueling"}
    settings |= {"objectives": ["time"], "environment.agents": 1, "environment.shield": False}
    settings |= {f"learner.{key}": value for key, value in QUICK.get(learner, {}).items()}

    def success(steps):
        learning, recipe, _ = trained(settings, 64, steps)
        rng = np.random.default_rng(1)
        worlds = recipe.make("environment").build(recipe.make_objectives(), 100, rng)
        return roll_out(learning.policy, worlds, recipe.weights).solved.mean()

    assert success(0) < 0.4
    assert success(320) > 0.8


def test_the_teacher_of_a_formation_is_followed():
    teacher = {
        "solver": "formation-search",
        "options": {"edits": 0, "exact": False},
        "seconds": 600,
    }
    imitation = {"weight": 1.0, "episodes": 1.0, "teacher": teacher}
    settings = {"environment.agents": 4, "learner.imitation": imitation, "learner.batch": 4}
    steps = trained(settings, 2, 20)[0].replay.latest(20)
    real = np.take_along_axis(steps["moves"], steps["chosen"][..., None], axis=3)[..., 0]
    taught = steps["label"] >= 0
    assert taught.mean() > 0.3
    assert (real == steps["label"])[taught].all()
