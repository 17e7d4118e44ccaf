"""Figures and tables for a paper, drawn again from saved runs."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mofc.display import comparison_table, paper_figures
from mofc.errors import InputError
from mofc.evaluation.comparison import Comparison
from mofc.training.folder import RunFolder
from mofc.training.sweep_folder import SweepFolder


def report(
    *folders: str | os.PathLike[str], out: str | os.PathLike[str] | None = None
) -> tuple[Comparison, list[Path]]:
    """Write curves.pdf, fronts.pdf, results.tex and results.csv for runs and sweeps.

    They go to `out`, which must be new or empty, or to a new folder here.
    """
    if not folders:
        raise InputError("Give the folder of at least one run or sweep.")
    numbered = (Path(f"report-{number}") for number in itertools.count(1))
    place = Path(out) if out else next(path for path in numbered if not os.path.lexists(path))
    if place.is_file() or any(place.glob("*")):
        raise InputError(f"{place} exists and is not empty. Choose another --out, or remove it.")
    found = Comparison.of(_groups(dict.fromkeys(map(Path, folders))))
    contents = {
        place / "curves.pdf": paper_figures.curves(found),
        place / "fronts.pdf": paper_figures.fronts(found),
        place / "results.tex": comparison_table.as_latex(found).encode(),
        place / "results.csv": comparison_table.as_spreadsheet(found).encode(),
    }
    place.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        if content:
            path.write_bytes(content)
    return found, [path for path in contents if contents[path]]


def _groups(folders: Iterable[Path]) -> dict[str, list[dict[str, Any]]]:
    """A group for each run, and for each variant of a sweep."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for folder in folders:
        sweep = SweepFolder(folder)
        for variant, runs in (sweep.finished() if sweep.exists else {"": [folder]}).items():
            name = variant or folder.resolve().name
            name = f"{folder} {variant}".strip() if name in groups else name
            groups[name] = [RunFolder(run).read_summary() for run in runs]
    return groups
