"""Which conflict a node splits on, and what each of its two children forbids."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mofc_plugins.grid.graph import NOWHERE
from mofc_plugins.planners.paths.cbs.corridors import Corridors
from mofc_plugins.planners.paths.cbs.diagrams import Diagrams
from mofc_plugins.planners.paths.cbs.improvements import Improvements
from mofc_plugins.planners.paths.cbs.rectangles import find_rectangle
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.constraints import Ban, bans_resolving, vertex_ban
from mofc_plugins.planners.search.limits import Watch
from mofc_plugins.planners.search.timetable import FOREVER, Conflict
from mofc_plugins.planners.search.tree import Node

PLAIN, RECTANGLE, CORRIDOR, TARGET = range(4)


class Branch(NamedTuple):
    """What a child adds to the constraints of the agent that it replans."""

    agent: int
    bans: Sequence[Ban] = ()
    earliest: int = 0
    settles: tuple[int, int] | None = None
    """Another agent, and a step by which it must have arrived."""


class Split(NamedTuple):
    """Two branches. Every plan obeys one of them, and the node's paths obey neither."""

    delayed: int
    """How many of them are sure to cost more: 2 makes the conflict cardinal."""
    reasoning: int
    """PLAIN, RECTANGLE, CORRIDOR or TARGET, of which the later make the better splits."""
    branches: tuple[Branch, Branch]


class Splitter:
    def __init__(self, task: Task, use: Improvements, watch: Watch) -> None:
        self.task, self.use, self.watch = task, use, watch
        self.diagrams, self.corridors = Diagrams(task), Corridors(task)
        self._known: dict[Hashable, Split] = {}

    def split(self, node: Node, conflict: Conflict) -> Split:
        _, a, b, _, _ = conflict
        paths, constraints = node.paths, node.constraints
        key = conflict, constraints[a], constraints[b], paths[a].tobytes(), paths[b].tobytes()
        split = self._known.get(key)
        if split is None:
            self.watch.check()
            split = self._known[key] = self._work_out(node, conflict)
        return split

    def _work_out(self, node: Node, conflict: Conflict) -> Split:
        step, a, b, vertex, source = conflict
        paths = [node.paths[a], node.paths[b]]
        parked = [source == NOWHERE and step >= len(path) - 1 for path in paths]
        diagrams, delayed = [], 0
        if self.use.prioritise or self.use.rectangle:
            diagrams = [self.diagrams.of(i, node.constraints[i], node.paths[i]) for i in (a, b)]
            since = step - (source != NOWHERE)
            delayed = sum(diagram.forces(since) and diagram.forces(step) for diagram in diagrams)

        if self.use.target and any(parked):
            owner, visitor = (a, b) if parked[0] else (b, a)
            closed = vertex_ban(vertex, min(step, node.constraints[owner].latest), FOREVER)
            late = Branch(owner, earliest=step + 1)
            return Split(delayed, TARGET, (late, Branch(visitor, [closed], settles=(owner, step))))
        if self.use.corridor and (bans := self.corridors.bans(node, conflict)):
            return Split(delayed, CORRIDOR, (Branch(a, bans[:1]), Branch(b, bans[1:])))
        if self.use.rectangle and delayed < 2 and source == NOWHERE and not any(parked):
            found = find_rectangle(self.task.graph, conflict, paths, diagrams)
            if found and found.delayed >= delayed:
                first, second = found.barriers
                return Split(found.delayed, RECTANGLE, (Branch(a, first), Branch(b, second)))
        bans = bans_resolving(conflict)
        return Split(delayed, PLAIN, (Branch(a, bans[:1]), Branch(b, bans[1:])))
