"""The small versioned JSON file that marks a folder as a run or a sweep."""

import json
from pathlib import Path
from typing import Any

from mofc.errors import InputError


def read_manifest(path: Path, newest: int, *keys: str) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        if content["mofc_format"] <= newest:
            return {key: content[key] for key in keys}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore a copy.") from None
    raise InputError(f"{path.parent} was made by a newer mofc. Upgrade mofc.")
