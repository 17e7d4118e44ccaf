"""Objective: one step → cost."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Self

import attrs
import numpy as np

from mofc.problem.instance import MOVES


@attrs.frozen(eq=False)
class Step:
    """One step of W worlds with up to A agents each. Cells are (row, col).

    At the start of an episode `t` is 0, nobody has moved and every action is 0 (wait).
    """

    obstacles: np.ndarray
    """bool [W, height, width]. A smaller map is padded with obstacles."""
    positions: np.ndarray
    """int [W, A, 2], after the step."""
    previous_positions: np.ndarray
    """int [W, A, 2], before it."""
    goals: np.ndarray
    """int [W, A, 2]."""
    actions: np.ndarray
    """int [W, A], as executed: 0 wait, 1 up, 2 down, 3 left, 4 right."""
    previous_actions: np.ndarray
    """int [W, A]."""
    blocked: np.ndarray
    """bool [W, A], whether the agent's chosen move was cancelled or replaced."""
    present: np.ndarray
    """bool [W, A]. A smaller team fills the first places; the other places' values mean nothing."""
    t: np.ndarray
    """int [W], the steps taken so far."""
    _distances: Callable[[], np.ndarray] = attrs.field(repr=False)
    memory: np.ndarray | None = None
    """This objective's own array from `Objective.memory`, for `cost` to update in place."""

    @property
    def distances(self) -> np.ndarray:
        """int [W, A], the steps to the goal, ignoring other agents."""
        return self._distances()

    @property
    def destinations(self) -> np.ndarray:
        """int [W, A, 5, 2], the cell that each action leads to, or its own if off the map."""
        last = np.subtract(self.obstacles.shape[1:], 1)
        return (self.positions[:, :, None] + MOVES).clip(0, last)

    def select(self, worlds: np.ndarray | slice) -> Self:
        """The same step in some of the worlds."""
        fields = attrs.asdict(self, recurse=False)
        arrays = {key: value[worlds] for key, value in fields.items() if hasattr(value, "shape")}
        return attrs.evolve(self, **arrays, distances=lambda: self.distances[worlds])


class Objective(ABC):
    """Says what a step costs; lower is better.

    Its figure for a plan is the sum over steps, the start included, averaged over agents.
    Treat the worlds of a step independently: scoring stacks the steps of a plan as worlds.
    """

    figure: ClassVar[str] = ""
    """The field's name for the figure, where tables should add one."""

    @abstractmethod
    def cost(self, step: Step) -> np.ndarray:
        """[W, A] for each agent, or [W] for the whole team."""

    def memory(self, step: Step) -> np.ndarray | None:
        """An array [W, ...] to keep over the episodes that start at `step`."""
        return None

    def features(self, step: Step) -> np.ndarray | None:
        """float [W, A, F] of about unit size, added to what any encoder shows the policy."""
        return None

    def move_features(self, step: Step) -> np.ndarray | None:
        """float [W, A, 5, F] of about unit size: features of each of an agent's five actions.

        Put here whatever has a direction. An encoder may turn the view, and these turn with it.
        """
        return None

    def lower_bound(self, step: Step) -> np.ndarray | None:
        """[W], a figure that no plan from the starting `step` can beat."""
        return None
