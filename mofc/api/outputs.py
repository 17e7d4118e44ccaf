"""Files that a command leaves: checked before any long work, and never written over another."""

import itertools
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mofc.errors import InputError
from mofc.storage import slug

type Output = bool | str | os.PathLike[str]
"""A new file, or True for a free name in the current folder."""

PICTURES = (".png", ".svg", ".pdf")


def check_writable(path: Path) -> None:
    """Refuse a path that a new file could not take the place of."""
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only, or is not a plain file. Choose another name.")
        target = Path(os.path.realpath(path))
        tempfile.NamedTemporaryFile(dir=target.parent, prefix=target.name).close()
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). "
            "Choose a folder that exists and that you may write to."
        ) from None


def output_path(
    given: Output, option: str, suite: str, kind: str, suffixes: Sequence[str] = PICTURES
) -> Path | None:
    """Where a file is to go, if anywhere. By default it is named after its suite and its kind."""
    if given is False:
        return None
    if given is True:
        path = Path(f"{slug(suite)}-{kind}{suffixes[0]}")
    elif (path := Path(given)).suffix.lower() not in suffixes:
        raise InputError(f"--{option} {path} must end in {', '.join(suffixes)}.")
    elif path.exists():
        raise InputError(f"--{option} {path} exists. Choose another name, or remove it.")
    check_writable(path)
    return path


def save_new(path: Path, content: bytes) -> Path:
    """Write to `path`, or under the first free number after it, and say where."""
    target = path
    for number in itertools.count(2):
        try:
            with target.open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            target = path.with_stem(f"{path.stem}-{number}")
    return target
