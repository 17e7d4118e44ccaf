"""The collision shield's settings. Its kernel is `simulator.move_shielded`."""

import attrs
import numpy as np

from mofc_plugins.grid.board import Board
from mofc_plugins.grid.escape import escaping
from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.grid.simulator import Moved, move_shielded, shaken

CALM_STEPS = 3
HEAT = 0.05
"""The temperature that each further stalled step adds."""
HOTTEST = 0.75


@attrs.frozen
class Shield:
    """CS-PIBT (Veerapaneni et al. 2024), with rounds of bidding for the contested cells."""

    rounds: int
    seed: int = 0
    escape: float = 0.0

    def move(
        self,
        board: Board,
        scores: np.ndarray,
        t: np.ndarray,
        stalled: np.ndarray,
        frustration: np.ndarray,
        fixed: np.ndarray | None = None,
    ) -> Moved:
        fixed = np.full_like(board.here, NOWHERE) if fixed is None else fixed
        if self.escape:
            noise = shaken(np.zeros_like(scores), np.ones(len(t)), t, self.seed)
            scores = escaping(board, scores, frustration, self.escape, noise)
            return move_shielded(board, scores, np.full(len(t), self.rounds), fixed)
        # A strict ranking can livelock. Once a team stops gaining ground, the shield samples the
        # ranking instead, and keeps to PIBT's own priorities, which let every agent lead in time.
        heat = (HEAT * (stalled - CALM_STEPS)).clip(0, HOTTEST)
        rounds = np.where(heat > 0, 1, self.rounds)
        return move_shielded(board, shaken(scores, heat, t, self.seed), rounds, fixed)
