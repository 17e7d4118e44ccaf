"""Training on small tasks first, and on larger ones as the team succeeds."""

import attrs
import numpy as np
from attrs.validators import ge, le


@attrs.frozen
class Curriculum:
    """The ranges of the map's side and the team's size open in stages, from their least."""

    stages: int = attrs.field(default=1, validator=ge(1))
    """1 opens the whole ranges at once."""
    threshold: float = attrs.field(default=0.9, validator=[ge(0), le(1)])
    """The share of successes that opens the next stage."""
    episodes: int = attrs.field(default=200, validator=ge(1))
    """How many episodes that share is taken over."""


@attrs.define
class Course:
    """How far one run has come through its curriculum."""

    curriculum: Curriculum
    stage: int = 0
    results: list[bool] = attrs.Factory(list)
    """The latest episodes at this stage: whether each was solved."""

    @property
    def reach(self) -> float:
        """The share of the ranges that is open."""
        last = self.curriculum.stages - 1
        return self.stage / last if last else 1.0

    def note(self, solved: np.ndarray) -> None:
        """Take in the results of episodes that have ended."""
        if self.reach == 1:
            return
        wanted = self.curriculum.episodes
        self.results = [*self.results, *solved.tolist()][-wanted:]
        if len(self.results) == wanted and np.mean(self.results) >= self.curriculum.threshold:
            self.stage, self.results = self.stage + 1, []
