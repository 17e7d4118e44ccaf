"""The base of environments on the grid simulator."""

import itertools
from abc import abstractmethod
from collections.abc import Mapping, Sequence

import attrs
import numpy as np
from attrs.validators import ge, le

import mofc
from mofc_plugins.grid.board import empty_board
from mofc_plugins.grid.curriculum import Course, Curriculum
from mofc_plugins.grid.distances import distances_to, steps_between
from mofc_plugins.grid.graph import UNREACHABLE, graph_of
from mofc_plugins.grid.live import LiveWorlds
from mofc_plugins.grid.rewards import Rewards
from mofc_plugins.grid.shield import Shield
from mofc_plugins.grid.worlds import GridWorlds


@attrs.frozen(kw_only=True)
class GridEnvironment(mofc.Environment):
    """A subclass says how to draw an instance, and how large one can be."""

    shield: bool = True
    """Whether PIBT turns ranked moves into a joint move. Without it, collisions cancel moves."""
    shield_rounds: int = attrs.field(default=1, validator=ge(1))
    """Above 1, agents bid for contested cells with the score that they would lose."""
    shield_escape: float = attrs.field(default=0.0, validator=ge(0))
    """If above 0, deadlocks are left locally, in place of shaking a stalled team: an agent that
    has wasted about this many steps follows PIBT for a while, and two in a corridor swap."""
    lanes: int = attrs.field(default=0, validator=[ge(0), le(8)])
    """If above 0, narrow corridors are one-way in the agents' distance maps: a step against one
    counts this many more. Figures still use the true distances."""
    patience: int = attrs.field(default=12, validator=ge(0))
    """A training episode is cut short after this many steps without gaining ground; 0 is never."""
    rewards: Rewards = attrs.Factory(Rewards)

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> mofc.Instance: ...

    def course(self) -> Course:
        """A new run's way through the curriculum."""
        return Course(Curriculum())

    def draw_within(self, rng: np.random.Generator, reach: float) -> mofc.Instance:
        """A task from the share of the distribution that the curriculum has opened."""
        return self.draw(rng)

    def in_world(self, world: int) -> GridEnvironment:
        """The environment that one of the worlds draws from."""
        return self

    @abstractmethod
    def largest(self) -> tuple[int, int, int]:
        """The most agents, rows and columns that `draw` gives."""

    def build(
        self, objectives: Mapping[str, mofc.Objective], worlds: int, rng: np.random.Generator
    ) -> GridWorlds:
        agents, height, width = self.largest()
        board = empty_board(worlds, agents, height, width, vertices=height * width)
        shield = self._shield(seed=0) if self.shield else None
        # The first episodes are of any size: they are all that a validation plays.
        course, drawn = self.course(), itertools.count()

        def draw(world: int) -> mofc.Instance:
            own = self.in_world(world)
            return own.draw(rng) if next(drawn) < worlds else own.draw_within(rng, course.reach)

        return GridWorlds(
            board, draw, objectives, shield, self.rewards, self.lanes, self.patience, course
        )

    def memory_needed(self, worlds: int) -> int:
        agents, height, width = self.largest()
        return worlds * height * width * (2 * agents + 64)  # distances, then the graph and maps

    def load(
        self,
        instances: Sequence[mofc.Instance],
        objectives: Mapping[str, mofc.Objective],
        seed: int,
        shield: bool,
    ) -> GridWorlds:
        sizes = [(i.agents, *i.obstacles.shape, int((~i.obstacles).sum())) for i in instances]
        board = empty_board(len(instances), *np.max(sizes, axis=0))
        guard = self._shield(seed) if shield else None
        return LiveWorlds(board, instances.__getitem__, objectives, guard, self.rewards, self.lanes)

    def _shield(self, seed: int) -> Shield:
        return Shield(self.shield_rounds, seed, self.shield_escape)

    def distances(self, instance: mofc.Instance, paths: np.ndarray) -> np.ndarray:
        graph = graph_of(instance.obstacles)
        vertices, goals = graph.vertices(paths), graph.vertices(instance.goals_along(paths))
        if len(paths) == 1:  # as for a lower bound, which needs no whole tables
            return steps_between(graph, vertices[0], goals[0])[None]
        targets = np.flatnonzero(np.bincount(goals.ravel())).astype(np.int32)
        steps, places = np.empty(vertices.shape, dtype=np.float32), targets.searchsorted(goals)
        for first in range(0, len(targets), 256):  # a few tables at a time, to bound memory
            tables = distances_to(graph, targets[first : first + 256])
            some = (places >= first) & (places < first + 256)
            steps[some] = tables[places[some] - first, vertices[some]]
        return np.where(steps == UNREACHABLE, np.inf, steps)
