"""Following a non-linear scalarizer by steering a network that is trained on weighted sums.

Such a scalarizer judges a team's totals for a whole episode. A critic's estimates are no such
thing: they are one agent's, discounted and shaped. So the network also learns each weighted sum's
*prospect*, what the team goes on to pay under it, and picks its weights anew at every step.
"""

import itertools
import math
from collections.abc import Mapping

import attrs
import numpy as np
import torch
from torch import Tensor, nn

import mofc
from mofc_plugins.learners.dice import Dice
from mofc_plugins.learners.envelope_loss import Repeated, repeat
from mofc_plugins.learners.network import ValueNetwork
from mofc_plugins.learners.replay import Replay

COURSES = 10
"""The most weightings to compare, unless there are more objectives than that."""
DOUBT = 0.25
"""What a departure from a course is charged in each objective, in usual steps, lest noise win."""
PULL = 10.0
"""The bias, in usual steps, that makes agents take the moves of a departure."""


class SteeredNetwork(ValueNetwork):
    """`score` follows the scalarizer. `decide`, which explores, takes weights as a plain sum."""

    def __init__(self, parts: mofc.Parts, dice: Dice) -> None:
        linear = mofc.registry().get("scalarizer", "linear")()
        super().__init__(attrs.evolve(parts, scalarizer=linear), dice=dice)
        self.scalarizer, count = parts.scalarizer, parts.shapes.objectives
        self.rates = nn.Sequential(
            nn.Linear(self.shapes.features + count, 64), nn.ReLU(), nn.Linear(64, 3 * count)
        )

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        """With each agent's distance `left`, where that is known."""
        left = worlds.state.distances if isinstance(worlds.state, mofc.Step) else 0.0
        left = np.nan_to_num(left, posinf=0) * worlds.present
        return {**super().observe(worlds), "left": left.astype(np.float32)}

    def prospect(self, features: Tensor, seen: Mapping[str, Tensor], weights: Tensor) -> Tensor:
        """[W, K] in usual steps: what the team will yet pay if it keeps to `weights` [W, K].

        The layers give rates for the mean and the longest distance left, and a constant, so that
        what is learnt on short trips holds on long ones.
        """
        team, left = _team_mean(features.detach().float(), seen), seen["left"]
        emphasis = 4 * (self.weights(weights) - 1 / weights.shape[1])
        rates = self.rates(torch.cat([team, emphasis], dim=1)).unflatten(1, (-1, 3))
        mean, longest = _team_mean(left[..., None], seen), left.amax(dim=1, keepdim=True)
        return rates[..., 0] * mean + rates[..., 1] * (longest - mean) + 4 * rates[..., 2]

    def prospect_loss(self, features: Tensor, seen: Mapping[str, Tensor], caution: float) -> Tensor:
        """Least at the quantile `caution` of what the replayed teams went on to pay."""
        paid = (seen["totals"] - _team_mean(seen["accrued"], seen)) / self.scales
        errors = paid - self.prospect(features, seen, seen["weights"])
        errors = errors * seen["finished"][:, None] / (4 + seen["left"].amax(dim=1, keepdim=True))
        return torch.maximum(caution * errors, (caution - 1) * errors).mean()

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: Tensor | None
    ) -> tuple[np.ndarray, Tensor | None]:
        seen = self.tensors(observation)
        weights, bias = self._steer(seen, self.scales.new_tensor(preference))
        return self._score_with_dice(observation, weights.cpu().numpy(), memory, bias.cpu().numpy())

    @torch.no_grad()
    def _steer(
        self, observation: Mapping[str, Tensor], preference: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The weights [W, K] and the bias [W, A, actions] whose totals the scalarizer likes best.

        A course keeps to one weighting. Its departure first takes the moves that the scalarizer
        itself would, which is the way into a dent of the front. Rows run over (course, world).
        """
        courses, worlds = self.scales.new_tensor(lattice(len(self.scales))), len(preference)
        weights = (courses / self.scales).repeat_interleave(worlds, dim=0)
        weights /= weights.sum(dim=1, keepdim=True)
        seen, preference = Repeated(observation, len(courses)), repeat(preference, len(courses))
        features = repeat(self.encode(observation).features, len(courses))
        estimates = self.estimate(features, seen, weights)
        kept, prospect = (
            self.choose(estimates, seen, weights),
            self.prospect(features, seen, weights),
        )
        accrued = _team_mean(seen["accrued"], seen)

        def judge(change: Tensor) -> Tensor:
            """[rows, ...], if the team's prospect changed by [rows, ..., K]."""
            rows = slice(None), *(None,) * (change.ndim - 2)
            future = (prospect[rows] + change) * self.scales
            return self.scalarizer.scalarize(future, accrued[rows], preference[rows])

        def cost(costs: Tensor) -> Tensor:
            """Each agent judges as if its teammates' costs changed as its own does."""
            scores = judge(costs - kept.value[:, :, *(None,) * (costs.ndim - 3)])
            if "allowed" not in observation:
                return scores
            return scores.where(seen["allowed"][..., *(None,) * (costs.ndim - 4)], math.inf)

        departure = self.parts.critic.choose(estimates, seen["present"], cost)
        change = _team_mean(departure.value - kept.value, seen) + DOUBT
        best = judge(torch.stack([0 * change, change], dim=1)).view(-1, worlds, 2)
        best = best.swapaxes(0, 1).flatten(1).argmin(dim=1)
        row, departs = best // 2 * worlds + torch.arange(worlds, device=best.device), best % 2
        moves = nn.functional.one_hot(departure.actions[row], self.shapes.actions)
        return weights[row], -PULL * departs[:, None, None] * moves


def lattice(objectives: int) -> np.ndarray:
    """[N, K], evenly spread weights that sum to 1, the corners among them."""
    fits = (n for n in range(1, COURSES) if math.comb(n + objectives - 1, n) <= COURSES)
    picks = itertools.combinations_with_replacement(range(objectives), max(fits, default=1))
    return np.array([np.bincount(pick, minlength=objectives) / len(pick) for pick in picks])


def settle(replay: Replay, transition: mofc.Transition) -> None:
    """Write the `totals` of the episodes that have just ended on all of their steps in replay."""
    seen, outcome, steps = transition.observation, transition.outcome, replay.arrays
    for world in np.flatnonzero(outcome.ended):
        rows, team = steps["running"][:, world].copy(), seen["present"][world]
        totals = (seen["accrued"][world] + outcome.costs[world])[team].mean(axis=0)
        steps["totals"][rows, world], steps["running"][rows, world] = totals, False
        steps["finished"][rows, world] = outcome.terminated[world]


def unsettled(weights: np.ndarray) -> dict[str, np.ndarray]:
    """What replay keeps of a step that is played under `weights` [W, K], for `settle` to fill."""
    running = np.ones(len(weights), dtype=bool)
    return {"totals": np.zeros(weights.shape, np.float32), "running": running, "finished": ~running}


def _team_mean(values: Tensor, seen: Mapping[str, Tensor]) -> Tensor:
    """[W, F] from [W, A, F]."""
    present = seen["present"][..., None]
    return (values * present).sum(dim=1) / present.sum(dim=1)
