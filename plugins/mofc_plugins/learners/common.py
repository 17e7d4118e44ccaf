"""What the learners share: gradient steps, target networks and the drawing of preferences."""

from typing import Any, Literal

import attrs
import numpy as np
import torch
from attrs.validators import ge, le
from torch import Tensor, nn

import mofc

type Precision = Literal["auto", "float32", "bfloat16"]


def share(default: float) -> Any:
    """A field from 0 to 1."""
    return attrs.field(default=default, validator=[ge(0), le(1)])


def autocast(precision: Precision, device: str) -> torch.autocast:
    """The context for training's products. `auto` is bfloat16 on a CPU that has it."""
    native = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    enabled = native if precision == "auto" else precision == "bfloat16"
    return torch.autocast(device, torch.bfloat16, enabled=enabled)


def descend(optimiser: torch.optim.Optimizer, loss: Tensor, rate: float, clip: float = 1.0) -> None:
    """One step at the learning `rate`, with the gradient's norm held to `clip`."""
    (group,) = optimiser.param_groups
    group["lr"] = rate
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(group["params"], clip)
    optimiser.step()


@torch.no_grad()
def follow(target: nn.Module, network: nn.Module, rate: float) -> None:
    """Move a target network a share `rate` of the way to the network."""
    for slow, fast in zip(target.parameters(), network.parameters(), strict=True):
        slow.lerp_(fast, rate)


def draw_preferences(setting: mofc.Setting, count: int, focus: float) -> np.ndarray:
    """[count, K]: the given one with chance `focus`, or uniform over costs in usual steps."""
    rng, scales = setting.rng, setting.scales
    drawn = rng.dirichlet(np.ones(len(scales)), count) / scales
    drawn[rng.random(count) < focus] = setting.preference.weights
    return drawn / drawn.sum(axis=1, keepdims=True)


def shaped_costs(outcome: mofc.Outcome, setting: mofc.Setting, shaping: float) -> np.ndarray:
    """float32 [W, A, K] in usual steps, less `shaping` times what the progress is worth."""
    refund = shaping * outcome.progress[..., None] * setting.rates
    return ((outcome.signal - refund) / setting.scales).astype(np.float32)
