"""Maps as text in a recipe, so that a run's folder, or a job on a cluster, needs no other file."""

import base64
import zlib

import numpy as np

from mofc.errors import InputError
from mofc.problem.instance import check_limits


def pack_map(obstacles: np.ndarray) -> str:
    cells = base64.b64encode(zlib.compress(np.packbits(obstacles).tobytes())).decode()
    return f"{obstacles.shape[0]} {obstacles.shape[1]} {cells}"


def unpack_map(text: str) -> np.ndarray:
    try:
        *sizes, cells = text.split()
        height, width = map(int, sizes)
        check_limits(height, width)
        packed = zlib.decompressobj().decompress(base64.b64decode(cells), height * width)
        bits = np.unpackbits(np.frombuffer(packed, dtype=np.uint8))
        return bits[: height * width].reshape(height, width).astype(bool)
    except ValueError, zlib.error:
        raise InputError("The recipe's `sites` hold no packed map. Give maps with --map.") from None
