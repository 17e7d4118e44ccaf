"""Whether one policy learns each objective against time, and what an objective costs in speed."""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer

import mofc
from mofc.api.suites import get_suite
from mofc.cli.options import Json, names, print_json
from mofc.composition.recipe_file import read_recipe
from mofc.evaluation.contender import Contender
from mofc.evaluation.scoring import bounds_of
from mofc.evaluation.trials import Job, run_trial
from mofc.training.assembly import assemble
from mofc.training.folder import RunFolder
from mofc.training.trainer import Trainer
from mofc_plugins.learners.network import Network

HERE = Path(__file__).parent
BUNDLED = ("energy", "connectivity", "separation", "fairness", "priority")
INVENTED = ("scrapes", "noise", "cordon")
EVERYTHING = ",".join([*BUNDLED, *INVENTED, "limit", "speed"])
SHARES = (0, 0.25, 0.5, 0.75, 1)
"""The objective's share of the preference, with both costs counted in their usual steps."""
LIMITS = {"formation": 20}
MIXES = ("time,formation", "time,turns", "time,formation,turns")
ROUNDS = 150

Figures = dict[str, Any]


def main(
    only: Annotated[str, typer.Option(metavar="A,B…", help="What to measure.")] = EVERYTHING,
    steps: Annotated[int | None, typer.Option(help="For each run. Default: mfc-eq's.")] = None,
    instances: Annotated[int, typer.Option(help="In each of the maif suite's nine cells.")] = 12,
    out: Annotated[
        Path | None, typer.Option(help="Keep the runs here, and reuse those that are there.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train mfc-eq on time and one more objective, and test it on the maif suite, shielded."""
    for plugin in (HERE / "invented.py", HERE.parent / "examples" / "turns.py"):
        mofc.registry().add_file(plugin)
    torch.set_num_threads(1)
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in names(only) or ():
            folder = (out or Path(scratch)) / name
            if name == "speed":
                found[name] = _slowdowns(folder)
            elif name == "limit":
                settings = {"scalarizer": "thresholded", "scalarizer.limits": LIMITS}
                found[name] = _limit(_trained(folder, steps, settings), instances)
            else:
                policy = _trained(folder, steps, {"objectives": ["time", name]})
                found[name] = _trade_off(policy, name, instances)
            if not as_json:
                print(name, *(f"  {key}: {_spell(v)}" for key, v in found[name].items()), sep="\n")
    if as_json:
        print_json(found)


def _trained(folder: Path, steps: int | None, settings: dict[str, Any]) -> Any:
    if not RunFolder(folder).policy.exists():
        quiet = {"tracker": "none", "report.suites": []}
        mofc.train("mfc-eq", settings=settings | quiet, steps=steps, out=folder)
    return mofc.load(folder)


def _cells(count: int) -> list[list[mofc.Instance]]:
    return [[cell.instance(index) for index in range(count)] for cell in get_suite("maif").cells]


def _play(solver: Any, policy: Any, weights: np.ndarray, count: int) -> dict[str, np.ndarray]:
    """Each instance's figures under the policy's objectives. A failure runs to the step limit."""
    request = mofc.Request(mofc.Preference.parse(weights.tolist(), policy.objectives), 600)
    trials = [
        run_trial(Job(Contender("solver", solver), cell, request, policy.definitions))
        for cell in _cells(count)
    ]
    keys = ("success", *policy.objectives)
    return {key: np.concatenate([trial.figures[key] for trial in trials]) for key in keys}


def _trade_off(policy: Any, name: str, count: int) -> Figures:
    """`avoided` is the fall from time's end to the objective's, over the gap to the bound."""
    scales = policy.actor.scales.numpy()
    played = [_play(policy, policy, np.array([1 - s, s]) / scales, count) for s in SHARES]
    rule = _play(mofc.load("formation-rule"), policy, np.ones(2), count)
    bound = np.mean([bounds_of(cell, [name]).get(name, 0) for cell in _cells(count)])
    success, makespans, costs = ([each[key].mean() for each in played] for key in played[0])
    return {
        "success": success,
        "time": makespans,
        "cost": costs,
        "bound": bound,
        "avoided": (costs[0] - costs[-1]) / (costs[0] - bound),
        "rule (success, time, cost)": [figures.mean() for figures in rule.values()],
    }


def _limit(policy: Any, count: int) -> Figures:
    """The thresholded policy, beside its own network under fixed weights, and the rule."""
    fixed = type(policy)(_Unsteered(policy.actor), policy.environment, policy.definitions)
    entrants = {"thresholded": (policy, 0.5), "formation-rule": (mofc.load("formation-rule"), 0.5)}
    entrants |= {f"fixed λ = {weight}": (fixed, weight) for weight in (1, 0.75, 0.5, 0.25, 0)}
    found: Figures = {"columns": ["success", "time", "formation", "share within the limit"]}
    for label, (solver, weight) in entrants.items():
        played = _play(solver, policy, np.array([weight, 1 - weight]), count)
        within = played["success"] & (played["formation"] <= LIMITS["formation"])
        found[label] = [figures.mean() for figures in (*played.values(), within)]
    return found


class _Unsteered(mofc.Actor):
    def __init__(self, network: Any) -> None:
        self.network, self.objectives = network, network.objectives

    def observe(self, worlds: mofc.Worlds) -> mofc.Observation:
        return self.network.observe(worlds)

    def score(
        self, observation: mofc.Observation, preference: np.ndarray, memory: None
    ) -> tuple[np.ndarray, None]:
        return Network.score(self.network, observation, preference, memory)[0], None


def _slowdowns(folder: Path) -> Figures:
    """The CPU time of a training step over that of time,formation: medians, timed in turns."""
    recipes = [read_recipe("mfc-eq", {"objectives": mix}) for mix in MIXES]
    trainers = [Trainer(recipe, assemble(recipe), RunFolder(folder), "cpu") for recipe in recipes]
    rounds = np.array([[_timed_step(trainer) for trainer in trainers] for _ in range(ROUNDS)])[20:]
    return {
        mix: statistics.median(rounds[:, index] / rounds[:, 0]) for index, mix in enumerate(MIXES)
    }


def _timed_step(trainer: Trainer) -> float:
    started = time.process_time()
    transition = trainer.driver.step(trainer.learning.preferences)
    trainer.learning.learn(transition, 0.5)
    trainer.driver.restart(transition.outcome.ended)
    return time.process_time() - started


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spell, value))
    return value if isinstance(value, str) else f"{value:.4g}"
