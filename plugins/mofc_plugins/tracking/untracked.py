"""No tracking."""

from pathlib import Path

import attrs

import mofc


@attrs.frozen
class Untracked(mofc.Tracker):
    """Records nothing beyond the run's own folder."""

    def open(self, label: mofc.RunLabel, home: Path) -> mofc.Record:
        return mofc.Record()
