"""Tracker: records a run."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from mofc.errors import InputError

type Ending = Literal["finished", "interrupted", "failed"]


@attrs.frozen
class RunLabel:
    """What a run is called, and what it was given."""

    name: str
    params: Mapping[str, Any]
    tags: Mapping[str, str]
    """Unlike the params, these may change when the run is resumed."""
    key: str = attrs.Factory(lambda: uuid.uuid4().hex)
    """Unique to the run. Opening the same key again continues it."""
    parent: str = ""
    """The id of the record that it belongs under, as a trial does under its sweep."""


class Record:
    """One tracked run. This base keeps nothing. No method raises when the store is lost."""

    id: str = ""

    def log_metrics(self, metrics: Mapping[str, float], step: int) -> None:
        """Add a point to each curve. A resumed run repeats its points, which are then skipped."""

    def log_file(self, path: Path) -> None:
        """Keep a copy of a file."""

    def close(self, ending: Ending) -> None:
        """Mark how the run ended."""


class Tracker(ABC):
    """A store of runs."""

    @abstractmethod
    def open(self, label: RunLabel, home: Path) -> Record:
        """Start or continue a run that was first started from the folder `home`.

        Raises InputError within seconds if the store cannot be reached.
        """

    def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Show the runs in a browser until interrupted. `announce` gets the page's address."""
        raise InputError(f"The tracker {type(self).__name__} has no UI.")
