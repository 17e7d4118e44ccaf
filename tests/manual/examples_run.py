"""The manual's commands and Python run as written, but for their budgets. `make docs` runs this."""

import re
import shutil
from pathlib import Path

import pytest

import mofc
from tests.formats.command import runner

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ELSEWHERE = ("mofc ui", "pip install", "SLURMCluster", '{"turns": Turns}', "MyPart", "clearance")
ELSEWHERE += ("my-objective", "movingai/")
"""An example that holds one of these has a test of its own, or needs a cluster or a download."""
BRIEF = {"report.instances": 1, "training.validations": 1, "training.validation_episodes": 2}
_TRAINING = " ".join(f"--set {key}={value}" for key, value in BRIEF.items()) + " --steps 2000"
BUDGETS = {
    "train --resume": "--steps 4000",
    "train": _TRAINING + " --set report.suites=[]",
    "sweep": _TRAINING + " --seeds 1",
    "evaluate": "--instances 1 --time-limit 0.5",
    "pareto": "--instances 1 --points 2 --time-limit 0.2",
    "solve": "--time-limit 5",
}


def blocks(page):
    found = re.findall(r"```(\w*)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for language, code in found:
        if language == "python":
            yield code
        else:
            lines = code.replace("\\\n", "").splitlines()
            yield from (line.partition(" #")[0] for line in lines if line.startswith("mofc "))


def stand_ins(folder, text):
    """Make the user's own files that a page speaks of, and give the variables that it assumes."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name, ours in {"site.map": "warehouse.map", "turns.py": "turns.py"}.items():
        shutil.copy(folder / "examples" / ours, folder / name)
    team = (folder / "examples" / "warehouse.scen").read_text().replace("warehouse.map", "site.map")
    (folder / "team.scen").write_text(team)
    instance = mofc.read_instance("site.map", "team.scen", agents=5)
    plan = mofc.solve(instance, "pibt")
    for name in ("plan.json", "fast.json", "tidy.json", "result.txt"):
        mofc.write_plan(plan, name)
    if "mofc train" not in text:
        for recipe, number in set(re.findall(r"runs/(sacha|mfc-eq)-(\d)", text)):
            mofc.train(
                recipe, settings=BRIEF, steps=2000, seed=int(number), out=f"runs/{recipe}-{number}"
            )
    cells = {"obstacles": instance.obstacles, "starts": instance.starts, "goals": instance.goals}
    moved = {"positions": instance.starts, "other_goals": instance.goals[::-1]}
    return {"mofc": mofc, "instance": instance, "fast": plan, "tidy": plan, **cells, **moved}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys, plugins):
    examples = [code for code in blocks(page) if not any(word in code for word in ELSEWHERE)]
    if not examples:
        pytest.skip("it has no examples to run here")
    run = runner(tmp_path, monkeypatch, capsys)
    variables = stand_ins(tmp_path, "\n".join(examples))
    for code in examples:
        if "\n" in code:
            exec(code.replace("minutes=1,", "steps=2000,"), variables)
            continue
        line = re.sub(r"--minutes \d+", "", code.removeprefix("mofc "))
        budget = next((words for start, words in BUDGETS.items() if line.startswith(start)), "")
        exit_code, _, said = run(f"{line} {budget}")
        assert exit_code == 0, f"{code}\n{said}"
