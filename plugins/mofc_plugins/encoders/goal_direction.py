"""The encoder of PRIMAL (Sartoretti et al. 2019)."""

import itertools

import attrs
import numpy as np
import torch
from attrs.validators import deep_iterable, ge, gt, le, lt
from torch import Tensor, nn

import mofc
from mofc_plugins.encoders.binary_views import Emphasis, facing, surroundings
from mofc_plugins.grid.board import Board
from mofc_plugins.grid.graph import NOBODY
from mofc_plugins.grid.kernel import kernel
from mofc_plugins.grid.views import MAX_VIEW, TURNS, vertex_seen
from mofc_plugins.grid.worlds import on_grid

CHANNELS = 4


@attrs.frozen
class GoalDirection(mofc.Encoder):
    """A view of obstacles, agents and goals, and a straight line to the goal: no shortest paths."""

    view: int = attrs.field(default=10, validator=[ge(3), le(MAX_VIEW)])
    """The side of the field of view. An even one reaches a cell farther up and to the left."""
    far: float = attrs.field(default=16.0, validator=gt(0))
    """The distance to the goal is capped at this, so that large maps look like training's."""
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
    stages: tuple[int, ...] = attrs.field(default=(), validator=deep_iterable(gt(0)))
    """The channels of any stages over the view: three 3×3 convolutions and a pooling each."""
    view_width: int = attrs.field(default=116, validator=gt(0))
    """The features drawn from the view."""
    goal_width: int = attrs.field(default=12, validator=gt(0))
    """The features drawn from the line to the goal. Two dense layers with a skip join the two."""

    def __attrs_post_init__(self) -> None:
        if not self.view >> len(self.stages):
            raise ValueError(f"a 'view' of {self.view} is too small for {len(self.stages)} stages")

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        view = np.zeros((*grid.present.shape, CHANNELS, self.view, self.view), dtype=np.int8)
        turns = facing(grid, self.turn)
        _look(grid.board, TURNS[turns], view)
        line = (TURNS[turns] @ (grid.state.goals - grid.state.positions)[..., None])[..., 0]
        length = np.linalg.norm(line, axis=2, keepdims=True)
        goal = [line / np.maximum(length, 1), np.minimum(length / self.far, 1)]
        centred = self.view - 1 + self.view % 2  # the largest view round the agent within its own
        return {
            "view": view,
            "goal": np.concatenate(goal, axis=2, dtype=np.float32),
            **surroundings(grid, turns, centred, self.neighbours, self.mask_walls),
        }

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        return _Layers(self, shapes)


@kernel
def _look(board: Board, frames: np.ndarray, seen: np.ndarray) -> None:
    """Fill the zeros `seen`, int8 (W, A, 4, side, side): obstacles; agents; the agent's own goal,
    if in view; and the goals of the others in view, each moved to the nearest cell of the view."""
    side, wall = seen.shape[3], board.cells.shape[1]
    for world, agents in enumerate(board.agents):
        cells, goals, occupant = board.cells[world], board.goals[world], board.occupant[world]
        for agent in range(agents):
            here, frame, view = board.here[world, agent], frames[world, agent], seen[world, agent]
            for row, col in np.ndindex(side, side):
                vertex = vertex_seen(board, world, here, frame, row - side // 2, col - side // 2)
                other = occupant[vertex]
                view[0, row, col], view[1, row, col] = vertex == wall, other != NOBODY
                view[2, row, col] = vertex == goals[agent]
                if other != NOBODY and vertex != here:
                    rows = cells[goals[other], 0] - cells[here, 0]
                    cols = cells[goals[other], 1] - cells[here, 1]
                    down = side // 2 + rows * frame[0, 0] + cols * frame[0, 1]
                    across = side // 2 + rows * frame[1, 0] + cols * frame[1, 1]
                    view[3, min(max(down, 0), side - 1), min(max(across, 0), side - 1)] = 1


class _Layers(nn.Module):
    def __init__(self, options: GoalDirection, shapes: mofc.Shapes) -> None:
        super().__init__()
        channels = (CHANNELS, *options.stages)
        self.view = nn.Sequential(Emphasis(options.view, options.falloff))
        for before, after in itertools.pairwise(channels):
            for incoming in (before, after, after):
                self.view.extend([nn.Conv2d(incoming, after, 3, padding=1), nn.ReLU()])
            self.view.append(nn.MaxPool2d(2))
        seen = channels[-1] * (options.view >> len(options.stages)) ** 2
        self.view.extend([nn.Flatten(), nn.Linear(seen, options.view_width)])
        self.actions: Tensor  # One-hot rows, with no columns if the last action is not shown.
        one_hot = torch.eye(shapes.actions, shapes.actions * options.last_action)
        self.register_buffer("actions", one_hot, persistent=False)
        known = 3 + one_hot.shape[1] + shapes.observation["extras"][0]
        self.goal = nn.Linear(known, options.goal_width)
        width = options.view_width + options.goal_width
        self.dense = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        view, last = observation["view"], self.actions[observation["previous_actions"].long()]
        seen = self.view(view.flatten(0, 1)).unflatten(0, view.shape[:2])
        goal = self.goal(torch.cat([observation["goal"], last, observation["extras"]], dim=2))
        joined = torch.cat([seen, goal], dim=2).relu()
        return (joined + self.dense(joined)).relu()
