"""Communicator: features and neighbours → features."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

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


class Communicator(ABC):
    """How neighbours exchange features."""

    @abstractmethod
    def build(self, shapes: Shapes) -> nn.Module:
        """A module from features [W, A, H] and the observation to an `Exchange`."""
