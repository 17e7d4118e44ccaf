"""`mofc check`: validate and score any solver's plan."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mofc.cli import options, plan_files

if TYPE_CHECKING:
    from mofc.api.checking import Verdict

SHOWN = 20


def check(
    plan: Annotated[
        Path,
        typer.Argument(
            metavar="PLAN", help="mofc's JSON, a LaCAM result, paths.txt or a YAML schedule."
        ),
    ],
    map: plan_files.Map = None,
    scen: plan_files.Scen = None,
    agents: plan_files.Agents = None,
    cell_size: plan_files.CellSize = None,
    robot_radius: plan_files.RobotRadius = None,
    preference: options.Preference = None,
    objectives: options.Objectives = None,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Validate a plan and score it from its paths alone."""
    from mofc.api import checking
    from mofc.display.console import working

    options.load_plugins(plugins)
    with working(f"Checking {plan}"):
        written = plan_files.load_plan(plan, map, scen, agents, cell_size, robot_radius)
        verdict = checking.check(
            written, preference=preference, objectives=options.names(objectives)
        )
    task = {"--map": map, "--scen": scen, "--cell-size": cell_size, "--robot-radius": robot_radius}
    words = [str(word) for pair in task.items() if pair[1] is not None for word in pair]
    next_step = options.command("view", plan, *words)
    (_print_json if json else _print_table)(verdict, next_step)
    raise typer.Exit(0 if verdict.valid else 1)


def _print_json(verdict: Verdict, next_step: str) -> None:
    from mofc.display.plan_table import fault_record, summary

    options.print_json(
        summary(verdict.plan)
        | {
            "status": "valid" if verdict.valid else "invalid",
            "valid": verdict.valid,
            "faults": [fault_record(f, verdict.plan.instance.frame) for f in verdict.faults],
            "more_faults": verdict.more_faults,
            "swapped": verdict.swapped,
            "next": next_step,
        }
    )


def _print_table(verdict: Verdict, next_step: str) -> None:
    from mofc.display.console import print_lines
    from mofc.display.plan_table import fault_record, print_plan

    plan, count = verdict.plan, len(verdict.faults)
    faults = f"{'over ' * verdict.more_faults}{count:,} fault{'s' * (count > 1)}"
    facts = {
        "Status": "valid" if verdict.valid else f"invalid: {faults}",
        "Solver": plan.solver,
        "Unfinished": "" if plan.solved else f"its solver ended with {plan.status!r}",
    }
    print_plan(plan, facts)
    print_lines("")
    for fault in verdict.faults[:SHOWN]:
        print_lines(fault_record(fault, plan.instance.frame)["message"])
    if count > SHOWN:
        print_lines(f"These are the first {SHOWN}; --json lists more.")
    if verdict.swapped:
        print_lines("Swapping x and y throughout the plan would make it valid.")
    print_lines(f"Next: {next_step}")
