"""Options that several commands share, and what they do."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

Preference = Annotated[
    str | None,
    typer.Option(
        "--preference",
        metavar="W,W…",
        help="A weight for each objective, in order (0.3,0.7) or by name (time=0.3,formation=0.7).",
    ),
]
Objectives = Annotated[
    str | None,
    typer.Option("--objectives", metavar="A,B…", help="The objectives, in the preference's order."),
]
NoShield = Annotated[
    bool, typer.Option("--no-shield", help="Run policies without the collision shield.")
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE.py", help="Load a plugin file. May be repeated."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The seed of all random choices.")]
TimeLimit = Annotated[
    float, typer.Option("--time-limit", metavar="SECONDS", help="The limit for each instance.")
]


def load_plugins(files: list[Path] | None) -> None:
    from mofc.composition.registry import registry

    for file in files or ():
        registry().add_file(file)


def names(text: str | None) -> list[str] | None:
    """Split a comma-separated option."""
    return None if text is None else [name.strip() for name in text.split(",")]


def print_json(content: Any) -> None:
    typer.echo(json.dumps(content, indent=2, allow_nan=False))
