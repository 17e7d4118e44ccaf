"""Trade-off curves of several solvers on the same instances."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np

from mofc.evaluation import indicators
from mofc.evaluation.statistics import Estimate
from mofc.storage import as_csv

MIN_SUCCESS = 0.9
"""A team that fails can look good on every objective but time, so such points do not count."""


@attrs.frozen(eq=False)
class Point:
    """A solver's mean figures under one preference."""

    preference: Mapping[str, float] | None
    """None if no preference chose it."""
    figures: Mapping[str, Estimate]
    success: float
    counted: bool = True
    """Whether it solved enough of the instances to enter the indicators."""
    dominated: bool = False
    """Whether another counted point of the same solver beats it."""


@attrs.frozen(eq=False)
class Front:
    """One solver's points. Higher is better in both indicators."""

    name: str
    points: Sequence[Point]
    shield: bool | None = None
    ignored: tuple[str, ...] = ()
    troubles: tuple[str, ...] = ()
    """Why it left instances unsolved: its refusals, or the time limit."""
    hypervolume: float = 0.0
    expected_utility: float | None = None

    @property
    def costs(self) -> np.ndarray:
        """[points, K], the distinct counted points that none of its others beats, in order."""
        best = [point for point in self.points if point.counted and not point.dominated]
        return np.unique(costs_of(best, len(self.points[0].figures)), axis=0)

    @property
    def title(self) -> str:
        return self.name + ", no shield" * (self.shield is False)


def costs_of(points: Sequence[Point], objectives: int) -> np.ndarray:
    means = [[figure.mean for figure in point.figures.values()] for point in points]
    return np.reshape(means, (-1, objectives)).round(9)


@attrs.frozen(eq=False)
class Fronts:
    """Solvers' fronts, measured against one reference point. Build it with `of`."""

    suite: str
    instances: int
    """In all."""
    objectives: Mapping[str, str]
    """Each objective's name, and the field's name for its figure."""
    fronts: Sequence[Front]
    reference: Mapping[str, float]
    min_success: float
    plot: Path | None = None
    csv: Path | None = None

    @classmethod
    def of(
        cls,
        suite: str,
        instances: int,
        objectives: Mapping[str, str],
        fronts: Sequence[Front],
        reference: Sequence[float] | None = None,
        min_success: float = MIN_SUCCESS,
    ) -> Self:
        """Judge the points. The reference defaults to just beyond the worst that count."""
        fronts = [_sifted(front, len(objectives), min_success) for front in fronts]
        points = [point for front in fronts for point in front.points]
        seen = costs_of([point for point in points if point.counted] or points, len(objectives))
        corner = indicators.reference_beyond(seen) if reference is None else np.array(reference)
        measured = [
            attrs.evolve(
                front,
                hypervolume=indicators.hypervolume(front.costs, corner),
                expected_utility=indicators.expected_utility(front.costs),
            )
            for front in fronts
        ]
        named = dict(zip(objectives, corner.tolist(), strict=True))
        return cls(suite, instances, objectives, measured, named, min_success)

    def __getitem__(self, name: str) -> Front:
        return {front.name: front for front in self.fronts}[name]

    def metrics(self, front: Front) -> dict[str, float]:
        """A front's figures, under the names that trackers get."""
        found = {"hypervolume": front.hypervolume, "points": len(front.costs)}
        found |= {f"reference/{name}": value for name, value in self.reference.items()}
        if front.expected_utility is not None:
            found["expected_utility"] = front.expected_utility
            least = zip(self.objectives, front.costs.min(axis=0).tolist(), strict=True)
            found |= {f"least/{name}": value for name, value in least}
        return {f"front/{name}": value for name, value in found.items()}

    def to_json(self) -> dict[str, Any]:
        return attrs.asdict(
            self, value_serializer=lambda _, __, v: str(v) if isinstance(v, Path) else v
        )

    def to_csv(self) -> str:
        """A row for each point."""
        rows: list[list[Any]] = [
            [
                *("solver", "shield"),
                *(f"weight_{name}" for name in self.objectives),
                *self.objectives,
                *("success", "counted", "dominated", "hypervolume", "expected_utility"),
                *(f"reference_{name}" for name in self.objectives),
            ]
        ]
        rows += [
            [
                *(front.name, front.shield),
                *((point.preference or {}).get(name) for name in self.objectives),
                *(figure.mean for figure in point.figures.values()),
                *(point.success, point.counted, point.dominated),
                *(front.hypervolume, front.expected_utility, *self.reference.values()),
            ]
            for front in self.fronts
            for point in front.points
        ]
        return as_csv(rows)


def _sifted(front: Front, objectives: int, min_success: float) -> Front:
    counted = [point for point in front.points if point.success >= min_success]
    best = dict(zip(counted, indicators.nondominated(costs_of(counted, objectives)), strict=True))
    points = [
        attrs.evolve(point, counted=point in best, dominated=not best.get(point, True))
        for point in front.points
    ]
    return attrs.evolve(front, points=points)
