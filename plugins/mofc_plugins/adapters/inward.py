"""Environments of Gymnasium, MO-Gymnasium, PettingZoo and MOMAland, to train on.

An id is looked up among what is already registered. Nothing that a recipe or a policy names is
ever imported.
"""

import contextlib
import importlib
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any

import attrs
import gymnasium
import numpy as np
from attrs.validators import gt

import mofc
from mofc_plugins.adapters.costs import OutsideCost
from mofc_plugins.adapters.outside_worlds import OutsideWorlds
from mofc_plugins.adapters.wrappers import AsTeam, FlagsSwapped

MOMALAND = {
    "mobeach_v0": "beach",
    "mogem_mining_v0": "gem_mining",
    "moitem_gathering_v0": "item_gathering",
    "mopistonball_v0": "pistonball",
    "moroute_choice_v0": "route_choice",
}
"""Its parallel environments with discrete actions, and their folders. It has no registry."""


@attrs.frozen(kw_only=True)
class Outside(mofc.Environment):
    """A subclass says how to open one PettingZoo parallel environment."""

    step_limit: int = attrs.field(default=1000, validator=gt(0))
    """Ends an episode that the environment has not ended by then."""
    clock: bool = True
    """Whether agents see the time, which makes the time limit a true end of the task. Turn it off
    only where termination means success: a truncated episode then counts as a failure."""

    @abstractmethod
    def open(self) -> Any: ...

    def build(
        self, objectives: Mapping[str, mofc.Objective], worlds: int, rng: np.random.Generator
    ) -> OutsideWorlds:
        entries = [part.index for part in objectives.values() if isinstance(part, OutsideCost)]
        if len(entries) < len(objectives):
            raise mofc.InputError(
                f"An outside environment has its own rewards, not {', '.join(objectives)}. "
                "Give their places in its reward vector, as in --objectives cost-0,cost-1."
            )
        copies = [self.open() for _ in range(worlds)]
        return OutsideWorlds(copies, entries, self.step_limit, self.clock, rng)


@attrs.frozen(kw_only=True)
class ById(Outside):
    """An environment that a library knows by name."""

    id: str = ""
    """The environment's name in its library."""
    options: dict[str, Any] = attrs.Factory(dict)
    """Passed to its constructor."""

    def open(self) -> Any:
        if self.id not in (known := list(self._ids())):
            raise mofc.unknown(f"{type(self).__name__} environment.id", self.id, known)
        try:
            return self._make()
        except Exception as error:
            raise mofc.InputError(
                f"{self.id} cannot be made ({type(error).__name__}: {error}). "
                "Check environment.options, and install what it needs."
            ) from error

    @abstractmethod
    def _ids(self) -> Iterable[str]: ...

    @abstractmethod
    def _make(self) -> Any: ...


@attrs.frozen(kw_only=True)
class Gymnasium(ById):
    """A Gymnasium or MO-Gymnasium environment. Each part of a MultiDiscrete action is an agent."""

    def _ids(self) -> Iterable[str]:
        if self.id not in gymnasium.registry:
            _library("mo_gymnasium")
        return gymnasium.registry

    def _make(self) -> AsTeam:
        return AsTeam(gymnasium.make(self.id, disable_env_checker=True, **self.options))


@attrs.frozen(kw_only=True)
class PettingZoo(ById):
    """A parallel environment in PettingZoo's registry, with scalar or vector rewards."""

    def _ids(self) -> Iterable[str]:
        return _library("pettingzoo").parallel_registry

    def _make(self) -> Any:
        return _library("pettingzoo").make("parallel", self.id, **self.options)


@attrs.frozen(kw_only=True)
class MOMAland(ById):
    """One of MOMAland's parallel environments."""

    def _ids(self) -> Iterable[str]:
        _library("momaland")
        return MOMALAND

    def _make(self) -> Any:
        module = importlib.import_module(f"momaland.envs.{MOMALAND[self.id]}.{self.id}")
        made = module.parallel_env(**self.options)
        return made if self.id == "mopistonball_v0" else FlagsSwapped(made)


def _library(name: str) -> ModuleType:
    with contextlib.suppress(ModuleNotFoundError):
        return importlib.import_module(name)
    package = "--no-deps momaland" if name == "momaland" else name.replace("_", "-")
    raise mofc.InputError(
        f"This environment needs {name}, which is not installed. Run: pip install {package}"
    )
