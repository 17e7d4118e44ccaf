"""The whole team's state, for tiny tasks."""

import zlib

import attrs
import numpy as np
import torch
from attrs.validators import gt
from torch import Tensor, nn

import mofc
from mofc_plugins.grid.views import BLOCKED, slopes
from mofc_plugins.grid.worlds import on_grid

MAX_INPUTS = 4096


@attrs.frozen
class WholeState(mofc.Encoder):
    """Each agent sees its own number and every agent's cell, on one fixed map."""

    width: int = attrs.field(default=128, validator=gt(0))
    """The width of the two dense layers."""

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        grid = on_grid(worlds, self)
        (count, agents), free = grid.present.shape, ~grid.board.obstacles
        cells = np.count_nonzero(free, axis=(1, 2)).max()
        if agents * cells > MAX_INPUTS:
            raise mofc.InputError(
                f"{agents} agents on {cells} cells are too many for the whole-state encoder, which "
                f"takes {MAX_INPUTS} agents × cells. Use a smaller task, or another encoder."
            )
        places = grid.board.here[..., None] == np.arange(cells)
        return {
            "places": places[:, None].repeat(agents, axis=1),
            "number": np.tile(np.eye(agents, dtype=bool), (count, 1, 1)),
            "task": np.array(grid.heuristic_maps(_checksum)).repeat(agents, axis=1),
            "allowed": slopes(grid.board) != BLOCKED,
        }

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        (agents, cells), (extras,) = shapes.observation["places"], shapes.observation["extras"]
        first = nn.Linear(agents * cells + agents + extras, self.width)
        return _Layers(first, nn.ReLU(), nn.Linear(self.width, self.width), nn.ReLU())


def _checksum(obstacles: np.ndarray, goals: np.ndarray) -> np.ndarray:
    return np.array([zlib.crc32(repr((obstacles.tolist(), goals.tolist())).encode())])


class _Layers(nn.Sequential):
    def forward(self, input: dict[str, Tensor]) -> Tensor:
        parts = input["places"].flatten(2), input["number"], input["extras"]
        return super().forward(torch.cat([part.float() for part in parts], dim=2))
