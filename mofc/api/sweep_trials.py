"""One trial of a sweep, in a process of its own, so that nothing it does can stop the others."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import attrs

from mofc.errors import MofcError
from mofc.training.folder import RunFolder


@attrs.frozen
class Order:
    """All that a machine with mofc installed needs to run a trial."""

    name: str
    recipe: str
    """As TOML."""
    device: str
    plugins: Mapping[str, bytes]
    """The plugin files, by name."""
    start: tuple[str, bytes] | None
    """The name and the file of the policy to begin from."""


def train_in(order: Order, folder: Path) -> None:
    """Run the trial in a folder, or finish it there. Raises MofcError with its last words."""
    with tempfile.TemporaryDirectory() as scratch:

        def file(name: str, content: bytes) -> str:
            (path := Path(tempfile.mkdtemp(dir=scratch), name)).write_bytes(content)
            return str(path)

        words = [f"--plugin={file(*plugin)}" for plugin in order.plugins.items()]
        words += [f"--device={order.device}"]
        if RunFolder(folder).recipe.exists():
            words += [f"--resume={folder.name}"]
        else:
            words += [
                f"--recipe={file('trial.toml', order.recipe.encode())}",
                f"--out={folder.name}",
            ]
            words += [f"--from={file(*order.start)}"] if order.start else []
        command = [sys.executable, "-m", "mofc", "train", "--json", *words]
        ended = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True)
    if ended.returncode:
        last_words = ended.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise MofcError(f"exit code {ended.returncode}: {last_words}")


def train_remotely(order: Order) -> dict[str, bytes]:
    """Run the trial on a worker's own disk, and give back its files but the checkpoint."""
    with tempfile.TemporaryDirectory() as scratch:
        train_in(order, folder := Path(scratch, order.name))
        RunFolder(folder).checkpoint.unlink()
        return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}
