"""Environment: steps many worlds at once and says what each step costs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from mofc.errors import InputError
from mofc.interfaces.ledger import Ledger
from mofc.interfaces.objective import Objective, Step
from mofc.problem.instance import Instance

if TYPE_CHECKING:
    from gymnasium import spaces


@attrs.frozen(eq=False)
class Outcome:
    """What one step did in W worlds of up to A agents, under K objectives."""

    costs: np.ndarray
    """[W, A, K], as the objectives give them. Figures come from these alone."""
    signal: np.ndarray
    """[W, A, K], the costs to learn from: with any penalties and bonuses of training."""
    progress: np.ndarray
    """[W, A], the steps gained toward the end of the task; zeros if that is not known."""
    actions: np.ndarray
    """int [W, A], as executed."""
    terminated: np.ndarray
    """bool [W]: the task is done, and nothing more will be charged."""
    truncated: np.ndarray
    """bool [W]: the task is not done, but the episode has run out of steps."""

    @property
    def ended(self) -> np.ndarray:
        return self.terminated | self.truncated


class Worlds(ABC):
    """W running episodes in lock-step."""

    state: Any
    """What encoders read. On a grid it is the latest `Step`."""
    present: np.ndarray
    """bool [W, A], the places that hold an agent."""
    accrued: np.ndarray
    """[W, A, K], the episode's costs so far."""
    ledger: Ledger
    """Where `state` is a `Step`, what runs the objectives on it."""

    @property
    @abstractmethod
    def action_space(self) -> spaces.Discrete:
        """One agent's actions."""

    @abstractmethod
    def step(self, scores: np.ndarray) -> Outcome:
        """Move every agent by its scores [W, A, actions]; the highest is its first choice."""

    @abstractmethod
    def reset(self, worlds: np.ndarray) -> None:
        """Start new episodes in the worlds that a bool [W] marks."""

    def persevere(self) -> None:  # noqa: B027
        """Cut no episode short from now on, as training may where a team makes no headway."""

    def forgo_rewards(self) -> None:  # noqa: B027
        """Nothing learns from these worlds from now on, so `signal` may be the plain costs."""

    def redirect(self, world: int, goals: np.ndarray) -> None:
        """Give one world's team the goals [agents, 2] from now on."""
        raise self._is_not_live()

    def place(self, positions: np.ndarray) -> None:
        """Take one step to the positions [W, A, 2] that robots report."""
        raise self._is_not_live()

    def propose(self, scores: np.ndarray, fixed: np.ndarray) -> np.ndarray:
        """The cells [W, A, 2] that `step` would lead to, given those `fixed` [W, A, 2] or -1."""
        raise self._is_not_live()

    def _is_not_live(self) -> InputError:
        return InputError(f"{type(self).__name__} cannot be steered. Use a grid environment.")

    def features(self) -> np.ndarray:
        """float32 [W, A, F], what the objectives add to an observation."""
        return np.empty((*self.present.shape, 0), dtype=np.float32)

    def move_features(self) -> np.ndarray:
        """float32 [W, A, actions, F], what they add about each action."""
        if isinstance(self.state, Step):
            return self.ledger.move_features(self.state)
        return np.empty((*self.present.shape, self.action_space.n, 0), dtype=np.float32)

    def state_dict(self) -> dict[str, Any]:
        """All that an exact resume needs, as arrays and plain values."""
        return {}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Undo `state_dict`. By default, episodes start afresh."""
        self.reset(np.ones(len(self.present), dtype=bool))


class Environment(ABC):
    """A distribution of tasks, and the rules by which they run."""

    shield: bool = False
    """Whether training runs behind a collision shield."""

    @abstractmethod
    def build(
        self, objectives: Mapping[str, Objective], worlds: int, rng: np.random.Generator
    ) -> Worlds:
        """Worlds that draw a new task for each episode."""

    @property
    def on_grid(self) -> bool:
        """Whether it runs given instances, so that its policies make plans."""
        return type(self).load is not Environment.load

    def on_maps(self, maps: Sequence[np.ndarray]) -> Environment:
        """The same environment, drawing its tasks on these maps, each bool [height, width]."""
        raise InputError(f"{type(self).__name__} takes no --map. Use mapf, maif or lifelong.")

    def memory_needed(self, worlds: int) -> int:
        """About how many bytes `build` takes."""
        return 0

    def draw(self, rng: np.random.Generator) -> Instance:
        """One task, as an instance."""
        raise self._has_no_grid()

    def load(
        self,
        instances: Sequence[Instance],
        objectives: Mapping[str, Objective],
        seed: int,
        shield: bool,
    ) -> Worlds:
        """One world for each instance. No world's course depends on the others."""
        raise self._has_no_grid()

    def distances(self, instance: Instance, paths: np.ndarray) -> np.ndarray:
        """[T, A], the steps to the goals along paths [T, A, 2]; infinite if cut off."""
        raise self._has_no_grid()

    def _has_no_grid(self) -> InputError:
        return InputError(
            f"The environment {type(self).__name__} does not run on grid instances. "
            "Use a grid environment, such as mapf or maif."
        )
