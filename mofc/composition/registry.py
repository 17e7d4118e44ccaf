"""Every installed part, by kind and name."""

import functools
import importlib.metadata
import importlib.util
import logging
import pkgutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs
import pluggy

from mofc.composition.hooks import KINDS, Specs, hook_name
from mofc.errors import InputError, PluginError, unknown

log = logging.getLogger("mofc")


@attrs.frozen
class Entry:
    """A part as its hook gave it, and the plugin that it came from."""

    target: Any
    plugin: str


class Registry:
    """The parts of the plugins that have been added. A plugin is added whole or not at all."""

    def __init__(self) -> None:
        self.entries: dict[str, dict[str, Entry]] = {kind: {} for kind in KINDS}
        self._files: set[Path] = set()

    def add(self, plugin: object, name: str) -> None:
        """Take in the parts of a module or object that has hook implementations."""
        with _blaming(name):
            offers = _offers(plugin)
        if not offers:
            raise PluginError(
                f"The plugin {name} offers no parts. Mark a function such as mofc_objectives "
                "with @mofc.hookimpl, and return a dict of names from it."
            )
        for kind, part in offers:
            if taken := self.entries[kind].get(part):
                raise PluginError(
                    f"The plugin {name} offers the {kind} {part!r}, which {taken.plugin} "
                    "already does. Rename one of them."
                )
        for (kind, part), target in offers.items():
            self.entries[kind][part] = Entry(target, name)

    def add_file(self, path: Path) -> None:
        """Run a Python file and add it as a plugin, once."""
        path = path.resolve()
        if path in self._files:
            return
        module_name = f"mofc_file_plugin_{len(self._files)}"
        spec = importlib.util.spec_from_file_location(module_name, path)
        if not path.is_file() or spec is None or spec.loader is None:
            raise InputError(f"The plugin {path} is not a Python file. Give a .py file's path.")
        module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
        with _blaming(path.name):
            spec.loader.exec_module(module)
        self.add(module, path.name)
        self._files.add(path)

    @property
    def files(self) -> list[Path]:
        """The plugins that were added from files, which another process must be given too."""
        return sorted(self._files)

    def add_installed(self) -> None:
        """Add the plugins of the entry-point group `mofc`. A broken one is named and left out."""
        points = [
            (point.dist.name if point.dist else point.name, point)
            for point in importlib.metadata.entry_points(group="mofc")
        ]
        # Bundled names come first, so that an installed package never changes their meaning.
        for package, point in sorted(points, key=lambda pair: (pair[0] != "mofc", pair[0])):
            try:
                with _blaming(package):
                    module = point.load()
                self.add(module, package)
            except (PluginError, InputError) as error:
                log.warning("%s It is left out; the other plugins still work.", error)

    def names(self, kind: str) -> list[str]:
        return sorted(self.entries[kind])

    def solvers(self) -> list[str]:
        """Every name that stands for a solver."""
        return [name for kind in ("solver", "actor", "policy") for name in self.names(kind)]

    def require(self, parts: Iterable[Sequence[str]], who: str) -> None:
        """Refuse what needs a part, given as (kind, name, plugin), that is not here."""
        for kind, name, plugin in parts:
            if name not in self.entries[kind]:
                raise PluginError(
                    f"{who} needs the {kind} {name!r} from the plugin {plugin}, which is not "
                    "loaded. Install its package, or give its file with --plugin."
                )

    def name_of(self, cls: type) -> str:
        """The name under which a class is registered, or else its own."""
        targets = (cls, f"{cls.__module__}:{cls.__name__}")
        for entries in self.entries.values():
            for name, entry in entries.items():
                if entry.target in targets:
                    return name
        return cls.__name__

    def get(self, kind: str, name: str) -> Any:
        """The class, function or path registered under a name."""
        if name not in self.entries[kind]:
            raise unknown(kind, name, self.entries[kind])
        entry = self.entries[kind][name]
        if not isinstance(entry.target, str):
            return entry.target
        with _blaming(entry.plugin):
            return pkgutil.resolve_name(entry.target)


def _offers(plugin: object) -> dict[tuple[str, str], Any]:
    manager = pluggy.PluginManager("mofc")
    manager.add_hookspecs(Specs)
    manager.register(plugin)
    manager.check_pending()
    offers: dict[tuple[str, str], Any] = {}
    for kind in KINDS:
        for parts in getattr(manager.hook, hook_name(kind))():
            if not isinstance(parts, Mapping):
                raise TypeError(f"{hook_name(kind)} must return a dict of names")
            offers |= {(kind, name): target for name, target in parts.items()}
    return offers


@contextmanager
def _blaming(plugin: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(
            f"The plugin {plugin} failed to load ({type(error).__name__}: {error}). "
            "Fix or remove it."
        ) from error


@functools.cache
def registry() -> Registry:
    """This process's registry, which starts with the installed plugins."""
    parts = Registry()
    parts.add_installed()
    return parts
