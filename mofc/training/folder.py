"""A run's folder: who may write to it, and what it holds."""

import itertools
import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import attrs
import filelock

from mofc.composition.recipe import Recipe
from mofc.composition.recipe_file import read_recipe
from mofc.composition.registry import registry
from mofc.errors import InputError
from mofc.storage import replacing, slug, write_json, write_text
from mofc.training.manifest import read_manifest

FORMAT = 1
LOCK = ".lock"


@attrs.frozen
class RunFolder:
    path: Path

    @classmethod
    def numbered(cls, recipe: Recipe) -> Self:
        """A new, empty folder under runs/."""
        stem = slug(recipe.name) or "run"
        Path("runs").mkdir(exist_ok=True)
        for number in itertools.count(1):
            try:
                (path := Path("runs", f"{stem}-{number}")).mkdir()
            except FileExistsError:
                continue
            return cls(path)
        raise AssertionError

    @property
    def recipe(self) -> Path:
        return self.path / "recipe.toml"

    @property
    def identity(self) -> Path:
        return self.path / "run.json"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.pt"

    @property
    def policy(self) -> Path:
        return self.path / "policy.safetensors"

    @property
    def start(self) -> Path:
        """A copy of the policy that the run began from, if there was one."""
        return self.path / "start.safetensors"

    @property
    def summary(self) -> Path:
        return self.path / "summary.json"

    @property
    def home(self) -> Path:
        """The folder that the run was started from."""
        return self.path / self.read_identity()["home"]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the folder's only writer. The lock ends with the process, however that ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / LOCK).acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"Another process is training in {self.path}. Wait for it, or use another --out."
            ) from None
        with lock:
            yield

    def check_unused(self) -> None:
        """Refuse a folder that holds more than a start that was cut short."""
        harmless = {
            LOCK,
            self.identity.name,
            *(f".{name}.part" for name in ("run.json", "recipe.toml")),
        }
        if self.path.is_file() or any(file.name not in harmless for file in self.path.glob("*")):
            raise InputError(
                f"{self.path} already exists and is not empty, and no run overwrites another. "
                f"Choose another --out, or continue a run there with --resume {self.path}."
            )

    def begin(self, recipe: Recipe, start: Path | None = None) -> None:
        """Make the folder a run that can be resumed. The recipe is written last, as the mark."""
        self.check_unused()
        home = os.path.relpath(Path.cwd(), self.path.resolve())
        identity = {"key": uuid.uuid4().hex, "home": home, "plugins": recipe.plugins()}
        write_json(self.identity, {"mofc_format": FORMAT, **identity})
        if start:
            with replacing(self.start) as file:
                file.write(start.read_bytes())
        write_text(self.recipe, recipe.to_toml())

    def abandon(self) -> None:
        """Undo `begin`, for a run that never trained."""
        for file in (self.recipe, self.start, self.identity, self.path / LOCK):
            file.unlink(missing_ok=True)
        with suppress(OSError):  # as when it is the working folder
            self.path.rmdir()

    def read_identity(self) -> dict[str, Any]:
        """The run's `key` in the tracker, the `home` that it was started from and its `plugins`."""
        return read_manifest(self.identity, FORMAT, "key", "home", "plugins")

    def read_summary(self) -> dict[str, Any]:
        try:
            summary = json.loads(self.summary.read_bytes())
            if summary.keys() >= {"recipe", "seed", "best", "evaluations", "fronts", "history"}:
                return summary
        except OSError, ValueError, AttributeError:
            pass
        raise InputError(
            f"{self.path} holds no finished run: its summary.json is missing or damaged. "
            f"Give a run's folder, or finish it with `mofc train --resume {self.path}`."
        )

    def read_recipe(self, changes: Mapping[str, Any]) -> Recipe:
        """The recipe to resume with. Only its budget and its tracker may change."""
        if not (self.recipe.is_file() and self.identity.is_file()):
            raise InputError(
                f"{self.path} holds no run to resume: it needs recipe.toml and run.json. "
                "Give the folder that `mofc train` printed, or start anew with --recipe."
            )
        registry().require(self.read_identity()["plugins"], f"The run {self.path}")
        try:
            before = read_recipe(self.recipe)
        except InputError as error:
            raise InputError(f"{self.recipe} is damaged, so restore a copy. {error}") from None
        after = read_recipe(self.recipe, changes)
        if before != attrs.evolve(
            after, steps=before.steps, minutes=before.minutes, tracker=before.tracker
        ):
            raise InputError(
                f"A resumed run keeps its recipe, but {', '.join(changes)} would change it. "
                "Give only --steps or --minutes, or start a new run with --recipe."
            )
        return after
