import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mofc
import mofc_plugins
from tests.training.runs import UNTRACKED, steps_saved

ROOMS = Path(__file__).parents[2] / "examples" / "rooms.map"
SOLVE = f"solve {ROOMS} --agents 3 --solver pibt"


def fill_disk_for(path):
    """Every file is first written under this name, and /dev/full answers as a full disk does."""
    if not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    path.with_name(f".{path.name}.part").symlink_to("/dev/full")


@pytest.mark.parametrize("name", ["checkpoint.pt", "policy.safetensors", "summary.json"])
def test_a_full_disk_stops_a_run_that_can_then_be_resumed(run, name):
    folder = mofc.train("mfc-eq", settings=UNTRACKED, steps=500).folder
    before = (folder / name).read_bytes()
    fill_disk_for(folder / name)
    code, _, said = run(f"train --resume {folder} --steps 1000")
    assert code == 2
    assert f"{name}: No space left on device" in said
    assert (folder / name).read_bytes() == before
    assert run(f"train --resume {folder}")[0] == 0
    assert steps_saved(folder) >= 1000


def test_a_full_disk_keeps_the_earlier_plan(run, tmp_path):
    run(f"{SOLVE} --out kept.json")
    before = (tmp_path / "kept.json").read_bytes()
    fill_disk_for(tmp_path / "kept.json")
    code, _, said = run(f"{SOLVE} --seed 1 --out kept.json")
    assert code == 2
    assert "kept.json: No space left on device" in said
    assert (tmp_path / "kept.json").read_bytes() == before


def obeying_permissions(line, folder, **variables):
    """Root writes anywhere, unless it gives up the capability to."""
    humble = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if humble and not shutil.which("setpriv"):
        pytest.skip("root cannot be held to permissions without setpriv")
    command = [*humble, sys.executable, "-m", "mofc", *line.split()]
    environment = {k: str(v) for k, v in (os.environ | variables).items() if v is not None}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def freeze(folder):
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o555)


@pytest.mark.parametrize("line", ["train --recipe mfc-eq", f"{SOLVE} --out plan.json"])
def test_a_read_only_working_folder_is_reported(tmp_path, line):
    freeze(tmp_path)
    done = obeying_permissions(line, tmp_path)
    assert done.returncode == 2
    assert "Permission denied" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_read_only_install_compiles_into_the_users_cache(tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    for package in (mofc, mofc_plugins):
        skipped = shutil.ignore_patterns("__pycache__", "*.safetensors")
        shutil.copytree(package.__path__[0], site / package.__name__, ignore=skipped)
    freeze(site)
    home.mkdir(0o555)
    variables = {"PYTHONPATH": site, "HOME": home, "NUMBA_CACHE_DIR": None, "XDG_CACHE_HOME": None}

    done = obeying_permissions(SOLVE, tmp_path, **variables)
    assert done.returncode == 2
    assert "Set NUMBA_CACHE_DIR" in done.stderr

    home.chmod(0o755)
    done = obeying_permissions(SOLVE, tmp_path, **variables)
    assert done.returncode == 0, done.stderr
    assert list(home.rglob("*.nbi"))
