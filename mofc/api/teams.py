"""Placing a team on a map: as a file lists it, at random, or in formation."""

import itertools
import logging
import math
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

import numpy as np

from mofc.api.formats import reader_for
from mofc.errors import InputError, unknown
from mofc.interfaces.format import FormationReader, InputFile
from mofc.problem.formations import FORMATIONS, centred, facing
from mofc.problem.frame import spell
from mofc.problem.instance import MAX_AGENTS, MAX_SIDE, check_limits
from mofc.problem.map import Map, Trip

log = logging.getLogger("mofc")

type Point = str | Sequence[float]
"""`"X,Y"` or (x, y): metres on a map that has them, otherwise (col, row)."""
type Team = np.ndarray
"""int [agents, 2, 2]: each agent's start and goal, as (row, col)."""

ROLES = ("start", "goal")


def listed_team(map: Map, file: InputFile, trips: Iterable[Trip], agents: int | None) -> Team:
    """The first `agents` of a file's agents, or all of them. A fault is named by its line."""
    taken = list(itertools.islice(trips, agents or MAX_AGENTS + 1))
    if not taken:
        raise file.error("The file lists no agents. Give each a start and a goal.")
    if len(taken) > MAX_AGENTS:
        raise file.error(
            f"There are more agents than the limit of {MAX_AGENTS}. Take fewer with --agents N.",
            taken[-1].line,
        )
    if agents and len(taken) < agents:
        raise file.error(
            f"The file ends after {len(taken)} agent(s), but {agents} are needed. "
            f"Add more, or use --agents {len(taken)} or fewer.",
            taken[-1].line,
        )
    team, regions = np.array([trip[:2] for trip in taken]), map.regions()
    doubt = _other_map(map, taken)
    if fault := _first_fault(map, regions, team):
        agent, cause = fault
        fix = _swap_hint(map, regions, team, agent) or "Move it to another cell."
        raise file.error(f"{cause} {doubt[1] if doubt else fix}", taken[agent].line)
    if doubt:
        log.warning("%s", file.error(f"{doubt[1]} Its agents fit, so they are used.", doubt[0]))
    return team


def random_team(map: Map, agents: int, seed: int) -> Team:
    """Distinct starts and distinct goals, all in the map's largest connected region."""
    regions = map.regions()
    sizes = np.bincount(regions.ravel(), minlength=2)
    zones = np.ones((2, 1, 1), dtype=bool) if map.zones is None else map.zones
    choices = [np.argwhere(zone & (regions == sizes[1:].argmax() + 1)) for zone in zones]
    if agents > (room := min(len(cells) for cells in choices)):
        raise InputError(
            f"{map.path}: {agents} agent(s) do not fit in the largest connected region, "
            f"which has room for {room}. Use fewer."
        )
    rng = np.random.default_rng(seed)
    return np.stack([rng.choice(cells, agents, replace=False) for cells in choices], axis=1)


def formation_team(
    map: Map, formation: str | Path, agents: int | None, start: Point, goal: Point, spacing: int
) -> Team:
    """One formation, centred on the start and again on the goal."""
    if not 1 <= spacing <= MAX_SIDE or spacing % 1:
        raise InputError(f"--spacing is {spacing}. Give a whole number of cells, 1 to {MAX_SIDE}.")
    centres = np.array([_cell_at(map, start, "start"), _cell_at(map, goal, "goal")])
    slots = centred(_shape(formation, agents, int(spacing), centres[1] - centres[0]))
    team = slots[:, None] + centres
    if fault := _first_fault(map, map.regions(), team):
        fixes = [
            _nearest_fit(map, slots, centre, role)
            for role, centre in zip(ROLES, centres, strict=True)
            if not map.is_free(slots + centre).all()
        ]
        fix = " ".join(fixes) or "Choose a --start and a --goal with a way between them."
        raise InputError(f"{map.path}: {fault[1]} {fix}")
    return team


def _shape(name: str | Path, agents: int | None, spacing: int, travel: np.ndarray) -> np.ndarray:
    if name in FORMATIONS:
        if agents is None:
            raise InputError(f"--formation {name} needs the team's size. Add --agents N.")
        return facing(FORMATIONS[str(name)](agents, spacing), travel)
    if str(name).replace("-", "").isalpha() and not Path(name).exists():
        raise unknown("formation or file", str(name), FORMATIONS)
    file = InputFile(name)
    cells = reader_for(file, FormationReader).read_formation(file)
    with file.blamed():
        check_limits(1, 1, len(cells))
    if agents not in (None, len(cells)):
        raise file.error(f"This has {len(cells)} robots, but --agents is {agents}. Leave it out.")
    return cells * spacing


def _cell_at(map: Map, point: Point, role: str) -> np.ndarray:
    try:
        x, y = (
            float(v) for v in (point.strip("() ").split(",") if isinstance(point, str) else point)
        )
    except TypeError, ValueError:
        x = y = math.nan
    if not (abs(x) < 2**31 and abs(y) < 2**31):
        raise InputError(f"--{role} is {point!r}. Give two numbers as X,Y, such as 4,12.")
    if map.frame:
        return map.frame.to_cells((x, y))
    if x % 1 or y % 1:
        raise InputError(
            f"--{role} is {point!r}, but {map.path} counts in cells, not metres. "
            "Give whole numbers: the column, then the row."
        )
    return np.array([y, x], dtype=int)


def _first_fault(map: Map, regions: np.ndarray, team: Team) -> tuple[int, str] | None:
    """The first agent that is misplaced, and why."""
    inside, free = map.holds(team).tolist(), map.is_free(team).tolist()
    owners: dict[tuple[str, int, int], int] = {}
    for agent, trip in enumerate(team.tolist()):
        for end, (role, (row, col)) in enumerate(zip(ROLES, trip, strict=True)):
            if not inside[agent][end]:
                cause = f"is off the map, which {_extent(map)}"
            elif not free[agent][end]:
                grown = map.frame and map.frame.robot_radius
                cause = "is on an obstacle" + (" or too near one for the robot" if grown else "")
            elif (other := owners.setdefault((role, row, col), agent)) != agent:
                cause = f"is also the {role} of agent {other}"
            elif end and regions[row, col] != regions[tuple(trip[0])]:
                cause = f"cannot be reached from its start ({spell(trip[0], map.frame)})"
            else:
                continue
            return agent, f"The {role} of agent {agent} ({spell((row, col), map.frame)}) {cause}."
    return None


def _extent(map: Map) -> str:
    height, width = map.obstacles.shape
    first, last = spell((0, 0), map.frame), spell((height - 1, width - 1), map.frame)
    return f"runs from {first} to {last}"


def _swap_hint(map: Map, regions: np.ndarray, team: Team, agent: int) -> str:
    if frame := map.frame:
        swapped, axes = frame.to_cells(frame.to_metres(team)[..., ::-1]), "."
    else:
        swapped, axes = team[..., ::-1], ": x is the column and y the row."
    if not _first_fault(map, regions, swapped):
        return f"Swapping x and y for every agent would fix it{axes}"
    blocked = ~map.is_free(team[agent])
    if blocked.any() and map.is_free(swapped[agent])[blocked].all():
        return f"Move it to a free cell. Swapping x and y here would give one{axes}"
    return ""


def _other_map(map: Map, trips: list[Trip]) -> tuple[int, str] | None:
    """The first line that names a map other than this one, and a sentence that says so."""
    given = Path(map.path)
    lines = {trip.map_name: trip.line for trip in reversed(trips) if trip.map_name}
    for name, line in sorted(lines.items(), key=lambda pair: pair[1]):
        named = PureWindowsPath(name)
        if given.stem.lower() not in (named.stem.lower(), named.name.lower()):
            return line, f"The file was made for another map, {named.name!r}, not {given.name!r}."
    return None


def _nearest_fit(map: Map, slots: np.ndarray, centre: np.ndarray, role: str) -> str:
    """Advice on where the whole formation has room, within 40 cells of `centre`."""
    shifts = np.mgrid[-40:41, -40:41].reshape(2, -1).T
    centres = centre + shifts[np.argsort(np.hypot(*shifts.T), kind="stable")]
    for slot in slots:
        centres = centres[map.is_free(centres + slot)]
        if not len(centres):
            return f"The team has no room near this --{role}. Move it, or make the team smaller."
    x, y = map.frame.to_metres(centres[0]).round(4) if map.frame else centres[0][::-1]
    return f"The nearest place with room is --{role} {x},{y}."
