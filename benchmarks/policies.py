"""How fast policies decide on one core: beside DHC, on large teams, and in the controller."""

import resource
import statistics
import time
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer

import mofc
from mofc.acting.driver import Driver
from mofc.cli.options import Json, print_json
from mofc.composition.recipe_file import read_recipe
from mofc.training.assembly import assemble
from mofc_plugins.grid import maps
from mofc_plugins.grid.generators import scatter

ROUNDS, WORLDS, AGENTS = 5, 16, 64
TEAMS = (100, 1000, 10_000)
LIVE_AGENTS, LIVE_STEPS = 1000, 500


def main(
    large_map: Annotated[
        Path | None,
        typer.Option("--map", help="For the large teams. Default: a generated warehouse."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Observation and shield included. Memory is the process's peak, with 10,000 agents."""
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    hall = maps.warehouse(rng, 164, 340, aisle=2, shelf=10)
    site = mofc.read_map(large_map).obstacles if large_map else hall
    found = {
        "decisions_per_second": _beside_dhc(rng),
        "controller_p99_ms": {name: _live(name, rng, hall) for name in ("sacha", "pibt")},
        "step_ms": {
            n: 1000 * n / _rate(mofc.load("sacha"), [scatter(rng, site, n)], 10) for n in TEAMS
        },
        "peak_gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
    }
    if as_json:
        print_json(found)
    else:
        print(*(f"{name}: {figures}" for name, figures in found.items()), sep="\n")


def _beside_dhc(rng: np.random.Generator) -> dict[str, float]:
    """In turns, over the first steps of the same teams, when every agent is on the move."""
    recipe = read_recipe("dhc-paper")
    untrained = recipe.make("learner").policy(assemble(recipe))
    solvers = {name: mofc.load(name) for name in ("sacha", "sacha-c")}
    environment, objectives = recipe.make("environment"), recipe.make_objectives()
    solvers["dhc-paper"] = mofc.ActorSolver(untrained, environment, objectives)
    rates: dict[str, list[float]] = {name: [] for name in solvers}
    for _ in range(ROUNDS):
        teams = [scatter(rng, maps.random(rng, 64, 64, 0.1), AGENTS) for _ in range(WORLDS)]
        for name, solver in solvers.items():
            rates[name].append(_rate(solver, teams, 2 if name == "dhc-paper" else 20))
    medians = {name: statistics.median(own) for name, own in rates.items()}
    return medians | {f"{n} ratio": medians[n] / medians["dhc-paper"] for n in ("sacha", "sacha-c")}


def _rate(solver: Any, teams: list[mofc.Instance], steps: int) -> float:
    driver = Driver(solver.actor, solver.environment.load(teams, solver.definitions, 0, True))
    preferences = np.ones((len(teams), 1))
    driver.step(preferences)
    started = time.perf_counter()
    for _ in range(steps):
        driver.step(preferences)
    return steps * sum(team.agents for team in teams) / (time.perf_counter() - started)


def _live(name: str, rng: np.random.Generator, site: np.ndarray) -> float:
    """A tenth of the robots are held at each step, and each that arrives gets a new goal."""
    instance, free, seconds = scatter(rng, site, LIVE_AGENTS), np.argwhere(~site), []
    controller = mofc.load(name).controller(instance)
    positions, goals = instance.starts, instance.goals.copy()
    for _ in range(1 + LIVE_STEPS):
        arrived = (positions == goals).all(axis=1)
        goals[arrived], held = rng.choice(free, arrived.sum()), rng.random(LIVE_AGENTS) < 0.1
        started = time.perf_counter()
        positions = controller.step(positions, held, goals=goals)
        seconds.append(time.perf_counter() - started)
    return 1000 * float(np.percentile(seconds[1:], 99))
