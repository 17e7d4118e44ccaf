"""Whether time and memory grow faster than the job, at ten times the agents, area or steps."""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mofc
from mofc.cli.options import Json, print_json
from mofc_plugins.grid import maps
from mofc_plugins.grid.generators import formation_instance, scatter


class Job(NamedTuple):
    agents: int = 100
    area: int = 128**2
    steps: int = 100_000


USUAL = Job()
GROWS = {
    "lacam": ("agents", "area"),
    "sacha": ("agents", "area"),
    "mfc-eq": ("agents", "area"),
    "train": ("steps",),
}


def main(as_json: Json = False) -> None:
    """Seconds and peak memory, on newly drawn tasks. `lacam` stops at its first plan."""
    found = {}
    for name, sizes in GROWS.items():
        usual = _alone(name, USUAL)
        for size in sizes:
            large = _alone(name, USUAL._replace(**{size: 10 * getattr(USUAL, size)}))
            found[label := f"{name}, 10× the {size}"] = {"usual": usual, "large": large}
            if not as_json:
                changes = (f"{usual[k]:7.3g} → {large[k]:7.3g} {k}" for k in usual)
                print(f"{label:<24}", *changes, sep="   ", flush=True)
    if as_json:
        print_json(found)


def _alone(name: str, job: Job) -> dict[str, float]:
    # A spawned process would inherit this one's peak memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure, name, job).result()


def _measure(name: str, job: Job) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        _work(name, Job(10, 32**2, 1000), Path(scratch, "warm"))()
        work, started = _work(name, job, Path(scratch, "run")), time.perf_counter()
        work()
        seconds = time.perf_counter() - started
    return {"s": seconds, "MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def _work(name: str, job: Job, out: Path) -> Callable[[], None]:
    rng, side = np.random.default_rng(), round(job.area**0.5)
    if name == "mfc-eq":
        instance = formation_instance(rng, side, job.agents, box=int(1.5 * job.agents**0.5))
    else:
        instance = scatter(rng, maps.random(rng, side, side, 0.1), job.agents)

    def train() -> None:
        settings = {"tracker": "none", "report.suites": []}
        mofc.train("mfc-eq", settings=settings, steps=job.steps, out=out)

    def solve() -> None:
        solver = mofc.load(name, **({"refine": False} if name == "lacam" else {}))
        if not mofc.solve(instance, solver, time_limit=600).solved:
            print(f"{name} did not solve {job}", file=sys.stderr)

    return train if name == "train" else solve
