"""What each part of SACHA and of MFC-EQ contributes: one short run without it, at equal steps."""

import enum
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

import mofc
from mofc.cli.options import Json, print_json
from mofc.training.folder import RunFolder

FORMATION_TEACHER = {"solver": "formation-search", "options": {"edits": 3, "exact": False}}
VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "sacha": {
        "whole": {},
        "untrained": {"steps": 1},
        "no neighbours' heuristics": {"encoder.subgroup": 1, "encoder.forecast": False},
        "no forecast": {"encoder.forecast": False},
        "dueling critic": {"critic": {"name": "dueling", "width": 32}},
        "with the GCN": {"communicator": "gcn"},
        "no imitation": {"learner.imitation.weight": 0},
    },
    "mfc-eq": {
        "whole": {},
        "previous mean action": {"critic.mean_action": "previous"},
        "no mean field": {"critic": "dueling"},
        "one preference": {"learner.focus": 1, "learner.preferences": 1},
        "no lookahead": {"encoder.lookahead": False},
        "no track": {"encoder.track": False, "environment.rewards.foresight": 0},
        "with imitation": {
            "learner.imitation": {"weight": 0.3, "episodes": 0.15, "stalled": 100}
            | {"teacher": FORMATION_TEACHER}
        },
    },
}
TESTS: dict[str, dict[str, Any]] = {
    "sacha": {"suite": "warehouse", "agents": 64},
    "mfc-eq": {"suite": "maif"},
}
FIGURES = {"sacha": ("flowtime_excess",), "mfc-eq": ("time", "formation", "mix")}


class Method(enum.StrEnum):
    SACHA = "sacha"
    MFC_EQ = "mfc-eq"


def main(
    method: Method,
    steps: int = 1_000_000,
    instances: Annotated[int, typer.Option(help="In each cell.")] = 20,
    out: Annotated[
        Path | None, typer.Option(help="Keep the runs here, and reuse those that are there.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train each variant from seed 0, and test its last weights with the shield."""
    quiet = {"tracker": "none", "report.suites": [], "training.validations": 1}
    test: dict[str, Any] = {**TESTS[method], "instances": instances, "tracker": "none"}
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        runs = {}
        for index, (name, settings) in enumerate(VARIANTS[method].items()):
            runs[name] = folder = (out or Path(scratch)) / f"{method}-{index}"
            if not RunFolder(folder).summary.exists():
                mofc.train(method, settings={"steps": steps} | settings | quiet, out=folder)
        rows = mofc.evaluate(*runs.values(), shield=True, **test).rows
        bare = mofc.evaluate(runs["whole"], shield=False, **test).rows[0]
    names = {str(folder): name for name, folder in runs.items()}
    for row in (bare, *rows):
        if row.kind == "solver":
            name = names.get(row.name, row.name) + ", no shield" * (row is bare)
            found[name] = {figure: row.overall[figure] for figure in ("success", *FIGURES[method])}
    if as_json:
        print_json(
            {n: {k: [e.mean, e.low, e.high] for k, e in f.items()} for n, f in found.items()}
        )
        return
    for name, figures in found.items():
        cells = (f"{k} {e.mean:.3f} ±{(e.high or e.mean) - e.mean:.2f}" for k, e in figures.items())
        print(f"{name:<28}", *cells, sep="  ")
