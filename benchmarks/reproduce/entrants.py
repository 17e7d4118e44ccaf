"""Who is measured on which suites. Each result is a file, so that a stop loses at most one."""

import json
from pathlib import Path
from typing import Any

import attrs
import numpy as np

import mofc
from mofc.api.suites import get_suite
from mofc.evaluation.contender import Contender
from mofc.evaluation.results import Row
from mofc.evaluation.statistics import Estimate
from mofc.evaluation.suites import run_suite
from mofc.storage import write_json
from mofc.training.folder import RunFolder

FORMATION = ("maif", "maif-preferences", "maif-sizes", "maif-dynamic")
PATHS = ("mapf",)
UNREPORTED = {"tracker": "none", "report.suites": []}
FIRST_STAGES = {"environment.agents": [2, 8], "environment.side": [10, 25], "training.worlds": 64}
FIRST_STAGES |= {"environment.curriculum.stages": 4}


@attrs.frozen
class Entrant:
    name: str
    suites: tuple[str, ...]
    instances: int
    """In each cell."""
    shield: bool = True
    seconds: float | None = None
    """A planner's time limit."""
    steps: int = 0
    """If above 0, `name` is a recipe that is first trained for this long."""
    options: dict[str, Any] = attrs.Factory(dict)
    """The planner's, or changes to the recipe."""

    @property
    def title(self) -> str:
        return self.name + ", no shield" * (not self.shield)

    def briefly(self) -> Entrant:
        seconds = self.seconds and 0.2
        return attrs.evolve(self, instances=2, seconds=seconds, steps=self.steps // 100)


ENTRANTS = (
    Entrant("mfc-eq", FORMATION, 100),
    Entrant("mfc-eq-unshielded", FORMATION, 100, shield=False, steps=4_000_000),
    Entrant("mfc-eq-paper", FORMATION, 30, shield=False, steps=2_000_000),
    Entrant("formation-rule", FORMATION, 100),
    Entrant("formation-rule", FORMATION, 30, shield=False),
    Entrant("formation-search", FORMATION, 20, seconds=1),
    Entrant("swarm", FORMATION, 20, seconds=2),
    Entrant("spp", FORMATION, 20, seconds=2),
    Entrant("sacha", PATHS, 300),
    Entrant("sacha-c", PATHS, 300),
    Entrant("forecast-rule", PATHS, 50),
    *(Entrant(name, PATHS, 50) for name in ("dhc", "dcc", "primal")),
    *(Entrant(name, PATHS, 50, False) for name in ("sacha", "sacha-c", "dhc", "dcc", "primal")),
    Entrant("sacha-paper", PATHS, 10, shield=False, steps=500_000, options=FIRST_STAGES),
    Entrant("pibt", PATHS, 300, seconds=1),
    Entrant("lacam", PATHS, 20, seconds=0.5, options={"threads": 1}),
    *(Entrant(name, PATHS, 20, seconds=1) for name in ("cbs", "wpbs", "odrm")),
)


@attrs.frozen
class Study:
    folder: Path
    maps: Path | None
    quick: bool

    @property
    def suites(self) -> tuple[str, ...]:
        return FORMATION + PATHS * bool(self.maps)

    @property
    def entrants(self) -> list[Entrant]:
        chosen = (entrant for entrant in ENTRANTS if entrant.suites[0] in self.suites)
        return [entrant.briefly() if self.quick else entrant for entrant in chosen]

    def measure(self, entrant: Entrant) -> None:
        """On one core, since others are measured at the same time."""
        import torch

        torch.set_num_threads(1)
        missing = [name for name in entrant.suites if not self._file(entrant, name).exists()]
        if not missing:
            return
        contender = Contender(entrant.name, self._solver(entrant))
        for name in missing:
            suite = self._suite(name)
            request = mofc.Request(suite.preference, entrant.seconds or 600, 0, entrant.shield)
            found = run_suite(name, suite, [contender], request, entrant.instances, lambda: None)
            write_json(self._file(entrant, name), found.to_json())

    def evaluation(self, name: str) -> mofc.Evaluation:
        """All entrants on a suite. The bound is on the first one's instances."""
        entrants = [entrant for entrant in self.entrants if name in entrant.suites]
        saved = [json.loads(self._file(entrant, name).read_bytes()) for entrant in entrants]
        first, suite = saved[0], self._suite(name)
        rows = [_row(row) for row in (*(one["rows"][0] for one in saved), *first["rows"][1:])]
        preferences = {cell.label: cell.preference or suite.preference for cell in suite.cells}
        facts = (first["instances"], first["objectives"], preferences)
        return mofc.Evaluation(name, *facts, rows, suite.source, suite.groups)

    def _suite(self, name: str) -> mofc.Suite:
        return get_suite(name, self.maps if name in PATHS else None)

    def _file(self, entrant: Entrant, suite: str) -> Path:
        return self.folder / f"{suite}-{entrant.name}{'-unshielded' * (not entrant.shield)}.json"

    def _solver(self, entrant: Entrant) -> mofc.Solver:
        if not entrant.steps:
            return mofc.load(entrant.name, **entrant.options)
        run = RunFolder(self.folder / entrant.name)
        if not run.recipe.exists():
            settings = UNREPORTED | entrant.options
            mofc.train(entrant.name, settings=settings, steps=entrant.steps, out=run.path)
        elif not run.summary.exists():
            mofc.train(resume=run.path)
        return mofc.load(run.path)


def _row(saved: dict[str, Any]) -> Row:
    def estimates(figures: dict[str, Any]) -> dict[str, Estimate]:
        return {name: Estimate(**value) for name, value in figures.items()}

    cells = {label: estimates(figures) for label, figures in saved["cells"].items()}
    samples = {name: np.array(values) for name, values in saved["samples"].items()}
    facts = {name: saved[name] for name in ("name", "kind", "shield")}
    return Row(overall=estimates(saved["overall"]), cells=cells, samples=samples, **facts)
