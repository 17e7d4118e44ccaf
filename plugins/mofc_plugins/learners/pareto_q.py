"""Pareto Q-learning (Van Moffaert and Nowé 2014) of a whole team's joint moves."""

import collections
import operator
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

import mofc
from mofc_plugins.learners.pareto_table import Costs, ParetoTable

MAX_ENTRIES = 2**22
"""Joint states times joint actions."""
HOME = -1
"""In place of the state in which the task is done."""


@attrs.frozen
class ParetoQ(mofc.Learner):
    """A table with a set of cost vectors for each state: the whole front of one tiny task."""

    def policy(self, parts: mofc.Parts) -> ParetoTable:
        if "places" not in parts.shapes.observation:
            raise mofc.InputError("pareto-q needs the team's whole state. Use encoder=whole-state.")
        agents, cells = parts.shapes.observation["places"]
        if (entries := (cells * parts.shapes.actions) ** agents) > MAX_ENTRIES:
            raise mofc.InputError(
                f"A table for {agents} agents on {cells} cells has {entries:.2g} entries, and "
                f"pareto-q takes {MAX_ENTRIES:,}: 2 agents on 409 cells, or 3 on 32. For more, use "
                "learner=envelope with scalarizer=chebyshev."
            )
        return ParetoTable(parts)

    def start(self, parts: mofc.Parts, setting: mofc.Setting) -> mofc.Learning:
        task, *others = np.unique(setting.observation["task"]).tolist()
        if others:
            raise mofc.InputError("pareto-q learns one fixed task. Use environment=puzzle.")
        return ParetoLearning(attrs.evolve(self.policy(parts), task=task), setting)

    def memory_needed(self, observation: mofc.Observation) -> int:
        return 100 * MAX_ENTRIES


class ParetoLearning(mofc.Learning, mofc.Actor):
    """It explores by taking each state's joint actions in turn. Sets start empty, so each vector in
    them can be had, and a better set is passed back along all the steps seen to lead there."""

    policy: ParetoTable

    def __init__(self, table: ParetoTable, setting: mofc.Setting) -> None:
        self.policy, self.explorer, worlds = table, self, len(setting.observation["present"])
        self.preferences = np.tile(setting.preference.weights, (worlds, 1))
        agents, actions = setting.observation["present"].shape[1], table.parts.shapes.actions
        self.digits, self.joint_actions = actions ** np.arange(agents), actions**agents
        self.visits = collections.Counter[int]()
        self.steps: dict[int, dict[tuple[int, int], Costs]] = collections.defaultdict(dict)
        """By the state that they lead to, each (state, joint action) with its costs."""
        self.open: dict[int, tuple[int, int, Costs]] = {}
        """By world, its last step, whose next state the coming observation shows."""

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return self.policy.observe(worlds)

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        turns = []
        for state in self.policy.states(observation):
            self.visits[state] += 1
            turns.append((state + self.visits[state]) % self.joint_actions)
        return self.policy.as_scores(turns), None

    def learn(self, transition: mofc.Transition, done: float) -> Mapping[str, float]:
        outcome, states = transition.outcome, self.policy.states(transition.observation)
        for world, step in self.open.items():
            self._note(*step, states[world])
        actions, costs = (outcome.actions @ self.digits).tolist(), outcome.costs.mean(axis=1)
        self.open = dict(enumerate(zip(states, actions, map(tuple, costs.tolist()), strict=True)))
        for world in np.flatnonzero(outcome.ended).tolist():
            step = self.open.pop(world)
            if outcome.terminated[world]:
                self._note(*step, HOME)
        return {"states": len(self.visits)}

    def _note(self, state: int, action: int, costs: Costs, after: int) -> None:
        known = self.steps[after].get((state, action))
        if min(costs) < 0 or known not in (None, costs):
            raise mofc.InputError(
                "pareto-q needs costs that are never negative, and that follow from the team's "
                "cells and moves alone. Use objectives such as time, formation and separation."
            )
        if known is None:
            self.steps[after][state, action] = costs
            improved = [state] * self._back_up(state, action, costs, after)
            for later in improved:  # which grows meanwhile
                earlier = self.steps[later].items()
                improved += {s: 0 for (s, a), paid in earlier if self._back_up(s, a, paid, later)}

    def _back_up(self, state: int, action: int, costs: Costs, after: int) -> bool:
        """Merge the action's costs plus each vector of the next state into the state's set."""
        fronts, changed = self.policy.fronts, False
        for future in [(0.0,) * len(costs)] if after == HOME else list(fronts.get(after, ())):
            total = tuple(round(now + later, 9) for now, later in zip(costs, future, strict=True))
            front = fronts.get(state, {})
            if not any(_covers(other, total) for other in front):
                kept = {other: a for other, a in front.items() if not _covers(total, other)}
                fronts[state], changed = kept | {total: action}, True
        return changed

    def state_dict(self) -> dict[str, Any]:
        steps = [
            (*key, *costs, after) for after, own in self.steps.items() for key, costs in own.items()
        ]
        return {
            "policy": self.policy.state_dict(),
            "visits": np.array(list(self.visits.items())),
            "steps": np.array(steps, dtype=float),
            "open": self.open,
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.policy.load_state_dict(state["policy"])
        self.visits, self.open = collections.Counter(dict(state["visits"].tolist())), state["open"]
        for before, action, *costs, after in state["steps"].tolist():
            self.steps[int(after)][int(before), int(action)] = tuple(costs)


def _covers(first: Costs, second: Costs) -> bool:
    """Whether the first is as good in every objective, but for rounding."""
    return max(map(operator.sub, first, second, strict=False)) <= 1e-6
