"""Writes docs/reference.md from the commands' help, the docstrings and the parts' options."""

import inspect
import json
import re
from annotationlib import Format, get_annotations
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import typer

import mofc
from mofc.cli.app import app
from mofc.composition.catalogue import describe, list_parts
from mofc.composition.hooks import KINDS, plural

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
HEAD = "# Reference\n\n`make docs` generates this page from the code."


def render() -> str:
    return "\n\n".join(filter(None, [HEAD, *_commands(), *_python(), *_parts()])) + "\n"


def _commands() -> Iterator[str]:
    yield "## Commands"
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        yield f"### `mofc {name}`\n\n{_prose(command.help)}"
        yield _table(["Argument", "Default", "Meaning"], map(_parameter, command.params))


def _parameter(parameter: Any) -> list[str]:
    flags = [word for word in (*parameter.opts, *parameter.secondary_opts) if word[0] == "-"]
    usage = " ".join(filter(None, [", ".join(flags), parameter.metavar])) or parameter.name.upper()
    plain = parameter.default is None or isinstance(parameter.default, bool)
    return [f"`{usage}`", "" if plain else f"`{parameter.default}`", parameter.help or ""]


def _python() -> Iterator[str]:
    yield "## Python"
    public = {name: getattr(mofc, name) for name in sorted(dir(mofc), key=str.swapcase)}
    for name, value in public.items():
        if inspect.isfunction(value):
            yield f"### `mofc.{name}`\n\n{_function(name, value)}"
        elif inspect.isclass(value) and value.__module__.startswith("mofc."):
            yield f"### `mofc.{name}`\n\n{_prose(value.__doc__)}"
            fields = [
                name for name in get_annotations(value, format=Format.STRING) if name[0] != "_"
            ]
            yield f"Fields: {', '.join(f'`{field}`' for field in fields)}." * bool(fields)
            for member, method in vars(value).items():
                if member[0] != "_" and inspect.isfunction(method) and method.__doc__:
                    yield _function(f"{name}.{member}", method)


def _function(name: str, function: Any) -> str:
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters.values()
    bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    return f"`{name}{inspect.Signature(bare)}`\n\n{_prose(function.__doc__)}".strip()


def _parts() -> Iterator[str]:
    for kind in KINDS:
        parts = [part for part in list_parts(kind)[plural(kind)] if part["plugin"] == "mofc"]
        yield f"## {plural(kind).capitalize()}"
        yield _table(["Name", "Summary"], ([f"`{p['name']}`", p["summary"]] for p in parts))
        for part in parts:
            [found] = [one for one in describe(part["name"]) if one["kind"] == kind]
            if options := found.get("options"):
                yield f"### The {kind} `{part['name']}`"
                yield _table(["Option", "Default", "Meaning"], map(_option, options))


def _option(option: dict[str, Any]) -> list[str]:
    default = "" if option["default"] is None else f"`{json.dumps(option['default'])}`"
    return [f"`{option['name']}`", default, option["help"]]


def _table(head: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [[" ".join(_prose(cell).split()).replace("|", "∣") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def _prose(text: str | None) -> str:
    """Outside code, a shape such as [W, A] must not read as a link, nor a star as emphasis."""
    return re.sub(
        r"(`[^`]*`)|([\[\]*<])", lambda m: m[1] or f"\\{m[2]}", inspect.cleandoc(text or "")
    )


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
