"""Refinement on several threads: each works on a copy of the plan, and merges what it gains."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from mofc_plugins.grid.lean import dice_from
from mofc_plugins.planners.paths.lacam.board import Board, board_of, costs_of, plan_of
from mofc_plugins.planners.paths.lacam.groups import Team
from mofc_plugins.planners.paths.lacam.repair import lay_paths, merge, new_workshop, propose
from mofc_plugins.planners.planner import Task
from mofc_plugins.planners.search.intervals import new_intervals, overflowed
from mofc_plugins.planners.search.sipp import new_sipp

MAX_BYTES = 2**31
"""For all the threads' copies. Fewer threads run if they would need more."""
STEPS_PER_TURN = 2**17
"""How much of the plan a thread enters in its table between two looks at the clock."""


class Refinery:
    """Holds the best plan, which is valid at every moment."""

    def __init__(self, task: Task, plan: np.ndarray, seed: int) -> None:
        self._team = Team(task.starts, task.goals, task.distances, task.shortest, task.horizon)
        self._successors, self._seed = task.graph.successors, seed
        self._board = board_of(plan)
        self._lock, self._closing = threading.Lock(), threading.Event()
        arrivals = plan[1:][plan[1:] != plan[:-1]]
        self._traffic = np.bincount(arrivals, minlength=len(self._successors))
        self._traffic[task.starts] += 1

    def standing(self) -> tuple[int, int]:
        """The plan's steps past the step limit, and its sum of costs. Less is better."""
        with self._lock:
            return self._standing(self._board.costs)

    def plan(self) -> np.ndarray:
        """int32 (steps + 1, agents)."""
        with self._lock:
            return plan_of(self._board, self._team.goals)

    def offer(self, plan: np.ndarray) -> None:
        """Go on from a plan found elsewhere, if it is better."""
        costs, (paths, kept_costs, versions) = costs_of(plan), self._board
        with self._lock:
            if len(plan) <= paths.shape[1] and self._standing(costs) < self._standing(kept_costs):
                paths[:, : len(plan)], kept_costs[:] = plan.T, costs
                versions += 1

    @contextmanager
    def running(self, threads: int) -> Iterator[Iterator[bool]]:
        """Start the other threads, and give the caller its own turns of a few milliseconds each."""
        bytes_each = self._board.paths.nbytes + 64 * (int(self._traffic.sum()) + len(self._traffic))
        others = range(1, min(threads, MAX_BYTES // bytes_each))
        with ThreadPoolExecutor(threads) as pool:
            try:
                jobs = [pool.submit(all, self._turns(thread)) for thread in others]
                yield self._turns(0)
            finally:
                self._closing.set()
        for job in jobs:
            job.result()

    def _turns(self, thread: int) -> Iterator[bool]:
        """One thread's work, without end. Each turn yields whether to go on."""
        dice = dice_from(self._seed, thread + 1)
        agents, steps = self._board.paths.shape
        batch = max(1, STEPS_PER_TURN // steps)
        while True:  # again, in a new table, if moving paths about has used up the old one's rows
            with self._lock:
                board = Board(*(array.copy() for array in self._board))
            table = new_intervals(self._traffic)
            shop = new_workshop(self._team, board, new_sipp(self._successors, table, dice))
            for first in range(0, agents, batch):
                yield not self._closing.is_set()
                lay_paths(shop, first, batch)
            while not overflowed(table):
                size = propose(shop)
                with self._lock:
                    merge(shop, size, self._board)
                yield not self._closing.is_set()

    def _standing(self, costs: np.ndarray) -> tuple[int, int]:
        return int((costs - self._team.step_limit).clip(min=0).sum()), int(costs.sum())
