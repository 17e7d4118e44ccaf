"""mofc train --recipe mfc-eq --plugin examples/plugins/encoder.py --set encoder=compass"""

import attrs
import numpy as np
import torch
from torch import nn

import mofc
from mofc_plugins.grid.views import slopes


@attrs.frozen
class Compass(mofc.Encoder):
    """No view at all: which moves lead home, and where the agent is beside the team's mean."""

    width: int = 64

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        step = worlds.state
        offsets = step.positions - step.goals
        astray = offsets - offsets.mean(axis=1, where=step.present[..., None], keepdims=True)
        readings = [slopes(worlds.board).clip(-1, 2), np.tanh(astray)]
        return {"readings": np.concatenate(readings, axis=2, dtype=np.float32)}

    def build(self, shapes: mofc.Shapes) -> nn.Module:
        inputs = shapes.observation["readings"][0] + shapes.observation["extras"][0]
        return _Layers(nn.Linear(inputs, self.width), nn.ReLU())


class _Layers(nn.Sequential):
    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        return super().forward(torch.cat([seen["readings"], seen["extras"]], dim=2))


@mofc.hookimpl
def mofc_encoders() -> dict[str, type[mofc.Encoder]]:
    return {"compass": Compass}
