"""The envelope learner beside MORL-Baselines' Envelope, on MO-Gymnasium's deep-sea-treasure."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Annotated, Any

import attrs
import numpy as np
import typer

from mofc.cli.options import Json, print_json

TASK, DISCOUNT, HORIZON = "deep-sea-treasure-v0", 0.99, 20
WEIGHTS = np.linspace((0, 1), (1, 0), 101)
CHECK_SECONDS = 0.5

_SHARED = {"gamma": DISCOUNT, "batch_size": 64, "initial_epsilon": 1.0, "final_epsilon": 0.05}
PEERS: dict[str, tuple[bool, dict[str, Any]]] = {
    "as in its example": (
        False,
        {**_SHARED, "epsilon_decay_steps": 50_000, "homotopy_decay_steps": 10_000}
        | {"max_grad_norm": 0.1, "target_net_update_freq": 1000},
    ),
    "small, with our one-hot input": (
        True,
        {**_SHARED, "epsilon_decay_steps": 10_000, "final_epsilon": 0.3}
        | {"net_arch": [64, 128], "learning_rate": 2e-3, "target_net_update_freq": 100},
    ),
}
"""By name: whether positions are one-hot, and the arguments that are not its defaults."""


@attrs.define
class Race:
    """A learner's way to the front, up to the first check at which it has all of it."""

    name: str
    seed: int
    wanted: set[tuple[float, float]] = attrs.field(repr=False)
    seconds: float = 0.0
    steps: int = 0
    points: int = 0
    """The most at any one check."""

    @property
    def reached(self) -> bool:
        return self.points == len(self.wanted)

    def note(self, seconds: float, steps: int, returns: np.ndarray) -> None:
        self.seconds, self.steps = seconds, steps
        self.points = max(self.points, len(self.wanted & _points(returns)))


def main(
    peer: Annotated[
        Path | None, typer.Option(help="A Python that has morl-baselines. Default: ours alone.")
    ] = None,
    seeds: int = 3,
    patience: Annotated[float, typer.Option(help="Stop the peer at this many times ours.")] = 4,
    as_json: Json = False,
) -> None:
    """CPU seconds until greedy play under 101 weights gives every point of the convex front.

    One thread each. Imports and the checks themselves are left out on both sides.
    """
    wanted, races = convex_front(), []
    for seed in range(seeds):
        races.append(own := race_ours(Race("mofc", seed, wanted)))
        print(_line(own, own), file=sys.stderr if as_json else sys.stdout, flush=True)
        for name in PEERS if peer else ():
            races.append(Race(f"MORL-Baselines, {name}", seed, wanted))
            _race_peer(races[-1], str(peer), *PEERS[name], limit=patience * own.seconds)
            print(_line(races[-1], own), file=sys.stderr if as_json else sys.stdout, flush=True)
    if as_json:
        rows = [attrs.asdict(race) | {"wanted": len(wanted)} for race in races]
        print_json({"unit": "CPU seconds", "races": rows})


def convex_front() -> set[tuple[float, float]]:
    """The undiscounted returns of the points that are best under one of the weights."""
    import mo_gymnasium

    task = mo_gymnasium.make(TASK).unwrapped
    best = (WEIGHTS @ np.transpose(task.pareto_front(DISCOUNT))).argmax(axis=1)
    return _points(np.array(task.pareto_front(1.0))[best])


def race_ours(race: Race, **settings: Any) -> Race:
    import torch

    from mofc.acting.driver import Driver
    from mofc.composition.recipe_file import read_recipe
    from mofc.training.assembly import assemble
    from mofc.training.folder import RunFolder
    from mofc.training.trainer import Progress, Trainer

    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1, requires_grad=True)])  # whose first use imports much of torch
    recipe, stop = (
        read_recipe("deep-sea-treasure", {"seed": race.seed, **settings}),
        threading.Event(),
    )
    environment, rng = recipe.make("environment"), np.random.default_rng(0)
    judges = environment.build(recipe.make_objectives(), len(WEIGHTS), rng)

    resumed = time.process_time()

    def check(progress: Progress) -> None:
        nonlocal resumed
        if (spent := time.process_time() - resumed) < CHECK_SECONDS and progress.done < 1:
            return
        driver = Driver(trainer.learning.policy, judges)
        driver.restart(np.ones(len(WEIGHTS), dtype=bool))
        for _ in range(HORIZON):
            driver.step(WEIGHTS)
        race.note(race.seconds + spent, progress.steps, -judges.accrued[:, 0])
        if race.reached:
            stop.set()
        resumed = time.process_time()

    with tempfile.TemporaryDirectory() as scratch:
        trainer = Trainer(recipe, assemble(recipe), RunFolder(Path(scratch)), "cpu")
        trainer.run(check, stop)
    return race


def _race_peer(
    race: Race, python: str, one_hot: bool, options: dict[str, Any], limit: float
) -> None:
    setting = [TASK, WEIGHTS.tolist(), HORIZON, one_hot, options | {"seed": race.seed}]
    command = [python, str(Path(__file__).with_name("envelope_peer.py")), json.dumps(setting)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as peer:
        try:
            for line in peer.stdout or ():
                race.note(*json.loads(line))
                if race.reached or race.seconds > limit:
                    return
        finally:
            peer.kill()
    sys.exit(f"{python} could not run MORL-Baselines.")


def _points(returns: np.ndarray) -> set[tuple[float, float]]:
    return {(treasure, time) for treasure, time in np.round(returns, 1).tolist()}


def _line(race: Race, own: Race) -> str:
    over = " " if race.reached else ">"
    ratio = f"{over}{race.seconds / own.seconds:.1f}×" * (race is not own and own.reached)
    return (
        f"seed {race.seed} {race.name:<46}{race.points:>2} of {len(race.wanted)} points "
        f"{over}{race.seconds:6.1f} s {race.steps:>8,} steps {ratio}"
    )
