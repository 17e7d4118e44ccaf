"""Choosing among the installed formats, by a file's content and its name."""

import fnmatch
import logging
from pathlib import Path
from typing import Any

from mofc.composition.registry import registry
from mofc.errors import InputError, PluginError, unknown
from mofc.interfaces.format import (
    Format,
    FormationReader,
    InputFile,
    MapReader,
    PlanReader,
    PlanWriter,
    ScenarioReader,
)

log = logging.getLogger("mofc")

HOLDS: dict[type[Format], str] = {
    MapReader: "map",
    ScenarioReader: "scenario",
    PlanReader: "plan",
    FormationReader: "formation",
}


def reader_for(file: InputFile, role: type[Format], name: str | None = None) -> Any:
    """The format of a role that reads `file`. Content counts for more than the file's name."""
    formats, what = _installed(role), HOLDS[role]
    if name is not None:
        return _named(formats, name, what)
    usual = [format for format in formats.values() if _is_usual(format, file.path)]
    for format in [*usual, *formats.values()]:
        if format.recognises(file):
            return format
    if not file.head.strip():
        raise file.error(f"The file is empty. Give a {what}.")
    for other, holds in HOLDS.items():
        for found, format in _installed(other).items():
            if format.recognises(file):
                raise file.error(f"This is a {holds} ({found}), but a {what} is needed here.")
    if usual and "\0" not in file.head:
        return usual[0]
    raise file.error(
        f"This is no {what} in a known format ({', '.join(formats)}). "
        + ("If it is text, save it as UTF-8." if "\0" in file.head else "Check the path.")
    )


def writer_for(path: Path, name: str | None = None) -> PlanWriter:
    """The format that is named, or else the one whose files are named like `path`."""
    formats = _installed(PlanWriter)
    if name is not None:
        return _named(formats, name, "plan")
    usual = [format for format in formats.values() if _is_usual(format, path)]
    if len(usual) != 1:
        choices = "; ".join(f"{name}: {', '.join(f.patterns)}" for name, f in formats.items())
        raise InputError(
            f"The name {path} does not tell which format to write. "
            f"Give --format, or a name that tells ({choices})."
        )
    return usual[0]


def _installed(role: type[Format]) -> dict[str, Any]:
    formats = {}
    for name in registry().entries["format"]:
        try:
            format = registry().get("format", name)
        except PluginError as error:
            log.warning("%s Its format %r is left out.", error, name)
            continue
        if not (isinstance(format, type) and issubclass(format, Format)):
            raise PluginError(f"The format {name!r} must be a subclass of mofc.Format.")
        if issubclass(format, role):
            formats[name] = format()
    return formats


def _named(formats: dict[str, Any], name: str, what: str) -> Any:
    if name not in formats:
        raise unknown(f"{what} format", name, formats)
    return formats[name]


def _is_usual(format: Format, path: Path) -> bool:
    return any(fnmatch.fnmatchcase(path.name.lower(), pattern) for pattern in format.patterns)
