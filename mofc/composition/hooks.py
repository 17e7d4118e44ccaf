"""The hooks. Each returns a dict from names to parts; "module:Name" defers a part's import."""

from collections.abc import Mapping
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("mofc")
hookimpl = pluggy.HookimplMarker("mofc")

KINDS = {
    "recipe": "Paths of TOML recipes.",
    "policy": "Paths of trained policy files. Each is also a solver.",
    "environment": "Environment subclasses.",
    "encoder": "Encoder subclasses.",
    "communicator": "Communicator subclasses.",
    "critic": "Critic subclasses.",
    "scalarizer": "Scalarizer subclasses.",
    "objective": "Objective subclasses.",
    "actor": "Actor subclasses that need no training. Each is also a solver.",
    "learner": "Learner subclasses.",
    "solver": "Solver subclasses.",
    "tracker": "Tracker subclasses.",
    "format": "File formats.",
    "suite": "Functions that return a Suite.",
}
"""Every kind of part, and what its hook `mofc_<plural>` returns."""


def plural(kind: str) -> str:
    return "policies" if kind == "policy" else f"{kind}s"


def hook_name(kind: str) -> str:
    return f"mofc_{plural(kind)}"


def _spec(doc: str) -> Any:
    def parts() -> Mapping[str, Any]:
        raise NotImplementedError

    parts.__doc__ = doc
    return staticmethod(hookspec(parts))


Specs = type("Specs", (), {hook_name(kind): _spec(doc) for kind, doc in KINDS.items()})
