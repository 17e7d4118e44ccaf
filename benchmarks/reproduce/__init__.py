"""The thesis's five tables and its figures, from our solvers."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.reproduce import entrants, page, pictures
from mofc.api.suites import get_suite
from mofc.cli.options import Json, print_json
from mofc.display.progress import progress_bar

DOCS = Path(__file__).parents[2] / "docs"
NO_MAPS = (
    "Path finding is left out: it needs four MovingAI maps. Download them from "
    "https://movingai.com/benchmarks/mapf.html, and run `make reproduce MAPS=DIR`."
)


def main(
    maps: Annotated[Path | None, typer.Option(help="The folder of the MovingAI maps.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Few instances, brief training.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="Default: results/full or results/quick.")
    ] = None,
    processes: int = 2,
    as_json: Json = False,
) -> None:
    """Regenerate the published tables and figures. Run it again to go on after a stop.

    The full form with --maps rewrites docs/results.md. Any other leaves its page in --out.
    """
    if maps:
        get_suite("mapf", maps)  # which names any that is missing, before the long work
    else:
        print(NO_MAPS, file=sys.stderr)
    study = entrants.Study(out or Path("results", "quick" if quick else "full"), maps, quick)
    study.folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        jobs = {pool.submit(study.measure, entrant): entrant.title for entrant in study.entrants}
        jobs |= {pool.submit(pictures.trade_off, study, name): name for name in pictures.TRADE_OFFS}
        try:
            with progress_bar("Reproducing") as show:
                for done, job in enumerate(as_completed(jobs), start=1):
                    job.result()
                    show(done / len(jobs), f"{jobs[job]} is done")
        finally:  # After a failure or Ctrl-C, do not wait for the rest. They can be resumed.
            for worker in multiprocessing.active_children():
                worker.terminate()
    target = (DOCS if maps and not quick else study.folder) / "results.md"
    pictures.write_all(study, target.with_suffix(""))
    target.write_text(page.render(study, NO_MAPS), encoding="utf-8")
    if as_json:
        found = {name: study.evaluation(name).to_json() for name in study.suites}
        print_json({"page": str(target), "suites": found})
    else:
        print(f"Wrote {target}. Each row's samples are in {study.folder}.")
