"""Training a recipe, from the checks before it to the report after it."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from mofc.api.recipes import new_recipe, recipe_changes
from mofc.api.records import closing, training_label
from mofc.api.reporting import Run, report
from mofc.api.solving import locate_policy
from mofc.composition.recipe import Recipe
from mofc.display.console import err, working
from mofc.display.progress import progress_bar
from mofc.errors import InputError
from mofc.interfaces.learner import Parts
from mofc.interfaces.tracker import Record
from mofc.interrupts import stop_on_interrupt
from mofc.problem.map import Map
from mofc.problem.preference import PreferenceLike
from mofc.storage import write_text
from mofc.training.assembly import assemble, choose_device
from mofc.training.folder import RunFolder
from mofc.training.policy_file import read_policy
from mofc.training.trainer import Progress, Trainer


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run, which can be resumed from `folder`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(f"Saved. To go on: mofc.train(resume={str(folder)!r})")
        self.folder = folder


def train(
    recipe: str | os.PathLike[str] | None = None,
    *,
    preference: PreferenceLike | None = None,
    objectives: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    device: str = "auto",
    maps: Sequence[str | os.PathLike[str] | Map] = (),
    start: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: str | os.PathLike[str] | None = None,
) -> Run:
    """Train a recipe, given by name or file, or `resume` the run in a folder.

    `settings` changes the recipe by dotted keys, such as {"encoder.view": 9}. The run goes to
    `out`, or to a new folder under runs/. Ctrl-C saves it before KeyboardInterrupt is raised.

    With `maps`, it trains on those. With `start`, it goes on from that policy's weights, and the
    recipe defaults to the policy's own.
    """
    if (recipe is None and start is None) == (resume is None) or (resume and (out or maps)):
        raise InputError("Give either --recipe, such as mfc-eq, or --resume with a run's folder.")
    given = {"objectives": objectives, "preference": preference, "seed": seed}
    changes = recipe_changes(settings, steps=steps, minutes=minutes, **given)
    folder = RunFolder(Path(place)) if (place := resume or out) else None
    origin = None if start is None else locate_policy(start)
    if resume is None:
        resolved = new_recipe(recipe, changes, maps, start)
        if folder:
            folder.check_unused()
    else:
        resolved = RunFolder(Path(resume)).read_recipe(changes)
    device = choose_device(device)
    with _own_torch(resolved.training.threads):
        with working("Preparing; the first run compiles the simulator"):
            parts = assemble(resolved, read_policy(origin)[2] if origin else None)
        folder = folder or RunFolder.numbered(resolved)
        with folder.locked(), closing() as records:
            if resume is None:
                folder.begin(resolved, origin)
            records.append(_open_record(resolved, folder, device, fresh=resume is None))
            return _run(resolved, parts, folder, device, records[0])


def _open_record(recipe: Recipe, folder: RunFolder, device: str, fresh: bool) -> Record:
    identity = folder.read_identity()
    label = training_label(recipe, identity["key"], device=device, folder=str(folder.path))
    try:
        record = recipe.make("tracker").open(label, folder.home)
    except InputError:
        if fresh:
            folder.abandon()
        raise
    write_text(folder.recipe, recipe.to_toml())
    record.log_file(folder.recipe)
    return record


def _run(recipe: Recipe, parts: Parts, folder: RunFolder, device: str, record: Record) -> Run:
    err.print(f"Training {recipe.name} on {device}, preference {recipe.weights}, in {folder.path}")
    try:
        with stop_on_interrupt() as stop:
            trainer = Trainer(recipe, parts, folder, device)
            _follow(trainer, record, stop)
        if stop.is_set():
            raise KeyboardInterrupt
        progress = trainer.progress
        del trainer  # The report has better uses for the replay's memory.
        return report(recipe, folder, progress, device, record)
    except KeyboardInterrupt:
        raise Interrupted(folder.path) from None


def _follow(trainer: Trainer, record: Record, stop: threading.Event) -> None:
    """Run the trainer, and pass each new point of its curves to the tracker and the terminal."""
    sent, verdict = 0, ""

    def watch(progress: Progress) -> None:
        nonlocal sent, verdict
        for point in progress.history[sent:]:
            metrics = dict(point)
            record.log_metrics(metrics, step=int(metrics.pop("step")))
            if "validation/mix" in point:
                verdict = (
                    f", solves {point['validation/success']:.0%}, MIX {point['validation/mix']:.1f}"
                )
        sent = len(progress.history)
        show(progress.done, f"{progress.steps / 1e6:.1f}M steps{verdict}")

    with progress_bar("Training") as show:
        trainer.run(watch, stop)


@contextmanager
def _own_torch(threads: int) -> Iterator[None]:
    """Leave the caller's random state and thread count as they were."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        torch.set_num_threads(before)
