"""The judge of every plan. It shares no code with any simulator or planner."""

from collections.abc import Iterator

import attrs
import numpy as np

from mofc.problem.instance import Instance

MAX_FAULTS = 1000
"""The most that are reported of one plan."""


@attrs.frozen
class Fault:
    """One broken rule."""

    kind: str
    step: int
    agents: tuple[int, ...]
    cell: tuple[int, int]
    """As (row, col)."""

    def __str__(self) -> str:
        who = " and ".join(map(str, self.agents))
        row, col = self.cell
        return (
            f"Step {self.step}: agent{'s' * (len(self.agents) > 1)} {who} {_WORDS[self.kind]} "
            f"at x={col}, y={row} (row {row}, col {col})."
        )


_WORDS = {
    "start": "begins away from its start",
    "off-map": "is off the map",
    "obstacle": "is on an obstacle",
    "jump": "jumps more than one cell to arrive",
    "vertex": "share a cell",
    "swap": "swap cells",
    "goal": "ends away from its goal",
    "early": "stops before the task is over",
}


def find_faults(instance: Instance, paths: np.ndarray, finished: bool = True) -> Iterator[Fault]:
    """Yield the faults of `paths`, int [steps + 1, agents, 2], in order of time.

    With `finished=False` the agents need not end on their goals.
    """
    paths = np.asarray(paths, dtype=np.int64)
    if paths.shape[1:] != instance.starts.shape or not len(paths):
        expected = f"[steps + 1, {instance.agents}, 2]"
        raise ValueError(f"The paths have shape {list(paths.shape)}, not {expected}.")
    height, width = instance.obstacles.shape
    rows, cols = paths[..., 0], paths[..., 1]
    inside = (rows >= 0) & (rows < height) & (cols >= 0) & (cols < width)
    # An agent off the map gets a cell number of its own, so that it meets nobody.
    cells = np.where(inside, rows * width + cols, -1 - np.arange(instance.agents))
    alone = {kind: np.zeros_like(inside) for kind in ("start", "jump", "goal", "early")}
    alone["start"][0] = (paths[0] != instance.starts).any(axis=1)
    alone["jump"][1:] = abs(np.diff(rows, axis=0)) + abs(np.diff(cols, axis=0)) > 1
    lifelong = instance.errands is not None
    alone["goal"][-1] = (paths[-1] != instance.final_goals).any(axis=1) & finished & (not lifelong)
    fewest_steps = instance.step_limit if lifelong else max(instance.changes, default=0)
    alone["early"][-1, 0] = finished and len(paths) <= (fewest_steps or 0)
    alone["off-map"] = ~inside
    alone["obstacle"] = inside & instance.obstacles.ravel()[cells.clip(min=0)]

    # Two agents swap exactly when both move along the same undirected edge, from opposite ends.
    before = np.concatenate([cells[:1], cells[:-1]])
    edges = np.minimum(before, cells) * height * width + np.maximum(before, cells)
    suspect = _has_repeats(cells) | _has_repeats(edges)
    for broken in alone.values():
        suspect |= broken.any(axis=1)

    for step in np.flatnonzero(suspect).tolist():
        found = [(kind, (a,)) for kind in alone for a in np.flatnonzero(alone[kind][step]).tolist()]
        for kind, agents in [*found, *_meetings(before[step].tolist(), cells[step].tolist())]:
            row, col = paths[step, agents[0]].tolist()
            yield Fault(kind, step, agents, (row, col))


def _has_repeats(keys: np.ndarray) -> np.ndarray:
    return (np.diff(np.sort(keys, axis=1), axis=1) == 0).any(axis=1)


def _meetings(before: list[int], after: list[int]) -> Iterator[tuple[str, tuple[int, ...]]]:
    standing: dict[int, int] = {}
    moving: dict[tuple[int, int], int] = {}
    for agent, (source, target) in enumerate(zip(before, after, strict=True)):
        if (other := standing.setdefault(target, agent)) != agent:
            yield "vertex", (other, agent)
        if source != target and (target, source) in moving:
            yield "swap", (moving[target, source], agent)
        moving[source, target] = agent
