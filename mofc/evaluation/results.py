"""What an evaluation found."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal, Self

import attrs
import numpy as np

from mofc.evaluation.statistics import Estimate, excess_of, mean_of, share_of
from mofc.problem.preference import Preference

type Samples = Mapping[str, Mapping[str, np.ndarray]]
"""By cell and figure, a value for each instance."""


@attrs.frozen(eq=False)
class Row:
    """One solver's figures on a suite, or the lower bound, or a published method's.

    The figures are `success`, each objective and `mix`. A solver also has `seconds`, NAME_excess
    in percent over each positive lower bound and, if it is an actor, `blocked_share`.
    """

    name: str
    kind: Literal["solver", "bound", "published"]
    overall: Mapping[str, Estimate]
    cells: Mapping[str, Mapping[str, Estimate]]
    samples: Mapping[str, np.ndarray] = attrs.Factory(dict)
    """By figure, [cells, instances], for paired comparisons. NaN pads a cell with fewer."""
    shield: bool | None = None
    ignored: tuple[str, ...] = ()
    troubles: Mapping[str, Mapping[str, int]] = attrs.Factory(dict)
    """By cell and reason, how many instances it refused or ran out of time on."""
    seeds: int = 1

    @classmethod
    def of(cls, cells: Samples, bounds: Samples | None = None, **facts: Any) -> Self:
        samples, floors = _stacked(cells), _stacked(bounds or {})

        def estimates(some: slice) -> dict[str, Estimate]:
            return _estimates(*({k: v[some] for k, v in d.items()} for d in (samples, floors)))

        by_cell = {label: estimates(slice(index, index + 1)) for index, label in enumerate(cells)}
        return cls(overall=estimates(slice(None)), cells=by_cell, samples=samples, **facts)

    @classmethod
    def over_seeds(cls, rows: Sequence[Self]) -> Self:
        """One row for the same policy from several seeds. Its intervals are over the seeds."""
        if len(rows) == 1:
            return rows[0]

        def pooled(each: Sequence[Mapping[str, Estimate]]) -> dict[str, Estimate]:
            return {name: mean_of(np.array([one[name].mean for one in each])) for name in each[0]}

        return attrs.evolve(
            rows[0],
            overall=pooled([row.overall for row in rows]),
            cells={cell: pooled([row.cells[cell] for row in rows]) for cell in rows[0].cells},
            samples={f: np.mean([row.samples[f] for row in rows], axis=0) for f in rows[0].samples},
            seeds=len(rows),
        )

    @property
    def title(self) -> str:
        return self.name + ", no shield" * (self.shield is False)


def _stacked(cells: Samples) -> dict[str, np.ndarray]:
    return {
        name: np.array(
            list(zip_longest(*(cell[name] for cell in cells.values()), fillvalue=np.nan))
        ).T
        for name in next(iter(cells.values()), ())
    }


def _estimates(
    samples: Mapping[str, np.ndarray], floors: Mapping[str, np.ndarray]
) -> dict[str, Estimate]:
    """From arrays [cells, instances].

    Cells may share instances, so the unit is an instance's index, averaged over cells. Cells of
    unequal size have no such unit: their instances are pooled, and the mean has no interval.
    """
    present = ~np.isnan(next(iter(samples.values()), np.zeros((1, 1))))
    even = (present == present[0]).all()

    def units(values: np.ndarray) -> np.ndarray:
        return values[:, present[0]].mean(axis=0) if even else values[present]

    found = {
        name: share_of(values[present]) if name == "success" else mean_of(units(values))
        for name, values in samples.items()
    }
    for name, bounds in floors.items():
        if units(bounds).mean() > 0:
            found[f"{name}_excess"] = excess_of(units(samples[name]), units(bounds))
    return found if even else {name: Estimate(value.mean) for name, value in found.items()}


@attrs.frozen(eq=False)
class Evaluation:
    """Solvers on the same instances of one suite."""

    suite: str
    instances: int
    """In each cell; the most, where they differ."""
    objectives: Mapping[str, str]
    """Each objective's name, and the field's name for its figure."""
    preferences: Mapping[str, Preference]
    """By cell, what the solvers were given and `mix` weighs by."""
    rows: Sequence[Row]
    source: str = ""
    groups: Mapping[str, Mapping[int, str]] = attrs.Factory(dict)
    """By group and team size, the cell's label."""
    plot: Path | None = None
    """The picture of success against team size, if one was saved."""

    def __getitem__(self, name: str) -> Row:
        """The first row of a name. "NAME, no shield" is a policy's row without the shield."""
        return {key: row for row in reversed(self.rows) for key in (row.name, row.title)}[name]

    @property
    def preference(self) -> Preference | None:
        """The preference, if all cells have the same one."""
        first, *others = self.preferences.values()
        return first if all(other == first for other in others) else None

    def metrics(self, row: Row) -> dict[str, float]:
        """A row's means, under the names that trackers get."""
        overall = {f"{self.suite}/{name}": value.mean for name, value in row.overall.items()}
        return overall | {
            f"{self.suite}/{label}/{name}": cell[name].mean
            for label, cell in row.cells.items()
            for name in ("success", "mix")
        }

    def to_json(self) -> dict[str, Any]:
        def plain(_: object, __: object, value: Any) -> Any:
            if isinstance(value, Preference):
                return dict(value)
            if isinstance(value, np.ndarray):
                return [cell[~np.isnan(cell)].round(6).tolist() for cell in value]
            return str(value) if isinstance(value, Path) else value

        preferences = {label: dict(weights) for label, weights in self.preferences.items()}
        return attrs.asdict(self, value_serializer=plain) | {"preferences": preferences}
