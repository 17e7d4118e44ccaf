"""Communicator: features and neighbours → features."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

import attrs

from mofc.interfaces.network import Shapes

if TYPE_CHECKING:
    from torch import Tensor, nn


@attrs.frozen(eq=False)
class Exchange:
    """The result of one step's communication."""

    features: Tensor
    """[W, A, H]."""
    messages: Tensor | float = 0.0
    """How many messages were sent in all."""
    loss: Tensor | float = 0.0
    """A term to add to the learner's loss."""
    memory: Tensor | None = None
    """What a recurrent policy carries to the next step, in place of the features that it gave
    the communicator and of their shape. With None, it forgets what it has heard."""


class Trial(Protocol):
    """Asks what agents would do before any message. It leaves their memory untouched."""

    def __call__(self, worlds: Tensor, agents: Tensor, **changes: Tensor) -> Tensor:
        """int [P], the best actions of the agents at `worlds` [P] and `agents` [P], if the named
        arrays of their observations were `changes` [P, ...]. An agent may be listed many times."""


class Communicator(ABC):
    """How neighbours exchange features."""

    @abstractmethod
    def build(self, shapes: Shapes) -> nn.Module:
        """A module from features [W, A, H] and the observation to an `Exchange`."""

    def partners(self, observation: Mapping[str, Tensor], trial: Trial) -> Tensor | None:
        """bool [W, A, N], the neighbours worth contacting, for a communicator that picks them.

        The module finds them in the observation, as `partners`. Such a module keeps the width of
        the features, since a trial acts on those that no message has changed.
        """
        return None
