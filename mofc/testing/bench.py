"""The worlds that parts are tried on, and what must not change a part's results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from mofc.errors import PluginError
from mofc.interfaces.encoder import Encoder
from mofc.interfaces.environment import Environment, Worlds
from mofc.interfaces.objective import Objective
from mofc.problem.instance import MOVES, Instance

WORLDS, STEPS = 4, 9
"""Unlike each other and the sizes of teams, so that swapped axes show."""

type Measure = Callable[[Iterator[Worlds]], Iterator[Mapping[str, Any]]]
"""From the worlds at each moment of an episode to named arrays [W, A, ...] for each."""


@attrs.frozen(eq=False)
class Bench:
    """The parts around the one under test."""

    kind: str
    name: str
    agent_order: bool
    encoder: Encoder
    environment: Environment
    objectives: Mapping[str, Objective]

    def fault(self, what: str) -> PluginError:
        return PluginError(f"The {self.kind} {self.name!r} {what}")

    def instances(self) -> list[Instance]:
        """Tasks of which the first has the smallest team, so that it has empty places."""
        rng = np.random.default_rng(0)
        first, *others = (self.environment.draw(rng) for _ in range(WORLDS))
        few = slice(max(1, min(first.agents, *(other.agents - 1 for other in others))))
        return [attrs.evolve(first, starts=first.starts[few], goals=first.goals[few]), *others]

    def check_invariance(self, measure: Measure) -> None:
        """An agent's results follow from its own world, whatever the agents' numbering."""
        base = _collect(measure, self.wander())
        again = _collect(measure, self.wander())
        self._compare(base, again, "when it is run again. Keep no state, and draw nothing random.")
        if not self.environment.on_grid:
            return
        # From here on the executed moves are replayed, since numbers decide who wins a collision.
        instances = self.instances()
        moves = np.array([worlds.state.actions for worlds in self.wander()])[1:]
        base = _collect(measure, self._replay(instances, moves))
        team = instances[0].agents
        alone = _collect(measure, self._replay(instances[:1], moves[:, :1, :team]))
        self._compare(
            {key: array[:, :1, :team] for key, array in base.items()},
            alone,
            "for a world when it runs alone. Treat worlds apart, and leave out the places that "
            "`present` marks as empty.",
        )
        if not self.agent_order:
            return
        order = np.tile(np.arange(moves.shape[2]), (WORLDS, 1))
        for world, instance in enumerate(instances):
            own = order[world, : instance.agents] = np.roll(np.arange(instance.agents), 1)
            instances[world] = attrs.evolve(
                instance, starts=instance.starts[own], goals=instance.goals[own]
            )
        renumbered = np.s_[:, np.arange(WORLDS)[:, None], order]
        self._compare(
            {key: array[renumbered] for key, array in base.items()},
            _collect(measure, self._replay(instances, moves[renumbered])),
            "when the agents are numbered in another order. If that is meant, check it with "
            "agent_order=False.",
        )

    def wander(self) -> Iterator[Worlds]:
        """The same worlds at the start, and after each of some random steps."""
        rng = np.random.default_rng(0)
        if self.environment.on_grid:
            worlds = self.environment.load(self.instances(), self.objectives, 0, shield=False)
        else:
            worlds = self.environment.build(self.objectives, WORLDS, rng)
        yield worlds
        for _ in range(STEPS):
            worlds.step(random_scores(worlds, rng))
            yield worlds

    def _replay(self, instances: Sequence[Instance], moves: np.ndarray) -> Iterator[Worlds]:
        yield (worlds := self.environment.load(instances, self.objectives, 0, shield=False))
        for joint in moves:
            worlds.step(np.eye(len(MOVES), dtype=np.float32)[joint])
            yield worlds

    def _compare(self, first: Mapping[str, Any], second: Mapping[str, Any], when: str) -> None:
        for key, array in first.items():
            other, size = second[key], np.abs(array).max(initial=0)
            if array.shape != other.shape or not np.allclose(array, other, 1e-4, 1e-4 * size):
                raise self.fault(f"gives different {key} {when}")


def random_scores(worlds: Worlds, rng: np.random.Generator) -> np.ndarray:
    return rng.random((*worlds.present.shape, int(worlds.action_space.n)), dtype=np.float32)


def _collect(measure: Measure, moments: Iterator[Worlds]) -> dict[str, np.ndarray]:
    """By name, [moments, W, A, ...], with zeros in the empty places."""
    presence = []

    def noted() -> Iterator[Worlds]:
        for worlds in moments:
            presence.append(worlds.present.copy())
            yield worlds

    found = [{key: np.array(one[key], dtype=float) for key in one} for one in measure(noted())]
    arrays = {key: np.stack([one[key] for one in found]) for key in found[0]}
    return {key: np.where(np.transpose(presence), array.T, 0).T for key, array in arrays.items()}
