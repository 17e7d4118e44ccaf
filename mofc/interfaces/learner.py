"""Learner: builds an Actor and improves it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from mofc.interfaces.actor import Actor
from mofc.interfaces.communicator import Communicator
from mofc.interfaces.critic import Critic
from mofc.interfaces.encoder import Encoder
from mofc.interfaces.environment import Outcome
from mofc.interfaces.network import Observation, Shapes
from mofc.interfaces.scalarizer import Scalarizer
from mofc.problem.preference import Preference

if TYPE_CHECKING:
    from torch import Tensor


@attrs.frozen
class Parts:
    """What a policy is made of."""

    encoder: Encoder
    communicator: Communicator
    critic: Critic
    scalarizer: Scalarizer
    objectives: tuple[str, ...]
    shapes: Shapes

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "scalarizer", self.scalarizer.over(self.objectives))


@attrs.frozen(eq=False)
class Setting:
    """What a learner is told about its run."""

    observation: Observation
    """The first one, for the shapes and types of all."""
    preference: Preference
    """The user's, which deserves extra weight."""
    rates: np.ndarray
    """[K], each objective's signal for a step of progress, measured under the baseline."""
    scales: np.ndarray
    """[K], the usual size of each objective's signal in a step; above 0."""
    rng: np.random.Generator
    device: str


@attrs.frozen(eq=False)
class Transition:
    """One step of every world."""

    observation: Observation
    scores: np.ndarray
    """[W, A, actions], as chosen. The outcome has the actions as executed."""
    outcome: Outcome


class Policy(Actor):
    """An actor with weights. A torch module already has both methods."""

    @abstractmethod
    def state_dict(self) -> Mapping[str, Tensor]: ...

    @abstractmethod
    def load_state_dict(self, state_dict: Mapping[str, Tensor]) -> Any: ...


class Learning(ABC):
    """A learner at work. It owns its buffer, optimisers and targets."""

    policy: Policy
    """The one to validate and keep."""
    explorer: Actor
    """The one that collects experience."""
    preferences: np.ndarray
    """[W, K], what each world's episode is played under."""

    @abstractmethod
    def learn(self, transition: Transition, done: float) -> Mapping[str, float]:
        """Take in a step and update as due. `done` is the share of the run that is over.

        Returns the figures to log, with `loss` among them if there was an update.
        """

    def adopt(self, weights: Mapping[str, Tensor]) -> None:
        """Go on from a policy's weights, as in fine-tuning. Override it to reset any targets."""
        self.policy.load_state_dict(weights)

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """All that an exact resume needs, as tensors, arrays and plain values."""

    @abstractmethod
    def load_state_dict(self, state: Mapping[str, Any]) -> None: ...


class Learner(ABC):
    """A learning algorithm. It raises InputError for parts that it cannot serve."""

    @abstractmethod
    def policy(self, parts: Parts) -> Policy:
        """An untrained policy."""

    @abstractmethod
    def start(self, parts: Parts, setting: Setting) -> Learning: ...

    def memory_needed(self, observation: Observation) -> int:
        """About how many bytes learning takes, given an observation of one world."""
        return 0
