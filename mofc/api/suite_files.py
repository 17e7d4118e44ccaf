"""A suite made of a user's own maps and scenarios."""

import collections
import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs
import numpy as np

from mofc.api.files import read_instance, read_map
from mofc.api.formats import reader_for
from mofc.errors import InputError
from mofc.interfaces.format import Format, InputFile, MapReader, ScenarioReader
from mofc.interfaces.suite import PATH_FINDING, TEAM_SIZES, Cell, Suite, random_stream, team_cell
from mofc.problem.instance import Instance
from mofc.problem.map import Map

OWN_PLOTS = "*-success*.png"
"""An earlier evaluation's plot is a picture, and would pass for a map."""


def suite_of_files(
    path: Path,
    maps: Path | None = None,
    agents: Sequence[int] | None = None,
    step_limit: int | None = None,
) -> Suite:
    """A cell for each map and team size. A folder's scenarios count, or its maps if it has none.

    A scenario is one instance of each size: its first agents, or all. So is a map that holds its
    own agents. On a bare map, teams are drawn at random.
    """
    files, load = _files_in(path), functools.cache(read_map)
    teams: dict[Path, list[Path | None]] = collections.defaultdict(list)
    for scenario in _of_kind(files, ScenarioReader):
        teams[_map_of(scenario, maps, near=path)].append(scenario)
    if not teams:
        if maps is not None:
            raise InputError(f"--maps is for scenarios, and {path} is none. Leave it out.")
        sites = _of_kind(files, MapReader) if path.is_dir() else [path]
        parts = {Path(part).resolve() for site in sites for part in load(site).parts}
        teams = {s: [None] * bool(load(s).trips) for s in sites if s.resolve() not in parts}
    if not teams:
        raise InputError(f"{path} holds no map and no scenario. See `mofc list formats`.")

    cells, stems = [], collections.Counter(file.stem for file in teams)
    for file, scenarios in teams.items():
        group, site = file.stem if stems[file.stem] == 1 else str(file), load(file)
        if scenarios:
            cells += _listed_cells(group, site, scenarios, agents, step_limit)
        else:
            sizes = agents or _sizes_that_fit(site)
            cells += [team_cell(group, size, _drawn(site, size, step_limit)) for size in sizes]
    listed = [cell.instances or 100 for cell in cells]
    return Suite(cells, PATH_FINDING, instances=max(listed))


def _listed_cells(
    group: str,
    site: Map,
    scenarios: Sequence[Path | None],
    agents: Sequence[int] | None,
    step_limit: int | None,
) -> list[Cell]:
    by_size = collections.defaultdict(list)
    for scenario in scenarios:
        team = read_instance(site, scenario, max(agents) if agents else None)
        for size in agents or [team.agents]:
            by_size[size].append((team.starts[:size], team.goals[:size]))

    def instance(size: int, index: int) -> Instance:
        return Instance(site.obstacles, *by_size[size][index], step_limit=step_limit)

    return [
        team_cell(group, size, functools.partial(instance, size), instances=len(by_size[size]))
        for size in sorted(by_size)
    ]


def _drawn(site: Map, agents: int, step_limit: int | None) -> Callable[[int], Instance]:
    def instance(index: int) -> Instance:
        seed = int(random_stream("suite", agents, index).integers(2**63))
        return attrs.evolve(read_instance(site, agents=agents, seed=seed), step_limit=step_limit)

    return instance


def _sizes_that_fit(site: Map) -> list[int]:
    """The usual sizes that fill at most a quarter of the largest connected region."""
    room = np.bincount(site.regions().ravel(), minlength=2)[1:].max() // 4
    return [size for size in TEAM_SIZES if size <= room] or [1]


def _map_of(scenario: Path, maps: Path | None, near: Path) -> Path:
    """The map that a scenario names in its text, or else the one that its own name begins with."""
    if maps is not None and not maps.is_dir():
        return maps
    places = [maps] if maps else [scenario.parent, near, scenario.resolve().parent.parent / "maps"]
    files = [file for place in places if place.is_dir() for file in _files_in(place)]
    head = InputFile(scenario).head[:1000]
    named = [f for f in files if re.search(rf"[\s/\\\"]{re.escape(f.name)}[\s\"]", head)]
    alike = [f for f in files if re.match(rf"{re.escape(f.stem)}($|[\W_])", scenario.stem)]
    for file in [*named, *sorted(alike, key=lambda file: -len(file.stem))]:
        if _is(file, MapReader):
            return file
    raise InputError(
        f"{scenario}: Its map is not in {maps or scenario.parent}. "
        "Give the map, or the folder that holds it, with --maps."
    )


def _files_in(path: Path) -> list[Path]:
    """A file itself, or those in a folder and its subfolders, in the order that people count."""
    if not path.is_dir():
        return [path]

    def counted(file: Path) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(20), str(file))

    found = [
        *sorted(path.glob("[!.]*"), key=counted),
        *sorted(path.glob("[!.]*/[!.]*"), key=counted),
    ]
    return [file for file in found if file.is_file() and not file.match(OWN_PLOTS)]


def _of_kind(files: Sequence[Path], role: type[Format]) -> list[Path]:
    """The files of a role. One that is only named like them counts too, so damage is reported."""
    found = {file for file in files if _is(file, role)}
    suffixes = {file.suffix for file in found} - {""}
    return [
        file
        for file in files
        if file in found or (file.suffix in suffixes and not _is(file, MapReader))
    ]


def _is(file: Path, role: type[Format]) -> bool:
    try:
        return reader_for(InputFile(file), role) is not None
    except InputError:
        return False
