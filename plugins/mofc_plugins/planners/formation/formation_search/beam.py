"""A beam search for the track: the shifts of the formation that suit the agents best.

An entry is a track so far. With it goes a table: for each place within `REACH` cells of an agent's
slot, the least deviation with which that agent can be there, collisions aside. So an entry knows
what its track costs without settling on any path.
"""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.lean import inner, lean
from mofc_plugins.planners.formation.deviation import is_inside

REACH = 3
UNIT = 4
"""The cost of standing one cell from the slot for one step."""
WALL = 30 * UNIT
"""The cost of a step on an obstacle. It is finite, so that a narrow place ends no entry."""

_SIDE = 2 * REACH + 3
"""A table's side, with a rim that nobody can stand on."""
_RIM = 10_000
_FAR = 1 << 40
_PLACES = np.indices((_SIDE, _SIDE)).transpose(1, 2, 0) - _SIDE // 2
_MOVES = mofc.MOVES
_ROW, _COL, _PARENT, _PAID, _HISTORY = range(5)
"""An entry's columns. The trail keeps the first three."""


class Style(NamedTuple):
    """How to search."""

    width: int
    """The entries kept at each step."""
    memory: int
    """Of the entries that agree on the centre and on this many last moves, one is kept."""
    caution: float
    """The deviation expected of each slot that will lie on an obstacle."""
    crowding: float
    """The deviation expected of standing on a teammate's slot, beyond the distance."""
    noise: float
    """The most that is added at random to the cost of each centre, as a deviation."""


def find_track(
    blocked: np.ndarray,
    goals: np.ndarray,
    offsets: np.ndarray,
    ends: np.ndarray,
    box: np.ndarray,
    step_price: float,
    longest: int,
    style: Style,
    rng: np.random.Generator,
) -> np.ndarray:
    """The best track found between two centres, int32 (steps + 1, 2); empty if there is none.

    blocked: bool (height, width), the map. goals: (agents, 2), cells.
    offsets: (2, agents, 2), the agents' offsets at the two ends. ends: (2, 2), the centres there.
    box: (2, 2), the least and the greatest centre allowed.
    step_price: the cost of a step, as a total deviation. longest: the most steps allowed.
    """
    corner, shape = box[0] - _SIDE // 2, box[1] - box[0] + _SIDE
    walls = np.empty((*shape, len(goals)), dtype=np.int16)
    _fill_walls(blocked, goals + corner, walls)
    on_slots = walls[_SIDE // 2 : -(_SIDE // 2), _SIDE // 2 : -(_SIDE // 2)]
    fares = UNIT * (step_price + style.noise * rng.random(on_slots.shape[:2]))
    expected = fares + UNIT * style.caution / WALL * on_slots.sum(axis=2)
    first, last = ends - box[0]

    places = _PLACES[:, :, None]
    slots = goals @ (1 << 16, 1)
    taken = ((slots + places @ (1 << 16, 1))[..., None] == slots).any(axis=3) & places.any(axis=3)
    costs = UNIT * abs(places).sum(axis=3) + round(UNIT * style.crowding) * taken
    costs[[0, -1]] = costs[:, [0, -1]] = _RIM
    within = np.clip(offsets - ends[:, None], -REACH, REACH)[:, None, None]
    to_ends = WALL * abs(places - within).sum(axis=4)

    field = np.full(fares.shape, _FAR)
    field[tuple(last)] = 0
    _sweep(expected.astype(np.int64) + 1, field)
    trail = np.empty((longest + 1, style.width, 3), dtype=np.int32)
    track = np.empty((longest + 1, 2), dtype=np.int32)
    length = _search(
        walls.reshape(len(walls), -1),
        costs.astype(np.int16).ravel(),
        to_ends.astype(np.int16).reshape(2, -1),
        fares.astype(np.int64),
        field,
        (*first, *last),
        5**style.memory,
        np.full((2, 5 * style.width, (_SIDE**2 + 2 * _SIDE + 2) * len(goals)), _RIM, np.int16),
        np.zeros((2, 5 * style.width, 5), dtype=np.int64),
        np.zeros((3, 5 * style.width), dtype=np.int64),
        np.empty(_SIDE * len(goals), dtype=np.int16),
        trail,
        track,
    )
    return (track[:length] + box[0]).astype(np.int32)


@lean
def _fill_walls(blocked: np.ndarray, corners: np.ndarray, walls: np.ndarray) -> None:
    """walls: int16 (down, across, agents), WALL where that far from a corner is not free."""
    for down in range(walls.shape[0]):
        for across in range(walls.shape[1]):
            for agent in range(len(corners)):
                row, col = corners[agent, 0] + down, corners[agent, 1] + across
                free = is_inside(blocked.shape, row, col) and not blocked[row, col]
                walls[down, across, agent] = 0 if free else WALL


@lean
def _sweep(costs: np.ndarray, field: np.ndarray) -> None:
    """Lower the field to the least sum of the cells' costs on the way to its 0, to and fro."""
    height, width = costs.shape
    for sweep in range(12):
        changed = False
        for down in range(height):
            for across in range(width):
                row = height - 1 - down if sweep & 1 else down
                col = width - 1 - across if sweep & 2 else across
                for move in range(1, 5):
                    r, c = row + _MOVES[move, 0], col + _MOVES[move, 1]
                    if is_inside(costs.shape, r, c) and field[r, c] + costs[r, c] < field[row, col]:
                        field[row, col], changed = field[r, c] + costs[r, c], True
        if not changed:
            break


@lean
def _search(
    walls: np.ndarray,
    costs: np.ndarray,
    to_ends: np.ndarray,
    fares: np.ndarray,
    field: np.ndarray,
    ends: tuple[int, int, int, int],
    histories: int,
    tables: np.ndarray,
    entries: np.ndarray,
    ranking: np.ndarray,
    least: np.ndarray,
    trail: np.ndarray,
    track: np.ndarray,
) -> int:
    """Fill the start of `track`, and return its length. The five arrays before it are scratch.

    Tables are flat (side, side, agents) between margins, less each agent's least, which is paid.
    Two banks of entries take turns: the children of one step are the parents of the next.
    """
    agents, longest = len(least) // _SIDE, len(trail) - 1
    margin = (_SIDE + 1) * agents
    scores, kinds, beam = ranking[0], ranking[1], ranking[2, : trail.shape[1]]
    entries[0, 0, _ROW], entries[0, 0, _COL], end_row, end_col = ends
    for index in range(len(costs)):
        tables[0, 0, margin + index] = to_ends[0, index]
    kept, best, best_step, best_rank = 1, _FAR, -1, 0
    for step in range(longest + 1):
        bank, count = step & 1, np.int64(0)
        for rank in range(kept):
            entry, table = entries[bank, beam[rank]], tables[bank, beam[rank]]
            for column in range(3):
                trail[step, rank, column] = entry[column]
            if (entry[_ROW] == end_row) & (entry[_COL] == end_col):
                total = entry[_PAID] + _to_finish(table[margin:], to_ends[1])
                if total < best:
                    best, best_step, best_rank = total, step, rank
            for move in range(5):
                row, col = entry[_ROW] + _MOVES[move, 0], entry[_COL] + _MOVES[move, 1]
                if not is_inside(field.shape, row, col):
                    continue
                paid = entry[_PAID] + fares[row, col]
                late = step + abs(row - end_row) + abs(col - end_col) >= longest
                if late | (paid + field[row, col] >= best):
                    continue
                shift = margin + (_MOVES[move, 0] * _SIDE + _MOVES[move, 1]) * agents
                child, new = entries[1 - bank, count], tables[1 - bank, count]
                paid += _advance(table, new, shift, costs, walls, row, col, least)
                child[_ROW], child[_COL], child[_PARENT], child[_PAID] = row, col, rank, paid
                child[_HISTORY] = (5 * entry[_HISTORY] + move) % histories
                scores[count] = paid + field[row, col]
                kinds[count] = (child[_HISTORY] << 32) + (row << 16) + col
                count += 1
        kept = _select(scores[:count], kinds[:count], beam)

    for step in range(best_step, -1, -1):
        track[step, 0], track[step, 1] = trail[step, best_rank, _ROW], trail[step, best_rank, _COL]
        best_rank = trail[step, best_rank, _PARENT]
    return best_step + 1


@inner
def _advance(
    old: np.ndarray,
    new: np.ndarray,
    shift: int,
    costs: np.ndarray,
    walls: np.ndarray,
    row: int,
    col: int,
    least: np.ndarray,
) -> int:
    """Fill a child's table, one step on from its parent's. Returns what the step costs the team.

    Indices are unsigned and sums are cut to int16, so that the loops run on wide vectors.
    """
    agents, line = np.uint64(len(least) // _SIDE), np.uint64(len(least))
    margin = line + agents
    for index in range(line):
        least[index] = _RIM
    for down in range(1, _SIDE - 1):
        at, wall_row = np.uint64(down) * line, walls[row + down]
        source, wall = at + np.uint64(shift), np.uint64(col) * agents
        for index in range(line):
            here = source + index
            beside = min(old[here - agents], old[here + agents])
            before = min(old[here], beside, old[here - line], old[here + line], np.int16(_RIM))
            value = np.int16(before + costs[at + index] + wall_row[wall + index])
            new[margin + at + index], least[index] = value, min(least[index], value)
    total = 0
    for agent in range(agents):
        lowest = least[agent]
        for index in range(agent, line, agents):
            lowest = min(lowest, least[index])
        for index in range(agent, line, agents):
            least[index] = lowest
        total += lowest
    for down in range(1, _SIDE - 1):
        at = margin + np.uint64(down) * line
        for index in range(line):
            new[at + index] -= least[index]
    return total


@inner
def _to_finish(table: np.ndarray, to_end: np.ndarray) -> int:
    agents, total = len(to_end) // _SIDE**2, 0
    for agent in range(agents):
        lowest = _FAR
        for index in range(agent, len(to_end), agents):
            lowest = min(lowest, table[index] + to_end[index])
        total += lowest
    return total


@inner
def _select(scores: np.ndarray, kinds: np.ndarray, beam: np.ndarray) -> int:
    """Fill the beam with the best entry of each kind, best first. Returns how many there are."""
    for index in range(len(scores)):
        scores[index] = scores[index] << 16 | index
    for rank in range(len(beam)):
        lowest = _FAR << 16
        for index in range(len(scores)):
            lowest = min(lowest, scores[index])
        if lowest == _FAR << 16:
            return rank
        beam[rank] = lowest & 0xFFFF
        kind = kinds[beam[rank]]
        for index in range(len(scores)):
            scores[index] = _FAR << 16 if kinds[index] == kind else scores[index]
    return len(beam)
