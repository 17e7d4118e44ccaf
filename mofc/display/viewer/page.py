"""Putting the viewer's sources and the plans together in one file."""

import json
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template

from mofc.display.review import Review
from mofc.display.viewer.content import page_content
from mofc.storage import write_text

_SCRIPTS = ["dom.js", "plan.js", "painter.js", "board.js", "panels.js", "viewer.js", "controls.js"]


def write_page(reviews: Sequence[Review], path: Path) -> None:
    content = json.dumps(page_content(reviews), separators=(",", ":"), allow_nan=False)
    page = Template(_source("page.html")).substitute(
        style=_source("style.css"),
        script="\n".join(map(_source, _SCRIPTS)),
        # Without "<", no name can end the script element that holds it.
        plans=content.replace("<", r"\u003c"),
    )
    write_text(path, page)


def _source(name: str) -> str:
    return resources.files("mofc.display.viewer").joinpath(name).read_text(encoding="utf-8")
