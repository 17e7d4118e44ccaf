"""Options that several commands share, and what they do."""

import json
import os
import shlex
import shutil
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from mofc.errors import InputError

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
Tracker = Annotated[
    str, typer.Option("--tracker", metavar="NAME", help="Where runs are recorded: mlflow or none.")
]
Recipe = Annotated[
    str | None,
    typer.Option("--recipe", metavar="NAME|FILE", help="What to train: `mofc list recipes`."),
]
RecipeSettings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change the recipe. May be repeated."),
]
Steps = Annotated[int | None, typer.Option("--steps", metavar="N", help="Agent-steps to train.")]
Device = Annotated[str, typer.Option("--device", metavar="D", help="auto, cpu or cuda.")]
TrainingMaps = Annotated[
    list[Path] | None,
    typer.Option("--map", metavar="FILE", help="Train on this map. May be repeated."),
]
Start = Annotated[
    str | None,
    typer.Option("--from", metavar="POLICY", help="Begin from a policy's name, run or file."),
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="A dask scheduler to run the work on."),
]


def load_plugins(files: list[Path] | None) -> None:
    from mofc.composition.registry import registry

    for file in files or ():
        registry().add_file(file)


def names(text: str | None) -> list[str] | None:
    """Split a comma-separated option."""
    return None if text is None else [name.strip() for name in text.split(",")]


def whole_numbers(option: str, text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(number) for number in text.split(",")]
    except ValueError:
        raise InputError(f"{option} is {text!r}. Give whole numbers, such as 8,16,32.") from None


def parse_settings(texts: list[str] | None) -> dict[str, Any]:
    """Each `--set KEY=VALUE`. A value is TOML, or else a bare string."""
    settings = {}
    for text in texts or ():
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(f"--set {text} has no key or no value. Write it as KEY=VALUE.")
        try:
            settings[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            settings[key] = value
    return settings


def tracker_options(tracker: Mapping[str, Any]) -> list[str]:
    """The options that make `mofc ui` show a recipe's tracker."""
    from mofc.composition.parts import make, options_of

    words = ["--tracker", tracker["name"]] * (tracker["name"] != "mlflow")
    for key, default in options_of(make("tracker", tracker["name"])).items():
        words += ["--set", f"{key}={json.dumps(tracker[key])}"] * (tracker[key] != default)
    return words


def command(*words: str | Path) -> str:
    """A mofc command that works as pasted, also where this install is not on PATH."""
    script = Path(sys.executable).with_name("mofc")
    if shutil.which("mofc") in (str(script), os.path.abspath(sys.argv[0])):  # noqa: PTH100
        program = ["mofc"]
    elif script.exists():
        program = [os.path.relpath(script) if script.is_relative_to(Path.cwd()) else str(script)]
    else:
        program = [sys.executable, "-m", "mofc"]
    return shlex.join([*program, *map(str, words)])


def print_json(content: Any) -> None:
    typer.echo(json.dumps(content, indent=2, allow_nan=False))
