"""A stored file that is damaged is refused by name, and left alone."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "stored" / "1"
DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) * 2 // 3],
    "zeroed": lambda content: bytes(len(content)),
    "a byte flipped": lambda content: content[:-40] + bytes([content[-40] ^ 0xFF]) + content[-39:],
}
READERS = {
    "run/checkpoint.pt": "train --resume run",
    "run/run.json": "train --resume run",
    "run/recipe.toml": "train --resume run",
    "run/policy.safetensors": "evaluate run --suite maif --instances 1 --tracker none",
    "run/summary.json": "report run",
    "sweep/sweep.json": "report sweep",
    "plan.json": "check plan.json",
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_named_and_left_alone(run, tmp_path, name, damage):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    file = tmp_path / name
    file.write_bytes(damaged := DAMAGE[damage](file.read_bytes()))
    code, _, said = run(READERS[name])
    assert code == 2
    assert file.name in said
    assert file.read_bytes() == damaged
