"""SACHA's encoder (Lin and Ma 2023): attention over the nearest agents' distance maps."""

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge, gt, in_, le, min_len
from torch import nn

import mofc
from mofc_plugins.encoders.subgroup import facing, outlook_of, subgroup
from mofc_plugins.encoders.subgroup_layers import Dense, Published
from mofc_plugins.grid.forecast import forecast
from mofc_plugins.grid.neighbours import nearest
from mofc_plugins.grid.views import BLOCKED, MAX_VIEW, SIDES, TURNED_MOVES, slopes
from mofc_plugins.grid.worlds import GridWorlds, on_grid


@attrs.frozen
class HeuristicAttention(mofc.Encoder):
    """Each agent attends over its own distance map and those of its nearest neighbours."""

    view: int = attrs.field(default=21, validator=in_(SIDES[1:]))
    """The side of the field of view, an odd number. Agents know nothing of those outside it."""
    window: int = attrs.field(default=5, validator=in_(SIDES))
    """The side of the square round the agent in which the layers read the maps."""
    subgroup: int = attrs.field(default=4, validator=[ge(1), le(64)])
    """How many agents are attended over: the agent itself, and its nearest in view."""
    neighbours: int = attrs.field(default=3, validator=[ge(1), le(MAX_VIEW**2)])
    """The most neighbours that are listed for a communicator or a critic."""
    forecast: bool = True
    """Whether the agent works out each move's likely cost from the maps of all in view."""
    haste: float = attrs.field(default=20.0, validator=ge(0))
    """In the forecast, a step is worth this much more to an agent on one of the longest trips."""
    trust: float = attrs.field(default=4.0, validator=ge(0))
    """How firmly a learned policy starts from the forecast's ranking, and is held to it."""
    doze: bool = True
    """Whether the layers skip an agent that is on its goal with nobody beside it."""
    turn: bool = True
    """Whether each view is turned to face the agent's way, so that 8 situations become one."""
    mask_walls: bool = True
    """Whether moves into obstacles are ruled out, or must be learnt to be bad."""
    convolutions: tuple[int, ...] = attrs.field(default=(), validator=deep_iterable(gt(0)))
    """The channels of 3×3 convolutions over each member's maps. With any, the layers are the
    published ones, which read those maps and nothing else."""
    heads: int = attrs.field(default=2, validator=gt(0))
    """The attention's heads."""
    head_width: int = attrs.field(default=16, validator=gt(0))
    """The width of each."""
    layers: tuple[int, ...] = attrs.field(
        default=(64, 64), validator=deep_iterable(gt(0), min_len(2))
    )
    """The widths of the dense layers: one before the attention, and the others after it."""

    def __attrs_post_init__(self) -> None:
        if self.window > self.view:
            raise ValueError(f"the 'window' must fit in the 'view' of {self.view}")
        if 2 * len(self.convolutions) >= self.window:
            room = self.window // 2
            raise ValueError(f"a 'window' of {self.window} has room for {room} convolutions")

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        ways = slopes(grid.board)
        turns = facing(grid, ways) if self.turn else np.zeros(grid.present.shape, dtype=np.int64)
        near = nearest(grid.board, self.view, max(self.neighbours, self.subgroup - 1), turns)
        awake = grid.present.copy()
        if self.doze:
            awake &= (grid.state.distances > 0) | (abs(near.offsets[:, :, 0]).sum(axis=2) == 1)
        members = near.neighbours[..., : self.subgroup - 1]
        moves = TURNED_MOVES[turns]
        observation = subgroup(grid, awake, members, turns, self.window)._asdict() | {
            "awake": awake,
            "moves": moves.astype(np.int8),
            "neighbours": near.neighbours[:, :, : self.neighbours].copy(),
            "offsets": near.offsets[:, :, : self.neighbours].copy(),
        }
        if self.mask_walls:
            observation["allowed"] = np.take_along_axis(ways, moves, 2) != BLOCKED
        if self.forecast:
            observation |= self._outlook(grid, moves)
        return observation

    def _outlook(self, grid: GridWorlds, moves: np.ndarray) -> mofc.Observation:
        """The forecast as the layers read it, and as a policy."""
        losses = forecast(grid.board, grid.episodes.rested, grid.stakes(self.haste), self.view)
        outlook, prior = outlook_of(losses, moves)
        return {"outlook": outlook, "prior": self.trust * prior}

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return (Published if self.convolutions else Dense)(self, shapes)
