"""Who bears the delays. An agent's delay is its last arrival, less its shortest path's length."""

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge

import mofc

SHORTEST, DELAY = range(2)


class _OfDelays(mofc.Objective):
    """Follows each agent's delay so far: how late it would be if it now went straight home."""

    def memory(self, step: mofc.Step) -> np.ndarray:
        """[W, A, 2]: each agent's SHORTEST path from its start, and its DELAY."""
        return np.stack([_distances(step), np.zeros(step.present.shape)], axis=-1)

    def lower_bound(self, step: mofc.Step) -> np.ndarray:
        return np.zeros(len(step.t))


@attrs.frozen
class Fairness(_OfDelays):
    """The worst delay in the team. Those who set a new record share what it adds."""

    def cost(self, step: mofc.Step) -> np.ndarray:
        before, after = _advance(step)
        record, worst = before.max(axis=1, keepdims=True), after.max(axis=1, keepdims=True)
        culprits = (after == worst) & step.present
        team = step.present.sum(axis=1, keepdims=True)
        return (worst - record) * culprits * team / culprits.sum(axis=1, keepdims=True)

    def features(self, step: mofc.Step) -> np.ndarray:
        """Whether the agent can lose one step, or two, without a new record; and the record."""
        assert step.memory is not None
        delays = step.memory[..., DELAY]
        record = np.broadcast_to(delays.max(axis=1, keepdims=True), delays.shape)
        return np.stack([record > delays, record > delays + 1, record.clip(max=4) / 4], axis=-1)


@attrs.frozen
class Priority(_OfDelays):
    """The weighted mean of the delays: some agents matter more."""

    weights: tuple[float, ...] = attrs.field(
        default=(10.0, 1.0, 1.0, 1.0, 1.0), validator=deep_iterable(ge(0))
    )
    """The agents' weights, in the instance's order. A larger team repeats them."""

    def __attrs_post_init__(self) -> None:
        if not any(self.weights):
            raise ValueError("'weights' must hold one above 0")

    def cost(self, step: mofc.Step) -> np.ndarray:
        before, after = _advance(step)
        return self._shares(step) * (after - before)

    def features(self, step: mofc.Step) -> np.ndarray:
        return np.sqrt(self._shares(step))[..., None]

    def _shares(self, step: mofc.Step) -> np.ndarray:
        """[W, A], the weights over their mean in the team."""
        weights = np.resize(self.weights, step.present.shape[1]) * step.present
        mean = weights.mean(axis=1, where=step.present, keepdims=True)
        return weights / np.where(mean > 0, mean, 1)


def _advance(step: mofc.Step) -> tuple[np.ndarray, np.ndarray]:
    """The delays [W, A] before the step and after it. Waits on the goal count once it is left."""
    assert step.memory is not None
    before = step.memory[..., DELAY].copy()
    busy = (step.previous_positions != step.goals).any(axis=2) | (step.actions != 0)
    late = step.t[:, None] + _distances(step) - step.memory[..., SHORTEST]
    np.copyto(step.memory[..., DELAY], late, where=busy & step.present)
    return before, step.memory[..., DELAY]


def _distances(step: mofc.Step) -> np.ndarray:
    """An agent that is cut off from its goal loses every step."""
    return np.where(np.isinf(step.distances), 0, step.distances)
