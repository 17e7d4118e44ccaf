"""Making a part from its name and options, and reading its options back."""

import ast
import inspect
import itertools
import math
import textwrap
import typing
from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import cattrs

from mofc.composition.registry import registry
from mofc.errors import InputError, MofcError, PluginError, unknown
from mofc.interfaces.objective import Objective

RESERVED = ("success", "mix", "seconds", "loss")

_converter = cattrs.Converter(forbid_extra_keys=True, detailed_validation=False)


@_converter.register_structure_hook
def _as_bool(value: Any, _: type) -> bool:
    return attrs.converters.to_bool(value)


@_converter.register_structure_hook
def _as_float(value: Any, _: type) -> float:
    if isinstance(value, bool) or not math.isfinite(float(value)):
        raise ValueError("it is not a finite number")
    return float(value)


@_converter.register_structure_hook
def _as_int(value: Any, _: type) -> int:
    if not _as_float(value, float).is_integer():
        raise ValueError("it is not a whole number")
    return value if isinstance(value, int) else int(float(value))


def make(kind: str, name: str, options: Mapping[str, Any] | None = None) -> Any:
    """The registered part, with some of its options changed."""
    cls = registry().get(kind, name)
    if not isinstance(cls, type) or inspect.isabstract(cls):
        missing = ", ".join(sorted(getattr(cls, "__abstractmethods__", ()))) or "its interface"
        raise PluginError(
            f"The {kind} {name!r} of the plugin {registry().entries[kind][name].plugin} is not "
            f"a class that implements {missing}. Fix or remove it."
        )
    if registry().entries[kind][name].plugin != "mofc":  # whose parts are checked by its tests
        from mofc.composition.guards import guarded

        cls = guarded(kind, name, cls)
    return configure(cls, options or {}, f"the {kind} {name!r}")


def make_objectives(
    names: Iterable[str], options: Mapping[str, Mapping[str, Any]] | None = None
) -> dict[str, Objective]:
    objectives = {}
    for name in names:
        if name in objectives:
            raise InputError(f"The objective {name!r} is listed twice. List each one once.")
        if name in RESERVED:
            raise InputError(f"Results use the name {name!r} for their own. Rename the objective.")
        objectives[name] = make("objective", name, (options or {}).get(name))
    return objectives


def configure[Part](cls: type[Part], options: Mapping[str, Any], what: str) -> Part:
    """Build an attrs class from plain values, each converted to its field's type and checked."""
    fields = _fields(cls)
    values = {}
    for key, value in options.items():
        if key not in fields:
            raise unknown(f"option of {what}:", key, fields)
        values[key] = _convert(value, fields[key].type, f"{key} of {what}")
    try:
        return cls(**values)
    except MofcError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"Bad option for {what}: {error.args[0]}.") from None


def _convert(value: Any, annotation: Any, what: str) -> Any:
    if attrs.has(annotation) and isinstance(value, Mapping):
        return configure(annotation, value, what)
    if typing.get_origin(annotation) in (tuple, list) and not isinstance(value, list | tuple):
        value = [item.strip() for item in value.split(",")] if isinstance(value, str) else [value]
    try:
        return _converter.structure(value, annotation or Any)
    except Exception:
        expected = inspect.formatannotation(getattr(annotation, "__value__", annotation))
        raise InputError(f"The option {what} is {value!r}, but must be {expected}.") from None


def options_of(part: object) -> dict[str, Any]:
    """A part's options as plain values, less those that are None."""
    values = {name: getattr(part, field.name) for name, field in _fields(type(part)).items()}
    return {
        name: options_of(value) if attrs.has(type(value)) else _converter.unstructure(value)
        for name, value in values.items()
        if value is not None
    }


def describe_options(cls: type, prefix: str = "") -> list[dict[str, Any]]:
    """Each option's name, default and help: the string below its field."""
    notes = {name: note for base in reversed(cls.__mro__) for name, note in _notes(base).items()}
    described = []
    for name, field in _fields(cls).items():
        if attrs.has(field.type):
            described += describe_options(field.type, f"{prefix}{name}.")
        else:
            plain = field.default is not attrs.NOTHING and not hasattr(field.default, "factory")
            default = _converter.unstructure(field.default) if plain else None
            described.append(
                {"name": prefix + name, "default": default, "help": notes.get(name, "")}
            )
    return described


def _fields(cls: type) -> dict[str, Any]:
    if not attrs.has(cls):
        return {}
    return {field.alias: field for field in attrs.fields(attrs.resolve_types(cls)) if field.init}


def _notes(cls: type) -> dict[str, str]:
    if not attrs.has(cls):
        return {}
    body = ast.parse(textwrap.dedent(inspect.getsource(cls))).body[0].body  # type: ignore[attr-defined]
    return {
        ast.unparse(field.target): " ".join(str(below.value.value).split())
        for field, below in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign)
        and isinstance(below, ast.Expr)
        and isinstance(below.value, ast.Constant)
    }
