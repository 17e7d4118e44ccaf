"""What the learners of networks share: their state, and starting from given weights."""

from collections.abc import Mapping
from typing import Any

import attrs
import torch
from torch import Tensor

import mofc
from mofc_plugins.learners.network import Network


class GradientLearning(mofc.Learning):
    """A network under Adam. A subclass lists its other attributes that have a `state_dict`."""

    policy: Network
    stateful: tuple[str, ...]

    def __init__(self, network: Network, setting: mofc.Setting, learning_rate: float) -> None:
        network.scales.copy_(torch.from_numpy(setting.scales))
        self.setting, self.policy = setting, network.to(setting.device)
        self.optimiser = torch.optim.Adam(network.parameters(), learning_rate, fused=True)

    def adopt(self, weights: Mapping[str, Tensor]) -> None:
        """The weights keep their meaning only in the units that they were learnt in."""
        for network in (self.policy, getattr(self, "target", self.policy)):
            network.load_state_dict(weights)
        self.setting = attrs.evolve(self.setting, scales=weights["scales"].double().cpu().numpy())
        self.optimiser.state.clear()

    def state_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).state_dict() for name in self._parts()}
        units = {"rates": self.setting.rates, "scales": self.setting.scales}
        return parts | {"units": units, "preferences": self.preferences}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        for name in self._parts():
            getattr(self, name).load_state_dict(state[name])
        self.setting = attrs.evolve(self.setting, **state["units"])
        self.preferences = state["preferences"]

    def _parts(self) -> tuple[str, ...]:
        return "policy", "optimiser", "explorer", *self.stateful
