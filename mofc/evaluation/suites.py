"""Running solvers on a suite, and setting them beside its bounds and published figures."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from mofc.evaluation.contender import Contender, shared_objectives
from mofc.evaluation.results import Evaluation, Row, Samples
from mofc.evaluation.scoring import bounds_of
from mofc.evaluation.statistics import Estimate
from mofc.evaluation.trials import Job, Trial, run_here
from mofc.interfaces.solver import Request
from mofc.interfaces.suite import Cell, Suite
from mofc.problem.instance import Instance
from mofc.problem.preference import Preference

BATCH_AGENTS = 4096
BATCH_CELLS = 2**24
"""The most agents, and the most map cells, whose instances and plans are held at once."""


def count_in(cell: Cell, instances: int) -> int:
    return min(instances, cell.instances or instances)


def run_suite(
    name: str,
    suite: Suite,
    contenders: Sequence[Contender],
    request: Request,
    instances: int,
    advance: Callable[[], None],
    run: Callable[[Iterable[Job], Callable[[], None]], Iterable[Trial]] = run_here,
) -> Evaluation:
    """Every contender on the first `instances` of each cell. `advance` is called for each plan."""
    preferences = {cell.label: cell.preference or request.preference for cell in suite.cells}
    own = [objective for contender in contenders for objective in contender.definitions]
    names = list(dict.fromkeys([*suite.preference, *request.preference, *own]))
    objectives = shared_objectives(names, contenders)
    for cell in suite.cells:
        cell.instance(0)  # A team that does not fit is refused before any long work.

    bounds: dict[str, list[dict[str, np.ndarray]]] = collections.defaultdict(list)
    seeds = [[entrant, *entrant.other_seeds()] for entrant in contenders]
    trials = {one: collections.defaultdict[str, list[Trial]](list) for own in seeds for one in own}
    places: collections.deque[list[Trial]] = collections.deque()

    def jobs() -> Iterator[Job]:
        for cell in suite.cells:
            asked = attrs.evolve(request, preference=preferences[cell.label])
            for batch in _batches(cell, count_in(cell, instances)):
                bounds[cell.label].append(bounds_of(batch, objectives))
                for entrant in trials:
                    places.append(trials[entrant][cell.label])
                    yield Job(entrant, batch, asked, objectives)

    for trial in run(jobs(), advance):
        places.popleft().append(trial)
    floors = _joined(bounds, preferences)
    rows = [
        Row.over_seeds([_solver_row(one, request, trials[one], floors, preferences) for one in own])
        for own in seeds
    ]
    return Evaluation(
        suite=name,
        instances=max(count_in(cell, instances) for cell in suite.cells),
        objectives={name: objective.figure for name, objective in objectives.items()},
        preferences=preferences,
        rows=[
            *rows,
            Row.of(floors, name="lower bound", kind="bound"),
            *_published(suite, preferences),
        ],
        source=suite.source,
        groups=suite.groups,
    )


def _batches(cell: Cell, count: int) -> Iterator[Sequence[Instance]]:
    """A cell's instances, in runs that share a team size and a map size."""
    instances = (_limited(cell.instance(index)) for index in range(count))
    for (agents, shape), alike in itertools.groupby(
        instances, lambda instance: (instance.agents, instance.obstacles.shape)
    ):
        size = max(1, min(BATCH_AGENTS // agents, BATCH_CELLS // (shape[0] * shape[1])))
        yield from itertools.batched(alike, size, strict=False)


def _limited(instance: Instance) -> Instance:
    """A failure needs a limit to be charged to, or giving up at once would cost nothing."""
    if instance.step_limit is not None:
        return instance
    longest = np.nan_to_num(bounds_of([instance], ["time"])["time"][0], posinf=0)
    return attrs.evolve(instance, step_limit=256 + 4 * int(longest))


def _solver_row(
    contender: Contender,
    request: Request,
    trials: Mapping[str, Sequence[Trial]],
    floors: Samples,
    preferences: Mapping[str, Preference],
) -> Row:
    figures = {label: [trial.figures for trial in found] for label, found in trials.items()}
    troubles = {
        label: sum((trial.troubles for trial in found), collections.Counter[str]())
        for label, found in trials.items()
    }
    return Row.of(
        _joined(figures, preferences),
        floors,
        name=contender.name,
        kind="solver",
        shield=contender.adapt(request).shield if contender.acts else None,
        ignored=max(trial.ignored for found in trials.values() for trial in found),
        troubles={label: dict(counts) for label, counts in troubles.items() if counts},
    )


def _joined(
    batches: Mapping[str, Sequence[Mapping[str, np.ndarray]]], preferences: Mapping[str, Preference]
) -> Samples:
    """Each cell's batches as one, with the MIX, less any figure that is not finite everywhere."""
    cells = {
        label: _with_mix(
            {name: np.concatenate([b[name] for b in found], dtype=float) for name in found[0]},
            preferences[label],
        )
        for label, found in batches.items()
    }
    whole = [
        name
        for name in next(iter(cells.values()))
        if all(name in cell and np.isfinite(cell[name]).all() for cell in cells.values())
    ]
    return {label: {name: cell[name] for name in whole} for label, cell in cells.items()}


def _with_mix(figures: Mapping[str, Any], preference: Preference) -> dict[str, Any]:
    """The figures, and their MIX if all that it weighs are among them."""
    known = all(name in figures for name, weight in preference.items() if weight)
    return {**figures, "mix": preference.mix(figures)} if known else dict(figures)


def _published(suite: Suite, preferences: Mapping[str, Preference]) -> list[Row]:
    rows = []
    for method in dict.fromkeys(method for cell in suite.cells for method in cell.published):
        figures = {
            cell.label: _with_mix(cell.published.get(method, {}), preferences[cell.label])
            for cell in suite.cells
        }
        everywhere = [
            name
            for name in figures[suite.cells[0].label]
            if all(name in f for f in figures.values())
        ]
        overall = {
            name: Estimate(float(np.mean([f[name] for f in figures.values()])))
            for name in everywhere
        }
        cells = {label: {k: Estimate(v) for k, v in f.items()} for label, f in figures.items()}
        rows.append(Row(method, "published", overall, cells))
    return rows
