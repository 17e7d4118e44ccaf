"""A plan that is changed one agent's path at a time."""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.kernel import inlined
from mofc_plugins.grid.lean import lean


class Board(NamedTuple):
    paths: np.ndarray
    """int32 (agents, horizon + 1), vertices. What follows an agent's cost means nothing."""
    costs: np.ndarray
    """int64 (agents,), the step of each agent's last arrival."""
    versions: np.ndarray
    """int64 (agents,), to tell which paths differ between copies."""


def costs_of(plan: np.ndarray) -> np.ndarray:
    """int64 (agents,): the last arrivals in `plan`, int32 (steps + 1, agents)."""
    away = (plan != plan[-1])[::-1]
    return (len(plan) - away.argmax(axis=0)) * away.any(axis=0)


def new_board(agents: int, horizon: int) -> Board:
    paths = np.empty((agents, horizon + 1), dtype=np.int32)
    return Board(paths, np.zeros(agents, dtype=np.int64), np.zeros(agents, dtype=np.int64))


def board_of(plan: np.ndarray) -> Board:
    """With room for paths to grow longer than the plan, where that lets others be shorter."""
    board = new_board(plan.shape[1], len(plan) + len(plan) // 4 + 8)
    board.paths[:, : len(plan)], board.costs[:] = plan.T, costs_of(plan)
    return board


def plan_of(board: Board, goals: np.ndarray) -> np.ndarray:
    """int32 (steps + 1, agents)."""
    steps = np.arange(board.costs.max() + 1)
    return np.where(steps[:, None] < board.costs, board.paths[:, : len(steps)].T, goals)


@inlined
def path_of(board: Board, agent: int) -> np.ndarray:
    return board.paths[agent, : board.costs[agent] + 1]


@lean
def copy_path(source: Board, row: int, target: Board, agent: int) -> None:
    for step in range(source.costs[row] + 1):
        target.paths[agent, step] = source.paths[row, step]
    target.costs[agent], target.versions[agent] = source.costs[row], source.versions[row]
