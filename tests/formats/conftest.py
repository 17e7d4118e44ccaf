import pytest

from tests.formats.samples import write_samples


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with every sample in it."""
    monkeypatch.chdir(tmp_path)
    write_samples(tmp_path)
    return tmp_path
