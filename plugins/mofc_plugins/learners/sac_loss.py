"""The targets and losses of discrete soft actor-critic, in costs: lower is better."""

from collections.abc import Mapping

import attrs
from torch import Tensor


@attrs.frozen(eq=False)
class Reading:
    """What a network makes of runs of T steps."""

    log_policy: Tensor
    """[T, W, A, actions]."""
    tolls: Tensor
    """[T, W, A, actions], from `entropy_tolls`."""
    values: Tensor
    """[T, W, A, actions, K], each own action's costs to go, with the others' actions held fixed."""
    costs: Tensor
    """[T, W, A, actions], those values under the preference. No gradient passes through them."""
    loss: Tensor | float = 0.0
    """What the communicator adds."""

    def taken(self, actions: Tensor) -> Tensor:
        """[T, W, A, K], the values of actions [T, W, A]."""
        return self.values.take_along_dim(actions.long()[..., None, None], dim=3).squeeze(3)

    def log_chance(self, actions: Tensor) -> Tensor:
        return self.log_policy.gather(3, actions.long()[..., None]).squeeze(3)


def log_softmax(logits: Tensor) -> Tensor:
    """Over the last axis. It stops at e⁻³⁰, as numbers near zero are slow on a CPU."""
    return logits.movedim(-1, 0).log_softmax(dim=0).clamp(min=-30).movedim(0, -1)


def entropy_tolls(log_policy: Tensor, prior: Tensor | None, temperature: float) -> Tensor:
    """What each action is charged for being likely: α log π. Given a `prior`'s logits, it is
    charged for being likelier than under that prior."""
    return temperature * (log_policy if prior is None else log_policy - log_softmax(prior))


def soft_targets(
    steps: Mapping[str, Tensor], reading: Reading, discount: float, trace: float
) -> Tensor:
    """[T − 1, W, A, K], the soft cost to go of the steps' `chosen` actions.

    A `trace` of 0 looks one step ahead. Above 0, later errors count as far as the policy would
    have acted alike (tree backup, Precup et al. 2000), so that any actor's steps serve.
    """
    policy, tolls = reading.log_policy.exp()[..., None], reading.tolls[..., None]
    states, taken = (policy * (reading.values + tolls)).sum(dim=3), reading.taken(steps["chosen"])
    alike = reading.log_chance(steps["chosen"]).exp() * ~steps["truncated"][..., None]
    carried, goes_on = trace * alike[..., None], discount * ~steps["terminated"][..., None, None]
    targets = taken.clone()
    for t in reversed(range(len(targets) - 1)):
        ahead = states[t + 1] + carried[t + 1] * (targets[t + 1] - taken[t + 1])
        targets[t] = steps["cost"][t] + goes_on[t] * ahead
    return targets[:-1]


def advantages(reading: Reading) -> Tensor:
    """Each action's cost over the counterfactual baseline (Foerster et al. 2018): the agent's
    expected cost under its policy, with the others' actions held fixed."""
    baseline = (reading.log_policy.detach().exp() * reading.costs).sum(dim=3, keepdim=True)
    return reading.costs - baseline


def actor_loss(reading: Reading) -> Tensor:
    """[T, W, A], the expected advantage and toll. The sum over actions is exact."""
    return (reading.log_policy.exp() * (advantages(reading) + reading.tolls)).sum(dim=3)
