"""Which edit to try next: each gets a fixed share of the effort, and more while it pays."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mofc_plugins.planners.formation.formation_search.draft import MAX_STRETCH, Draft, Stretch


class Edit(NamedTuple):
    apply: Callable[[Draft, Stretch], None]
    shortest: int
    longest: int
    """The range of its stretches' steps."""
    share: float


EDITS = (
    Edit(Draft.retrack, MAX_STRETCH, MAX_STRETCH, 0.15),
    Edit(Draft.tidy, 8, 40, 0.1),
    Edit(Draft.hurry, 8, 80, 0.05),
    Edit(Draft.bend, 8, 40, 0.1),
    Edit(Draft.retrack, 12, 32, 0.15),
    Edit(Draft.retrack, 32, 80, 0.15),
)
FADE = 0.9
"""What is remembered of an edit's gains and effort at each new try."""


class Schedule:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._spent = np.zeros(len(EDITS))
        self._gains, self._efforts = np.zeros(len(EDITS)), np.ones(len(EDITS))

    def edit(self) -> None:
        """Try the edit that is furthest behind its share."""
        draft, index = self.draft, int(self._spent.argmin())
        apply, shortest, longest, share = EDITS[index]
        cost, work = draft.cost, draft.work
        apply(draft, draft.stretch(round(shortest * (longest / shortest) ** draft.rng.random())))
        self._gains[index] = FADE * self._gains[index] + cost - draft.cost
        self._efforts[index] = FADE * self._efforts[index] + draft.work - work
        rates = self._gains / self._efforts
        self._spent[index] += (draft.work - work) / (share + rates[index] / (rates.sum() or 1))
