"""Fine-tuning on families of maps that training left out: from scratch, sacha and sacha-meta."""

import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import mofc
from mofc.cli.options import Json, print_json
from mofc_plugins.grid import maps

FAMILIES = {
    "maze, corridors of 1": lambda rng: maps.maze(rng, 32, 32, corridor=1, loops=0.3),
    "maze, corridors of 2": lambda rng: maps.maze(rng, 32, 32, corridor=2, loops=0.2),
    "random, density 0.35": lambda rng: maps.random(rng, 32, 32, density=0.35),
}


def main(
    meta: Annotated[Path | None, typer.Option(exists=True, help="A run of sacha-meta.")] = None,
    steps: int = 1_000_000,
    as_json: Json = False,
) -> None:
    """Success and the percent over the lower bound, on 100 held-back teams on one map of each."""
    starts = {"sacha": "sacha", "scratch": None, **({"sacha-meta": str(meta)} if meta else {})}
    settings = {"tracker": "none", "report.instances": 100, "training.validations": 3}
    found: dict[str, dict[str, list[float]]] = {family: {} for family in FAMILIES}
    with tempfile.TemporaryDirectory() as scratch:
        for family, make in FAMILIES.items():
            site = mofc.Map(make(np.random.default_rng(0)))
            for name, start in starts.items():
                out = Path(scratch, f"{family} {name}")
                run = mofc.train(
                    "sacha", start=start, maps=[site], settings=settings, steps=steps, out=out
                )
                labels = [f"{name}, after", *[f"{name}, before"] * bool(start), "pibt"]
                for label, row in zip(labels, run.evaluations[0].rows, strict=False):
                    found[family][label] = [
                        row.overall[f].mean for f in ("success", "flowtime_excess")
                    ]
            if not as_json:
                lines = (
                    f"  {k:<20}{100 * s:4.0f}% {over:+6.1f}%"
                    for k, (s, over) in found[family].items()
                )
                print(family, *lines, sep="\n", flush=True)
    if as_json:
        print_json(found)
