"""Ways out of loops and stand-offs."""

import attrs
import numpy as np
import pytest

from mofc_plugins.grid.generators import formation_instance
from mofc_plugins.grid.views import slopes
from mofc_plugins.learners.dice import Dice
from tests.grid.worlds import load, prefer
from tests.learning.networks import floor, untrained

WALLED_IN = [(0, 2), (1, 2), (2, 1), (2, 3), (3, 2)], [(2, 2), (1, 2), (2, 1), (2, 3), (3, 2)]
FACE_TO_FACE = [(2, 2), (2, 3)], [(2, 3), (2, 2)]


def arrives(task, dice):
    """Whether agents that head straight for their goals get there, without the shield."""
    worlds = floor(*task, side=6)
    steps = (worlds.step(dice.roll(worlds) - slopes(worlds.board)) for _ in range(250))
    return any(outcome.terminated[0] for outcome in steps)


@pytest.mark.parametrize("task", [WALLED_IN, FACE_TO_FACE])
def test_restless_agents_end_a_stand_off(task):
    assert not arrives(task, Dice(pull=0.3))
    assert arrives(task, Dice(pull=0.3, restless=0.4))


def test_an_agent_ahead_of_its_slot_may_wait():
    starts = [(0, 0), (2, 3), (4, 3), (6, 3), (8, 12)]
    worlds = floor(starts, [(row, 20) for row, _ in starts])
    for _ in range(2):
        worlds.step(prefer([[0, 4, 4, 4, 0]]))
    onward = Dice(pull=1, calm=0, ahead=0.25).roll(worlds)[0, :, 4]
    assert onward.tolist() == [2, 0, 0, 0, 0.5]


@pytest.mark.parametrize(("critic", "matters"), [("dueling", False), ("mean-field", True)])
def test_shared_dice_matter_only_to_a_consensus(critic, matters):
    policy, rng = untrained("mfc-eq", critic=critic), np.random.default_rng(0)
    worlds = load([formation_instance(rng, 24, 10) for _ in range(8)], True, policy.objectives)
    for _ in range(6):
        worlds.step(prefer(rng.integers(5, size=(8, 10))))
    seen, found = policy.observe(worlds), []
    assert len(np.unique(seen["moves"][:, 0], axis=0)) > 1
    seen["dice"] *= 100
    for shared in (False, True):
        policy.dice = attrs.evolve(policy.dice, shared=shared)
        found.append(policy.score(seen, np.full((8, 2), 0.5), None)[0])
    assert np.allclose(*found, atol=1e-2) != matters
