"""What each action is likely to cost an agent, given the others that it sees.

An agent knows the distance map of each agent in its view, so it can guess their routes. It puts a
toll on each cell and step where it would meet one, and works out its own cost to go within the
view, backward in time. Beyond the view it trusts its distance map. Nothing is planned jointly.
"""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.graph import NOBODY, NOWHERE, UNREACHABLE, UP
from mofc_plugins.grid.kernel import inlined
from mofc_plugins.grid.lean import lean

STEP = 16
"""Costs are whole numbers, so that the sweeps vectorise. This is the cost of one step."""
WALL = 16_000
FARTHEST = 400
"""Distances count up to this many steps from the agent's own."""
DEAREST = 60
"""The highest toll, in steps, for pushing an agent off its goal."""
FORK = 0.6
"""What is left of the belief in a route after each fork."""
OPEN_TOLL, NARROW_TOLL = 1.5, 6.0
"""The steps lost by meeting an agent in the open, and head-on in a corridor."""


class Routes(NamedTuple):
    """Each agent's likeliest shortest path, from where it stands."""

    lengths: np.ndarray
    """int32 (A,), the steps that can be guessed."""
    vertices: np.ndarray
    """int32 (A, steps + 1)."""
    tolls: np.ndarray
    """float32 (A, steps + 1, 2), for meeting it there: from the side, and head-on."""


class Window(NamedTuple):
    """One agent's view, flat."""

    side: int
    bounds: np.ndarray
    """int16 (2, side²), the least and most cost. They pin it on walls, the goal and the rim."""
    costs: np.ndarray
    """int16 (3, side²), the cost to go: after even steps, after odd ones, and a saved copy."""
    seen: np.ndarray
    """int32 (side²,), the other agents in it."""
    parked: np.ndarray
    """int32 (side², 3): a goal's cell, the step from which it is taken, and its toll at step 0."""
    traffic: np.ndarray
    """int16 (steps + 1, side²), the tolls for meeting agents on the move. Row 0 has none."""


def forecast(board: Board, rested: np.ndarray, stakes: np.ndarray, side: int) -> np.ndarray:
    """float32 (W, A, 2, 5): the steps that each action loses against a free shortest path.

    The first row counts only agents on their goals, now or by then: to push one off costs all
    the steps that it has `rested`, int32 (W, A). The second row adds agents on the move.
    `stakes`, float32 (W, A), is what a step is worth to each agent, at least 1.
    """
    agents, steps, area = board.here.shape[1], side // 2 + 1, side * side
    routes = Routes(
        lengths=np.empty(agents, dtype=np.int32),
        vertices=np.empty((agents, steps), dtype=np.int32),
        tolls=np.empty((agents, steps, 2), dtype=np.float32),
    )
    window = Window(
        side,
        bounds=np.empty((2, area), dtype=np.int16),
        costs=np.empty((3, area), dtype=np.int16),
        seen=np.empty(area, dtype=np.int32),
        parked=np.empty((area, 3), dtype=np.int32),
        traffic=np.zeros((steps, area), dtype=np.int16),
    )
    losses = np.zeros((*board.here.shape, 2, len(mofc.MOVES)), dtype=np.float32)
    _forecast(board, rested, stakes, routes, window, losses)
    return losses


@lean
def _forecast(
    board: Board,
    rested: np.ndarray,
    stakes: np.ndarray,
    routes: Routes,
    window: Window,
    out: np.ndarray,
) -> None:
    side, costs = window.side, window.costs
    centre, reach = side * side // 2, side // 2
    for world, agents in enumerate(board.agents):
        for agent in range(agents):
            _guess_route(board, world, agent, routes)
        for agent in range(agents):
            if board.here[world, agent] == board.goals[world, agent]:
                out[world, agent, :, UP:] = 2 + min(rested[world, agent], DEAREST)
                _keep_clear(board, world, agent, out[world, agent, 1])
                continue
            seen = window.seen[: _look(board, world, agent, window)]
            parked = _list_goals(board, world, agent, seen, rested[world], window)
            busy = _lay_traffic(board, world, agent, seen, routes, stakes[world], window)
            rate = STEP / stakes[world, agent]
            _copy(costs[0], costs[1])
            if parked:
                _sweep(window, 2 * reach, reach, parked, rate, 0)
            _copy(costs[reach % 2], costs[2])
            for row in range(2):
                if busy if row else parked:
                    _copy(costs[2], costs[reach % 2])
                    _sweep(window, reach, 0, parked, rate, row)
                for action, shift in enumerate((0, -side, side, -1, 1)):
                    out[world, agent, row, action] = 1 + costs[0, centre + shift] / STEP


@lean
def _keep_clear(board: Board, world: int, agent: int, losses: np.ndarray) -> None:
    """If an agent is pushed off its goal, it should step out of its neighbours' way."""
    here, occupant = board.here[world, agent], board.occupant[world]
    around = board.successors[world, here]
    for beside in around[UP:]:
        if beside != NOWHERE and occupant[beside] != NOBODY:
            distances = board.distances[world, occupant[beside]]
            for action in range(UP, len(around)):
                if around[action] != NOWHERE:
                    losses[action] += OPEN_TOLL * (distances[around[action]] < distances[here])


@lean
def _guess_route(board: Board, world: int, agent: int, routes: Routes) -> None:
    """At a fork, the agent is taken to go the way that ends nearer its goal as the crow flies."""
    distances, cells = board.distances[world, agent], board.cells[world]
    here, goal, belief = board.here[world, agent], board.goals[world, agent], 1.0
    routes.vertices[agent, 0], routes.lengths[agent] = here, 0
    for step in range(1, routes.vertices.shape[1]):
        onward, nearest, ways, exits = NOWHERE, np.inf, 0, 0
        for there in board.successors[world, here, UP:]:
            exits += there != NOWHERE
            if there != NOWHERE and distances[there] < distances[here]:
                rows, cols = cells[there, 0] - cells[goal, 0], cells[there, 1] - cells[goal, 1]
                ways += 1
                if rows * rows + cols * cols < nearest:
                    onward, nearest = there, rows * rows + cols * cols
        belief *= FORK if ways > 1 else 1.0
        if onward == NOWHERE or belief < 0.1:
            return
        routes.vertices[agent, step] = here = onward
        routes.lengths[agent] = step
        routes.tolls[agent, step, 0] = belief * OPEN_TOLL
        routes.tolls[agent, step, 1] = belief * (NARROW_TOLL if exits <= 2 else OPEN_TOLL)


@lean
def _look(board: Board, world: int, agent: int, window: Window) -> int:
    """Fill the window with the agent's distances and the others that it sees, and count those."""
    here, distances = board.here[world, agent], board.distances[world, agent]
    side, occupant, costs = window.side, board.occupant[world], window.costs[0]
    top, left = board.cells[world, here, 0], board.cells[world, here, 1]
    corner, own, seen = MARGIN - side // 2, np.int32(distances[here]), 0
    for row in range(side):
        line = board.vertex_at[world, np.uint64(top + corner + row)]
        for col in range(side):
            vertex = line[np.uint64(left + corner + col)]
            costs[np.uint64(row * side + col)], other = distances[vertex], occupant[vertex]
            window.seen[np.uint64(seen)] = other
            seen += (other != NOBODY) & (other != agent)
    least, most = window.bounds[0], window.bounds[1]
    for cell in range(side * side):
        distance = np.int32(np.uint16(costs[cell]))
        slope = min(max(np.int32(distance - own), np.int32(-FARTHEST)), np.int32(FARTHEST))
        cost = np.int16(WALL) if distance == UNREACHABLE else np.int16(STEP * slope)
        pinned = (distance == UNREACHABLE) | (distance == 0)
        costs[cell] = cost
        least[cell] = cost if pinned else np.int16(-WALL)
        most[cell] = cost if pinned else np.int16(WALL)
    for along in range(side):
        for rim in (along, side * (side - 1) + along, side * along, side * along + side - 1):
            least[rim] = most[rim] = costs[rim]
    return seen


@inlined
def _cell_of(cells: np.ndarray, here: int, vertex: int, side: int, steps: int) -> int:
    """The vertex's place in the window round `here`; NOWHERE if outside, or `steps` fall short."""
    row, col, reach = (
        cells[vertex, 0] - cells[here, 0],
        cells[vertex, 1] - cells[here, 1],
        side // 2,
    )
    beyond = max(abs(row), abs(col)) > reach or abs(row) + abs(col) > steps
    return NOWHERE if beyond else (row + reach) * side + col + reach


@lean
def _list_goals(
    board: Board, world: int, agent: int, seen: np.ndarray, rested: np.ndarray, window: Window
) -> int:
    """List in `window.parked` the seen agents' goals that lie in the window, and count them."""
    here, side, parked = board.here[world], window.side, 0
    for other in seen:
        cell = _cell_of(board.cells[world], here[agent], board.goals[world, other], side, side)
        arrival = np.int64(board.distances[world, other, here[other]])
        if cell != NOWHERE and arrival < side:
            window.parked[parked, 0], window.parked[parked, 1] = cell, arrival
            window.parked[parked, 2] = 1 + rested[other] - arrival
            parked += 1
    return parked


@lean
def _lay_traffic(
    board: Board,
    world: int,
    agent: int,
    seen: np.ndarray,
    routes: Routes,
    stakes: np.ndarray,
    window: Window,
) -> bool:
    """Toll each cell and step at which the agent could meet another. False if there is none."""
    cells, here, side = board.cells[world], board.here[world, agent], window.side
    distances, traffic, busy = board.distances[world, agent], window.traffic, False
    for step in range(1, len(traffic)):
        for cell in range(traffic.shape[1]):
            traffic[step, cell] = 0
    for other in seen:
        rate = STEP * stakes[other] / stakes[agent]
        for step in range(1, routes.lengths[other] + 1):
            source, target = routes.vertices[other, step - 1], routes.vertices[other, step]
            oncoming = np.int64(distances[target] > distances[source])
            # To enter the cell that an oncoming agent leaves is to swap with it.
            for back in range(1 + oncoming):
                cell = _cell_of(cells, here, source if back else target, side, step)
                if cell != NOWHERE:
                    toll = traffic[step, cell] + rate * routes.tolls[other, step, oncoming]
                    traffic[step, cell], busy = min(toll, STEP * DEAREST), True
    return busy


@lean
def _sweep(window: Window, start: int, stop: int, parked: int, rate: float, busy: int) -> None:
    """Take the costs back from after step `start` to after `stop`, on the rows within reach.

    They pay the first `parked` goals' tolls at `rate`, and the traffic's if `busy` is 1.
    """
    side, least, most = window.side, window.bounds[0], window.bounds[1]
    down, right = np.uint64(side), np.uint64(1)
    for step in range(start, stop, -1):
        later, costs = window.costs[step % 2], window.costs[1 - step % 2]
        rows = min(step, side // 2 - 1)
        first, last = (side // 2 - rows) * side, (side // 2 + rows + 1) * side
        tolls = window.traffic[busy * step]
        for cell in range(np.uint64(first), np.uint64(last)):  # unsigned, so that none wraps round
            above, below = later[cell - down], later[cell + down]
            best = min(above, below, later[cell - right], later[cell + right], later[cell])
            costs[cell] = min(max(np.int16(best + STEP), least[cell]), most[cell]) + tolls[cell]
        for goal in range(parked):
            cell, arrival = window.parked[goal, 0], window.parked[goal, 1]
            if first <= cell < last and step >= arrival:
                costs[cell] += np.int16(rate * min(window.parked[goal, 2] + step, DEAREST))


@lean
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for cell in range(len(source)):
        target[cell] = source[cell]
