"""Checks on what a plugin's parts return, so that a fault is named where it arises."""

import functools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import attrs
import numpy as np

from mofc.errors import PluginError
from mofc.interfaces.communicator import Exchange
from mofc.interfaces.environment import Outcome
from mofc.interfaces.network import Shapes

if TYPE_CHECKING:
    from torch import nn


class _Guard:
    """Stands before a part's own class. A NaN is its fault only if what it got was finite."""

    __slots__ = ()
    culprit: ClassVar[str]

    def _own(self) -> Any:
        return super(type(self).__bases__[0], self)

    def _fault(self, found: str, source: str, fix: str) -> PluginError:
        return PluginError(f"The {self.culprit} returned {found} from {source}. {fix}")

    def _expect(
        self, value: Any, source: str, shape: tuple[Any, ...], inputs: Iterable[Any] = ()
    ) -> None:
        """`shape` has numbers, names for sizes that are free, and at most one ... for any axes."""
        found = getattr(value, "shape", None)
        if found is None or not _fits(tuple(found), shape):
            wanted = ", ".join("..." if size is ... else str(size) for size in shape)
            what = f"a {type(value).__name__}" if found is None else f"shape {tuple(found)}"
            raise self._fault(what, source, f"Return an array of shape ({wanted}), worlds first.")
        if not _finite(value) and all(map(_finite, inputs)):
            fix = "Return finite numbers; check for a division by zero, also in empty places."
            raise self._fault("NaN or infinity", source, fix)

    def _watched(self, shapes: Shapes) -> nn.Module:
        module = self._own().build(shapes)
        if not hasattr(module, "register_forward_hook"):
            raise self._fault(f"a {type(module).__name__}", "build()", "Return a torch.nn.Module.")
        module.register_forward_hook(functools.partial(self._check, shapes))  # type: ignore[attr-defined]
        return module


class _Encoder(_Guard):
    __slots__ = ()
    build = _Guard._watched

    def observe(self, worlds: Any) -> Any:
        seen = self._own().observe(worlds)
        if not isinstance(seen, Mapping):
            raise self._fault(f"a {type(seen).__name__}", "observe()", "Return a dict of arrays.")
        for key, array in seen.items():
            self._expect(array, f"observe(), as {key!r}", (*worlds.present.shape, ...))
        return seen

    def _check(self, shapes: Shapes, module: nn.Module, given: Any, features: Any) -> None:
        present = given[0]["present"]
        inputs = module.parameters() if present.any() else _BLANK
        self._expect(features, "its module", (*present.shape, "features"), inputs)


class _Communicator(_Guard):
    __slots__ = ()
    build = _Guard._watched

    def _check(self, shapes: Shapes, module: nn.Module, given: Any, exchange: Any) -> None:
        if not isinstance(exchange, Exchange):
            found = f"a {type(exchange).__name__}"
            raise self._fault(found, "its module", "Return mofc.Exchange(features).")
        inputs = [given[0], *module.parameters()] if given[1]["present"].any() else _BLANK
        self._expect(exchange.features, "its module", (*given[0].shape[:2], "features"), inputs)
        if hasattr(exchange.loss, "shape"):
            self._expect(exchange.loss, "its module, as the loss", (), inputs)


class _Critic(_Guard):
    __slots__ = ()
    build = _Guard._watched

    def _check(self, shapes: Shapes, module: nn.Module, given: Any, estimates: Any) -> None:
        shape = (*given[0].shape[:2], shapes.actions, ..., shapes.objectives)
        self._expect(estimates, "its module", shape, [given[0], *module.parameters()])


class _Scalarizer(_Guard):
    __slots__ = ()

    def scalarize(self, future: Any, accrued: Any, preference: Any) -> Any:
        score = self._own().scalarize(future, accrued, preference)
        shape = np.broadcast_shapes(future.shape, accrued.shape, preference.shape)[:-1]
        self._expect(score, "scalarize()", shape, (future, accrued, preference))
        return score


class _Actor(_Guard):
    __slots__ = ()

    def score(self, observation: Any, preference: np.ndarray, memory: Any) -> Any:
        result = self._own().score(observation, preference, memory)
        if not (isinstance(result, tuple) and len(result) == 2):
            raise self._fault(f"a {type(result).__name__}", "score()", "Return (scores, memory).")
        ranked = np.where(np.isneginf(result[0]), 0, result[0])  # which rules a move out
        self._expect(ranked, "score()", (len(preference), "agents", "actions"))
        return result


class _Environment(_Guard):
    __slots__ = ()

    def build(self, objectives: Mapping[str, Any], worlds: int, rng: np.random.Generator) -> Any:
        built = self._own().build(objectives, worlds, rng)
        self._expect(getattr(built, "present", None), "build(), as `present`", (worlds, "agents"))
        team, step = built.present.shape, built.step
        costs = (*team, len(objectives))
        shapes = {"costs": costs, "signal": costs, "progress": team, "actions": team}
        self._expect(getattr(built, "accrued", None), "build(), as `accrued`", costs)

        def checked(scores: np.ndarray) -> Outcome:
            if not isinstance(outcome := step(scores), Outcome):
                raise self._fault(f"a {type(outcome).__name__}", "step()", "Return an Outcome.")
            for name, value in attrs.asdict(outcome, recurse=False).items():
                self._expect(value, f"step(), as `{name}`", shapes.get(name, (worlds,)))
            return outcome

        vars(built)["step"] = checked
        return built


class _Learner(_Guard):
    __slots__ = ()

    def start(self, parts: Any, setting: Any) -> Any:
        learning = self._own().start(parts, setting)
        learn = learning.learn

        def checked(transition: Any, done: float) -> Mapping[str, float]:
            if not isinstance(figures := learn(transition, done), Mapping):
                raise self._fault(f"a {type(figures).__name__}", "learn()", "Return a dict.")
            if not math.isfinite(figures.get("loss", 0)):
                fix = "Check the loss, or lower the learning rate."
                raise self._fault("NaN or infinity", "learn(), as the loss", fix)
            return figures

        vars(learning)["learn"] = checked
        return learning


_BLANK = (np.array(np.nan),)
"""Excuses any value. A network is sized on an observation of zeros, with nobody present."""
_GUARDS = {guard.__name__[1:].lower(): guard for guard in _Guard.__subclasses__()}


@functools.cache
def guarded(kind: str, name: str, cls: type) -> type:
    """A subclass whose results are checked. Objectives and solvers have checks of their own."""
    if kind not in _GUARDS or issubclass(cls, _Guard):
        return cls
    members = {"__slots__": (), "culprit": f"{kind} {name!r}", "__module__": cls.__module__}
    return type(name, (_GUARDS[kind], cls), members)


def _fits(found: tuple[int, ...], wanted: tuple[Any, ...]) -> bool:
    if ... in wanted:
        free = wanted.index(...)
        wanted = (*wanted[:free], *["any"] * (len(found) - len(wanted) + 1), *wanted[free + 1 :])
    pairs = zip(found, wanted, strict=False)
    return len(found) == len(wanted) and all(isinstance(b, str) or a == b for a, b in pairs)


def _finite(value: Any) -> bool:
    return bool((value.isfinite() if hasattr(value, "isfinite") else np.isfinite(value)).all())
