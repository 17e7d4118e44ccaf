"""A binary min-heap of (key, item) pairs in one int64 array, for use in kernels.

Row 0 holds the size. The caller checks `heap_room` before it pushes.
"""

import numpy as np

from mofc_plugins.grid.kernel import inlined, int64, kernel

KEY, ITEM = range(2)


def new_heap(capacity: int, keep: np.ndarray | None = None) -> np.ndarray:
    """An empty heap, or one that holds all that the smaller heap `keep` does."""
    heap = np.zeros((capacity + 1, 2), dtype=np.int64)
    if keep is not None:
        heap[: len(keep)] = keep
    return heap


@inlined
def heap_size(heap: np.ndarray) -> int:
    return heap[0, 0]


@inlined
def heap_room(heap: np.ndarray) -> int:
    return len(heap) - 1 - heap[0, 0]


@inlined
def clear_heap(heap: np.ndarray) -> None:
    heap[0, 0] = 0


@inlined
def least_key(heap: np.ndarray) -> int:
    return heap[1, KEY]


@inlined
def push(heap: np.ndarray, key: int, item: int) -> None:
    heap[0, 0] += 1
    _rise(heap, heap[0, 0], int64(key), int64(item))


@kernel
def pop(heap: np.ndarray) -> int:
    """Remove the item with the least key from a heap that is not empty."""
    least, last = heap[1, ITEM], heap[0, 0]
    heap[0, 0] = last - 1
    # Sinking the hole to a leaf and raising the last pair from there halves the comparisons.
    hole, child = int64(1), int64(2)
    while child < last:
        child += heap[child + 1, KEY] < heap[child, KEY]
        heap[hole, KEY], heap[hole, ITEM] = heap[child, KEY], heap[child, ITEM]
        hole, child = child, 2 * child
    if hole != last:
        _rise(heap, hole, heap[last, KEY], heap[last, ITEM])
    return least


@kernel
def _rise(heap: np.ndarray, hole: int, key: int, item: int) -> None:
    while hole > 1 and key <= heap[hole >> 1, KEY]:
        heap[hole, KEY], heap[hole, ITEM] = heap[hole >> 1, KEY], heap[hole >> 1, ITEM]
        hole >>= 1
    heap[hole, KEY], heap[hole, ITEM] = key, item
