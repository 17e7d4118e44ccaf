"""Three objectives that mofc was not designed round, written against its public names alone."""

import attrs
import numpy as np

import mofc


@attrs.frozen
class Scrapes(mofc.Objective):
    """Each obstacle beside an agent may scrape it. Tiny costs, and no features."""

    chance: float = 1e-4

    def cost(self, step: mofc.Step) -> np.ndarray:
        rows, cols = np.moveaxis(step.destinations, 3, 0)
        beside = step.obstacles[np.arange(len(rows))[:, None, None], rows, cols]
        return self.chance * beside.sum(axis=2)


@attrs.frozen
class Noise(mofc.Objective):
    """A fine for each step in a quiet zone halfway along the trip. Huge costs, and a memory."""

    fine: float = 5000.0
    radius: float = 5.0

    def memory(self, step: mofc.Step) -> np.ndarray:
        return (step.positions + step.goals).mean(axis=1, where=step.present[..., None]) / 2

    def cost(self, step: mofc.Step) -> np.ndarray:
        return self.fine * (self._clearances(step)[..., 0] < 0)

    def move_features(self, step: mofc.Step) -> np.ndarray:
        clear = self._clearances(step)
        return np.stack([clear.clip(max=8) / 4, clear - clear[..., :1]], axis=3)

    def _clearances(self, step: mofc.Step) -> np.ndarray:
        assert step.memory is not None
        return np.linalg.norm(step.destinations - step.memory[:, None, None], axis=3) - self.radius


@attrs.frozen
class Cordon(mofc.Objective):
    """The height plus the width of the box round the team, past a full square's. A team's cost."""

    def cost(self, step: mofc.Step) -> np.ndarray:
        low, high = self._box(step)
        least = np.ceil(2 * np.sqrt(step.present.sum(axis=1)))
        return (high - low + 1).sum(axis=(1, 2)) - least

    def move_features(self, step: mofc.Step) -> np.ndarray:
        """How near each side of the box is."""
        low, high = self._box(step)
        room = np.maximum(*((side - step.positions) @ mofc.MOVES.T for side in (low, high)))
        return np.stack([room == 0, room.clip(max=8) / 4], axis=3)

    def _box(self, step: mofc.Step) -> tuple[np.ndarray, np.ndarray]:
        cells = np.where(step.present[..., None], step.positions, step.positions[:, :1])
        return cells.min(axis=1, keepdims=True), cells.max(axis=1, keepdims=True)


@mofc.hookimpl
def mofc_objectives() -> dict[str, type[mofc.Objective]]:
    return {"scrapes": Scrapes, "noise": Noise, "cordon": Cordon}
