import itertools

import numpy as np
import pytest

import mofc

OBJECTIVES = ("time", "formation")
OPEN = np.zeros((3, 3), dtype=bool)


@pytest.mark.parametrize(
    "given",
    ["0.3,0.7", " 3 , 7 ", "formation=0.7, time=0.3", (0.3, 0.7), {"time": 30, "formation": 70}],
)
def test_a_preference_reads_the_same_in_every_spelling(given):
    assert dict(mofc.Preference.parse(given, OBJECTIVES)) == {"time": 0.3, "formation": 0.7}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("1", "1 weight"),
        ("1,2,3", "3 weight"),
        ("-1,2", "negative"),
        ("nan,1", "not finite"),
        ("0,0", "all zero"),
        ("a,b", "not a number"),
        ("tme=1", "Did you mean 'time'"),
        ("time=1,time=2", "twice"),
        ("time=1,2", "unnamed"),
    ],
)
def test_a_bad_preference_names_its_fault(given, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.Preference.parse(given, OBJECTIVES)


@pytest.mark.parametrize(
    ("obstacles", "starts", "goals", "cause"),
    [
        (OPEN, [[0, 0], [0, 0]], [[1, 1], [2, 2]], "also the start of agent 0"),
        (OPEN, [[0, 0]], [[-1, 1]], "off the map"),
        (np.eye(3), [[0, 1]], [[1, 1]], "on an obstacle"),
        (OPEN, [[0, 0]], [[1, 1], [2, 2]], "1 starts and 2 goals"),
        (OPEN, [[0.5, 0]], [[1, 1]], "whole numbers"),
        (OPEN * 0.0 + 0.5, [[0, 0]], [[1, 1]], "other than 0 and 1"),
        (np.zeros((1, mofc.MAX_SIDE + 1)), [[0, 0]], [[0, 1]], "limit"),
    ],
)
def test_a_bad_instance_names_its_fault(obstacles, starts, goals, cause):
    with pytest.raises(mofc.InputError, match=cause):
        mofc.Instance(obstacles, starts, goals)


def test_the_validator_agrees_with_the_rules_on_every_joint_move():
    obstacles = np.array([[0, 0, 1], [0, 0, 0]], dtype=bool)
    starts = np.array([[0, 0], [0, 1], [1, 1], [1, 0]])
    instance, legal = mofc.Instance(obstacles, starts, starts), 0
    for actions in itertools.product(range(5), repeat=4):
        after = starts + mofc.MOVES[list(actions)]
        cells, before = list(map(tuple, after)), list(map(tuple, starts))
        pairs = itertools.combinations(range(4), 2)
        allowed = (
            all(0 <= row < 2 and 0 <= col < 3 and not obstacles[row, col] for row, col in cells)
            and len(set(cells)) == 4
            and not any(cells[i] == before[j] and cells[j] == before[i] for i, j in pairs)
        )
        faults = list(mofc.find_faults(instance, np.stack([starts, after]), finished=False))
        assert allowed == (not faults), actions
        legal += allowed
    assert legal > 3  # waiting, both rotations, and following through the free cell


def test_a_fault_names_its_step_agents_and_cell():
    instance = mofc.Instance(OPEN, [[0, 0], [0, 2]], [[2, 2], [0, 0]])
    paths = np.array([[[0, 0], [0, 2]], [[0, 1], [0, 1]], [[2, 1], [0, 0]]])
    assert list(mofc.find_faults(instance, paths)) == [
        mofc.Fault("vertex", 1, (0, 1), (0, 1)),
        mofc.Fault("jump", 2, (0,), (2, 1)),
        mofc.Fault("goal", 2, (0,), (2, 1)),
    ]
