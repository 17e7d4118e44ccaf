"""A valid plan, and the edits that try to improve it one stretch of steps at a time."""

from typing import NamedTuple

import numpy as np

import mofc
from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.planners.formation.deviation import measure
from mofc_plugins.planners.formation.formation_search.beam import Style, find_track
from mofc_plugins.planners.formation.formation_search.negotiation import (
    MAX_AGENT_STEPS,
    NODES,
    SETTLED,
    STUCK,
    TOO_DEAR,
    Negotiator,
)
from mofc_plugins.planners.planner import Task

MAX_STRETCH = 300
MAX_BOX = 1 << 15
"""The centres that the beam search may choose from."""
MARGIN = 6
"""How far a new track may stray from the box round the old one."""
SAMPLE = 32
"""The agents that the beam search looks at."""
SLACK = 1.1
"""New paths may cost this much more than the old before they are tidied."""


class Stretch(NamedTuple):
    """Some steps of a plan, from `first` on."""

    first: int
    paths: np.ndarray
    track: np.ndarray
    deviation: int


class Draft:
    """Costs here are total deviations: a step costs `step_price` of them."""

    def __init__(self, task: Task, paths: np.ndarray, step_price: float, seed: int) -> None:
        self.task = task
        self.paths, self.step_price = np.array(paths, dtype=np.int32, order="C"), step_price
        self.deviation = measure(self.task, self.paths)[0]
        self.rng = np.random.default_rng(seed)
        self._chores = 0
        self._blocked = task.graph.vertex_at == NOWHERE
        self._negotiator = Negotiator(task, self.rng)
        self._longest = min(MAX_STRETCH, MAX_AGENT_STEPS // len(task.goals) - 1)

    @property
    def makespan(self) -> int:
        return len(self.paths) - 1

    @property
    def cost(self) -> float:
        return self.step_price * self.makespan + self.deviation

    @property
    def work(self) -> int:
        """The effort so far, in search nodes or their like: a clock that repeats exactly."""
        return self._negotiator.nodes + self._chores

    def consider(self, paths: np.ndarray) -> None:
        """Take another valid plan, unless it costs more."""
        self._offer(self._stretch(0, self.makespan), paths)

    def stretch(self, steps: int) -> Stretch:
        """A stretch of up to this many steps, anywhere in the plan."""
        steps = min(steps, self._longest * 3 // 4)
        if steps >= self.makespan:
            return self._stretch(0, self.makespan)
        first = int(self.rng.integers(1 - steps // 2, self.makespan - steps // 2))
        return self._stretch(max(first, 0), first + steps)

    def tidy(self, old: Stretch) -> None:
        """Keep the track, and let each agent that strays from it look for a better path."""
        if old.deviation:
            self._mend(old, old.track, old.paths, np.arange(0))

    def bend(self, old: Stretch) -> None:
        """Change a move or two of the track, and have the team follow that."""
        moves = list(np.diff(old.track, axis=0))
        early, late = sorted((self.rng.triangular(0, 0.5, 1, 2) * len(moves)).astype(int))
        aside = mofc.MOVES[self.rng.integers(1, 5)]
        match self.rng.integers(6):
            case 0:
                moves[early], moves[late] = moves[late], moves[early]
            case 1:
                moves.insert(early, moves.pop(late))
            case 2:
                moves.insert(late, moves.pop(early))
            case 3:
                moves.insert(early, mofc.MOVES[0])
            case 4:
                moves.insert(late + 1, -aside)
                moves.insert(early, aside)
            case _:
                moves[early] = moves[early] + aside
                moves[late] = moves[late] - aside
        track = np.cumsum([old.track[0], *moves], axis=0, dtype=np.int32)
        if not np.array_equal(track, old.track):
            self._follow(old, track)

    def hurry(self, old: Stretch) -> None:
        """Drop a step, and find new paths for the agents who would have to jump."""
        cells = self.task.graph.cells[old.paths]
        if len(cells) < 3 or abs(cells[-1] - cells[0]).sum(axis=1).max() == len(cells) - 1:
            return
        jumps = abs(cells[2:] - cells[:-2]).sum(axis=2) > 1
        step = np.argmin(jumps.sum(axis=1) * self.rng.uniform(1, 3, len(jumps)))
        paths, track = (np.delete(each, step + 1, axis=0) for each in (old.paths, old.track))
        self._mend(old, track, paths, np.flatnonzero(jumps[step]))

    def retrack(self, old: Stretch) -> None:
        """Search for another track between the stretch's ends, and have the team follow that."""
        rng, cells, agents = self.rng, self.task.graph.cells, len(self.task.goals)
        box = np.array([old.track.min(axis=0) - MARGIN, old.track.max(axis=0) + MARGIN])
        if not old.deviation and len(old.track) == 1 + abs(old.track[-1] - old.track[0]).sum():
            return
        if np.prod(box[1] - box[0]) > MAX_BOX:
            return
        sample = rng.permutation(agents)[:SAMPLE]
        goals = cells[self.task.goals[sample]]
        style = Style(
            width=40,
            memory=2,
            caution=rng.uniform(2, 4),
            crowding=rng.uniform(0.5, 1.5),
            noise=rng.random() ** 2 * len(sample) / 10,
        )
        track = find_track(
            self._blocked,
            goals,
            cells[old.paths[[0, -1]][:, sample]] - goals,
            old.track[[0, -1]],
            box,
            np.clip(self.step_price / agents, 0.02, 20) * len(sample),
            min(len(old.track) * 3 // 2 + 8, self._room(old)),
            style,
            rng,
        )
        self._chores += 3 * style.width * len(old.track) * (10 + len(sample))
        if len(track) < 2 or np.array_equal(track, old.track):
            return
        # The beam ignores collisions, so the team may need longer than it thinks.
        budget = self.work + NODES
        for waits in (0, 1, 3, 9):
            longer = np.concatenate([track, track[[-1] * waits]])
            if self._follow(old, longer) != STUCK or self.work >= budget:
                break

    def _stretch(self, first: int, last: int) -> Stretch:
        paths = self.paths[first : last + 1]
        deviation, track = measure(self.task, paths)
        self._chores += 2000 + 2 * paths.size
        return Stretch(first, paths, track, deviation)

    def _room(self, old: Stretch) -> int:
        """The most steps that may replace the stretch's."""
        return min(len(old.paths) - 1 + self.task.horizon - self.makespan, self._longest)

    def _follow(self, old: Stretch, track: np.ndarray) -> int:
        blanks = np.repeat(old.paths[[0, -1]], (len(track) - 1, 1), axis=0)
        return self._mend(old, track, blanks, np.arange(len(self.task.goals)))

    def _mend(self, old: Stretch, track: np.ndarray, paths: np.ndarray, movers: np.ndarray) -> int:
        """Give the movers new paths along the track, and offer the result for the stretch."""
        break_even = old.deviation + self.step_price * (len(old.track) - len(track))
        if break_even < 0 or len(track) - 1 > self._room(old):
            return TOO_DEAR
        outcome, paths = self._negotiator.settle(paths, track, movers, int(SLACK * break_even))
        if outcome == SETTLED:
            self._offer(old, paths)
        return outcome

    def _offer(self, old: Stretch, paths: np.ndarray) -> None:
        """Put the paths in the stretch's place, unless they cost more or take too long."""
        change, longer = measure(self.task, paths)[0] - old.deviation, len(paths) - len(old.paths)
        if change + self.step_price * longer > 0 or self.makespan + longer > self.task.horizon:
            return
        self.deviation += change
        after = old.first + len(old.paths)
        if longer:
            self.paths = np.concatenate([self.paths[: old.first], paths, self.paths[after:]])
        else:
            self.paths[old.first : after] = paths
        while (self.paths[-2] == self.task.goals).all():
            self.paths = self.paths[:-1]
