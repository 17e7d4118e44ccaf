"""Showing plans: as a page to explore, an animation or a still picture."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from mofc.composition.registry import registry
from mofc.display.review import MAX_PLANS, Review, review
from mofc.display.viewer.page import write_page
from mofc.errors import InputError
from mofc.evaluation.definitions import objectives_of
from mofc.problem.plan import Plan

log = logging.getLogger("mofc")


def view(
    plans: Plan | Sequence[Plan],
    path: str | os.PathLike[str],
    *,
    objectives: Sequence[str] | None = None,
) -> list[Review]:
    """Show plans side by side in an offline page (.html), an animation (.gif) or a still (.png).

    Each plan is validated and scored afresh, on `objectives` or else on those of the plans'
    figures. Faults are marked, not refused. Returns each plan's faults and costs over time.
    """
    plans, path = [plans] if isinstance(plans, Plan) else list(plans), Path(path)
    check_request(len(plans), path)
    names = objectives or _own_objectives(plans)
    reviews = [review(plan, objectives_of(plan, names, beside=plans)) for plan in plans]
    if path.suffix.lower() == ".html":
        write_page(reviews, path)
    else:
        from mofc.display import pictures

        write = pictures.write_gif if path.suffix.lower() == ".gif" else pictures.write_still
        write([each.plan for each in reviews], path)
    return reviews


def check_request(plans: int, path: Path) -> None:
    """Refuse what cannot be shown or written, before any plan is read or scored."""
    if not 1 <= plans <= MAX_PLANS:
        raise InputError(f"There are {plans} plans. Give 1 to {MAX_PLANS} to show side by side.")
    if path.suffix.lower() not in (".html", ".gif", ".png"):
        raise InputError(
            f"Cannot tell what to write to {path}. End its name in .html, .gif or .png."
        )
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    if not path.parent.is_dir():
        raise InputError(
            f"There is no folder {path.parent} to write {path.name} in. Make it first."
        )


def _own_objectives(plans: Sequence[Plan]) -> list[str]:
    names = []
    for name in dict.fromkeys(name for plan in plans for name in plan.figures):
        if name in registry().entries["objective"]:
            names.append(name)
        else:
            log.warning("The objective %r is not installed. Give its --plugin to show it.", name)
    return names or ["time", "flowtime"]
