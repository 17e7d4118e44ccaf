"""What is timed on the command line, and the files that it reads."""

import contextlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mofc


class Size(NamedTuple):
    side: int
    agents: int
    team: int
    """In formation."""
    instances: int
    steps: int


SIZES = {"small": Size(40, 30, 9, 1, 10_000), "large": Size(400, 2000, 100, 10, 100_000)}
BRIEF = {"report.instances": 1, "report.suites": "maif-doorways", "training.validations": 1}
_TRAINING = "--recipe mfc-eq --steps {n.steps} " + " ".join(
    f"--set {k}={v}" for k, v in BRIEF.items()
)
COMMANDS = {
    "--help": "--help",
    "list": "list",
    "show": "show mfc-eq",
    "new-plugin": "new-plugin {new}",
    "solve, to a first plan": "solve site.map team.scen --set refine=false --out {new}.json",
    "solve, with sacha": "solve site.map team.scen --solver sacha --time-limit 600",
    "solve, with mfc-eq": "solve site.map formation.scen --solver mfc-eq --time-limit 600",
    "check": "check plan.json",
    "view": "view plan.json --out {new}.html",
    "view, as a GIF": "view plan.json --out {new}.gif",
    "train": f"train {_TRAINING}",
    "sweep": f"sweep {_TRAINING} --seeds 1,2 --out {{new}}",
    "evaluate": "evaluate sacha --suite rooms --instances {n.instances}",
    "pareto": "pareto mfc-eq --suite maif --instances {n.instances}",
    "report": "report run",
    "ui, until it answers": "ui --port 5757",
}


def write_inputs(folder: Path, size: Size) -> None:
    """A newly drawn cave, with a scattered team, a formation, a plan and a run."""
    from mofc_plugins.grid import maps
    from mofc_plugins.grid.generators import scatter
    from mofc_plugins.grid.trips import trip_on

    folder.mkdir()
    rng = np.random.default_rng()
    site = maps.caves(rng, size.side, size.side)
    teams = {
        "team": scatter(rng, site, size.agents),
        "formation": trip_on(rng, site, size.team, box=int(2.5 * size.team**0.5)),
    }
    with contextlib.chdir(folder):
        rows = "".join("".join(row) + "\n" for row in np.where(site, "@", "."))
        Path("site.map").write_text(
            f"type octile\nheight {size.side}\nwidth {size.side}\nmap\n{rows}"
        )
        for name, team in teams.items():
            lines = (
                f"0\tsite.map\t{size.side}\t{size.side}\t{x}\t{y}\t{to_x}\t{to_y}\t0\n"
                for y, x, to_y, to_x in np.hstack([team.starts, team.goals])
            )
            Path(f"{name}.scen").write_text("version 1\n" + "".join(lines))
        plan = mofc.solve(teams["team"], mofc.load("lacam", refine=False), time_limit=60)
        mofc.write_plan(plan, "plan.json")
        mofc.train("mfc-eq", settings=BRIEF, steps=size.steps, out="run")
