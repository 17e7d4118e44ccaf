"""Asking a solver what the team should do next."""

import math
import time
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from attrs.validators import ge, gt

import mofc
from mofc_plugins.grid.worlds import on_grid

NO_LABEL = -1
"""In place of an action."""


@attrs.frozen
class Teacher:
    """A solver whose plans are imitated."""

    solver: str = "lacam"
    """Any solver's name, or a policy's file."""
    options: dict[str, Any] = attrs.Factory(dict)
    """The solver's options. One that has `threads` gets 1, so that its plans repeat."""
    rounds: int = attrs.field(default=100, validator=ge(0))
    """The rounds in which an anytime solver may improve its first plan."""
    seconds: float = attrs.field(default=2.0, validator=gt(0))
    """When to give up on a first plan. A seed reproduces a run unless a plan takes about this."""

    def load(self) -> mofc.Solver:
        """The solver. Raises InputError for a name or an option that it does not have."""
        solver = mofc.load(self.solver, **self.options)
        threaded = hasattr(solver, "threads")
        if threaded:
            solver = mofc.load(self.solver, **{**self.options, "threads": 1})
        # A first, tiny task compiles its kernels, which would use up a real one's time.
        crossing = mofc.Instance(np.zeros((2, 3), dtype=bool), [(0, 0), (0, 2)], [(0, 2), (0, 0)])
        solver.solve(crossing, _Request(solver.preference, time_limit=600))
        return solver

    def labels(
        self,
        solver: mofc.Solver,
        worlds: mofc.Worlds,
        world: int,
        seed: int,
        weights: Mapping[str, float],
    ) -> np.ndarray:
        """int8 [steps, A]: the real actions that finish one world from where it stands.

        `solver` is from `load`. Empty places wait, and there are no steps if it finds no plan.
        """
        grid = on_grid(worlds, self)
        step, agents, (height, width) = (
            grid.state,
            grid.board.agents[world],
            grid.board.extent[world],
        )
        if grid.episodes.errands[world] is not None:
            raise mofc.InputError(
                "A teacher plans for fixed goals. Turn imitation off for lifelong."
            )
        instance = mofc.Instance(
            step.obstacles[world, :height, :width],
            step.positions[world, :agents],
            step.goals[world, :agents],
        )
        own = [weights.get(name, 0) for name in solver.objectives]
        preference = (
            mofc.Preference.parse(own, solver.objectives) if any(own) else solver.preference
        )
        plan = solver.solve(instance, _Request(preference, self.seconds, seed, rounds=self.rounds))
        moves = np.diff(plan.paths if plan.solved else plan.paths[:1], axis=0)
        actions = np.zeros((len(moves), step.present.shape[1]), dtype=np.int8)
        actions[:, :agents] = (moves[:, :, None] == mofc.MOVES).all(axis=3).argmax(axis=2)
        return actions


@attrs.frozen
class _Request(mofc.Request):
    rounds: int = 0

    def deadline(self) -> mofc.Deadline:
        return _Rounds(self.time_limit, self.stop, rounds=self.rounds)


@attrs.define
class _Rounds(mofc.Deadline):
    """A deadline that counts work, so that a busy machine gets the same plan as a quiet one.

    A search asks whether it has `expired`, and is told by the processor's time. An anytime solver
    asks before each round what is `remaining`, and is told "plenty" so many times. No time seems
    to pass, so nothing that it schedules by the clock takes place.
    """

    rounds: int = 0
    worked: float = attrs.Factory(time.thread_time)

    @property
    def elapsed(self) -> float:
        return 0.0

    @property
    def remaining(self) -> float:
        self.rounds -= 1
        return math.inf if self.rounds >= 0 else 0.0

    @property
    def expired(self) -> bool:
        return self.stop.is_set() or time.thread_time() - self.worked >= self.seconds
