"""The public functions. As a script, this prints the seconds of one's first and second call."""

import functools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import mofc
from benchmarks.timings.inputs import BRIEF, SIZES, Size


@functools.cache
def _plan() -> mofc.Plan:
    return mofc.read_plan("plan.json")


def _drive(steps: int) -> None:
    instance = _plan().instance
    controller, positions = mofc.load("sacha").controller(instance), instance.starts
    for _ in range(steps):
        positions = controller.step(positions)


CALLS: dict[str, Callable[[Size], Any]] = {
    "read_map": lambda n: mofc.read_map("site.map"),
    "read_instance": lambda n: mofc.read_instance("site.map", "team.scen"),
    "read_plan": lambda n: mofc.read_plan("plan.json"),
    "write_plan": lambda n: mofc.write_plan(_plan(), "copy.json"),
    "find_faults": lambda n: list(mofc.find_faults(_plan().instance, _plan().paths)),
    "check": lambda n: mofc.check(_plan()),
    "view": lambda n: mofc.view(_plan(), "plan.html"),
    "assign": lambda n: mofc.assign(_plan().instance),
    "load": lambda n: mofc.load("mfc-eq"),
    "solve": lambda n: mofc.solve(_plan().instance, mofc.load("lacam", refine=False)),
    "Controller, 100 steps": lambda n: _drive(100),
    "train": lambda n: mofc.train("mfc-eq", settings=BRIEF, steps=n.steps),
    "sweep": lambda n: mofc.sweep(
        "mfc-eq", seeds=[1, 2], settings=BRIEF, steps=n.steps, out=f"sweep-{time.time_ns()}"
    ),
    "evaluate": lambda n: mofc.evaluate("sacha", suite="rooms", instances=n.instances),
    "pareto": lambda n: mofc.pareto("mfc-eq", suite="maif", instances=n.instances),
    "report": lambda n: mofc.report("run"),
    "testing.check": lambda n: mofc.testing.check(mofc.make("encoder", "formation")),
}

if __name__ == "__main__":
    name, size = sys.argv[1:]
    seconds = []
    for _ in range(2):
        started = time.perf_counter()
        CALLS[name](SIZES[size])
        seconds.append(time.perf_counter() - started)
    print(json.dumps(seconds))
