"""What a finished run leaves: test results, pictures and a summary."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from mofc.api.evaluating import run_with_progress, with_baselines
from mofc.api.files import write_plan
from mofc.api.records import closing, solver_label, versions
from mofc.api.solving import contender
from mofc.api.suites import get_suite
from mofc.composition.recipe import Recipe
from mofc.display.pictures import write_gif, write_still
from mofc.errors import InputError
from mofc.evaluation.contender import Contender
from mofc.evaluation.results import Evaluation
from mofc.interfaces.solver import Request
from mofc.interfaces.suite import random_stream
from mofc.interfaces.tracker import Record
from mofc.storage import write_json
from mofc.training.folder import RunFolder
from mofc.training.trainer import Progress

log = logging.getLogger("mofc")

POLICY_SECONDS = 600
"""For an instance. Only its step limit should end a rollout, so that a seed reproduces a report."""


@attrs.frozen(eq=False)
class Run:
    """A finished training run."""

    folder: Path
    recipe: Recipe
    evaluations: Sequence[Evaluation]
    """The policy and its baseline, on each of the recipe's suites."""
    summary: dict[str, Any]
    """What summary.json holds."""


def report(
    recipe: Recipe, folder: RunFolder, progress: Progress, device: str, record: Record
) -> Run:
    record.log_file(folder.policy)
    contenders = [
        attrs.evolve(entrant, terms={"time_limit": POLICY_SECONDS}) if entrant.acts else entrant
        for entrant in with_baselines([contender(folder.path)])
    ]
    request = Request(recipe.weights, shield=recipe.make("environment").shield)
    evaluations = [
        run_with_progress(suite, get_suite(suite), contenders, request, recipe.report.instances)
        for suite in recipe.report.suites
    ]
    examples = _draw_example(recipe, contenders, request, folder.path)
    summary = {
        "folder": str(folder.path),
        "recipe": recipe.name,
        "preference": dict(recipe.weights),
        "seed": recipe.seed,
        "shield": request.shield,
        "steps": progress.steps,
        "best_steps": progress.best_steps,
        "seconds": progress.seconds,
        "device": device,
        "versions": versions(),
        "tracker_run": record.id,
        "files": [path.name for path in (folder.recipe, folder.policy, *examples)],
        "evaluations": [evaluation.to_json() for evaluation in evaluations],
        "history": progress.history,
    }
    write_json(folder.summary, summary)
    for evaluation in evaluations:
        record.log_metrics(evaluation.metrics(evaluation.rows[0]), progress.steps)
    for path in (*examples, folder.summary):
        record.log_file(path)
    for baseline in contenders[1:] if evaluations else ():
        _record_baseline(recipe, folder, baseline, request, evaluations)
    return Run(folder.path, recipe, evaluations, summary)


def _draw_example(
    recipe: Recipe, contenders: Sequence[Contender], request: Request, folder: Path
) -> list[Path]:
    """The policy beside its baseline on one instance, which is fixed and so not a picked one."""
    if recipe.report.suites:
        cells = get_suite(recipe.report.suites[0]).cells
        instance = cells[len(cells) // 2].instance(0)
    else:
        instance = recipe.make("environment").draw(random_stream("validation", 1))
    objectives = recipe.make_objectives()
    plans = [next(entrant.plans([instance], request, objectives)) for entrant in contenders]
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
    label = solver_label(baseline, request, recipe.report.suites, recipe.report.instances)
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
