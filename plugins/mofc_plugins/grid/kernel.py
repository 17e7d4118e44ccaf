"""How every numba kernel is compiled: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

import mofc

CORES: int = numba.config.NUMBA_NUM_THREADS
"""The cores that this process may use, unless the variable NUMBA_NUM_THREADS says fewer."""

int64: Callable[[Any], Any] = np.int64
"""Widens a kernel's number. Unlike np.int64's, its result may stand where an int is declared."""


def kernel[F: Callable[..., Any]](function: F, **options: bool) -> F:
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    except RuntimeError:
        raise mofc.InputError(
            "Compiled code cannot be kept, since both mofc's folder and your cache folder are "
            "read-only. Set NUMBA_CACHE_DIR to a folder that you may write to."
        ) from None


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A small helper of kernels, pasted into each caller so that passing arrays costs nothing."""
    return numba.njit(inline="always", error_model="numpy")(function)
