"""How near the agents keep to each other: within radio range, and beyond a safety distance.

Distances are straight lines between cells' centres, through obstacles too. The kernels sweep a
team row by row, so each agent meets only those within reach of its own row.
"""

import attrs
import numpy as np
from attrs.validators import gt

import mofc
from mofc_plugins.grid.kernel import kernel

MOVES = mofc.MOVES


class _OfPlaces(mofc.Objective):
    """An objective whose cost depends on where the agents stand, and on nothing else."""

    def lower_bound(self, step: mofc.Step) -> np.ndarray:
        """What the starts and the goals cost."""
        travels = (step.positions != step.goals).any(axis=(1, 2), where=step.present[..., None])
        ends = self.cost(step) + travels[:, None] * self.cost(
            attrs.evolve(step, positions=step.goals)
        )
        return ends.mean(axis=1, where=step.present)


@attrs.frozen
class Connectivity(_OfPlaces):
    """The team as one radio network: each agent pays for the share of it that it cannot reach."""

    reach: float = attrs.field(default=3.0, validator=gt(0))
    """The longest radio link, in cells. Teammates relay messages."""

    def cost(self, step: mofc.Step) -> np.ndarray:
        team = step.present.sum(axis=1)
        linked = _network_sizes(step.positions, team, float(self.reach))
        return (team[:, None] - linked) / np.maximum(team[:, None] - 1, 1)

    def features(self, step: mofc.Step) -> np.ndarray:
        """The share out of reach, and how far off the team's centre is."""
        away = np.hypot(*np.moveaxis(_to_centre(step), 2, 0))
        return np.stack([self.cost(step), np.minimum(away / self.reach, 2)], axis=-1)

    def move_features(self, step: mofc.Step) -> np.ndarray:
        """How far the team's centre lies in the direction of a move."""
        return (_to_centre(step) @ MOVES.T / self.reach).clip(-2, 2)[..., None]


@attrs.frozen
class Separation(_OfPlaces):
    """A safety distance: each agent pays 1 for every teammate that is too near."""

    distance: float = attrs.field(default=2.0, validator=gt(0))
    """The least safe distance, in cells. At 2, the eight cells round an agent are too near."""

    def cost(self, step: mofc.Step) -> np.ndarray:
        return self._crowds(step, MOVES[:1])[..., 0]

    def move_features(self, step: mofc.Step) -> np.ndarray:
        """The teammates that would be too near after a move, if they stood still."""
        return np.log1p(self._crowds(step, MOVES))[..., None]

    def _crowds(self, step: mofc.Step, moves: np.ndarray) -> np.ndarray:
        return _crowds(step.positions, step.present.sum(axis=1), moves, float(self.distance))


def _to_centre(step: mofc.Step) -> np.ndarray:
    centre = step.positions.mean(axis=1, where=step.present[..., None], keepdims=True)
    return centre - step.positions


@kernel
def _crowds(
    positions: np.ndarray, team: np.ndarray, moves: np.ndarray, distance: float
) -> np.ndarray:
    """int (W, A, M), the teammates nearer than `distance` to each agent after each of (M, 2).

    positions: int (W, A, 2), of which the first `team` (W,) count. A move is at most one cell.
    """
    crowds = np.zeros((*positions.shape[:2], len(moves)), dtype=np.int64)
    for world, cells in enumerate(positions):
        order = cells[: team[world], 0].argsort()
        for place, upper in enumerate(order):
            for lower in order[place + 1 :]:
                rows, cols = cells[lower, 0] - cells[upper, 0], cells[lower, 1] - cells[upper, 1]
                if rows >= distance + 1:
                    break
                if abs(cols) >= distance + 1:
                    continue
                for index in range(len(moves)):
                    down, right = moves[index, 0], moves[index, 1]
                    crowds[world, upper, index] += _length(rows - down, cols - right) < distance
                    crowds[world, lower, index] += _length(rows + down, cols + right) < distance
    return crowds


@kernel
def _network_sizes(positions: np.ndarray, team: np.ndarray, reach: float) -> np.ndarray:
    """int (W, A), the agents in each one's network, itself included; by union-find."""
    sizes = np.zeros(positions.shape[:2], dtype=np.int64)
    for world, cells in enumerate(positions):
        order, parents = cells[: team[world], 0].argsort(), np.arange(team[world])
        for place, upper in enumerate(order):
            for lower in order[place + 1 :]:
                rows, cols = cells[lower, 0] - cells[upper, 0], cells[lower, 1] - cells[upper, 1]
                if rows > reach:
                    break
                if _length(rows, cols) <= reach:
                    parents[_root(parents, lower)] = _root(parents, upper)
        for agent in order:
            sizes[world, _root(parents, agent)] += 1
        for agent in order:
            sizes[world, agent] = sizes[world, _root(parents, agent)]
    return sizes


@kernel
def _length(rows: int, cols: int) -> float:
    return np.sqrt(rows * rows + cols * cols)


@kernel
def _root(parents: np.ndarray, agent: int) -> int:
    while parents[agent] != agent:
        parents[agent] = parents[parents[agent]]
        agent = parents[agent]
    return agent
