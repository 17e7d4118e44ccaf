"""Hash tables for kernels. Each numbers its keys from 0, in the order that it first sees them.

The caller keeps what it knows of a key in arrays of its own, under that number, and makes sure
that a table never holds more keys than its capacity.
"""

from typing import NamedTuple

import numpy as np

from mofc_plugins.grid.kernel import inlined, int64, kernel

ABSENT = -1
"""In place of a key's number."""

_KEY, _SERIAL = range(2)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def new_table(capacity: int) -> np.ndarray:
    """A table of int64 keys.

    Each slot holds a key and a serial number that runs on through every clearing. The last row
    holds the latest serial and the one at the latest clearing; slots up to that are empty.
    """
    return np.zeros(((1 << (2 * capacity - 1).bit_length()) + 1, 2), dtype=np.int64)


@inlined
def table_size(table: np.ndarray) -> int:
    return table[-1, 0] - table[-1, 1]


@inlined
def clear_table(table: np.ndarray) -> None:
    """Forget every key, in constant time."""
    table[-1, 1] = table[-1, 0]


@inlined
def number_of(table: np.ndarray, key: int) -> int:
    """The key's number, or ABSENT."""
    return max(table[_slot(table, int64(key)), _SERIAL] - table[-1, 1] - 1, ABSENT)


@inlined
def intern(table: np.ndarray, key: int) -> tuple[int, bool]:
    """The key's number, and whether this call added it."""
    slot = _slot(table, int64(key))
    new = table[slot, _SERIAL] <= table[-1, 1]
    if new:
        table[-1, 0] += 1
        table[slot, _KEY], table[slot, _SERIAL] = key, table[-1, 0]
    return table[slot, _SERIAL] - table[-1, 1] - 1, new


@kernel
def _slot(table: np.ndarray, key: int) -> int:
    mask, cleared = len(table) - 2, table[-1, 1]
    slot = int64(np.uint64(key) * _GOLDEN >> np.uint64(32)) & mask
    while table[slot, _SERIAL] > cleared and table[slot, _KEY] != key:
        slot = (slot + 1) & mask
    return slot


class Configurations(NamedTuple):
    """A table of joint configurations: rows of vertices, compared whole."""

    rows: np.ndarray
    """int32 (capacity, agents), by number."""
    table: np.ndarray
    """Their hashes. `table_size` and `clear_table` apply to it."""


def new_configurations(
    capacity: int, agents: int, keep: Configurations | None = None
) -> Configurations:
    """An empty table, or one that holds all that the smaller `keep` does, under its numbers."""
    new = Configurations(np.empty((capacity, agents), dtype=np.int32), new_table(capacity))
    if keep is not None:
        _copy(keep, new)
    return new


@kernel
def intern_configuration(known: Configurations, row: np.ndarray) -> tuple[int, bool]:
    """The number of `row`, int32 (agents,), and whether this call added it."""
    rows, table = known
    key = np.uint64(0)
    for agent in range(len(row)):
        key = (key + np.uint64(row[agent])) * _GOLDEN
        key ^= key >> np.uint64(29)
    while True:
        number, new = intern(table, int64(key))
        same = True
        for agent in range(len(row)):
            if new:
                rows[number, agent] = row[agent]
            same &= rows[number, agent] == row[agent]
        if same:
            return number, new
        key += np.uint64(1)  # another configuration has this hash


@kernel
def _copy(source: Configurations, target: Configurations) -> None:
    for number in range(table_size(source.table)):
        intern_configuration(target, source.rows[number])
