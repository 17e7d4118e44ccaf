"""Work on a dask cluster. All that a worker needs travels with the job: no disk is shared."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from mofc.errors import InputError
from mofc.evaluation.trials import Job, Trial, run_trial
from mofc.interfaces.solver import Request

CONNECT_SECONDS = 5


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at an address; None without one."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ModuleNotFoundError:
        raise InputError("--cluster needs dask. Run: pip install distributed") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No dask scheduler answers at {address} ({error}). Start one, or leave out --cluster."
        ) from None
    with client:
        yield client


def run_there(client: Any, jobs: Iterable[Job], advance: Callable[[], None]) -> Iterator[Trial]:
    """As `run_here`, with each job on a worker."""
    import cloudpickle

    for name, module in list(sys.modules.items()):
        if name.startswith("mofc_file_plugin_"):  # which a worker cannot import
            cloudpickle.register_pickle_by_value(module)
    futures = []
    for job in jobs:
        terms = attrs.asdict(
            job.request, recurse=False, filter=attrs.filters.exclude("report", "stop")
        )
        packed = cloudpickle.dumps((job.contender, job.instances, terms, job.objectives))
        futures.append(client.submit(_run_packed, packed, pure=False))
    for future in futures:
        trial = future.result()
        for _ in trial.figures["success"]:
            advance()
        yield trial


def _run_packed(packed: bytes) -> Trial:
    import cloudpickle

    contender, instances, terms, objectives = cloudpickle.loads(packed)
    return run_trial(Job(contender, instances, Request(**terms), objectives))
