"""`cbs` on random-32-32-20, and against a table of known optima."""

import csv
from pathlib import Path
from typing import Annotated

import typer

import mofc
from mofc.cli.options import Json, print_json

MAP, AGENTS, SECONDS = "random-32-32-20", 50, 60


def main(
    data: Annotated[Path, typer.Option(exists=True, help="Holds movingai/maps and movingai/scen.")],
    optima: Annotated[
        Path | None, typer.Option(exists=True, help="A CSV of map, scen, agents and optimal.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="For each of its rows.")] = 0.1,
    as_json: Json = False,
) -> None:
    """Seconds for five scenarios of 50 agents; then how many optima it reaches, and misses."""

    def solve(name: str, scenario: object, agents: int, limit: float) -> mofc.Plan:
        site = data / "movingai" / "maps" / f"{name}.map"
        team = data / "movingai" / "scen" / f"{name}-random-{scenario}.scen"
        return mofc.solve(mofc.read_instance(site, team, agents), "cbs", time_limit=limit)

    solve(MAP, 1, 20, SECONDS)  # which loads the compiled code
    plans = [solve(MAP, scenario, AGENTS, SECONDS) for scenario in range(1, 6)]
    found: dict[str, object] = {
        "seconds": [round(p.seconds, 2) if p.solved else None for p in plans]
    }
    if optima:
        rows = list(csv.DictReader(optima.read_text(encoding="utf-8").splitlines()))
        agreed = [
            plan.sum_of_costs == int(row["optimal"])
            for row in rows
            if (plan := solve(row["map"], row["scen"], int(row["agents"]), seconds)).solved
        ]
        found |= {"rows": len(rows), "finished": len(agreed), "wrong": agreed.count(False)}
    if as_json:
        print_json(found)
    else:
        print(*(f"{name}: {value}" for name, value in found.items()), sep="\n")
