import json
import os
import subprocess
import sys

import pytest

import mofc
from mofc.composition.catalogue import describe
from tests.conftest import ROOT


def install(folder, package, source):
    """A package with an entry point, as pip would leave it."""
    info = folder / f"{package}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[mofc]\n{package} = {package}\n")
    (folder / f"{package}.py").write_text(source)


def test_broken_plugins_are_named_and_the_rest_still_work(here):
    turns = (ROOT / "examples" / "turns.py").read_text()
    install(here, "good", turns)
    install(here, "crashes", "raise RuntimeError('no licence')")
    install(here, "usurper", turns.replace('"turns"', '"time"'))
    install(here, "misspelt", turns.replace("mofc_objectives", "mofc_objective"))
    install(here, "deferred", turns.replace('"turns": Turns', '"late": "missing:Class"'))
    command = [sys.executable, "-m", "mofc", "list", "objectives", "--json"]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": "."}
    )
    listed = {part["name"]: part["plugin"] for part in json.loads(done.stdout)["objectives"]}
    assert (done.returncode, listed["turns"], listed["time"]) == (0, "good", "mofc")
    for package in ("crashes", "usurper", "misspelt", "deferred"):
        assert f"plugin {package}" in done.stderr
    assert "no licence" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("source", "cause"), [("x = (", "SyntaxError"), ("x = 1", "offers no parts")]
)
def test_a_bad_plugin_file_is_named(here, plugins, source, cause):
    (here / "mine.py").write_text(source)
    with pytest.raises(mofc.PluginError, match=f"mine.py.*{cause}"):
        plugins.add_file(here / "mine.py")


def test_a_parts_help_comes_from_its_fields(plugins):
    plugins.add_file(ROOT / "examples" / "turns.py")
    [part] = describe("turns")
    assert part["options"] == [
        {"name": "penalty", "default": 1.0, "help": "The cost of one change."}
    ]


def test_help_imports_no_heavy_library():
    check = "import sys, mofc.cli.app; print({'numpy', 'torch', 'mlflow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
