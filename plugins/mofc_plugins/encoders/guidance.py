"""The encoder of DHC (Ma et al. 2021) and DCC (Ma et al. 2022)."""

import attrs
import numpy as np
import torch
from attrs.validators import deep_iterable, ge, gt, in_, le, lt
from torch import Tensor, nn

import mofc
from mofc_plugins.encoders import stacks
from mofc_plugins.encoders.binary_views import Emphasis, facing, surroundings
from mofc_plugins.grid.board import Board
from mofc_plugins.grid.graph import NOBODY, NOWHERE
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.views import MAX_VIEW, SIDES, TURNS, vertex_seen
from mofc_plugins.grid.worlds import on_grid

CHANNELS = 6


@attrs.frozen
class Guidance(mofc.Encoder):
    """A view of obstacles, other agents, and the moves that lead to the goal from each cell."""

    view: int = attrs.field(default=9, validator=in_(SIDES))
    """The side of the field of view, an odd number."""
    neighbours: int = attrs.field(default=8, validator=[gt(0), le(MAX_VIEW**2)])
    """The most agents in view that a communicator can reach, the nearest first."""
    turn: bool = True
    """Whether each view is rotated to face its goal, so that one lesson serves four ways."""
    falloff: float = attrs.field(default=0.45, validator=[ge(0), lt(1)])
    """Each cell of distance from the agent scales a cell's input down by this share."""
    last_action: bool = False
    """Whether the agent is shown its own last action."""
    mask_walls: bool = True
    """Whether moves into obstacles are ruled out, or must be learnt to be bad."""
    convolutions: tuple[int, ...] = attrs.field(default=(), validator=deep_iterable(gt(0)))
    """The channels of any unpadded 3×3 convolutions over the view."""
    residual_blocks: int = attrs.field(default=0, validator=ge(0))
    """Blocks of two padded convolutions after those."""
    squeeze: int = attrs.field(default=0, validator=ge(0))
    """If above 0, the channels of a final 1×1 convolution."""
    layers: tuple[int, ...] = attrs.field(default=(128,), validator=deep_iterable(gt(0)))
    """The widths of any dense layers."""
    leak: float = attrs.field(default=0.0, validator=[ge(0), le(1)])
    """The slope of the activations below zero."""

    def __attrs_post_init__(self) -> None:
        if 2 * len(self.convolutions) >= self.view:
            raise ValueError(f"a 'view' of {self.view} has room for {self.view // 2} convolutions")

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        view = np.zeros((*grid.present.shape, CHANNELS, self.view, self.view), dtype=np.int8)
        turns = facing(grid, self.turn)
        observation = surroundings(grid, turns, self.view, self.neighbours, self.mask_walls)
        _look(grid.board, TURNS[turns], observation["moves"], view)
        return {"view": view, **observation}

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return _Layers(self, shapes)


@kernel
def _look(board: Board, frames: np.ndarray, moves: np.ndarray, seen: np.ndarray) -> None:
    """Fill the zeros `seen`, int8 (W, A, 6, side, side): obstacles; other agents; and for each
    of the four `moves`, the cells from which it brings the agent nearer its goal."""
    side, wall = seen.shape[3], board.cells.shape[1]
    for world, agents in enumerate(board.agents):
        successors, occupant = board.successors[world], board.occupant[world]
        for agent in range(agents):
            here, distances = board.here[world, agent], board.distances[world, agent]
            frame, real, view = frames[world, agent], moves[world, agent], seen[world, agent]
            for row, col in np.ndindex(side, side):
                vertex = vertex_seen(board, world, here, frame, row - side // 2, col - side // 2)
                if vertex == wall:
                    view[0, row, col] = 1
                    continue
                view[1, row, col] = (occupant[vertex] != NOBODY) & (vertex != here)
                for move in range(1, 5):
                    there = successors[vertex, real[move]]
                    nearer = (there != NOWHERE) & (distances[there] < distances[vertex])
                    view[1 + move, row, col] = nearer


class _Layers(nn.Module):
    def __init__(self, options: Guidance, shapes: mofc.Shapes) -> None:
        super().__init__()
        activation, channels = stacks.activation(options.leak), (CHANNELS, *options.convolutions)
        emphasis = Emphasis(options.view, options.falloff)
        self.convolutions = nn.Sequential(emphasis, *stacks.convolutions(channels, options.leak))
        for _ in range(options.residual_blocks):
            self.convolutions.extend([_Residual(channels[-1], activation), activation])
        if options.squeeze:
            self.convolutions.extend([nn.Conv2d(channels[-1], options.squeeze, 1), activation])
        cells = (options.view - 2 * len(options.convolutions)) ** 2
        self.actions: Tensor  # One-hot rows, with no columns if the last action is not shown.
        one_hot = torch.eye(shapes.actions, shapes.actions * options.last_action)
        self.register_buffer("actions", one_hot, persistent=False)
        known = one_hot.shape[1] + shapes.observation["extras"][0]
        widths = ((options.squeeze or channels[-1]) * cells + known, *options.layers)
        self.dense = stacks.dense(widths, options.leak)

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        view, last = observation["view"], self.actions[observation["previous_actions"].long()]
        seen = self.convolutions(view.flatten(0, 1)).reshape(*view.shape[:2], -1)
        known = torch.cat([last, observation["extras"]], dim=2).to(seen.dtype)
        return self.dense(torch.cat([seen, known], dim=2) if known.numel() else seen)


class _Residual(nn.Sequential):
    def __init__(self, channels: int, activation: nn.Module) -> None:
        first, second = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2))
        super().__init__(first, activation, second)

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)
