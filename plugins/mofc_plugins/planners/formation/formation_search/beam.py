"""A beam search for the track: the shifts of the formation that suit the agents best.

An entry is a track so far. With it goes a table: for each place within `REACH` cells of an agent's
slot, the least deviation with which that agent can be there, collisions aside. So an entry knows
what its track costs without settling on any path.
"""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.kernel import kernel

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
    walls = _walls(blocked, goals + corner, *shape)
    inner = walls[_SIDE // 2 : -(_SIDE // 2), _SIDE // 2 : -(_SIDE // 2)]
    fares = UNIT * (step_price + style.noise * rng.random(inner.shape[:2]))
    expected = fares + UNIT * style.caution / WALL * inner.sum(axis=2)
    first, last = ends - box[0]

    places = _PLACES[:, :, None]
    slots = goals @ (1 << 16, 1)
    taken = ((slots + places @ (1 << 16, 1))[..., None] == slots).any(axis=3) & places.any(axis=3)
    costs = UNIT * abs(places).sum(axis=3) + round(UNIT * style.crowding) * taken
    costs[[0, -1]] = costs[:, [0, -1]] = _RIM
    within = np.clip(offsets - ends[:, None], -REACH, REACH)[:, None, None]
    to_ends = WALL * abs(places - within).sum(axis=4)

    track = _search(
        walls.reshape(len(walls), -1),
        costs.astype(np.int16).ravel(),
        to_ends.astype(np.int16).reshape(2, -1),
        fares.astype(np.int64),
        _cost_to_go(expected.astype(np.int64) + 1, *last),
        (*first, *last),
        longest,
        style.width,
        5**style.memory,
    )
    return (track + box[0]).astype(np.int32)


@kernel
def _walls(blocked: np.ndarray, corners: np.ndarray, height: int, width: int) -> np.ndarray:
    """int16 (height, width, agents): WALL where that far from an agent's corner is not free."""
    walls = np.empty((height, width, len(corners)), dtype=np.int16)
    for down in range(height):
        for across in range(width):
            for agent in range(len(corners)):
                row, col = corners[agent, 0] + down, corners[agent, 1] + across
                on_map = 0 <= row < blocked.shape[0] and 0 <= col < blocked.shape[1]
                walls[down, across, agent] = WALL * blocked[row, col] if on_map else WALL
    return walls


@kernel
def _cost_to_go(costs: np.ndarray, end_row: int, end_col: int) -> np.ndarray:
    """The least sum of the cells' costs on the way to the end, by sweeping to and fro."""
    height, width = costs.shape
    field = np.full((height, width), _FAR)
    field[end_row, end_col] = 0
    for sweep in range(12):
        changed = False
        for down in range(height):
            for across in range(width):
                row = height - 1 - down if sweep & 1 else down
                col = width - 1 - across if sweep & 2 else across
                for move in range(1, 5):
                    r, c = row + _MOVES[move, 0], col + _MOVES[move, 1]
                    inside = 0 <= r < height and 0 <= c < width
                    if inside and field[r, c] + costs[r, c] < field[row, col]:
                        field[row, col], changed = field[r, c] + costs[r, c], True
        if not changed:
            break
    return field


@kernel
def _search(
    walls: np.ndarray,
    costs: np.ndarray,
    to_ends: np.ndarray,
    fares: np.ndarray,
    field: np.ndarray,
    ends: tuple[int, int, int, int],
    longest: int,
    width: int,
    histories: int,
) -> np.ndarray:
    """Tables are flat (side, side, agents), less each agent's least, which goes into `paid`.

    Two banks of entries take turns: the children of one step are the parents of the next.
    """
    size, agents = len(costs), len(costs) // _SIDE**2
    margin = (_SIDE + 1) * agents
    tables = np.full((2, 5 * width, size + 2 * margin), _RIM, dtype=np.int16)
    rows, cols, paid, history, parents = np.zeros((5, 2, 5 * width), dtype=np.int64)
    scores, kinds = np.zeros((2, 5 * width), dtype=np.int64)
    beam = np.zeros(width, dtype=np.int64)
    trail = np.empty((longest + 1, width, 3), dtype=np.int32)
    least = np.empty(_SIDE * agents, dtype=np.int16)

    rows[0, 0], cols[0, 0], end_row, end_col = ends
    for index in range(size):
        tables[0, 0, margin + index] = to_ends[0, index]
    kept, best, best_step, best_rank = 1, _FAR, -1, 0
    for step in range(longest + 1):
        old, new, count = step & 1, 1 - (step & 1), 0
        for rank in range(kept):
            entry = beam[rank]
            row, col = rows[old, entry], cols[old, entry]
            trail[step, rank, 0], trail[step, rank, 1] = row, col
            trail[step, rank, 2] = parents[old, entry]
            if row == end_row and col == end_col:
                total = paid[old, entry] + _to_finish(tables[old, entry, margin:], to_ends[1])
                if total < best:
                    best, best_step, best_rank = total, step, rank
            for move in range(5):
                r, c = row + _MOVES[move, 0], col + _MOVES[move, 1]
                if not (0 <= r < len(field) and 0 <= c < field.shape[1]):
                    continue
                spent = paid[old, entry] + fares[r, c]
                late = step + abs(r - end_row) + abs(c - end_col) >= longest
                if late or spent + field[r, c] >= best:
                    continue
                shift = margin + (_MOVES[move, 0] * _SIDE + _MOVES[move, 1]) * agents
                spent += _advance(tables, old, entry, count, shift, costs, walls, r, c, least)
                rows[new, count], cols[new, count], paid[new, count] = r, c, spent
                history[new, count] = (5 * history[old, entry] + move) % histories
                parents[new, count], scores[count] = rank, spent + field[r, c]
                kinds[count] = (history[new, count] << 32) + (r << 16) + c
                count += 1
        kept = _select(scores[:count], kinds[:count], beam)
        if not kept:
            break

    track = np.empty((best_step + 1, 2), dtype=np.int64)
    for step in range(best_step, -1, -1):
        track[step, 0], track[step, 1] = trail[step, best_rank, 0], trail[step, best_rank, 1]
        best_rank = trail[step, best_rank, 2]
    return track


@kernel
def _advance(
    tables: np.ndarray,
    bank: int,
    parent: int,
    child: int,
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
    old, new, margin = tables[bank, parent], tables[1 - bank, child], line + agents
    least[:] = _RIM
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


@kernel
def _to_finish(table: np.ndarray, to_end: np.ndarray) -> int:
    agents, total = len(to_end) // _SIDE**2, 0
    for agent in range(agents):
        lowest = _FAR
        for index in range(agent, len(to_end), agents):
            lowest = min(lowest, table[index] + to_end[index])
        total += lowest
    return total


@kernel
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
