"""A sweep's folder: a list of trials, and a run's folder for each."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from mofc.errors import InputError
from mofc.storage import write_json
from mofc.training.folder import RunFolder
from mofc.training.manifest import read_manifest

FORMAT = 1


@attrs.frozen
class SweepFolder:
    path: Path

    @property
    def manifest(self) -> Path:
        return self.path / "sweep.json"

    @property
    def exists(self) -> bool:
        return self.manifest.is_file()

    def begin(self, key: str, variants: Mapping[str, Sequence[str]]) -> None:
        """List the trials' folders by variant. A folder with the same `key` is continued."""
        if self.exists and self._read()["key"] == key:
            return
        if self.path.is_file() or any(not f.name.startswith(".") for f in self.path.glob("*")):
            raise InputError(
                f"{self.path} holds other work, and no sweep overwrites it. Choose another --out, "
                "or give the options that it was started with."
            )
        write_json(self.manifest, {"mofc_format": FORMAT, "key": key, "variants": variants})

    def finished(self) -> dict[str, list[Path]]:
        """By variant, the folders of its finished trials."""
        found = {
            variant: [self.path / n for n in names if RunFolder(self.path / n).summary.exists()]
            for variant, names in self._read()["variants"].items()
        }
        if not any(found.values()):
            raise InputError(f"No trial of the sweep {self.path} has finished. Run it again.")
        return {variant: runs for variant, runs in found.items() if runs}

    def best(self) -> Path:
        """The trial that did best in validation."""
        runs = [run for own in self.finished().values() for run in own]
        return min(runs, key=lambda run: RunFolder(run).read_summary()["best"])

    def _read(self) -> dict[str, Any]:
        return read_manifest(self.manifest, FORMAT, "key", "variants")
