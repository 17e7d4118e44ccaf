"""Training every combination of some seeds and option values, and comparing them."""

import concurrent.futures
import hashlib
import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import psutil

from mofc.api.cluster import connect
from mofc.api.recipes import new_recipe, recipe_changes
from mofc.api.records import closing, training_label
from mofc.api.reporting import final_suites
from mofc.api.solving import locate_policy
from mofc.api.sweep_trials import Order, train_in, train_remotely
from mofc.composition.recipe import Recipe
from mofc.composition.registry import registry
from mofc.display import paper_figures
from mofc.display.progress import progress_bar
from mofc.errors import InputError, MofcError
from mofc.evaluation.comparison import Comparison
from mofc.interfaces.tracker import RunLabel
from mofc.problem.map import Map
from mofc.problem.preference import PreferenceLike
from mofc.storage import replacing, write_json
from mofc.training.assembly import assemble, choose_device
from mofc.training.folder import RunFolder
from mofc.training.policy_file import read_policy
from mofc.training.sweep_folder import SweepFolder

MAX_TRIALS = 1000


@attrs.frozen(eq=False)
class Sweep:
    """A sweep that has run."""

    folder: Path
    comparison: Comparison | None
    """Of the trials that finished, if any did."""
    failures: Mapping[str, str]
    """By trial, why it did not."""

    def to_json(self) -> dict[str, Any]:
        found = self.comparison and self.comparison.to_json()
        return {"folder": str(self.folder), "comparison": found, "failures": dict(self.failures)}


def sweep(
    recipe: str | os.PathLike[str] | None = None,
    *,
    seeds: Sequence[int] = (1, 2, 3),
    vary: Mapping[str, Sequence[Any]] | None = None,
    preference: PreferenceLike | None = None,
    objectives: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    steps: int | None = None,
    device: str = "auto",
    maps: Sequence[str | os.PathLike[str] | Map] = (),
    start: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> Sweep:
    """Train each seed under each combination of the values that `vary` lists by dotted key.

    The other options are those of `train`. Trials run in `workers` local processes, by default one
    a core, or on the dask scheduler at `cluster`. The same call again finishes what is missing.
    """
    changes = recipe_changes(settings, objectives=objectives, preference=preference, steps=steps)
    variants = {
        name: [new_recipe(recipe, changes | own | {"seed": seed}, maps, start) for seed in seeds]
        for name, own in _variants(vary or {}, seeds).items()
    }
    origin = None if start is None else locate_policy(start)
    _check_comparable([recipes[0] for recipes in variants.values()], origin)
    if cluster is None:
        choose_device(device)
    names = {
        variant: [f"{index}-{_slug(variant)}seed-{seed}" for seed in seeds]
        for index, variant in enumerate(variants, 1)
    }
    trials = {n: r for v in variants for n, r in zip(names[v], variants[v], strict=True)}
    plugins = {path.name: path.read_bytes() for path in registry().files}
    orders = [
        Order(
            name,
            attrs.evolve(own, tracker={"name": "none"}).to_toml(),
            device,
            plugins,
            (own.start, origin.read_bytes()) if origin else None,
        )
        for name, own in trials.items()
    ]
    key = hashlib.sha256(repr([attrs.evolve(o, device="") for o in orders]).encode()).hexdigest()
    first = next(iter(trials.values()))
    folder = SweepFolder(Path(out or f"runs/{_slug(first.name)}sweep-{key[:6]}"))
    with connect(cluster) as client, RunFolder(folder.path).locked(), closing() as records:
        folder.begin(key, names)
        key = hashlib.sha256(f"{key} {folder.path.resolve()}".encode()).hexdigest()
        params = {"recipe": first.name, "seeds": list(seeds), "vary": dict(vary or {})}
        label = RunLabel(f"{first.name} sweep", params, {"kind": "sweep"}, key)
        records.append(parent := first.make("tracker").open(label, Path()))
        failures = {}
        for name, failure in _run(orders, folder.path, client, workers):
            if failure:
                failures[name] = failure
            else:
                variant = next(variant for variant in names if name in names[variant])
                _track(trials[name], variant, RunFolder(folder.path / name), key, parent.id)
        found = None
        if len(failures) < len(orders):
            found = Comparison.of(_summaries(folder.finished()))
            with replacing(plot := folder.path / "sweep.png") as file:
                file.write(paper_figures.sweep_plot(found))
            parent.log_file(plot)
        result = Sweep(folder.path, found, failures)
        write_json(summary := folder.path / "results.json", result.to_json())
        parent.log_file(summary)
    return result


def _variants(vary: Mapping[str, Sequence[Any]], seeds: Sequence[int]) -> dict[str, dict[str, Any]]:
    count = len(seeds) * math.prod(map(len, vary.values()))
    if not 0 < count <= MAX_TRIALS or len(set(seeds)) < len(seeds):
        raise InputError(
            f"Give distinct seeds, and from 1 to {MAX_TRIALS:,} trials, not {count:,}."
        )
    if "seed" in vary:
        raise InputError("Seeds are not varied with --vary. Use --seeds.")
    each = [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]
    return {" ".join(f"{key}={value}" for key, value in own.items()): own for own in each}


def _check_comparable(recipes: Sequence[Recipe], start: Path | None) -> None:
    for recipe in recipes:
        if recipe.minutes or (recipe.steps, recipe.report) != (recipes[0].steps, recipes[0].report):
            raise InputError(
                "A sweep gives every trial the same steps and the same test. Give --steps, and "
                "vary neither it nor the report."
            )
        if recipe.make("environment").on_grid and not final_suites(recipe):
            raise InputError("A sweep needs a test. Give one, such as --set report.suites=maif.")
        assemble(recipe, read_policy(start)[2] if start else None)


def _run(
    orders: Sequence[Order], folder: Path, client: Any, workers: int | None
) -> Iterator[tuple[str, str]]:
    """Each trial's name, as it ends, with the reason if it failed. Finished ones come first."""
    missing = [order for order in orders if not RunFolder(folder / order.name).summary.exists()]
    yield from ((order.name, "") for order in orders if order not in missing)
    cores = workers or psutil.cpu_count(logical=False) or 1
    pool = (
        client.get_executor(pure=False) if client else concurrent.futures.ThreadPoolExecutor(cores)
    )
    futures = {
        pool.submit(*((train_remotely, o) if client else (train_in, o, folder / o.name))): o.name
        for o in missing
    }
    try:
        with progress_bar("Sweeping") as show:
            for done, future in enumerate(concurrent.futures.as_completed(futures), 1):
                name, error = futures[future], future.exception()
                if not error and (files := future.result()):
                    _unpack(files, RunFolder(folder / name))
                show(done / len(futures), f"{done} of {len(futures)} trials")
                reason = str(error) if isinstance(error, MofcError) else repr(error)
                yield name, reason if error else ""
    finally:
        for future in futures:
            future.cancel()


def _unpack(files: Mapping[str, bytes], folder: RunFolder) -> None:
    """The summary comes last, as it marks a finished trial."""
    folder.path.mkdir(exist_ok=True)
    for name in sorted(files, key=folder.summary.name.__eq__):
        with replacing(folder.path / Path(name).name) as file:
            file.write(files[name])


def _track(recipe: Recipe, variant: str, folder: RunFolder, key: str, parent: str) -> None:
    summary = folder.read_summary()
    label = training_label(recipe, f"{key}-{folder.path.name}", folder=str(folder.path))
    label = attrs.evolve(label, name=f"{label.name} {variant}".strip(), parent=parent)
    with closing() as records:
        records.append(record := recipe.make("tracker").open(label, Path()))
        for point in summary["history"]:
            record.log_metrics({k: v for k, v in point.items() if k != "step"}, point["step"])
        record.log_metrics(summary["metrics"], summary["steps"])
        for name in (*summary["files"], folder.summary.name):
            record.log_file(folder.path / name)


def _summaries(runs: Mapping[str, Sequence[Path]]) -> dict[str, list[dict[str, Any]]]:
    return {name: [RunFolder(run).read_summary() for run in own] for name, own in runs.items()}


def _slug(text: str) -> str:
    """Safe in a file's name, and ending in a dash unless it is empty."""
    return (re.sub(r"\W+", "-", text)[:60].strip("-") + "-").lstrip("-")
