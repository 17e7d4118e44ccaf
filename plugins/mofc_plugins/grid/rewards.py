"""What training adds to the objectives' costs. None of it ever enters a figure."""

from typing import TYPE_CHECKING

import attrs
import numpy as np
from attrs.validators import ge, gt

from mofc_plugins.grid.blocking import blocked_by
from mofc_plugins.grid.board import MARGIN, Board
from mofc_plugins.grid.graph import NOBODY
from mofc_plugins.grid.heading import tolls_paid
from mofc_plugins.grid.kernel import kernel

if TYPE_CHECKING:
    from mofc_plugins.grid.worlds import GridWorlds


@attrs.frozen
class Rewards:
    """Penalties and bonuses, charged to the first objective unless they say otherwise."""

    scale: float = attrs.field(default=1.0, validator=gt(0))
    """Multiplies the first objective's cost."""
    free_waits: bool = False
    """Whether a wait on the goal costs nothing."""
    idle: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, what a wait off the goal costs."""
    blocking: float = attrs.field(default=0.0, validator=ge(0))
    """What a wait on the goal costs for each agent in sight that it cuts off or sends far round."""
    collision: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, what a step costs an agent whose move was cancelled or replaced."""
    arrival: float = attrs.field(default=0.0, validator=ge(0))
    """A bonus for an agent's first arrival on its goal."""
    finish: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, what every agent gains, in place of its cost, on the step that ends the task."""
    heuristic: float = attrs.field(default=0.0, validator=ge(0))
    """Heuristic shaping: each step also costs this times the distance left, over the square of
    the map's longer side. It is (1 − λ)·γ in Lin and Ma (2023)."""
    progress: float = attrs.field(default=0.0, validator=ge(0))
    """Heuristic shaping by a potential: a refund for each step gained, a charge for each lost."""
    blame: float = attrs.field(default=0.0, validator=ge(0))
    """An agent also pays this share of what the step costs those that it pushes along."""
    haste: float = attrs.field(default=0.0, validator=ge(0))
    """In that blame, a step is worth this much more to an agent on one of the longest trips."""
    foresight: float = attrs.field(default=0.0, validator=ge(0))
    """Shaping of `formation` by a potential: this share of the track's tolls is refunded as they
    are passed. Otherwise, discounting makes a halt before a wall look cheaper than its door."""

    def signal(
        self, worlds: GridWorlds, costs: np.ndarray, gained: np.ndarray, arrives: np.ndarray
    ) -> np.ndarray:
        """The costs [W, A, K] to learn from, for the step that the worlds have just taken.

        `gained` [W, A] is each agent's progress, and `arrives` [W, A] marks first arrivals.
        """
        if self == NO_REWARDS or not costs.size:  # Worlds may have no objectives.
            return costs
        signal, step = costs.copy(), worlds.state
        first = signal[..., 0]
        first *= self.scale
        if self.idle:
            first[(step.distances > 0) & (step.actions == 0)] = self.idle
        if self.free_waits:
            first[(step.distances == 0) & (step.actions == 0)] = 0
        if self.blocking:
            first += self.blocking * blocked_by(step)
        if self.collision:
            first[step.blocked] = self.collision
        if self.finish:
            first[step.present & ~step.distances.any(axis=1, keepdims=True)] = -self.finish
        if self.heuristic:
            sides = worlds.board.extent.max(axis=1, keepdims=True)
            first += self.heuristic * step.distances / sides**2
        first -= self.arrival * arrives + self.progress * gained
        if self.blame:
            stakes = worlds.stakes(self.haste)
            losses = stakes * first.clip(min=0) * (gained < 0)
            first += self.blame * _caused(worlds.board, step.previous_positions, losses) / stakes
        if self.foresight and "formation" in worlds.ledger.objectives:
            refund = self.foresight * tolls_paid(worlds)[:, None] * step.present
            signal[..., list(worlds.ledger.objectives).index("formation")] -= refund
        return signal


NO_REWARDS = Rewards()


@kernel
def _caused(board: Board, before: np.ndarray, losses: np.ndarray) -> np.ndarray:
    """(W, A), the summed `losses` of the agents ahead of each in a queue that moved up a cell."""
    caused = np.zeros_like(losses)
    for world, pushed in np.argwhere(losses):
        agent = pushed
        while True:
            row, col = before[world, agent]
            agent = board.occupant[world, board.vertex_at[world, row + MARGIN, col + MARGIN]]
            if agent in (NOBODY, pushed):
                break
            caused[world, agent] += losses[world, pushed]
    return caused
