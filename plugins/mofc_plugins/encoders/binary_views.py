"""What the encoders of DHC and PRIMAL share: which way each agent faces, and the layer that
reads a binary view."""

import numpy as np
import torch
from torch import Tensor, nn

import mofc
from mofc_plugins.grid.neighbours import nearest
from mofc_plugins.grid.views import BLOCKED, SEEN_MOVES, TURNED_MOVES, TURNS, slopes
from mofc_plugins.grid.worlds import GridWorlds

ROTATIONS = np.flatnonzero(np.linalg.det(TURNS) > 0)
"""Among TURNS. Without mirrors, two agents that meet can both keep to their right."""


def facing(grid: GridWorlds, turn: bool) -> np.ndarray:
    """int [W, A] into TURNS: with `turn`, the rotation that shows the goal up or up and right."""
    if not turn:
        return np.zeros(grid.present.shape, dtype=np.int64)
    line = grid.state.goals - grid.state.positions
    rows, cols = (line @ TURNS[ROTATIONS, axis].T for axis in range(2))
    return ROTATIONS[((rows < 0) & (cols >= 0)).argmax(axis=2)]


def surroundings(
    grid: GridWorlds, turns: np.ndarray, view: int, neighbours: int, mask_walls: bool
) -> mofc.Observation:
    """The arrays that go with a turned view: its moves, the last action and the neighbours."""
    moves = TURNED_MOVES[turns]
    observation = {
        "moves": moves.astype(np.int8),
        "previous_actions": SEEN_MOVES[turns, grid.state.actions],
        **nearest(grid.board, view, neighbours, turns, euclidean=True)._asdict(),
    }
    if mask_walls:
        observation["allowed"] = np.take_along_axis(slopes(grid.board) != BLOCKED, moves, axis=2)
    return observation


class Emphasis(nn.Module):
    """Scales views [..., side, side] by each cell's nearness, so that a dense layer learns first
    from the cells that matter most. The scale is 1 two cells from the agent."""

    def __init__(self, side: int, falloff: float) -> None:
        super().__init__()
        steps = torch.arange(side) - side // 2
        distances = torch.hypot(steps[:, None].float(), steps.float())
        self.scales: Tensor
        self.register_buffer("scales", (1 - falloff) ** (distances - 2), persistent=False)

    def forward(self, view: Tensor) -> Tensor:
        device = view.device.type
        autocast = torch.is_autocast_enabled(device)  # Views are wide, so convert them only once.
        dtype = torch.get_autocast_dtype(device) if autocast else torch.float32
        return view.to(dtype, copy=True).mul_(self.scales.to(dtype))
