"""The targets and losses of discrete soft actor-critic, in costs: lower is better."""

import torch
from torch import Tensor


def soft_targets(
    costs: Tensor,
    values: Tensor,
    log_policy: Tensor,
    chosen: Tensor,
    terminated: Tensor,
    truncated: Tensor,
    discount: float,
    trace: float,
    temperature: float,
) -> Tensor:
    """[T − 1, W, A, K], the soft cost to go of the `chosen` actions [T, W, A] in runs of steps.

    `costs` are [T, W, A, K], `values` [T, W, A, actions, K], `log_policy` [T, W, A, actions] and
    the endings [T, W]. A `trace` of 0 looks one step ahead. Above 0, later errors count as far as
    the policy would have acted alike (tree backup, Precup et al. 2000), so any actor's steps serve.
    """
    policy, own = log_policy.exp(), chosen[..., None]
    states = (policy[..., None] * (values + temperature * log_policy[..., None])).sum(dim=3)
    taken = values.take_along_dim(own[..., None], dim=3).squeeze(3)
    carried = trace * policy.gather(3, own) * ~truncated[..., None, None]
    goes_on = discount * ~terminated[..., None, None]
    targets = taken.clone()
    for t in reversed(range(len(costs) - 1)):
        ahead = states[t + 1] + carried[t + 1] * (targets[t + 1] - taken[t + 1])
        targets[t] = costs[t] + goes_on[t] * ahead
    return targets[:-1]


def advantages(costs: Tensor, log_policy: Tensor) -> Tensor:
    """Each action's cost [..., actions] over the counterfactual baseline (Foerster et al. 2018):
    the agent's expected cost under its policy, with the others' actions held fixed."""
    return costs - (log_policy.exp() * costs).sum(dim=-1, keepdim=True)


def actor_loss(costs: Tensor, log_policy: Tensor, temperature: float) -> Tensor:
    """[...], the expected advantage less the entropy's worth. The sum over actions is exact."""
    with torch.no_grad():
        extra = advantages(costs, log_policy)
    return (log_policy.exp() * (extra + temperature * log_policy)).sum(dim=-1)
