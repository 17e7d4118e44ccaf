"""The simulator beside POGEMA: random moves and 9×9 views, on one core, timed in turns."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from mofc.cli.options import Json, print_json
from mofc.composition.parts import make, make_objectives
from mofc_plugins.grid.generators import scatter
from mofc_plugins.grid.views import views

SIDE, AGENTS, VIEW, STEPS, DENSITY = 32, 64, 9, 256, 0.1
WORLDS = 64
ROUNDS = 9
PEER = "pogema==1.4.0"


def main(
    pogema: Annotated[
        Path | None,
        typer.Option(help="A Python that has POGEMA. Default: one installed in .cache/pogema."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Agent-steps per second, views and costs included and resets left out on both sides."""
    script, setting = (
        Path(__file__).with_name("pogema_peer.py"),
        [SIDE, AGENTS, VIEW, STEPS, DENSITY],
    )
    command = [str(pogema or _install_peer()), str(script), json.dumps(setting)]
    pipe, rounds = subprocess.PIPE, []
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as peer:
        assert peer.stdin and peer.stdout
        if not (version := peer.stdout.readline().strip()):
            sys.exit(f"{command[0]} could not run POGEMA.")
        for seed in range(ROUNDS):
            print(file=peer.stdin, flush=True)
            rounds.append((float(peer.stdout.readline()), _rate(seed, False), _rate(seed, True)))
    theirs, ours, shielded = map(statistics.median, zip(*rounds, strict=True))
    if as_json:
        rates = {"mofc": ours, "pogema": theirs, "mofc_shielded": shielded, "ratio": ours / theirs}
        print_json({"unit": "agent-steps/s", **rates, "pogema_version": version, "worlds": WORLDS})
        return
    rows = {f"POGEMA {version}": theirs, "mofc": ours, "mofc, shielded": shielded}
    for name, rate in rows.items():
        print(f"{name:<16}{rate:>12,.0f} agent-steps/s {rate / theirs:6.1f}×")


def _rate(seed: int, shield: bool) -> float:
    rng = np.random.default_rng(seed)
    tasks = [scatter(rng, rng.random((SIDE, SIDE)) < DENSITY, AGENTS) for _ in range(WORLDS)]
    worlds = make("environment", "mapf").load(tasks, make_objectives(["flowtime"]), seed, shield)
    scores = rng.random((1 + STEPS, WORLDS, AGENTS, 5), dtype=np.float32)
    for step, joint in enumerate(scores):
        worlds.step(joint)
        views(worlds.board, VIEW)
        if step == 0:  # which may have compiled the kernels
            started = time.perf_counter()
    return WORLDS * AGENTS * STEPS / (time.perf_counter() - started)


def _install_peer() -> Path:
    """POGEMA needs an older Python and NumPy, so uv makes it an environment of its own."""
    folder = Path(__file__).parent.parent / ".cache" / "pogema"
    python, ready = folder / "bin" / "python", folder / "ready"
    if not ready.exists():
        print(f"Installing {PEER} in {folder}", file=sys.stderr)
        uv = [sys.executable, "-m", "uv", "--quiet", "--system-certs"]
        subprocess.run([*uv, "venv", "--clear", "--python", "3.11", str(folder)], check=True)
        subprocess.run([*uv, "pip", "install", "--python", str(python), PEER], check=True)
        ready.touch()
    return python
