"""What a finished run leaves: test results, pictures and a summary."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from mofc.acting.solver import ActorSolver
from mofc.api import tracing
from mofc.api.evaluating import run_with_progress, with_baselines
from mofc.api.files import write_plan
from mofc.api.pareto import write_files
from mofc.api.records import closing, solver_label, versions
from mofc.api.solving import contender
from mofc.api.suites import get_suite
from mofc.composition.recipe import Recipe
from mofc.display.pictures import write_gif, write_still
from mofc.errors import InputError
from mofc.evaluation.contender import Contender
from mofc.evaluation.fronts import MIN_SUCCESS, Front, Fronts, costs_of
from mofc.evaluation.results import Evaluation, Row
from mofc.interfaces.solver import Request
from mofc.interfaces.suite import Cell, Suite, random_stream
from mofc.interfaces.tracker import Record
from mofc.storage import write_json
from mofc.training.folder import RunFolder
from mofc.training.trainer import Progress

log = logging.getLogger("mofc")

HELD_BACK = "held-back"
FRONT_INSTANCES = 16
"""For each preference, where no suite has traced the front already."""


@attrs.frozen(eq=False)
class Run:
    """A finished training run."""

    folder: Path
    recipe: Recipe
    evaluations: Sequence[Evaluation]
    """The policy and its baseline, on each of the recipe's suites."""
    summary: dict[str, Any]
    """What summary.json holds."""
    fronts: Fronts | None = None
    """The policy's trade-off curve, beside its baseline's."""


def report(
    recipe: Recipe, folder: RunFolder, progress: Progress, device: str, record: Record
) -> Run:
    record.log_file(folder.policy)
    policies = [contender(folder.path)]
    if recipe.start:
        policies.append(attrs.evolve(contender(folder.start), name=f"before ({recipe.start})"))
    contenders = list(map(tracing.unhurried, with_baselines(policies)))
    environment = recipe.make("environment")
    request = Request(recipe.weights, shield=environment.shield)
    evaluations = [
        run_with_progress(name, suite, contenders, request, recipe.report.instances)
        for name, suite in final_suites(recipe).items()
    ]
    fronts = _fronts(recipe, contenders, request, evaluations)
    examples = write_files(fronts, folder.path) if fronts else []
    if environment.on_grid:
        examples += _draw_example(recipe, contenders, request, folder.path)
    metrics = {k: v for found in evaluations for k, v in found.metrics(found.rows[0]).items()}
    metrics |= fronts.metrics(fronts.fronts[0]) if fronts else {}
    summary = {
        "folder": str(folder.path),
        "recipe": recipe.name,
        "preference": dict(recipe.weights),
        "seed": recipe.seed,
        "shield": request.shield,
        "steps": progress.steps,
        "best_steps": progress.best_steps,
        "best": progress.best,
        "metrics": metrics,
        "seconds": progress.seconds,
        "device": device,
        "versions": versions(),
        "tracker_run": record.id,
        "files": [path.name for path in (folder.recipe, folder.policy, *examples)],
        "evaluations": [evaluation.to_json() for evaluation in evaluations],
        "fronts": fronts and fronts.to_json(),
        "history": progress.history,
    }
    write_json(folder.summary, summary)
    record.log_metrics(metrics, progress.steps)
    for path in (*examples, folder.summary):
        record.log_file(path)
    for baseline in contenders[1:] if evaluations else ():
        _record_baseline(recipe, folder, baseline, request, evaluations)
    return Run(folder.path, recipe, evaluations, summary, fronts)


def final_suites(recipe: Recipe) -> dict[str, Suite]:
    """The recipe's suites. A run on given maps, or from a policy, has tasks of its own instead."""
    if not recipe.make("environment").on_grid:
        return {}
    if recipe.sites or recipe.start:
        return {HELD_BACK: _held_back(recipe)}
    suites = {name: get_suite(name) for name in recipe.report.suites}
    telling = {name: suites[name] for name in suites if not _varies_others(suites[name], recipe)}
    return telling or suites


def _varies_others(suite: Suite, recipe: Recipe) -> bool:
    """Whether its cells differ in their weights on an objective that the recipe does not train."""
    return any(set(cell.preference or ()) - set(recipe.objectives) for cell in suite.cells)


def _held_back(recipe: Recipe) -> Suite:
    """Tasks like those of training, from a stream that neither it nor validation draws from."""
    environment = recipe.make("environment")
    cell = Cell(HELD_BACK, lambda index: environment.draw(random_stream("suite", index)))
    return Suite([cell], recipe.weights)


def _fronts(
    recipe: Recipe,
    contenders: Sequence[Contender],
    request: Request,
    evaluations: Sequence[Evaluation],
) -> Fronts | None:
    """The policy's front. The baseline sets the reference, so that runs of a recipe share it."""
    names, environment = recipe.objectives, recipe.make("environment")
    policy, count, least = contenders[0], recipe.report.instances, MIN_SUCCESS
    traced = (found for found in evaluations if _traces_front(found, names))
    if not environment.on_grid:
        assert isinstance(policy.solver, ActorSolver)
        where, least = "episodes", 0
        fronts = tracing.trace_episodes(
            {policy.name: policy.solver}, tracing.spread(names), count, 0
        )
    elif len(names) == 1 or not evaluations:
        return None
    elif found := next(traced, None):
        where, count = found.suite, found.instances
        fronts = [_front_in(found, found[entrant.name], names) for entrant in contenders]
    else:
        where, count = HELD_BACK, min(count, FRONT_INSTANCES)
        actors = [entrant for entrant in contenders if entrant.acts]
        suite, preferences = _held_back(recipe), tracing.spread(names, 6)
        fronts = tracing.trace_suite(where, suite, actors, preferences, request, count)
    usual = costs_of(fronts[-1].points, len(names)).mean(axis=0)
    reference = (usual + np.maximum(abs(usual), 1)).tolist() if len(fronts) > 1 else None
    figures = {name: objective.figure for name, objective in recipe.make_objectives().items()}
    return Fronts.of(where, count, figures, fronts, reference, least)


def _traces_front(found: Evaluation, objectives: Sequence[str]) -> bool:
    """Whether each cell has a preference of its own among just these objectives."""
    preferences = set(found.preferences.values())
    weighed = {name for preference in preferences for name in preference}
    return len(preferences) == len(found.preferences) > 1 and weighed == set(objectives)


def _front_in(found: Evaluation, row: Row, objectives: Sequence[str]) -> Front:
    points = [
        tracing.point_of(row.cells[cell], preference, objectives)
        for cell, preference in found.preferences.items()
    ]
    return Front(row.name, points, row.shield, row.ignored)


def _draw_example(
    recipe: Recipe, contenders: Sequence[Contender], request: Request, folder: Path
) -> list[Path]:
    """The policy beside its baseline on one instance, which is fixed and so not a picked one."""
    cells = next(iter(final_suites(recipe).values()), _held_back(recipe)).cells
    instance = cells[len(cells) // 2].instance(0)
    objectives = recipe.make_objectives()
    plans = [next(entrant.plans([instance], request, objectives)) for entrant in contenders[:2]]
    gif, still, plan = (folder / name for name in ("team.gif", "team.png", "plan.json"))
    write_gif(plans, gif)
    write_still(plans, still)
    write_plan(plans[0], plan)
    return [gif, still, plan]


def _record_baseline(
    recipe: Recipe,
    folder: RunFolder,
    baseline: Contender,
    request: Request,
    evaluations: Sequence[Evaluation],
) -> None:
    """Log the baseline as a run of its own, which runs that find the same figures share."""
    metrics = {
        k: v for found in evaluations for k, v in found.metrics(found[baseline.name]).items()
    }
    label = solver_label(baseline, request, [e.suite for e in evaluations], recipe.report.instances)
    untimed = {name: value for name, value in metrics.items() if not name.endswith("/seconds")}
    label = attrs.evolve(
        label, key=hashlib.sha256(repr((label.params, untimed)).encode()).hexdigest()
    )
    try:
        with closing() as records:
            records.append(recipe.make("tracker").open(label, folder.home))
            records[0].log_metrics(metrics, step=0)
    except InputError as error:
        log.warning("The baseline's figures are in summary.json only. %s", error)
