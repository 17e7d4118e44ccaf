"""Episodes on the grid simulator."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

import mofc
from mofc_plugins.grid.board import Board, restored, set_goals, set_up
from mofc_plugins.grid.curriculum import Course, Curriculum
from mofc_plugins.grid.episodes import Episodes
from mofc_plugins.grid.graph import ACTIONS, UNREACHABLE
from mofc_plugins.grid.rewards import NO_REWARDS, Rewards
from mofc_plugins.grid.shield import Shield
from mofc_plugins.grid.simulator import Moved, move_unshielded
from mofc_plugins.grid.urgency import diameter, urgency

if TYPE_CHECKING:
    from gymnasium import spaces


class GridWorlds(mofc.Worlds):
    """W grid episodes. `draw` gives a world its next instance."""

    state: mofc.Step

    def __init__(
        self,
        board: Board,
        draw: Callable[[int], mofc.Instance],
        objectives: Mapping[str, mofc.Objective],
        shield: Shield | None,
        rewards: Rewards,
        lanes: int = 0,
        patience: int = 0,
        course: Course | None = None,
    ) -> None:
        self.board, self.draw, self.shield, self.rewards = board, draw, shield, rewards
        self.patience, self.course = patience or math.inf, course or Course(Curriculum())
        self.lanes, self.ledger = lanes, mofc.Ledger(objectives)
        worlds, agents = board.here.shape
        self.episodes = Episodes.blank(worlds, agents)
        self.accrued = np.zeros((worlds, agents, len(objectives)))
        self._maps: dict[Callable[..., np.ndarray], list[np.ndarray | None]] = {}
        self._begin(np.ones(worlds, dtype=bool), carried={})

    @property
    def action_space(self) -> spaces.Discrete:
        from gymnasium import spaces

        return spaces.Discrete(ACTIONS)

    def step(self, scores: np.ndarray) -> mofc.Outcome:
        return self.settle(self.move(self.board, scores))

    def move(self, board: Board, scores: np.ndarray, fixed: np.ndarray | None = None) -> Moved:
        """Make the joint move on a board: these worlds' own, or a copy to try it on."""
        if scores.shape != (*self.present.shape, ACTIONS) or np.isnan(scores.max()):
            raise mofc.MofcError(
                f"The move scores, of shape {scores.shape}, hold NaN or are not "
                f"{(*self.present.shape, ACTIONS)}. Check the actor, or its learning rate."
            )
        scores = np.ascontiguousarray(scores, dtype=np.float32)
        if not self.shield:
            return move_unshielded(board, scores)
        tallies = self.episodes.stalled, self.episodes.frustration
        return self.shield.move(board, scores, self.state.t, *tallies, fixed)

    def settle(self, moved: Moved) -> mofc.Outcome:
        """Account for a move that has been made on the board."""
        before, episodes = self.state, self.episodes
        self.state = attrs.evolve(
            before,
            positions=moved.positions,
            previous_positions=before.positions,
            actions=moved.actions,
            previous_actions=before.actions,
            blocked=moved.blocked,
            t=before.t + 1,
            distances=lambda: moved.distances,
        )
        arrives, remaining = episodes.note(before.distances, moved.distances)
        out_of_steps = (self.state.t >= episodes.limit) | (episodes.stalled >= self.patience)
        costs, progress = self.ledger.costs(self.state), before.distances - moved.distances
        self.accrued += costs
        signal, done = self.rewards.signal(self, costs, progress, arrives), remaining == 0
        if lifelong := [w for w, errands in enumerate(episodes.errands) if errands is not None]:
            done[lifelong] = (self.state.t >= episodes.limit)[lifelong]
            self._hand_out_errands(lifelong)
        return mofc.Outcome(costs, signal, progress, moved.actions, done, ~done & out_of_steps)

    def _hand_out_errands(self, worlds: Sequence[int]) -> None:
        arrived, served, given = (
            self.present & (self.state.distances == 0),
            self.episodes.served,
            {},
        )
        for world in worlds:
            errands, agents = self.episodes.errands[world], np.flatnonzero(arrived[world])
            if errands is not None and len(agents):
                given[world] = agents, errands[agents, served[world, agents] % errands.shape[1]]
                served[world, agents] += 1
        self.set_goals(given)

    def set_goals(self, given: Mapping[int, tuple[np.ndarray, np.ndarray]]) -> None:
        """By world, some agents and their new goals."""
        for world, (agents, cells) in given.items():
            set_goals(self.board, world, agents, cells, self.lanes)
            self.episodes.rested[world, agents] = 0
        self.refresh()
        self.episodes.record[list(given)] = self.state.distances[list(given)].sum(axis=1)
        self.episodes.stalled[list(given)] = 0

    def persevere(self) -> None:
        self.patience = math.inf

    def forgo_rewards(self) -> None:
        self.rewards = NO_REWARDS

    def refresh(self) -> None:
        """Bring `state` up to date with the board."""
        self._read_board(np.zeros(len(self.present), dtype=bool), _history(self.state))

    def forget_maps(self, world: int, same_site: bool = False) -> None:
        for compute, maps in self._maps.items():
            if not (same_site and compute is diameter):
                maps[world] = None

    def reset(self, worlds: np.ndarray) -> None:
        self.course.note(~self.state.distances[worlds].any(axis=1))
        self._begin(worlds, _history(self.state))

    def features(self) -> np.ndarray:
        return self.ledger.features(self.state)

    def heuristic_maps(
        self, compute: Callable[[np.ndarray, np.ndarray], np.ndarray]
    ) -> Sequence[np.ndarray]:
        """Each world's `compute(obstacles, goals)`, worked out once for each episode."""
        maps = self._maps.setdefault(compute, [None] * len(self.present))
        for world, agents in enumerate(self.board.agents):
            if maps[world] is None:
                height, width = self.board.extent[world]
                obstacles = self.board.obstacles[world, :height, :width]
                maps[world] = compute(obstacles, self.state.goals[world, :agents])
        return maps  # type: ignore[return-value]

    def trips(self) -> np.ndarray:
        """[W, A], each agent's steps so far and to come, in diameters; 0 once it has arrived."""
        steps = (self.state.t[:, None] + self.state.distances) * ~self.episodes.arrived
        return (steps / np.array(self.heuristic_maps(diameter))).astype(np.float32)

    def stakes(self, haste: float) -> np.ndarray:
        """[W, A], what a step is worth to each agent: 1, and up to `haste` more on a long trip."""
        return 1 + haste * urgency(self.trips())

    def state_dict(self) -> dict[str, Any]:
        return {
            "board": self.board._asdict(),
            "episodes": attrs.asdict(self.episodes),
            "history": _history(self.state),
            "memories": self.ledger.memories,
            "accrued": self.accrued,
            "course": [self.course.stage, self.course.results],
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.board, self.episodes = restored(state["board"]), Episodes(**state["episodes"])
        self.ledger.memories, self.accrued = dict(state["memories"]), state["accrued"]
        self.course.stage, self.course.results = state["course"]
        self._maps.clear()
        self._read_board(np.zeros(len(self.present), dtype=bool), state["history"])

    def _begin(self, fresh: np.ndarray, carried: Mapping[str, np.ndarray]) -> None:
        for world in np.flatnonzero(fresh).tolist():
            instance = self.draw(world)
            set_up(self.board, world, instance, self.lanes)
            self.episodes.limit[world] = instance.step_limit or self._ample_steps(world)
            self.episodes.errands[world] = copy.copy(instance.errands)
            self.forget_maps(world)
        self._read_board(fresh, carried)
        self.episodes.begin(fresh, self.state.distances[fresh])
        self.accrued[fresh] = self.ledger.start(self.state, fresh)

    def _ample_steps(self, world: int) -> int:
        """The step limit where the instance sets none: far more than any useful plan takes."""
        team = np.arange(self.board.agents[world])
        return 256 + 4 * int(self.board.distances[world, team, self.board.here[world, team]].max())

    def _read_board(self, fresh: np.ndarray, carried: Mapping[str, np.ndarray]) -> None:
        """Make `state` from the board, with the history `carried` over in all but fresh worlds."""
        board = self.board
        worlds, agents = np.ogrid[: len(board.here), : board.here.shape[1]]
        self.present = agents < board.agents[:, None]
        positions = board.cells[worlds, board.here] * self.present[..., None]
        steps = board.distances[worlds, agents, board.here] * self.present
        distances = np.where(steps == UNREACHABLE, np.inf, steps).astype(np.float32)
        history = {
            "previous_positions": positions.copy(),
            "actions": np.zeros(board.here.shape, dtype=np.int64),
            "previous_actions": np.zeros(board.here.shape, dtype=np.int64),
            "blocked": np.zeros(board.here.shape, dtype=bool),
            "t": np.zeros(len(fresh), dtype=np.int64),
        }
        for name, values in carried.items():
            history[name][~fresh] = values[~fresh]
        self.state = mofc.Step(
            obstacles=board.obstacles,
            positions=positions,
            goals=board.cells[worlds, board.goals] * self.present[..., None],
            present=self.present,
            distances=lambda: distances,
            **history,
        )


def _history(step: mofc.Step) -> dict[str, np.ndarray]:
    """The fields of a step that the board does not hold."""
    names = ("previous_positions", "actions", "previous_actions", "blocked", "t")
    return {name: getattr(step, name) for name in names}


def on_grid(worlds: mofc.Worlds, part: object) -> GridWorlds:
    """The worlds, for a part that can only read the grid simulator."""
    if not isinstance(worlds, GridWorlds):
        raise mofc.InputError(
            f"{type(part).__name__} reads a grid, which this environment does not have. "
            "Use a grid environment, such as mapf or maif, or another part."
        )
    return worlds
