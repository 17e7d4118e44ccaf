"""`mofc view`: show plans in a page, an animation or a still picture."""

from pathlib import Path
from typing import Annotated

import typer

from mofc.cli import options, plan_files
from mofc.errors import InputError


def view(
    plans: Annotated[
        list[Path], typer.Argument(metavar="PLAN…", help="One plan, or several to compare.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="A page (.html), an animation (.gif) or a still (.png). "
            "Default: a page beside the first plan.",
        ),
    ] = None,
    objectives: Annotated[
        str | None,
        typer.Option(
            "--objectives", metavar="A,B…", help="What to score and chart. Default: the plans' own."
        ),
    ] = None,
    map: plan_files.Map = None,
    scen: plan_files.Scen = None,
    agents: plan_files.Agents = None,
    cell_size: plan_files.CellSize = None,
    robot_radius: plan_files.RobotRadius = None,
    plugin: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Show plans in one offline HTML file, a GIF or a PNG, with any faults marked."""
    import attrs

    from mofc.api import viewing
    from mofc.api.files import read_map
    from mofc.display import console
    from mofc.display.console import print_lines

    for path in plans:
        if path.is_dir() or not path.exists():
            raise InputError(f"There is no file {path}. Give the path of a plan.")
    out = out or plans[0].parent / f"{'-vs-'.join(path.stem for path in plans[:2])}.html"
    viewing.check_request(len(plans), out)
    options.load_plugins(plugin)
    if out.exists():
        parts = read_map(map, cell_size=cell_size, robot_radius=robot_radius).parts if map else ()
        if any(out.samefile(source) for source in (*plans, map, scen, *parts) if source):
            raise InputError(f"{out} is one of the files to read. Give --out another name.")
    with console.working("Viewing") as report:
        found = [
            plan_files.load_plan(path, map, scen, agents, cell_size, robot_radius) for path in plans
        ]
        labels = _labels([plan.solver for plan in found], plans)
        named = [
            attrs.evolve(plan, solver=label) for plan, label in zip(found, labels, strict=True)
        ]
        report(f"drawing {out.name}")
        reviews = viewing.view(named, out, objectives=options.names(objectives))

    if json:
        summaries = [
            {
                "file": str(path),
                "solver": plan.solver,
                "status": plan.status,
                "agents": plan.instance.agents,
                "steps": plan.makespan,
                "faults": len(review.faults),
                "more_faults": review.more_faults,
                "figures": review.figures,
            }
            for path, plan, review in zip(plans, found, reviews, strict=True)
        ]
        options.print_json({"out": str(out), "plans": summaries})
        return
    for path, review in zip(plans, reviews, strict=True):
        first = f" {review.faults[0]}" if review.faults else ""
        print_lines(f"{path}: {review.verdict}.{first}")
    print_lines(f"Wrote {out.resolve().as_uri()}")


def _labels(solvers: list[str], paths: list[Path]) -> list[str]:
    """The solvers' names, with the files' where those alone would not tell the plans apart."""
    names = [path.name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    return [
        name if not solver else solver if solvers.count(solver) == 1 else f"{solver} · {name}"
        for solver, name in zip(solvers, names, strict=True)
    ]
