"""Running several objectives over episodes."""

from collections.abc import Mapping

import attrs
import numpy as np

from mofc.errors import PluginError
from mofc.interfaces.objective import Objective, Step
from mofc.problem.instance import MOVES


class Ledger:
    """Calls objectives, keeps their memories, and names one that breaks its interface."""

    def __init__(self, objectives: Mapping[str, Objective]) -> None:
        self.objectives = objectives
        self.memories: dict[str, np.ndarray] = {}

    def start(self, step: Step, worlds: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Begin episodes in some worlds (in all, the first time), and give their starts' costs."""
        beginning, fresh = step.select(worlds), Ledger(self.objectives)
        for name in self.objectives:
            if (memory := self._call(name, "memory", beginning)) is not None:
                fresh.memories[name] = np.array(memory)
        costs = fresh.costs(beginning)
        for name, memory in fresh.memories.items():
            self.memories.setdefault(name, memory)[worlds] = memory
        return costs

    def costs(self, step: Step) -> np.ndarray:
        """[W, A, K]. Every agent bears a team's cost in full; an empty place bears none."""
        costs = np.zeros((*step.present.shape, len(self.objectives)))
        for index, name in enumerate(self.objectives):
            cost = self._call(name, "cost", step)
            if cost is None or cost.shape not in (step.present.shape, step.t.shape):
                raise _misshapen(name, "cost", cost, f"{step.present.shape} or {step.t.shape}")
            np.copyto(costs[..., index], cost.reshape(len(cost), -1), where=step.present)
            _check_finite(name, "cost", costs[..., index])
        return costs

    def features(self, step: Step) -> np.ndarray:
        """float32 [W, A, F], all the objectives' features side by side."""
        return self._gather("features", step, step.present.shape)

    def move_features(self, step: Step) -> np.ndarray:
        """float32 [W, A, 5, F], likewise."""
        return self._gather("move_features", step, (*step.present.shape, len(MOVES)))

    def lower_bounds(self, step: Step) -> dict[str, np.ndarray]:
        bounds = {name: self._call(name, "lower_bound", step) for name in self.objectives}
        return {name: bound for name, bound in bounds.items() if bound is not None}

    def _gather(self, method: str, step: Step, shape: tuple[int, ...]) -> np.ndarray:
        blocks = [np.empty((*shape, 0))]
        for name in self.objectives:
            if (features := self._call(name, method, step)) is None:
                continue
            if features.shape[:-1] != shape:
                raise _misshapen(name, method, features, f"{shape} + (F,)")
            blocks.append(np.where(step.present.T, features.T, 0).T)
            _check_finite(name, method, blocks[-1])
        return np.concatenate(blocks, axis=-1, dtype=np.float32)

    def _call(self, name: str, method: str, step: Step) -> np.ndarray | None:
        if name in self.memories:
            step = attrs.evolve(step, memory=self.memories[name])
        try:
            result = getattr(self.objectives[name], method)(step)
        except Exception as error:
            raise PluginError(
                f"The objective {name!r} failed in {method}() ({type(error).__name__}: {error})."
            ) from error
        return None if result is None else np.asarray(result)


def _misshapen(name: str, method: str, value: np.ndarray | None, expected: str) -> PluginError:
    found = "None" if value is None else f"shape {value.shape}"
    return PluginError(
        f"The objective {name!r} returned {found} from {method}(). "
        f"Return shape {expected}: worlds first, then agents."
    )


def _check_finite(name: str, method: str, value: np.ndarray) -> None:
    if not np.isfinite(value.sum()):
        raise PluginError(
            f"The objective {name!r} returned NaN or infinity from {method}(). "
            "Return finite numbers; check for a division by zero."
        )
