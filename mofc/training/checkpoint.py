"""A run's whole state in one file, which is replaced atomically and read without running code."""

import pickle
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mofc.errors import InputError
from mofc.storage import replacing

ARRAY = "numpy array"
"""torch's safe loader refuses NumPy arrays, so each is stored as {ARRAY: tensor}."""


def write_checkpoint(path: Path, state: Mapping[str, Any]) -> None:
    with replacing(path) as file:
        torch.save(_pack(state), file)


def read_checkpoint(path: Path, restore: Callable[[Mapping[str, Any]], None]) -> None:
    try:
        with zipfile.ZipFile(path) as archive:  # torch itself does not check the checksums
            if damaged := archive.testzip():
                raise ValueError(f"{damaged} fails its checksum")
        restore(_unpack(torch.load(path, map_location="cpu", weights_only=True)))
    except (zipfile.BadZipFile, pickle.PickleError, RuntimeError, ValueError, KeyError) as error:
        raise InputError(
            f"The checkpoint {path} is damaged or belongs to another recipe "
            f"({str(error).splitlines()[0]}). The policy beside it still loads. Restore the "
            "checkpoint from a copy, or delete it to train again from the start."
        ) from None


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {ARRAY: torch.from_numpy(value)}
    return value.item() if isinstance(value, np.generic) else _within(value, _pack)


def _unpack(value: Any) -> Any:
    if isinstance(value, dict) and ARRAY in value:
        return value[ARRAY].numpy()
    return _within(value, _unpack)


def _within(value: Any, convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, Mapping):
        return {key: convert(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(convert, value))
    return value
