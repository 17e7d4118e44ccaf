"""For the hottest loops: kernels that count no references, and random numbers that need none."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from mofc_plugins.grid.kernel import kernel


def lean[F: Callable[..., Any]](function: F) -> F:
    """A kernel that allocates nothing, and so can pass tuples of arrays about for free.

    An ordinary kernel takes an atomic reference to every array that it hands on.
    """
    return kernel(function, _nrt=False)


def inner[F: Callable[..., Any]](function: F) -> F:
    """A lean kernel that only kernels call. With no entry for Python, it compiles sooner."""
    bare = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(error_model="numpy", _nrt=False, **bare)(function)


@intrinsic
def prefetch(typing: Any, row: Any, index: Any) -> Any:
    """Have the processor fetch `row[index]` into its cache, without waiting. Any index is safe."""

    def generate(context: Any, code: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, code, values[0]).data
        address = code.bitcast(code.gep(data, [values[1]]), cgutils.voidptr_t)
        arguments = address, *map(cgutils.int32_t, (0, 3, 1))  # to read, keep, and as data
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        code.call(cgutils.get_or_insert_function(code.module, kind, "llvm.prefetch.p0"), arguments)

    return numba.void(row, numba.int64), generate


def dice_from(*seeds: int) -> np.ndarray:
    """uint64 (1,): the state that `roll` advances."""
    return np.random.SeedSequence(seeds).generate_state(1, np.uint64)


@lean
def scramble(number: np.uint64) -> int:
    """31 bits that look unrelated to the number: SplitMix64 (Steele et al. 2014)."""
    number = (number ^ (number >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    number = (number ^ (number >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(number >> np.uint64(33))  # type: ignore[return-value]


@lean
def roll(dice: np.ndarray, sides: int) -> int:
    """A random whole number from 0 to below `sides`, which is at most 2³¹."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    return scramble(dice[0]) * sides >> 31


@lean
def shuffle(dice: np.ndarray, items: np.ndarray) -> None:
    for place in range(1, len(items)):
        other = roll(dice, place + 1)
        items[place], items[other] = items[other], items[place]
