"""The files that `mofc solve` writes: checked before the search, and saved after it."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from mofc.api.files import write_plan
from mofc.api.formats import writer_for
from mofc.api.outputs import check_writable
from mofc.errors import InputError
from mofc.problem.plan import Plan


@attrs.frozen
class Outputs:
    """Making one refuses a file that cannot be written, or that is one of the inputs."""

    paths: Sequence[Path]
    format: str | None
    inputs: Sequence[Path]

    def __attrs_post_init__(self) -> None:
        if self.format is not None and len(self.paths) != 1:
            raise InputError("--format is the format of one file. Give --out FILE exactly once.")
        for path in self.paths:
            check_writable(path)
            if self._is_input(path):
                raise InputError(f"--out {path} would overwrite an input. Choose another name.")
            writer_for(path, self.format)

    def save(self, plan: Plan) -> list[Path]:
        """Write the plan, and give the files. An unfinished plan never takes a good one's place."""
        if plan.solved:
            for path in self.paths:
                write_plan(plan, path, format=self.format)
            return list(self.paths)
        if not self.paths or not plan.makespan:
            return []
        aside = self.paths[0].with_suffix(".unfinished.json")
        if self._is_input(aside):
            return []
        write_plan(plan, aside, format="json")
        return [aside]

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(
            given.exists() and path.samefile(given) for given in self.inputs
        )
