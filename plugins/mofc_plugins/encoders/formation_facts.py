"""What an agent in a formation knows beyond its view, as numbers of about unit size."""

import numpy as np

import mofc
from mofc_plugins.grid.graph import DOWN, NOBODY, RIGHT
from mofc_plugins.grid.heading import Heading
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.track import is_blocked
from mofc_plugins.grid.views import SEEN_MOVES, TURNED_MOVES, TURNS
from mofc_plugins.grid.worlds import GridWorlds

FAR = 4
"""Larger offsets look like this one, so that a lost agent sees nothing that it never trained on."""

ONE_HOT = np.eye(len(mofc.MOVES), dtype=np.float32)


def facing(course: Heading, anchor: np.ndarray) -> np.ndarray:
    """int (W,), the turn in which the track leads right, and then down.

    Every team then seems to travel the same way, so what is learnt in one direction holds in all.
    """
    route = mofc.MOVES[course.routes[np.arange(len(anchor)), course.regrets.argmin(axis=1)]]
    onward = route.sum(axis=1) - 0.5 * np.sign(anchor)
    right, down = (mofc.MOVES @ TURNS)[:, [RIGHT, DOWN]].swapaxes(0, 1)
    return (100 * route[:, 0] @ right.T + onward @ down.T).argmax(axis=1)


def turned(course: Heading, turns: np.ndarray) -> Heading:
    """The heading as it looks in the turned views."""
    regrets, routes = (part[np.arange(len(turns))[:, None], TURNED_MOVES[turns]] for part in course)
    return Heading(regrets, SEEN_MOVES[turns[:, None, None], routes])


def team_facts(
    worlds: GridWorlds, anchor: np.ndarray, astray: np.ndarray, turns: np.ndarray
) -> list[np.ndarray]:
    """Blocks (W, A or 1, F) that follow from the team's relative positions and the distances."""
    step, board = worlds.state, worlds.board
    world, to_view = np.arange(len(turns))[:, None], TURNS[turns].swapaxes(1, 2)
    present, size = step.present[..., None], board.agents[:, None, None]
    place = np.eye(25, dtype=np.float32)[(astray.clip(-2, 2) + 2) @ (5, 1)]

    there = board.successors[world[..., None], board.here[..., None], TURNED_MOVES[turns, None, 1:]]
    others = board.occupant[world[..., None], there]
    apart = astray[world[..., None], others].clip(-2, 2) * (others != NOBODY)[..., None]

    distances = np.nan_to_num(step.distances[..., None], posinf=0)
    longest = distances.max(axis=1, keepdims=True)
    lag = (distances - abs(anchor).sum(axis=1)[:, None, None]).clip(-FAR, 2 * FAR) * present
    return [
        place,
        astray / 4,
        apart.reshape(*step.present.shape, -1) / 2,
        ONE_HOT[SEEN_MOVES[turns[:, None], step.actions]],
        np.minimum(distances, 8) / 8,
        np.minimum(longest - distances, 4) / 4,
        lag / 4,
        (anchor[:, None] @ to_view).clip(-12, 12) / 8,
        (anchor[:, None] @ to_view).clip(-1, 1),
        abs(astray).sum(axis=(1, 2), keepdims=True) / size,
        lag.max(axis=1, keepdims=True) / 4,
        np.minimum(worlds.episodes.stalled, 8)[:, None, None] / 4,
        np.linalg.det(to_view)[:, None, None] / 4,
        to_view.reshape(-1, 1, 4) / 4,
    ]


def track_facts(
    step: mofc.Step, anchor: np.ndarray, turns: np.ndarray, seen: Heading
) -> list[np.ndarray]:
    """Blocks (W, A or 1, F): each shift's regret and route, and what the slot would hit."""
    shifts, count = mofc.MOVES[seen.routes], len(turns)
    onward = shifts.cumsum(axis=2).reshape(count, -1, 2) @ TURNS[turns]
    hits = _blocked(step.obstacles, step.goals + anchor[:, None], onward)
    return [np.minimum(seen.regrets, 3)[:, None], shifts[:, :, 1:].reshape(count, 1, -1), hits]


@kernel
def _blocked(obstacles: np.ndarray, slots: np.ndarray, onward: np.ndarray) -> np.ndarray:
    """bool (W, A, N): whether each slot (W, A, 2), moved by each of (W, N, 2), is blocked."""
    hits = np.empty((*slots.shape[:2], onward.shape[1]), dtype=np.bool_)
    for world in range(len(slots)):
        blocked = obstacles[world]
        for agent, index in np.ndindex(hits.shape[1:]):
            row = slots[world, agent, 0] + onward[world, index, 0]
            col = slots[world, agent, 1] + onward[world, index, 1]
            hits[world, agent, index] = is_blocked(blocked, row, col)
    return hits
