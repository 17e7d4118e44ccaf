"""SACHA's encoder (Lin and Ma 2023): attention over the nearest agents' distance maps."""

import itertools

import attrs
import numpy as np
import torch
from attrs.validators import deep_iterable, ge, gt, in_, le, min_len
from torch import Tensor, nn

import mofc
from mofc_plugins.encoders.subgroup import UNIT, facing, subgroup
from mofc_plugins.grid.forecast import DEAREST, forecast
from mofc_plugins.grid.neighbours import nearest
from mofc_plugins.grid.views import BLOCKED, MAX_VIEW, TURNED_MOVES, slopes
from mofc_plugins.grid.worlds import on_grid

SIDES = list(range(5, MAX_VIEW + 1, 2))


@attrs.frozen
class HeuristicAttention(mofc.Encoder):
    """Each agent attends over its own distance map and those of its nearest neighbours."""

    view: int = attrs.field(default=21, validator=in_(SIDES))
    """The side of the field of view, an odd number. Agents know nothing of those outside it."""
    window: int = attrs.field(default=5, validator=in_([3, *SIDES]))
    """The side of the square round the agent in which the layers read the maps."""
    subgroup: int = attrs.field(default=5, validator=[ge(1), le(64)])
    """How many agents are attended over: the agent itself, and its nearest in view."""
    neighbours: int = attrs.field(default=4, validator=[ge(1), le(MAX_VIEW**2)])
    """The most neighbours that are listed for a communicator or a critic."""
    forecast: bool = True
    """Whether the agent works out each move's likely cost from the maps of all in view."""
    haste: float = attrs.field(default=20.0, validator=ge(0))
    """In the forecast, a step is worth this much more to an agent on one of the longest trips."""
    turn: bool = True
    """Whether each view is turned to face the agent's way, so that 8 situations become one."""
    mask_walls: bool = True
    """Whether moves into obstacles are ruled out, or must be learnt to be bad."""
    convolutions: tuple[int, ...] = attrs.field(default=(), validator=deep_iterable(gt(0)))
    """The channels of 3×3 convolutions over each member's maps. With any, the layers are the
    published ones, which read those maps and nothing else."""
    heads: int = attrs.field(default=4, validator=gt(0))
    """The attention's heads."""
    head_width: int = attrs.field(default=16, validator=gt(0))
    """The width of each."""
    layers: tuple[int, ...] = attrs.field(
        default=(128, 128), validator=deep_iterable(gt(0), min_len(2))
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
        turns = facing(grid) if self.turn else np.zeros(grid.present.shape, dtype=np.int64)
        near = nearest(grid.board, self.view, max(self.neighbours, self.subgroup - 1), turns)
        members = subgroup(grid, near.neighbours[..., : self.subgroup - 1], turns, self.window)
        moves = TURNED_MOVES[turns]
        observation = members._asdict() | {"moves": moves.astype(np.int8)}
        observation |= {
            key: np.array(row[:, :, : self.neighbours]) for key, row in near._asdict().items()
        }
        if self.mask_walls:
            observation["allowed"] = np.take_along_axis(slopes(grid.board), moves, 2) != BLOCKED
        if self.forecast:
            losses = forecast(grid.board, grid.episodes.rested, grid.stakes(self.haste), self.view)
            losses = np.take_along_axis(losses, moves[:, :, None], 3).clip(max=DEAREST)
            observation |= {"parked": losses[:, :, 0], "forecast": losses[:, :, 1]}
        return observation

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return (_Published if self.convolutions else _Dense)(self, shapes)


def _stack(widths: tuple[int, ...]) -> nn.Sequential:
    layers = nn.Sequential()
    for before, after in itertools.pairwise(widths):
        layers.extend([nn.Linear(before, after), nn.ReLU(inplace=True)])
    return layers


class _Dense(nn.Module):
    """Only the agent asks, and each member's encoding depends on who asks (additive attention)."""

    def __init__(self, options: HeuristicAttention, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.heads, width = options.heads, options.heads * options.head_width
        area, facts = options.window**2, shapes.observation["facts"][1]
        known = 3 * area + facts + shapes.observation["extras"][0]
        known += options.forecast * 2 * (2 * shapes.actions + 1)
        self.own = _stack((known, options.layers[0]))
        self.member = nn.Linear(area + facts, width)
        self.query = nn.Linear(options.layers[0], width, bias=False)
        self.attend = nn.Linear(width, options.heads, bias=False)
        self.out = _stack((options.layers[0] + width, *options.layers[1:]))
        self.units: Tensor
        units = torch.tensor([0.5] * area + [1 / UNIT] * facts)
        self.register_buffer("units", units, persistent=False)

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        # Members lead the axes, so that sums over them run along whole rows.
        parts = [observation[key].movedim(2, 0) for key in ("heuristics", "facts")]
        members = torch.cat(parts, dim=3) * self.units
        known = [members[0], observation["cells"].flatten(2), observation["extras"]]
        for losses in (observation[key] for key in ("parked", "forecast") if key in observation):
            least = losses.amin(dim=2, keepdim=True)
            known += [(losses - least).clamp(max=1), (losses - least).log1p() / 2, least.log1p()]
        own = self.own(torch.cat(known, dim=2))
        encoded = self.member(members).add_(self.query(own)).relu_()
        weights = self.attend(encoded).masked_fill(parts[1][..., :1] == 0, -1e4).softmax(dim=0)
        heard = (encoded.unflatten(3, (self.heads, -1)) * weights[..., None]).sum(dim=0)
        return self.out(torch.cat([own, heard.flatten(2)], dim=2))


class _Published(nn.Module):
    """Shared convolutions over each member's three maps, self-attention, and the sum."""

    def __init__(self, options: HeuristicAttention, shapes: mofc.Shapes) -> None:
        super().__init__()
        self.side, width = options.window, options.heads * options.head_width
        self.convolutions = nn.Sequential()
        for before, after in itertools.pairwise((3, *options.convolutions)):
            self.convolutions.extend([nn.Conv2d(before, after, 3), nn.ReLU()])
        area = (options.window - 2 * len(options.convolutions)) ** 2
        self.member = _stack((options.convolutions[-1] * area, options.layers[0], width))
        self.attention = nn.MultiheadAttention(width, options.heads, batch_first=True)
        self.out = _stack((width + shapes.observation["extras"][0], *options.layers[1:]))

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        heuristics = observation["heuristics"].flatten(0, 1)[:, :, None] / (self.side // 2)
        view = observation["cells"].flatten(0, 1)[:, None].expand(-1, heuristics.shape[1], -1, -1)
        stacks = torch.cat([view, heuristics], dim=2).view(-1, 3, self.side, self.side)
        encoded = self.member(self.convolutions(stacks).reshape(*heuristics.shape[:2], -1))
        missing = observation["facts"].flatten(0, 1)[..., 0] == 0
        missing[:, 0] = False  # so that an empty place attends to something
        heard, _ = self.attention(encoded, encoded, encoded, missing, need_weights=False)
        summed = (heard * ~missing[..., None]).sum(dim=1) + encoded[:, 0]
        summed = summed.unflatten(0, observation["cells"].shape[:2])
        return self.out(torch.cat([summed, observation["extras"]], dim=2))
