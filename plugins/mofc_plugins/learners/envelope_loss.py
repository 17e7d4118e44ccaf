"""The envelope target and the homotopy loss, for B transitions under P preferences each."""

from collections.abc import Iterator, Mapping

import torch
from torch import Tensor
from torch.nn.functional import huber_loss

from mofc_plugins.learners.network import ValueNetwork


def values_of(
    network: ValueNetwork,
    features: Tensor,
    observation: Mapping[str, Tensor],
    preferences: Tensor,
    actions: Tensor,
) -> Tensor:
    """[P, B, A, K], the value of actions [B, A] or [P, B, A] under preferences [P, B, K]."""
    count, seen = len(preferences), Repeated(observation, len(preferences))
    estimates = network.estimate(repeat(features, count), seen, preferences.flatten(0, 1))
    taken = actions.expand(count, -1, -1).flatten(0, 1)
    return network.parts.critic.value(estimates, taken, seen["present"]).unflatten(0, (count, -1))


def envelope_target(
    network: ValueNetwork, target: ValueNetwork, later: Mapping[str, Tensor], preferences: Tensor
) -> Tensor:
    """[P, B, A, K], the cost to go from the observations `later`.

    For each preference ω, the online network picks the moves and the one ω′ among `preferences`
    whose estimates are best for the team as ω judges them. The target network values that choice.
    """
    count, batch = preferences.shape[:2]
    features = repeat(network.encode(later).features, count)
    estimates = network.estimate(features, Repeated(later, count), preferences.flatten(0, 1))
    # From here on, rows run over (ω, ω′, transition).
    seen = Repeated(later, count * count)
    judges = preferences.repeat_interleave(count, dim=0).flatten(0, 1)
    choice = network.choose(repeat(estimates, count), seen, judges)
    totals = (network.scalarize(choice.value, seen, judges) * seen["present"]).sum(dim=1)
    best = totals.view(count, count, batch).argmin(dim=1)
    actions = choice.actions.view(count, count, batch, -1)
    actions = actions.take_along_dim(best[:, None, :, None], dim=1).squeeze(1)
    winners = preferences.take_along_dim(best[..., None], dim=0)
    return values_of(target, target.encode(later).features, later, winners, actions)


def homotopy_loss(
    errors: Tensor, present: Tensor, weights: Tensor, zeta: float, team: float, knee: float
) -> Tensor:
    """(1 − ζ)·‖δ‖² + ζ·|ωᵀδ| for errors [P, B, A, K] and weights ω [P, B, K].

    A share `team` of it is taken on the team's summed δ, per agent; the rest on each agent's own.
    Past a `knee` above 0, the square goes on as a straight line.
    """

    def loss(delta: Tensor) -> Tensor:
        scalarised = (delta * weights[:, :, None]).sum(dim=-1)
        squared = (
            2 * huber_loss(delta, torch.zeros_like(delta), "none", knee) if knee else delta.square()
        )
        return (1 - zeta) * squared.sum(dim=-1) + zeta * scalarised.abs()

    shares = present / present.sum(dim=1, keepdim=True)
    own = (loss(errors) * shares).sum(dim=2).mean()
    summed = loss((errors * shares[..., None]).sum(dim=2, keepdim=True)).mean()
    return (1 - team) * own + team * summed


def repeat(rows: Tensor, count: int) -> Tensor:
    return torch.cat([rows] * count)


class Repeated(Mapping[str, Tensor]):
    """An observation with its rows repeated. Only the arrays that are read get copied."""

    def __init__(self, observation: Mapping[str, Tensor], count: int) -> None:
        self.observation, self.count = observation, count

    def __getitem__(self, key: str) -> Tensor:
        return repeat(self.observation[key], self.count)

    def __iter__(self) -> Iterator[str]:
        return iter(self.observation)

    def __len__(self) -> int:
        return len(self.observation)
