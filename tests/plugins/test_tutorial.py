import re
import shlex
import sys
from pathlib import Path

import pytest
from mlflow import MlflowClient

from mofc.cli.app import main

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BRIEFLY = {
    "train": "--steps 3000 --set report.suites=[] --set training.validation_episodes=2 "
    "--set training.validations=1",
    "pareto": "--instances 1 --points 3",
}


def test_the_tutorial_runs_as_written_but_for_its_budgets(here, plugins, monkeypatch):
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        if code.startswith("# clearance.py"):
            (here / "clearance.py").write_text(code, encoding="utf-8")
        else:
            monkeypatch.syspath_prepend(here)
            exec(code, {})
    commands = re.findall(r"^mofc (train|pareto) (.*)", PAGE.replace("\\\n", ""), re.MULTILINE)
    for name, words in commands:
        words = re.sub(r"--minutes \d+", "", words)
        monkeypatch.setattr(sys, "argv", ["mofc", name, *shlex.split(f"{words} {BRIEFLY[name]}")])
        with pytest.raises(SystemExit) as ended:
            main()
        assert ended.value.code == 0
    client = MlflowClient(f"sqlite:///{here}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("mofc").experiment_id])
    assert sum("validation/clearance" in run.data.metrics for run in runs) == 2
    assert (here / "maif-preferences-front.png").stat().st_size > 0
