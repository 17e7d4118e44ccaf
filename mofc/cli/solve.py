"""`mofc solve`: plan for a team on the user's own map."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mofc.cli import options, plan_files
from mofc.interrupts import stop_on_interrupt

if TYPE_CHECKING:
    from mofc.problem.plan import Plan

log = logging.getLogger("mofc")

ADVICE = {
    "timeout": "Raise --time-limit, use fewer --agents, or try another --solver.",
    "failed": "This solver gave up, but a plan may exist. Try --solver lacam, which is complete.",
    "unsolvable": "No plan exists. Move some starts or goals, or give the team more room.",
}


def solve(
    map: Annotated[
        Path,
        typer.Argument(
            metavar="MAP", help="MovingAI, ROS, libMultiRobotPlanning, POGEMA or an image."
        ),
    ],
    scen: Annotated[
        Path | None,
        typer.Argument(metavar="SCEN", help="The agents: a MovingAI scenario or a CSV."),
    ] = None,
    agents: Annotated[
        int | None,
        typer.Option(metavar="N", help="The scenario's first N; without one, N drawn at random."),
    ] = None,
    solver: Annotated[
        str | None,
        typer.Option(
            "--solver",
            metavar="S",
            help="A name, a run's folder or a policy file. Default: lacam, or formation-search "
            "with a formation or a preference.",
        ),
    ] = None,
    time_limit: options.TimeLimit = 10,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Save the plan: plan.json, waypoints.csv, schedule.yaml, paths.txt or "
            "result.txt (LaCAM). May be repeated.",
        ),
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The format, where --out does not tell.")
    ] = None,
    formation: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="line, column, wedge, ring, grid or a drawing."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="X,Y", help="The formation's centre; in metres on a ROS map."),
    ] = None,
    goal: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Where the formation's centre should end.")
    ] = None,
    spacing: Annotated[
        int | None,
        typer.Option(metavar="N", help="The cells from each robot to the next. Default: 1."),
    ] = None,
    assign: Annotated[
        bool, typer.Option("--assign", help="Any robot may take any goal: deal them by distance.")
    ] = False,
    cell_size: plan_files.CellSize = None,
    robot_radius: plan_files.RobotRadius = None,
    preference: options.Preference = None,
    objectives: options.Objectives = None,
    no_shield: options.NoShield = False,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A solver's option. May be repeated."),
    ] = None,
    seed: options.Seed = 0,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Plan collision-free paths for a team, or move it in formation."""
    from mofc.api import files, solving
    from mofc.cli.outputs import Outputs
    from mofc.display.console import working

    options.load_plugins(plugins)
    chosen = options.parse_settings(settings)
    solver = solver or ("formation-search" if formation or preference else "lacam")
    site = files.read_map(map, cell_size=cell_size, robot_radius=robot_radius)
    instance = files.read_instance(
        site, scen, agents, seed=seed, formation=formation, start=start, goal=goal, spacing=spacing
    )
    if assign:
        from mofc.api import assigning

        instance = assigning.assign(instance)
    given = [map, scen, formation, solver, *site.parts, *(plugins or ())]
    outputs = Outputs(out or (), format, [Path(path) for path in given if path])
    if site.frame and cell_size is None and robot_radius is None:
        log.warning(
            "Each robot is planned as one pixel of %g m. Give its size with --robot-radius M.",
            site.frame.cell_size,
        )
    with stop_on_interrupt() as stop:
        with working(f"Solving with {solver}") as report:
            plan = solving.solve(
                instance,
                solving.load(solver, **chosen) if chosen else solver,
                preference=preference,
                objectives=options.names(objectives),
                time_limit=time_limit,
                seed=seed,
                shield=not no_shield,
                report=report,
                stop=stop,
            )
        saved = outputs.save(plan)
    _print(plan, saved, _next_step(plan, saved, stop.is_set()), stop.is_set(), json)
    raise typer.Exit(130 if stop.is_set() else 0 if plan.solved else 1)


def _next_step(plan: Plan, saved: list[Path], interrupted: bool) -> str:
    if not plan.solved:
        return "Run it again for longer." if interrupted else ADVICE[plan.status]
    for path in saved:
        if path.suffix.lower() == ".json":
            return options.command("view", path)
    return "Add --out plan.json to save the plan, then run: mofc view plan.json"


def _print(plan: Plan, saved: list[Path], next_step: str, interrupted: bool, json: bool) -> None:
    from mofc.display.console import print_lines
    from mofc.display.plan_table import print_plan, summary

    names = [str(path) for path in saved]
    if json:
        extra = {"interrupted": interrupted, "saved": names, "next": next_step}
        options.print_json(summary(plan) | {"details": dict(plan.details)} | extra)
        return
    facts = {
        "Status": plan.status + " (interrupted)" * interrupted,
        "Solver": f"{plan.solver}, {plan.seconds:.2f} s",
        "Guarantee": plan.guarantee,
        "Shield": "none (not a policy)",
    }
    print_plan(plan, facts)
    print_lines("")
    if saved:
        print_lines(f"Saved{'' if plan.solved else ' the unfinished plan as'} {', '.join(names)}.")
    print_lines(f"Next: {next_step}")
