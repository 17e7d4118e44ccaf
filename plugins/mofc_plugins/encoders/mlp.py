"""The plainest encoder, for any environment."""

from collections.abc import Mapping

import attrs
import numpy as np
import torch
from attrs.validators import deep_iterable, gt, in_, min_len
from torch import Tensor, nn

import mofc
from mofc_plugins.encoders import stacks
from mofc_plugins.grid.neighbours import nearest
from mofc_plugins.grid.slots import median_offsets
from mofc_plugins.grid.views import BLOCKED, SIDES, slopes, views
from mofc_plugins.grid.worlds import on_grid

NEIGHBOURS = 4
UNITS = np.array([1, 1, 0.25], dtype=np.float32)[:, None, None]
"""For a view's obstacles, agents and distances."""


@attrs.frozen
class MLP(mofc.Encoder):
    """Dense layers over a vector: an outside environment's observation, or a grid's local view."""

    layers: tuple[int, ...] = attrs.field(
        default=(128, 128), validator=deep_iterable(gt(0), min_len(1))
    )
    """The widths of the layers."""
    view: int = attrs.field(default=7, validator=in_(SIDES))
    """On a grid, the side of the field of view, an odd number."""

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        if isinstance(worlds.state, Mapping) and "vector" in worlds.state:
            return {key: array.copy() for key, array in worlds.state.items()}
        grid = on_grid(worlds, self)
        step, view = grid.state, views(grid.board, self.view)
        offsets = step.positions - step.goals
        astray = offsets - median_offsets(offsets, step.present)[:, None]
        blocks = [
            (view * UNITS).reshape(*step.present.shape, -1),
            np.arcsinh(offsets) / 2,
            np.arcsinh(astray),
            step.actions[..., None] == np.arange(len(mofc.MOVES)),
        ]
        return {
            "vector": np.concatenate(blocks, axis=2, dtype=np.float16, casting="unsafe"),
            "allowed": slopes(grid.board) != BLOCKED,
            "previous_actions": step.actions.astype(np.int8),
            **nearest(grid.board, self.view, NEIGHBOURS)._asdict(),
        }

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        width = shapes.observation["vector"][0] + shapes.observation["extras"][0]
        return _Layers((width, *self.layers))


class _Layers(nn.Module):
    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.dense = stacks.dense(widths)

    def forward(self, observation: dict[str, Tensor]) -> Tensor:
        return self.dense(torch.cat([observation["vector"].float(), observation["extras"]], dim=2))
