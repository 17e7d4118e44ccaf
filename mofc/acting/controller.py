"""An actor in the caller's own loop, where robots may be late, held or moved."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mofc.acting.driver import Driver
from mofc.acting.queues import Queues
from mofc.errors import InputError
from mofc.interfaces.actor import Actor
from mofc.interfaces.environment import Environment
from mofc.interfaces.objective import Objective
from mofc.problem.instance import Instance, as_cells
from mofc.problem.preference import Preference, PreferenceLike


class Controller:
    """Gives each robot its next cell, behind the shield. Get one from `solver.controller`.

    Unless `following` is set, it sends no robot into a cell that is occupied now. Then no two
    robots collide, whichever of them fail to make their move.
    """

    def __init__(
        self,
        actor: Actor,
        environment: Environment,
        objectives: Mapping[str, Objective],
        instance: Instance,
        preference: Preference,
        following: bool,
        seed: int,
    ) -> None:
        if instance.changes or instance.errands is not None:
            raise InputError("A controller takes new goals as they come: pass them to step().")
        self._actor, self._environment, self._objectives = actor, environment, objectives
        self._following, self._seed, self._preference = following, seed, preference
        self._goals, self._under_way = instance.goals, False
        self._begin(instance)

    def step(
        self,
        positions: Any,
        held: Any = None,
        *,
        goals: Any = None,
        preference: PreferenceLike | None = None,
        obstacles: Any = None,
    ) -> np.ndarray:
        """The next cells, int [A, 2], from the `positions` where the robots really are.

        Robots that `held`, bool [A], marks stay put, and the others go round them. New `goals`,
        which are also the formation, a new `preference` and new `obstacles` hold from now on. A
        robot that is cut off from its goal waits. A call that is refused changes nothing.
        """
        positions = as_cells(positions, "positions")
        site = self._site if obstacles is None else Instance(obstacles, positions, positions)
        self._site.check_count("position", positions)
        site.check_cells("position", positions)
        held = np.zeros(len(positions), dtype=bool) if held is None else np.asarray(held)
        if held.shape != (len(positions),) or held.dtype != bool:
            raise InputError(f"held must be {len(positions)} bools, one for each robot.")
        if goals is not None:
            site.check_cells("goal", goals := as_cells(goals, "goals"), distinct=False)
        if preference is not None:
            self._preference = Preference.parse(preference, self._actor.objectives)
        self._goals = self._goals if goals is None else goals

        if site is not self._site and not np.array_equal(site.obstacles, self._site.obstacles):
            self._begin(site)
        worlds = self._driver.worlds
        if self._under_way or (positions != worlds.state.positions[0]).any():
            worlds.place(positions[None])
        self._under_way = True
        self._aim(positions)
        weights = np.array([[self._preference[name] for name in self._actor.objectives]])
        _, scores = self._driver.decide(weights)
        fixed = np.where(held[:, None], positions, self._queues.pending(positions, held))
        targets = worlds.propose(scores, fixed[None])[0]
        return targets if self._following else self._queues.release(positions, targets)

    def _begin(self, site: Instance) -> None:
        worlds = self._environment.load([site], self._objectives, self._seed, shield=True)
        worlds.forgo_rewards()
        self._site: Instance = site
        self._driver: Driver = Driver(self._actor, worlds)
        self._queues: Queues = Queues(site.agents)
        self._under_way = False

    def _aim(self, positions: np.ndarray) -> None:
        """Set the goals. A robot that cannot reach its own has its position for one."""
        worlds, obstacles = self._driver.worlds, self._site.obstacles
        rows, cols = np.minimum(self._goals, np.subtract(obstacles.shape, 1)).T
        lost = obstacles[rows, cols] | (self._goals >= obstacles.shape).any(axis=1)
        worlds.redirect(0, np.where(lost[:, None], positions, self._goals))
        if (cut_off := np.isinf(worlds.state.distances[0])).any():
            worlds.redirect(0, np.where((lost | cut_off)[:, None], positions, self._goals))
