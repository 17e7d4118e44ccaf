"""`mofc train`: train a recipe, then show what came of it and what to do next."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mofc.cli import options, plan_files
from mofc.errors import printable

if TYPE_CHECKING:
    from mofc.api.reporting import Run


def train(
    recipe: options.Recipe = None,
    preference: options.Preference = None,
    objectives: options.Objectives = None,
    settings: options.RecipeSettings = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Default: the recipe's.")] = None,
    steps: options.Steps = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="Train for a time instead of steps.")
    ] = None,
    device: options.Device = "auto",
    maps: options.TrainingMaps = None,
    start: options.Start = None,
    cell_size: plan_files.CellSize = None,
    robot_radius: plan_files.RobotRadius = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run's folder. Default: a new one in runs/."),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Continue the run in this folder.")
    ] = None,
    plugins: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Train one policy for every preference, and test it beside the rule without learning."""
    from mofc.api import training

    options.load_plugins(plugins)
    loaded = [word for plugin in plugins or () for word in ("--plugin", plugin)]
    try:
        run = training.train(
            recipe,
            preference=preference,
            objectives=options.names(objectives),
            settings=options.parse_settings(settings),
            seed=seed,
            steps=steps,
            minutes=minutes,
            device=device,
            maps=plan_files.read_maps(maps, cell_size, robot_radius),
            start=start,
            out=out,
            resume=resume,
        )
    except training.Interrupted as stop:
        command = options.command("train", "--resume", stop.folder, *loaded)
        typer.echo(printable(f"Interrupted, and saved. To go on:\n  {command}"), err=True)
        if json:
            options.print_json({"folder": str(stop.folder), "interrupted": True, "next": [command]})
        raise typer.Exit(130) from None
    if json:
        options.print_json(run.summary | {"next": _next_commands(run, loaded)})
    else:
        _print(run, _next_commands(run, loaded))


def _next_commands(run: Run, loaded: list[str | Path]) -> list[str]:
    commands = []
    if "plan.json" in run.summary["files"]:
        commands.append(options.command("view", run.folder / "plan.json", *loaded))
    elif len(run.recipe.objectives) > 1:
        commands.append(options.command("pareto", run.folder, *loaded))
    for suite in run.recipe.report.suites[:1]:
        unshielded = ["--no-shield"] * (not run.summary["shield"])
        commands.append(
            options.command("evaluate", run.folder, "--suite", suite, *unshielded, *loaded)
        )
    if run.summary["tracker_run"]:
        commands.append(options.command("ui", *options.tracker_options(run.recipe.tracker)))
    return commands


def _print(run: Run, commands: list[str]) -> None:
    from mofc.display.console import print_lines
    from mofc.display.front_table import print_fronts
    from mofc.display.results_table import print_evaluation

    for evaluation in run.evaluations:
        print_evaluation(evaluation, cells=False)
    if run.fronts and not run.evaluations:
        print_fronts(run.fronts)
    steps, seconds = run.summary["steps"], run.summary["seconds"]
    print_lines("", f"Trained for {steps:,} agent-steps in {seconds:.0f} s.")
    print_lines(f"Policy:  {run.folder / 'policy.safetensors'}")
    if pictures := [name for name in ("team.gif", "front.png") if name in run.summary["files"]]:
        print_lines(f"Picture: {run.folder / pictures[0]}")
    if commands:
        print_lines("", "Next:", *(f"  {command}" for command in commands))
