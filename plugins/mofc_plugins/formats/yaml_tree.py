"""YAML as a tree that remembers its lines.

Scalars stay text and tags are ignored, so `010` is ten and nothing is ever constructed. An alias
shares its anchor's node, so it costs no memory.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.cells import numbers_in

MAX_DEPTH = 32

LAYOUTS = (
    "- [N, N]",
    "- !!python/tuple [N, N]",
    "- - N\n  - N",
    "- !!python/tuple\n  - N\n  - N",
    "- x: N\n  y: N\n  t: N",
    "- t: N\n  x: N\n  y: N",
    "- {x: N, y: N, t: N}",
    "- {t: N, x: N, y: N}",
)
"""How programs write the items of long lists. Runs of these skip the far slower YAML parser."""


@attrs.define(eq=False)
class Node:
    """A text, a list of nodes or a dict of nodes."""

    file: mofc.InputFile
    line: int
    value: Any

    def error(self, message: str) -> mofc.InputError:
        return self.file.error(message, self.line)

    def entries(self, what: str) -> dict[str, Node]:
        if not isinstance(self.value, dict):
            raise self.error(f"{what} must be keys with values, such as 'key: value'.")
        return self.value

    def get(self, key: str, default: str | None = None) -> Node:
        """The value of a key, which is required unless it has a default."""
        if key not in self.entries(f"What holds {key!r}") and default is None:
            raise self.error(f"The key {key!r} is missing. Add it.")
        return self.value.get(key) or Node(self.file, self.line, default)

    def items(self, what: str, count: int | None = None) -> list[Node]:
        """A list's nodes, with any runs taken apart."""
        items = [item for node in self._list(what) for item in node._unpacked()]
        if count not in (None, len(items)):
            raise self.error(f"{what} has {len(items)} value(s), but needs {count}.")
        return items

    def text(self, what: str) -> str:
        if not isinstance(self.value, str):
            raise self.error(f"{what} must be a single value.")
        return self.value

    def number(self, what: str) -> float:
        return self.file.number(self.text(what), what, self.line)

    def wholes(self, what: str, keys: Sequence[str] = "xy") -> list[int]:
        """The whole numbers of a list such as [3, 4], or of a dict such as {x: 3, y: 4}."""
        named = isinstance(self.value, dict)
        nodes = [self.get(key) for key in keys] if named else self.items(what, len(keys))
        return [self.file.whole(node.text(what), what, node.line) for node in nodes]

    def table(self, what: str, keys: str) -> tuple[np.ndarray, np.ndarray]:
        """The `wholes` of each item of a list, int [items, keys], and each item's line."""
        blocks = [np.empty((0, len(keys) + 1), dtype=np.int64)]
        for node in self._list(f"The list that holds {what.lower()}"):
            if isinstance(node.value, _Run) and sorted(node.value.keys) == sorted(keys):
                run = node.value
                columns = [run.numbers[:, run.keys.index(key)] for key in keys]
                blocks.append(np.column_stack([*columns, run.lines(node.line)]))
            else:
                blocks.append(np.array([[*n.wholes(what, keys), n.line] for n in node._unpacked()]))
        rows = np.concatenate(blocks)
        return rows[:, :-1], rows[:, -1]

    def _list(self, what: str) -> list[Node]:
        if self.value in ("", "null", "~"):
            return []
        if not isinstance(self.value, list):
            raise self.error(f"{what} must be a list, such as [1, 2].")
        return self.value

    def _unpacked(self) -> Iterator[Node]:
        if not isinstance(run := self.value, _Run):
            yield self
            return
        for numbers, line in zip(run.numbers.tolist(), run.lines(self.line).tolist(), strict=True):
            nodes = [Node(self.file, line, str(number)) for number in numbers]
            named = dict(zip(run.keys, nodes, strict=True))
            yield Node(self.file, line, named if ":" in run.layout else nodes)


@attrs.frozen(eq=False)
class _Run:
    """Consecutive items of a list, all in one layout."""

    layout: str
    keys: str
    numbers: np.ndarray

    def lines(self, first: int) -> np.ndarray:
        return first + np.arange(len(self.numbers)) * len(self.layout.splitlines())


def parse(file: mofc.InputFile) -> Node:
    import yaml

    text, runs = _without_runs(file.text().replace("\xa0", " ") + "\n")
    documents = Node(file, 1, [])
    anchors: dict[str, Node] = {}
    parents = [documents]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise file.error(f"The alias *{event.anchor} has no anchor before it.", line)
                parents[-1].value.append(anchors[event.anchor])
            elif isinstance(event, yaml.NodeEvent):
                value = getattr(event, "value", [])
                node = Node(file, line, runs.get(line, value) if value == "" else value)
                parents[-1].value.append(node)
                if event.anchor:
                    anchors[event.anchor] = node
                if isinstance(event, yaml.CollectionStartEvent):
                    parents.append(node)
                if len(parents) > MAX_DEPTH:
                    raise node.error(f"The YAML nests deeper than the limit of {MAX_DEPTH}.")
            elif isinstance(event, yaml.MappingEndEvent):
                _pair_up(parents.pop())
            elif isinstance(event, yaml.SequenceEndEvent):
                parents.pop()
    except yaml.MarkedYAMLError as error:
        where = error.problem_mark.line + 1 if error.problem_mark else None
        raise file.error(
            f"This is not valid YAML ({error.problem}). Check its brackets; indent with spaces.",
            where,
        ) from None
    except yaml.YAMLError:
        raise file.error("The file holds control characters. Save it as UTF-8 text.") from None
    first, *others = [node for node in documents.value if node.value != ""] or [documents]
    if others:
        raise others[0].error("A second YAML document starts here. Keep one to a file.")
    return first


def _pair_up(node: Node) -> None:
    """Turn a mapping's keys and values, gathered in turn, into a dict."""
    entries = {}
    for key, value in zip(node.value[::2], node.value[1::2], strict=True):
        if key.text("A key") in entries:
            raise key.error(f"The key {key.value[:40]!r} is given twice. Keep one.")
        entries[key.value] = value
    node.value = entries


def _without_runs(text: str) -> tuple[str, dict[int, _Run]]:
    """The text with an empty item in place of each run, and the runs by their first lines."""
    runs, pieces, line, done = {}, [], 1, 0
    for match in re.finditer(rf"(?m)^( *+)(?:{'|'.join(map(_run_of, LAYOUTS))})", text):
        layout = LAYOUTS[(match.lastindex or 0) - 2]
        keys = "".join(re.findall(r"(\w):", layout)) or "xy"
        line += text.count("\n", done, match.start())
        runs[line] = _Run(layout, keys, numbers_in(match[0], signed=False).reshape(-1, len(keys)))
        newlines = match[0].count("\n")
        pieces += [text[done : match.start()], f'{match[1]}- ""', "\n" * newlines]
        line, done = line + newlines, match.end()
    return "".join([*pieces, text[done:]]), runs


def _run_of(layout: str) -> str:
    """A pattern for items at the indent of group 1, none of which goes on below."""
    lines = [re.escape(line).replace("N", "[0-9]{1,9}+") for line in layout.splitlines()]
    item = r" *+\n\1".join(lines) + r" *+\n(?!\n*+\1 )"
    return rf"({item}(?:\1{item})*+)"


def has_key(file: mofc.InputFile, key: str) -> bool:
    """Whether the start of a file has this key, without parsing it."""
    return key in file.head and bool(re.search(rf"""(?<![\w-]){key}["']? *:""", file.head))
