"""Each recipe's training rate on a GPU, beside one core of the same machine."""

import tempfile
import threading
import time
from pathlib import Path
from typing import Annotated

import torch
import typer

import mofc
from mofc.cli.options import Json, names, print_json
from mofc.composition.recipe_file import read_recipe
from mofc.training.assembly import assemble
from mofc.training.folder import RunFolder
from mofc.training.trainer import Progress, Trainer

UNVALIDATED = {"training.validations": 1, "training.validation_episodes": 1}


def main(
    only: Annotated[str | None, typer.Option(metavar="A,B…", help="Default: all.")] = None,
    seconds: Annotated[float, typer.Option(help="For each recipe on each device.")] = 5,
    as_json: Json = False,
) -> None:
    """Agent-steps per second, once the learner has begun to update."""
    torch.set_num_threads(1)
    devices = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
    found = {}
    for name in names(only) or mofc.registry().names("recipe"):
        found[name] = {device: _rate(name, device, seconds) for device in devices}
        if not as_json:
            rates = (f"{device} {rate:>9,.0f}" for device, rate in found[name].items())
            print(f"{name:<20}", *rates, sep="  ", flush=True)
    if as_json:
        print_json(found)


def _rate(name: str, device: str, seconds: float) -> float:
    recipe, stop = read_recipe(name, UNVALIDATED), threading.Event()
    marks: list[tuple[float, int]] = []

    def watch(progress: Progress) -> None:
        if marks or trainer.recent.keys() - {"success", *recipe.objectives}:
            marks.append((time.perf_counter(), progress.steps))
        if len(marks) > 2 and marks[-1][0] - marks[1][0] > seconds:
            stop.set()

    with tempfile.TemporaryDirectory() as scratch:
        trainer = Trainer(recipe, assemble(recipe), RunFolder(Path(scratch)), device)
        trainer.run(watch, stop)
    (started, first), (ended, last) = marks[1], marks[-1]
    return (last - first) / (ended - started)
