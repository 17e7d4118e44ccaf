"""Targets along runs of steps [T + 1, W, ...] that have `cost`, `ended` and `truncated`.

Each function takes the estimated costs to go `values` [T + 1, W, A, K], and gives [T, W, A, K].
What followed a truncated step is lost, so its own estimate stands in for its return.
"""

from collections.abc import Mapping

import torch
from torch import Tensor


def lookahead_returns(
    steps: Mapping[str, Tensor], values: Tensor, discount: float, lookahead: int
) -> Tensor:
    """The next `lookahead` costs, or as many as the run has, and then the estimate."""
    goes_on = discount * ~steps["ended"][:-1, :, None, None]
    lost, returns = steps["truncated"][:-1, :, None, None], values
    for _ in range(lookahead):
        longer = torch.where(lost, values[:-1], steps["cost"][:-1] + goes_on * returns[1:])
        returns = torch.cat([longer, values[-1:]])
    return returns[:-1]


def traced_errors(
    steps: Mapping[str, Tensor], values: Tensor, discount: float, trace: float
) -> Tensor:
    """The one-step errors from each step on, discounted by `discount × trace` (Schulman et al.
    2016). With a trace of 1, that is the bootstrapped return less the estimate."""
    errors = lookahead_returns(steps, values, discount, 1) - values[:-1]
    for t in reversed(range(len(errors) - 1)):
        errors[t] += discount * trace * ~steps["ended"][t, :, None, None] * errors[t + 1]
    return errors
