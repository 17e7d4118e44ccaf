"""Encoder: state → compact observation → features."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from mofc.interfaces.environment import Worlds
from mofc.interfaces.network import Observation, Shapes

if TYPE_CHECKING:
    from torch import nn


class Encoder(ABC):
    """What each agent sees, and the layers that read it."""

    @abstractmethod
    def observe(self, worlds: Worlds) -> Observation:
        """New arrays [W, A, ...]. Replay stores them, so keep their types small."""

    def observation(self, worlds: Worlds) -> Observation:
        """What `observe` gives, with the arrays that every observation has."""
        seen, by_move = self.observe(worlds), worlds.move_features()
        if by_move.size and "moves" in seen:
            by_move = np.take_along_axis(by_move, seen["moves"][..., None], axis=2)
        by_move = by_move.reshape(*worlds.present.shape, -1)
        return {
            **seen,
            "present": worlds.present.copy(),
            "accrued": worlds.accrued.astype("float32"),
            "extras": np.concatenate([worlds.features(), by_move], axis=2),
        }

    @abstractmethod
    def build(self, shapes: Shapes) -> nn.Module:
        """A module from the observation, as a dict of tensors, to features [W, A, H]."""
