"""Saved runs side by side, with those that differ only in their seed as one group."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import attrs
import numpy as np

from mofc.evaluation.statistics import Estimate, mean_of

type Summary = Mapping[str, Any]
"""What a run's summary.json holds."""


@attrs.frozen(eq=False)
class Score:
    """One group, or a baseline, on one suite. With one seed, intervals are over the instances."""

    suite: str
    name: str
    seeds: int
    """0 for a solver that was not trained."""
    shield: bool | None
    figures: Mapping[str, Estimate]
    difference: Estimate | None = None
    """Its MIX less the first group's: paired by seed, or with one seed by instance."""


@attrs.frozen(eq=False)
class Comparison:
    groups: Mapping[str, Sequence[Summary]]
    scores: Sequence[Score]

    @classmethod
    def of(cls, groups: Mapping[str, Sequence[Summary]]) -> Self:
        groups = {name or runs[0]["recipe"]: runs for name, runs in groups.items()}
        suites = (e["suite"] for runs in groups.values() for e in runs[0]["evaluations"])
        return cls(
            groups, [score for suite in dict.fromkeys(suites) for score in _on(suite, groups)]
        )

    def curve(self, name: str, metric: str) -> tuple[np.ndarray, list[Estimate]]:
        """A group's agent-steps at each logged point, and the metric there over its seeds."""
        runs = [[p for p in run["history"] if metric in p] for run in self.groups[name]]
        points = list(zip(*runs, strict=False))
        steps = np.array([np.mean([point["step"] for point in own]) for own in points])
        return steps, [mean_of(np.array([point[metric] for point in own])) for own in points]

    def to_json(self) -> list[dict[str, Any]]:
        return [attrs.asdict(score) for score in self.scores]


def _on(suite: str, groups: Mapping[str, Sequence[Summary]]) -> list[Score]:
    tested = {
        name: {run["seed"]: e for run in runs for e in run["evaluations"] if e["suite"] == suite}
        for name, runs in groups.items()
    }
    tested = {name: by_seed for name, by_seed in tested.items() if by_seed}
    first, scores, baselines = next(iter(tested.values())), [], {}
    for name, by_seed in tested.items():
        found = next(iter(by_seed.values()))
        rows = [each["rows"][0] for each in by_seed.values()]
        difference = None if by_seed is first else _difference(by_seed, first)
        figures = _figures(found, rows)
        scores.append(Score(suite, name, len(rows), rows[0]["shield"], figures, difference))
        for row in found["rows"][1:]:
            if row["kind"] == "solver":
                baseline = Score(suite, row["name"], 0, row["shield"], _figures(found, [row]))
                baselines[row["name"], repr(_test(found)), row["shield"]] = baseline
    return [*scores, *baselines.values()]


def _figures(evaluation: Summary, rows: Sequence[Summary]) -> dict[str, Estimate]:
    names = ["success", *evaluation["objectives"], "throughput", "mix"]
    return {
        name: mean_of(np.array([row["overall"][name]["mean"] for row in rows]))
        if len(rows) > 1
        else Estimate(**rows[0]["overall"][name])
        for name in names
        if name in rows[0]["overall"]
    }


def _difference(own: Mapping[int, Summary], first: Mapping[int, Summary]) -> Estimate | None:
    """None unless the two were tested alike."""
    pairs = [(own[seed], first[seed]) for seed in own if seed in first]
    if not pairs or _test(pairs[0][0]) != _test(pairs[0][1]):
        return None
    mixes = np.array([[each["rows"][0]["samples"]["mix"] for each in pair] for pair in pairs])
    gaps = (mixes[:, 0] - mixes[:, 1]).mean(axis=1)  # [seeds, instances]
    return mean_of(gaps.mean(axis=1) if len(gaps) > 1 else gaps[0])


def _test(evaluation: Summary) -> tuple[Any, ...]:
    """What tells tests apart: the preferences, the count and the instances' lower bounds."""
    bounds = [row["samples"] for row in evaluation["rows"] if row["kind"] == "bound"]
    return evaluation["preferences"], evaluation["instances"], bounds
