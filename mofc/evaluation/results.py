"""What an evaluation found."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import attrs
import numpy as np

from mofc.evaluation.statistics import Estimate, mean_of, share_of
from mofc.problem.preference import Preference


@attrs.frozen(eq=False)
class Row:
    """One solver's figures on a suite, or the lower bound, or a published method's.

    The figures are `success`, each objective, `mix`, and for solvers `seconds`.
    """

    name: str
    kind: Literal["solver", "bound", "published"]
    overall: Mapping[str, Estimate]
    cells: Mapping[str, Mapping[str, Estimate]]
    samples: Mapping[str, np.ndarray] = attrs.Factory(dict)
    """By figure, [cells, instances]: for comparisons that are paired by instance."""
    shield: bool | None = None
    ignored: tuple[str, ...] = ()

    @classmethod
    def of(cls, samples: Mapping[str, np.ndarray], labels: Sequence[str], **facts: Any) -> Self:
        def estimates(cells: slice) -> dict[str, Estimate]:
            # Cells may share instances, so the unit is an instance's index, averaged over cells.
            return {
                name: share_of(values[cells])
                if name == "success"
                else mean_of(values[cells].mean(0))
                for name, values in samples.items()
            }

        cells = {label: estimates(slice(index, index + 1)) for index, label in enumerate(labels)}
        return cls(overall=estimates(slice(None)), cells=cells, samples=samples, **facts)


@attrs.frozen(eq=False)
class Evaluation:
    """Solvers on the same instances of one suite."""

    suite: str
    instances: int
    """In each cell."""
    objectives: Mapping[str, str]
    """Each objective's name, and the field's name for its figure."""
    preferences: Mapping[str, Preference]
    """By cell, what the solvers were given and `mix` weighs by."""
    rows: Sequence[Row]
    source: str = ""

    def __getitem__(self, name: str) -> Row:
        return {row.name: row for row in reversed(self.rows)}[name]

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
            return value.round(6).tolist() if isinstance(value, np.ndarray) else value

        preferences = {label: dict(weights) for label, weights in self.preferences.items()}
        return attrs.asdict(self, value_serializer=plain) | {"preferences": preferences}
