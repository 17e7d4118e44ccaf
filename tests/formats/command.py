"""Running `mofc` in this process, as its entry point does."""

import shlex
import sys

import pytest

from mofc.cli.app import main
from tests.formats.samples import write_samples


def runner(folder, monkeypatch, capsys):
    """A function from a command line to its exit code, stdout and stderr, among the samples."""
    monkeypatch.chdir(folder)
    write_samples(folder)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["mofc", *shlex.split(line)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run
