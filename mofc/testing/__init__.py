"""Conformance checks for plugin authors: `mofc.testing.check(MyPart())`."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from mofc.composition.guards import guarded
from mofc.composition.parts import make
from mofc.composition.registry import registry
from mofc.errors import InputError, PluginError
from mofc.interfaces.actor import Actor
from mofc.interfaces.communicator import Communicator
from mofc.interfaces.critic import Critic
from mofc.interfaces.encoder import Encoder
from mofc.interfaces.environment import Environment
from mofc.interfaces.learner import Learner
from mofc.interfaces.objective import Objective
from mofc.interfaces.scalarizer import Scalarizer
from mofc.interfaces.solver import Solver
from mofc.testing import acting, networks, objectives
from mofc.testing.bench import Bench

__all__ = ["check"]

CHECKS: dict[type, Callable[[Any, Bench], None]] = {
    Objective: objectives.check_objective,
    Environment: acting.check_environment,
    Actor: acting.check_actor,
    Solver: acting.check_solver,
    Encoder: networks.check_encoder,
    Communicator: networks.check_communicator,
    Critic: networks.check_critic,
    Scalarizer: networks.check_scalarizer,
    Learner: networks.check_learner,
}


def check(
    part: object,
    *,
    agent_order: bool = True,
    encoder: Encoder | None = None,
    environment: Environment | None = None,
    objectives: dict[str, Objective] | None = None,
) -> None:
    """Raise PluginError, saying what is wrong, unless a part keeps to its interface.

    Set `agent_order` to False for a part that tells agents apart by their number. The part is
    tried beside the `mlp` encoder, small grids, time and formation, unless others are given.
    """
    interface = next((cls for cls in CHECKS if isinstance(part, cls)), None)
    if interface is None:
        kinds = ", ".join(cls.__name__ for cls in CHECKS)
        raise InputError(f"{part!r} is no part. Give an instance of a subclass of {kinds}.")
    kind, name = interface.__name__.lower(), registry().name_of(type(part))
    cls: type = type(part)
    watched: Any = object.__new__(guarded(kind, name, cls))
    fields = attrs.asdict(part, recurse=False) if attrs.has(cls) else {}  # type: ignore[arg-type]
    for key, value in {**getattr(part, "__dict__", {}), **fields}.items():
        object.__setattr__(watched, key, value)
    bench = Bench(
        kind,
        name,
        agent_order,
        encoder or make("encoder", "mlp", {"layers": [24]}),
        environment or make("environment", "mapf", {"side": [7, 9], "agents": [3, 6]}),
        objectives or {name: make("objective", name) for name in ("time", "formation")},
    )
    with _blaming(bench):
        CHECKS[interface](watched, bench)


@contextlib.contextmanager
def _blaming(bench: Bench) -> Iterator[None]:
    try:
        yield
    except PluginError:
        raise
    except Exception as error:
        raise bench.fault(f"failed ({type(error).__name__}: {error}).") from error
