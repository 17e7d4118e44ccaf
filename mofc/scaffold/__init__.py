"""Writing a new plugin's package, from one template for each kind."""

import keyword
import re
from importlib import resources
from pathlib import Path
from string import Template

from mofc.composition.hooks import hook_name
from mofc.composition.registry import registry
from mofc.errors import InputError, unknown

TRY_WITH = {
    "objective": "train --recipe mfc-eq --objectives time,formation,{name}",
    "environment": "train --recipe mfc-eq --set environment={name}",
    "encoder": "train --recipe mfc-eq --set encoder={name}",
    "communicator": "train --recipe sacha --set communicator={name}",
    "critic": "train --recipe mfc-eq --set critic={name}",
    "scalarizer": "train --recipe mfc-eq --set scalarizer={name}",
    "actor": "evaluate {name} --suite random",
    "solver": "evaluate {name} --suite random",
}
"""The kinds that have a template, and a command that uses each."""


def new_plugin(name: str, kind: str = "objective") -> Path:
    """Write an installable package with a passing test in the new folder `name`."""
    if kind not in TRY_WITH:
        raise unknown("kind of plugin", kind, TRY_WITH)
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 60:
        raise InputError(
            f"{name!r} cannot name a plugin. Use up to 60 lower-case letters, digits and dashes, "
            "as in my-objective."
        )
    if name in (*registry().names(kind), *registry().solvers() * (kind in ("actor", "solver"))):
        raise InputError(f"The {kind} {name!r} is already installed. Choose another name.")
    if (folder := Path(name)).exists():
        raise InputError(f"{folder} already exists. Choose another name, or remove it.")
    module, part = f"mofc_{name.replace('-', '_')}_plugin", re.sub("[-_]", "", name.title())
    part += kind.title() * (keyword.iskeyword(part) or part == "Tensor")
    fields = {"name": name, "module": module, "Part": part, "hook": hook_name(kind), "kind": kind}
    files = {
        "pyproject.toml": ["pyproject"],
        f"{module}.py": [kind, "hook"],
        f"test_{module}.py": ["test"],
    }
    folder.mkdir()
    templates = resources.files(__name__) / "templates"
    for file, pieces in files.items():
        text = "\n\n".join((templates / f"{piece}.txt").read_text("utf-8") for piece in pieces)
        (folder / file).write_text(Template(text).substitute(fields), encoding="utf-8")
    return folder
