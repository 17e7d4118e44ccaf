"""`lacam` beside LaCAM3, and alone on the whole MovingAI benchmark."""

import enum
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import mofc
from benchmarks.memory import MemoryWatch
from mofc.cli.options import Json, Seed, print_json

PEER_CASES = {
    "random-32-32-10": 300,
    "random-32-32-20": 200,
    "den312d": 500,
    "warehouse-10-20-10-2-1": 500,
    "warehouse-20-40-10-2-2": 1000,
    "den520d": 1000,
}
"""Agents by map, from scenario random-1."""
FEWER_AGENTS = {"maze-128-128-1": 600}
LARGE_MAP, LARGE_TEAM, LARGE_SECONDS = "warehouse-20-40-10-2-2", 10_000, 30
SECONDS = 10

Row = dict[str, Any]


class Mode(enum.StrEnum):
    PEER = "peer"
    ALL = "all"
    LARGE = "large"


def main(
    data: Annotated[
        Path,
        typer.Option(
            "--data",
            "--maps",
            exists=True,
            file_okay=False,
            help="A folder with MovingAI's .map and .scen files, at any depth.",
        ),
    ],
    mode: Annotated[
        Mode, typer.Option(help="Six cases beside LaCAM3, every scenario, or 10,000 agents.")
    ] = Mode.PEER,
    lacam3: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="LaCAM3's program.")
    ] = None,
    first: Annotated[
        bool, typer.Option("--first", help="In modes all and large, stop at the first plan.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Seconds to a first plan and sums of costs, distance tables included on both sides."""
    files = {path.name: path for path in data.rglob("*") if path.suffix in (".map", ".scen")}
    solver = mofc.load("lacam", refine=not first or mode == Mode.PEER)
    if mode == Mode.PEER:
        if lacam3 is None:
            raise typer.BadParameter("Give --lacam3 PATH, or choose another --mode.")
        cases = _beside_peer(files, lacam3.resolve(), solver, seed)
    else:
        cases = (_all_scenarios if mode == Mode.ALL else _large_team)(files, solver, seed)
    _warm_up()
    rows: list[Row] = []
    for row in cases:
        if not rows:
            _print_row({name: name for name in row}, as_json)
        _print_row(row, as_json)
        rows.append(row)
    solved = sum(row["sum_of_costs"] is not None for row in rows)
    if as_json:
        print_json({"mode": mode, "solved": solved, "cases": rows})
    else:
        print(f"{solved} of {len(rows)} solved")


def _beside_peer(
    files: dict[str, Path], program: Path, solver: mofc.Solver, seed: int
) -> Iterator[Row]:
    """LaCAM3 runs with its defaults for SECONDS, and `lacam` for half as long."""
    for name, agents in PEER_CASES.items():
        site, scenario = _find(files, f"{name}.map"), _find(files, f"{name}-random-1.scen")
        peer_first, peer_cost = _run_peer(program, site, scenario, agents, seed)
        row = _run(mofc.read_instance(site, scenario, agents), solver, SECONDS / 2, seed)
        yield {
            "case": name,
            **row,
            "lacam3_first_s": peer_first,
            "lacam3_cost": peer_cost,
            "first_speedup": _ratio(peer_first, row["first_plan_s"]),
            "cost_ratio": _ratio(row["sum_of_costs"], peer_cost),
        }


def _all_scenarios(files: dict[str, Path], solver: mofc.Solver, seed: int) -> Iterator[Row]:
    for scenario in sorted(path for path in files.values() if path.match("*-random-*.scen")):
        name = scenario.stem.rpartition("-random-")[0]
        site = _find(files, f"{name}.map")
        instance = mofc.read_instance(site, scenario, FEWER_AGENTS.get(name))
        yield {"case": scenario.stem, **_run(instance, solver, SECONDS, seed)}


def _large_team(files: dict[str, Path], solver: mofc.Solver, seed: int) -> Iterator[Row]:
    instance = mofc.read_instance(_find(files, f"{LARGE_MAP}.map"), agents=LARGE_TEAM, seed=seed)
    with MemoryWatch() as memory:
        row = _run(instance, solver, LARGE_SECONDS, seed)
    yield {"case": LARGE_MAP, **row, "peak_gigabytes": round(memory.peak / 1e9, 2)}


def _run(instance: mofc.Instance, solver: mofc.Solver, seconds: float, seed: int) -> Row:
    clock = mofc.Deadline(seconds)
    plan = mofc.solve(instance, solver, time_limit=seconds, seed=seed)
    return {
        "agents": instance.agents,
        "lower_bound": round(plan.lower_bounds.get("flowtime", 0) * instance.agents),
        "first_plan_s": round(plan.details["first_plan_seconds"], 4) if plan.solved else None,
        "sum_of_costs": plan.sum_of_costs if plan.solved else None,
        "total_s": round(clock.elapsed, 2),
    }


def _run_peer(
    program: Path, site: Path, scenario: Path, agents: int, seed: int
) -> tuple[float | None, int | None]:
    """Its seconds to a first plan, by its own clock, and its last sum of costs."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "result.txt"
        options = ["-m", site, "-i", scenario, "-N", agents, "-t", SECONDS, "-s", seed, "-o", log]
        subprocess.run([program, "-l", *map(str, options)], check=True, stdout=sys.stderr)
        result = dict(line.split("=", 1) for line in log.read_text().splitlines() if "=" in line)
    if result["solved"] != "1":
        return None, None
    return float(result["comp_time_initial_solution"]) / 1000, int(result["soc"])


def _warm_up() -> None:
    """Load the compiled code, with two agents that must pass, so that every stage runs."""
    ends = [(0, 0), (0, 2)]
    mofc.solve(mofc.Instance([[0, 0, 0], [1, 0, 1]], ends, ends[::-1]), "lacam")


def _find(files: dict[str, Path], name: str) -> Path:
    if name not in files:
        raise typer.BadParameter(f"The folder holds no {name}.", param_hint="--data")
    return files[name]


def _ratio(above: float | None, below: float | None) -> float | None:
    return round(above / below, 3) if above and below else None


def _print_row(row: Row, as_progress: bool) -> None:
    case, *cells = ("-" if value is None else str(value) for value in row.values())
    padded = (cell.rjust(len(name)) for cell, name in zip(cells, list(row)[1:], strict=True))
    print(case.ljust(32), *padded, sep="  ", file=sys.stderr if as_progress else None, flush=True)
