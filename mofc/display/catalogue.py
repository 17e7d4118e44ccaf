"""Installed parts and their options, as tables."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from rich.table import Table

from mofc.display.console import out


def print_parts(listed: Mapping[str, Sequence[Mapping[str, str]]]) -> None:
    table = _table(2)
    for kind, parts in listed.items():
        table.add_row(kind, style="bold")
        for part in parts:
            origin = f" [{part['plugin']}]" * (part["plugin"] != "mofc")
            table.add_row(f"  {part['name']}", part["summary"] + origin)
    out.print(table)


def print_descriptions(parts: Sequence[Mapping[str, Any]]) -> None:
    for part in parts:
        if "toml" in part:
            out.out(part["toml"], end="")
            continue
        if part["kind"] == "policy":  # As comments, so that the recipe before it stays TOML.
            title = f"Shipped policy {part['name']}, {part['bytes'] / 1e6:.1f} MB"
            lines = [title, *part["summary"].splitlines(), part["command"]]
            out.out("".join(f"\n# {line}" for line in lines if line))
            continue
        out.print(f"{part['name']} ({part['kind']}, from {part['plugin']})", style="bold")
        out.print(part["description"] + "\n")
        table = _table(2)
        for option in part["options"]:
            table.add_row(f"  {option['name']} = {json.dumps(option['default'])}", option["help"])
        out.print(table if part["options"] else "  No options.", "")


def _table(columns: int) -> Table:
    table = Table.grid(padding=(0, 2))
    for index in range(columns):
        table.add_column(no_wrap=index == 0, overflow="fold")
    return table
