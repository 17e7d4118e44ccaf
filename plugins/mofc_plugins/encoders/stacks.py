"""Plain stacks of layers, each followed by its activation."""

import itertools
from collections.abc import Sequence

from torch import nn


def dense(widths: Sequence[int], leak: float = 0.0) -> nn.Sequential:
    """From the first width to each of the others in turn."""
    layers = [nn.Linear(before, after) for before, after in itertools.pairwise(widths)]
    return _activated(layers, leak)


def convolutions(channels: Sequence[int], leak: float = 0.0) -> nn.Sequential:
    """Unpadded and 3×3, so each takes 2 off a view's side."""
    layers = [nn.Conv2d(before, after, 3) for before, after in itertools.pairwise(channels)]
    return _activated(layers, leak)


def activation(leak: float) -> nn.Module:
    return nn.LeakyReLU(leak) if leak else nn.ReLU(inplace=True)


def _activated(layers: Sequence[nn.Module], leak: float) -> nn.Sequential:
    return nn.Sequential(*(part for layer in layers for part in (layer, activation(leak))))
