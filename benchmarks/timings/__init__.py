"""Every command and public function, each in a process of its own."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.memory import MemoryWatch
from benchmarks.timings.calls import CALLS
from benchmarks.timings.inputs import COMMANDS, SIZES, write_inputs
from mofc.cli.options import Json, names, print_json

ROOT = Path(__file__).parents[2]
COLUMNS = ("cold", "small", "large", "peak_mb")
MAY_END_EARLY = ("solve", "ui")
"""With their output printed: a solver may give up, and the server is interrupted."""
LEGEND = """Seconds. For a command, cold is its first run after an install, with nothing compiled.
For a function, it is the first call in a process. Both are on the small input. Peak memory is on
the large one, with any child processes."""


def main(
    only: Annotated[
        str | None, typer.Option(metavar="A,B…", help="Those whose names hold one of these.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Time every command and public function: small and large, cold and warm, with peak memory."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Children must not ignore it.
    words, found = names(only) or [""], {}
    log = sys.stderr if as_json else sys.stdout
    print(LEGEND, f"{'':<32}" + "".join(f"{c:>10}" for c in COLUMNS), sep="\n", file=log)
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            write_inputs(Path(scratch, size), SIZES[size])
        jobs = {f"mofc {name}": partial(_command, line) for name, line in COMMANDS.items()}
        jobs |= {f"mofc.{name}": partial(_function, name) for name in CALLS}
        for name, measure in jobs.items():
            if any(word in name for word in words):
                found[name] = dict(zip(COLUMNS, measure(Path(scratch)), strict=True))
                figures = "".join(f"{value:>10,.2f}" for value in found[name].values())
                print(f"{name:<32}{figures}", file=log, flush=True)
    if as_json:
        print_json(found)


def _command(line: str, scratch: Path) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as kernels:
        runs = [
            _run(
                ["mofc", *shlex.split(line.format(n=SIZES[size], new=f"new-{time.time_ns()}"))],
                scratch / size,
                NUMBA_CACHE_DIR=kernels,
            )
            for size in ("small", *SIZES)
        ]
    return *(seconds for seconds, _, _ in runs), runs[-1][1]


def _function(name: str, scratch: Path) -> tuple[float, ...]:
    small, large = (
        _run(["benchmarks.timings.calls", name, size], scratch / size) for size in SIZES
    )
    return *json.loads(small[2]), json.loads(large[2])[1], large[1]


def _run(module: list[str], folder: Path, **variables: str) -> tuple[float, float, bytes]:
    """Its seconds, peak megabytes and output. `mofc ui` is stopped once it answers."""
    started, environment = time.perf_counter(), os.environ | variables | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", *module]
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors
        )
        with MemoryWatch(process, seconds_between=0.05) as memory:
            if module[1] != "ui":
                output = process.stdout.read()
            elif output := process.stdout.readline():
                process.send_signal(signal.SIGINT)
            code, seconds = process.wait(), time.perf_counter() - started
        if code and not (output and module[1] in MAY_END_EARLY):
            errors.seek(0)
            sys.exit(f"{shlex.join(module)} failed:\n{errors.read().decode()}")
    return seconds, memory.peak / 2**20, output
