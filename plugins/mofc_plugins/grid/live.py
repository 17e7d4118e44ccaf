"""Given instances on the simulator, which a caller may redirect and keep in step with robots."""

import numpy as np

from mofc_plugins.grid.board import MARGIN
from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.simulator import move_to
from mofc_plugins.grid.worlds import GridWorlds


class LiveWorlds(GridWorlds):
    def redirect(self, world: int, goals: np.ndarray) -> None:
        changed = np.flatnonzero((goals != self.state.goals[world, : len(goals)]).any(axis=1))
        if len(changed):
            self.set_goals({world: (changed, goals[changed])})
            self.forget_maps(world, same_site=True)

    def place(self, positions: np.ndarray) -> None:
        self.settle(move_to(self.board, self._vertices(positions)))
        self.refresh()

    def propose(self, scores: np.ndarray, fixed: np.ndarray) -> np.ndarray:
        moving = {
            name: getattr(self.board, name).copy() for name in ("here", "occupant", "priorities")
        }
        vertices = np.where(fixed[..., 0] < 0, NOWHERE, self._vertices(fixed))
        return self.move(self.board._replace(**moving), scores, vertices).positions

    def _vertices(self, cells: np.ndarray) -> np.ndarray:
        worlds, (rows, cols) = np.arange(len(cells))[:, None], np.moveaxis(cells + MARGIN, 2, 0)
        return self.board.vertex_at[worlds, rows, cols].astype(np.int32)
