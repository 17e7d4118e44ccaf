"""The check of an objective."""

import copy
from collections.abc import Iterator

import attrs
import numpy as np

from mofc.acting.rollout import roll_out
from mofc.composition.parts import make
from mofc.interfaces.environment import Worlds
from mofc.interfaces.ledger import Ledger
from mofc.interfaces.objective import Objective, Step
from mofc.problem.preference import Preference
from mofc.testing.bench import Bench


def check_objective(objective: Objective, bench: Bench) -> None:
    objectives = {bench.name: objective}

    def measure(moments: Iterator[Worlds]) -> Iterator[dict[str, np.ndarray]]:
        ledger = Ledger(objectives)
        for t, worlds in enumerate(moments):
            step = _copied(worlds.state)
            found = {"costs": ledger.costs(step) if t else ledger.start(step)}
            found |= {
                "features": ledger.features(step),
                "move features": ledger.move_features(step),
            }
            for key, array in _arrays(worlds.state).items():
                if not np.array_equal(array, _arrays(step)[key]):
                    raise bench.fault(
                        f"changes step.{key}. Work on a copy; only memory is its own."
                    )
            yield found

    bench.check_invariance(measure)
    _check_bound(objective, bench)


def _check_bound(objective: Objective, bench: Bench) -> None:
    objectives = {bench.name: objective}
    worlds = bench.environment.load(bench.instances(), objectives, 0, shield=True)
    if (bound := Ledger(objectives).lower_bounds(worlds.state).get(bench.name)) is None:
        return
    if bound.shape != worlds.state.t.shape or np.isnan(bound).any():
        raise bench.fault(f"gives {bound!r} from lower_bound(). Return one number for each world.")
    played = roll_out(make("actor", "shortest-path"), worlds, Preference.parse(None, ["flowtime"]))
    for figure, least in zip(played.figures[played.solved, 0], bound[played.solved], strict=True):
        if figure < least and not np.isclose(figure, least):
            raise bench.fault(f"gives a lower bound of {least:g}, but a plan costs {figure:g}.")


def _arrays(step: Step) -> dict[str, np.ndarray]:
    fields = attrs.asdict(step, recurse=False) | {"distances": step.distances}
    return {key: value for key, value in fields.items() if isinstance(value, np.ndarray)}


def _copied(step: Step) -> Step:
    arrays = copy.deepcopy(_arrays(step))
    distances = arrays.pop("distances")
    return attrs.evolve(step, **arrays, distances=lambda: distances)
