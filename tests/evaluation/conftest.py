import pytest

import mofc
from mofc.composition.registry import Entry


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def register(monkeypatch):
    """Install a part for one test."""

    def add(kind, name, target):
        monkeypatch.setitem(mofc.registry().entries[kind], name, Entry(target, "test"))

    return add
