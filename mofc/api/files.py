"""Reading maps, instances and plans from files, and writing plans."""

import os
from pathlib import Path

import attrs
import numpy as np

from mofc.api.formats import reader_for, writer_for
from mofc.api.outputs import check_writable
from mofc.api.teams import Point, Team, formation_team, listed_team, random_team
from mofc.errors import InputError
from mofc.interfaces.format import InputFile, MapReader, PlanReader, ScenarioReader, Trace
from mofc.problem.footprint import fit_robots
from mofc.problem.instance import Instance, check_limits
from mofc.problem.map import Map
from mofc.problem.plan import Plan
from mofc.storage import replacing

type PathLike = str | Path

MAX_PLAN_BYTES = 2**31


def read_map(
    path: PathLike, *, cell_size: float | None = None, robot_radius: float | None = None
) -> Map:
    """Read a map in any installed format; its grid is `.obstacles`.

    A map in metres is cut into cells of `cell_size`, once its obstacles have grown by
    `robot_radius`. The cells default to the smallest in which such robots cannot touch.
    """
    file = InputFile(path)
    map = reader_for(file, MapReader).read_map(file)
    with file.blamed():
        return fit_robots(attrs.evolve(map, path=str(path)), cell_size, robot_radius)


def read_instance(
    map: PathLike | Map,
    scen: PathLike | None = None,
    agents: int | None = None,
    *,
    seed: int = 0,
    formation: PathLike | None = None,
    start: Point | None = None,
    goal: Point | None = None,
    spacing: int | None = None,
    cell_size: float | None = None,
    robot_radius: float | None = None,
) -> Instance:
    """Read a map and place a team on it.

    The team is the first `agents` (or all) of the scenario `scen`; or a `formation`, named or
    drawn in a file, centred on `start` and on `goal`; or the agents in the map's own file; or
    else `agents` drawn at random from `seed`. `start` and `goal` are (x, y), in metres on a
    ROS map. `spacing` is in cells.
    """
    _check_team_size(agents)
    site = _as_map(map, cell_size, robot_radius)
    if any(option is not None for option in (formation, start, goal, spacing)):
        if scen is not None:
            raise InputError("A scenario and --formation both place the team. Give one of them.")
        if start is None or goal is None:
            raise InputError("A formation needs both --start X,Y and --goal X,Y.")
        if formation is None:
            raise InputError("--start and --goal place a formation. Add --formation NAME|FILE.")
        spacing = 1 if spacing is None else spacing
        team = formation_team(site, formation, agents, start, goal, spacing)
    elif scen is not None:
        file = InputFile(scen)
        trips = reader_for(file, ScenarioReader).read_trips(file, site)
        team = listed_team(site, file, trips, agents)
    elif site.trips:
        team = listed_team(site, InputFile(site.path), site.trips, agents)
    elif agents is not None:
        team = random_team(site, agents, seed)
    else:
        raise InputError(
            f"{site.path}: The map holds no agents. Add a scenario, or --agents N to draw some."
        )
    return _instance(site, team)


def read_plan(
    path: PathLike,
    instance: Instance | None = None,
    *,
    map: PathLike | Map | None = None,
    scen: PathLike | None = None,
    agents: int | None = None,
    cell_size: float | None = None,
    robot_radius: float | None = None,
    format: str | None = None,
) -> Plan:
    """Read a plan in any installed format, as it is written: it is not validated or scored.

    Our JSON holds its instance. Other formats need an `instance`, or a `map` and, unless the
    map or the plan states the goals, a `scen` whose first agents are the plan's. Giving these
    with our JSON puts its paths on that instance instead. `agents` is the size to expect.
    """
    _check_team_size(agents)
    if map is None and any(option is not None for option in (scen, cell_size, robot_radius)):
        raise InputError("--scen, --cell-size and --robot-radius need a map. Add --map FILE.")
    if map is not None and instance is not None:
        raise InputError("Both an instance and a map are given. Give one of them.")
    file = InputFile(path, MAX_PLAN_BYTES)
    found = reader_for(file, PlanReader, format).read_plan(file)
    size = found.paths.shape[1]
    if map is not None:
        site = _map_of(found, file, map, cell_size, robot_radius)
        instance = _instance_of(found, file, site, scen, agents)
    for expected in (agents, instance and instance.agents):
        if expected not in (None, size):
            raise file.error(
                f"The plan moves {size} agent(s), but the task has {expected}. "
                "Give the map and the agents that it was made for."
            )
    if isinstance(found, Plan):
        if instance is None:
            return found
        # What the solver proved and scored holds only for the instance that it was given.
        return attrs.evolve(found, instance=instance, guarantee="none", lower_bounds={}, figures={})
    if instance is None:
        needs = "--map FILE" if found.trips else "--map FILE, and its agents with --scen FILE"
        raise file.error(f"This plan does not hold its map. Name it with {needs}.")
    paths = _until_settled(found.paths, instance)
    return Plan(instance, paths, found.status, solver=found.solver, seconds=found.seconds)


def write_plan(plan: Plan, path: PathLike, *, format: str | None = None) -> None:
    """Write a plan in the named format, or the one that the file's name implies.

    An existing file is replaced only once the new one is whole.
    """
    pieces = writer_for(Path(path), format).write_plan(plan)
    check_writable(Path(path))
    with replacing(Path(os.path.realpath(path))) as file:
        file.writelines(piece.encode() for piece in pieces)


def _check_team_size(agents: int | None) -> None:
    if agents is None:
        return
    if not isinstance(agents, int | np.integer) or agents < 1:
        raise InputError(f"--agents is {agents!r}. Give a whole number, 1 or more.")
    check_limits(1, 1, agents)


def _as_map(map: PathLike | Map, cell_size: float | None, robot_radius: float | None) -> Map:
    if isinstance(map, Map):
        return fit_robots(map, cell_size, robot_radius)
    return read_map(map, cell_size=cell_size, robot_radius=robot_radius)


def _instance(map: Map, team: Team) -> Instance:
    name = Path(map.path).name
    return Instance(map.obstacles, team[:, 0], team[:, 1], name=name, frame=map.frame)


def _map_of(
    found: Plan | Trace,
    file: InputFile,
    map: PathLike | Map,
    cell_size: float | None,
    robot_radius: float | None,
) -> Map:
    """The map in the plan's own cells: on any other grid its paths would be other places."""
    frame = found.instance.frame if isinstance(found, Plan) else None
    if frame and not isinstance(map, Map):
        cell_size = frame.cell_size if cell_size is None else cell_size
        robot_radius = frame.robot_radius if robot_radius is None else robot_radius
    site = _as_map(map, cell_size, robot_radius)
    if frame and site.frame and attrs.evolve(site.frame, robot_radius=frame.robot_radius) != frame:
        raise file.error(
            f"The plan has {frame.rows} rows of {frame.cell_size:g} m cells from {frame.origin}, "
            f"but {site.path} gives another grid. Give the map and the cells that it was made for."
        )
    return site


def _instance_of(
    found: Plan | Trace, file: InputFile, map: Map, scen: PathLike | None, agents: int | None
) -> Instance:
    """The task that a plan is held to. The user's word counts for more than the plan's."""
    if scen is not None:
        return read_instance(map, scen, found.paths.shape[1])
    if map.trips:
        return read_instance(map, agents=agents)
    if isinstance(found, Plan):
        with file.blamed():
            return _instance(map, np.stack([found.instance.starts, found.instance.goals], axis=1))
    if not found.trips:
        raise file.error("This plan does not state its goals. Name its agents with --scen FILE.")
    return _instance(map, listed_team(map, file, found.trips, None))


def _until_settled(paths: np.ndarray, instance: Instance) -> np.ndarray:
    """Without the idle steps that some solvers add after the last arrival."""
    steps = len(paths)
    while (
        steps > 1 + max(instance.changes, default=0)
        and (paths[steps - 2 : steps] == instance.final_goals).all()
    ):
        steps -= 1
    return paths[:steps]
