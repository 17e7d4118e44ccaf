"""The options that name the map and the agents of another solver's plan, and their loading."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mofc.problem.map import Map as Site
    from mofc.problem.plan import Plan

Map = Annotated[
    Path | None,
    typer.Option("--map", metavar="FILE", help="The map, for a plan that does not hold its own."),
]
Scen = Annotated[
    Path | None,
    typer.Option("--scen", metavar="FILE", help="The scenario, whose first agents are the plan's."),
]
Agents = Annotated[
    int | None,
    typer.Option("--agents", metavar="N", help="Refuse a plan that moves another number."),
]
CellSize = Annotated[
    float | None,
    typer.Option(
        "--cell-size",
        metavar="M",
        help="On a ROS map, a cell's side in metres. Default: the least that the robots need.",
    ),
]
RobotRadius = Annotated[
    float | None,
    typer.Option(
        "--robot-radius", metavar="M", help="On a ROS map, how far obstacles grow, in metres."
    ),
]


def load_plan(
    path: Path,
    map: Path | None = None,
    scen: Path | None = None,
    agents: int | None = None,
    cell_size: float | None = None,
    robot_radius: float | None = None,
) -> Plan:
    """A plan in any format, as it is written: it may have faults, and its figures may be false."""
    from mofc.api.files import read_plan

    return read_plan(
        path, map=map, scen=scen, agents=agents, cell_size=cell_size, robot_radius=robot_radius
    )


def read_maps(
    files: list[Path] | None, cell_size: float | None, robot_radius: float | None
) -> list[Site]:
    from mofc.api.files import read_map

    return [read_map(file, cell_size=cell_size, robot_radius=robot_radius) for file in files or ()]
