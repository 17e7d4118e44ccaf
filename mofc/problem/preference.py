"""How much each objective matters."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

import attrs

from mofc.errors import InputError, unknown

type PreferenceLike = str | Sequence[float] | Mapping[str, float]


@attrs.frozen
class Preference(Mapping[str, float]):
    """A mapping from objective names to weights that sum to 1. Build one with `parse`."""

    objectives: tuple[str, ...]
    weights: tuple[float, ...]

    @classmethod
    def parse(cls, given: PreferenceLike | None, objectives: Sequence[str]) -> Self:
        """Read `0.3,0.7`, `time=0.3,formation=0.7`, a sequence or a mapping; None is even."""
        weights = [1.0] * len(objectives) if given is None else _in_order(given, objectives)
        shown = ",".join(f"{weight:g}" for weight in weights)
        if not all(0 <= weight < math.inf for weight in weights):
            raise InputError(
                f"The preference {shown} has a weight that is negative or not finite. "
                "Use weights of 0 or more."
            )
        if not any(weights):
            raise InputError(f"The preference {shown} is all zero. Give some objective a weight.")
        largest = max(weights)
        total = math.fsum(weight / largest for weight in weights)
        return cls(tuple(objectives), tuple(round(w / largest / total, 12) for w in weights))

    @staticmethod
    def read(given: PreferenceLike) -> Sequence[float] | Mapping[str, float]:
        """The weights as given, in order or by name, not yet checked."""
        return _read(given) if isinstance(given, str) else given

    def mix(self, figures: Mapping[str, float]) -> float:
        """The weighted sum of a plan's figures; MIX(λ) for time and formation."""
        return sum(weight * figures[name] for name, weight in self.items() if weight)

    def __getitem__(self, name: str) -> float:
        return dict(zip(self.objectives, self.weights, strict=True))[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.objectives)

    def __len__(self) -> int:
        return len(self.objectives)

    def __str__(self) -> str:
        return ",".join(f"{name}={weight:.3g}" for name, weight in self.items())


def _in_order(given: PreferenceLike, objectives: Sequence[str]) -> list[float]:
    given = Preference.read(given)
    if isinstance(given, Mapping):
        for name in given:
            if name not in objectives:
                raise unknown("objective in the preference", name, objectives)
        return [_weight(given.get(name, 0)) for name in objectives]
    if isinstance(given, int | float):
        given = [given]
    if len(given) != len(objectives):
        raise InputError(
            f"The preference has {len(given)} weight(s), but there are {len(objectives)} "
            f"objective(s) ({', '.join(objectives)}). Give one weight for each, in that order."
        )
    return [_weight(weight) for weight in given]


def _read(text: str) -> list[float] | dict[str, float]:
    items = text.split(",")
    if "=" not in text:
        return [_weight(item) for item in items]
    pairs = [item.partition("=") for item in items]
    named = {name.strip(): _weight(weight) for name, equals, weight in pairs if equals}
    if len(named) != len(items):
        raise InputError(
            f"The preference {text!r} leaves a weight unnamed or names an objective twice. "
            "Write it as 0.3,0.7 or as time=0.3,formation=0.7."
        )
    return named


def _weight(value: str | float) -> float:
    try:
        return float(value)
    except TypeError, ValueError:
        raise InputError(
            f"The preference's weight {value!r} is not a number. "
            "Write it as 0.3,0.7 or as time=0.3,formation=0.7."
        ) from None
