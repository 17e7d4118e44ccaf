"""One row of a view in a few vector instructions, which numba cannot be led to by loops.

Vertices are numbered row by row, so a row's free cells have consecutive entries in a table of
distances. They are loaded together, and then spread over their places by one byte shuffle.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from mofc_plugins.grid.graph import UNREACHABLE

BYTE, HALF, WORD = (ir.IntType(bits) for bits in (8, 16, 32))
CUT_OFF = 127
"""In place of a slope."""


class Sight(NamedTuple):
    """What one agent's view is read from. Both maps have the board's margin."""

    places: np.ndarray
    """int8, from `Board.places`."""
    crowd: np.ndarray
    """int8, 1 where an agent stands."""
    distances: np.ndarray
    """uint16, by vertex, at least 32 long."""
    own: int
    """The agent's distance."""
    view: np.ndarray
    """int8 (3, side, side), to be filled."""


@intrinsic
def see_row(typing: Any, lanes: Any, sight: Any, row: Any, cell: Any, first: Any) -> Any:
    """Fill one `row` in the three channels of a view, as `views` defines them.

    lanes: any tuple of length side, which makes that a constant.
    cell: the flat index at which the row begins in the maps. first: `Board.firsts` there.
    """
    side = len(lanes)
    width = 16 if side <= 16 else 32  # whole registers; the lanes past the row stay unused

    def generate(context: Any, code: Any, signature: Any, values: Any) -> None:
        row, cell, first = values[2:]
        fields = cgutils.unpack_tuple(code, values[1])
        places, crowd, table, own, view = (
            context.make_array(kind)(context, code, field) if hasattr(kind, "ndim") else field
            for kind, field in zip(sight, fields, strict=True)
        )

        def at(array: Any, index: Any, count: int) -> Any:
            address = code.gep(array.data, [index])
            return code.bitcast(address, ir.VectorType(array.data.type.pointee, count).as_pointer())

        def each(value: int, kind: Any) -> Any:
            return ir.VectorType(kind, width)([value] * width)

        def spread(value: Any) -> Any:
            vector = code.insert_element(each(0, value.type), value, WORD(0))
            return code.shuffle_vector(vector, vector, each(0, WORD))

        def cropped(vector: Any) -> Any:
            return code.shuffle_vector(vector, vector, ir.VectorType(WORD, side)(list(range(side))))

        def call(name: str, left: Any, right: Any) -> Any:
            kind = ir.FunctionType(left.type, [left.type] * 2)
            name = f"llvm.{name}.v{left.type.count}{left.type.element}"
            return code.call(cgutils.get_or_insert_function(code.module, kind, name), [left, right])

        # Near the table's end, the load begins early.
        latest = code.sub(table.nitems, first.type(width))
        start = code.select(code.icmp_signed("<", first, latest), first, latest)
        steps, centre = code.load(at(table, start, width), align=2), spread(own)
        farther = call("umin", call("usub.sat", steps, centre), each(side, HALF))
        nearer = call("umin", call("usub.sat", centre, steps), each(side, HALF))
        cut_off = code.icmp_unsigned("==", steps, each(UNREACHABLE, HALF))
        packed = code.select(cut_off, each(CUT_OFF, HALF), code.sub(farther, nearer))
        packed = code.trunc(packed, each(0, BYTE).type)

        # A blocked cell's place is negative, and what it reads is put aside.
        places = code.load(at(places, cell, width), align=1)
        walls = code.icmp_signed("<", places, each(0, BYTE))
        places = code.sub(places, spread(code.trunc(start, BYTE)))
        places, slope = code.and_(places, each(width - 1, BYTE)), each(0, BYTE)
        for lane in map(WORD, range(width)):
            place = code.extract_element(places, lane)
            slope = code.insert_element(slope, code.extract_element(packed, place), lane)

        blocked = code.or_(walls, code.icmp_unsigned("==", slope, each(CUT_OFF, BYTE)))
        channels = (
            cropped(code.zext(blocked, slope.type)),
            code.load(at(crowd, cell, side), align=1),
            cropped(code.select(blocked, each(0, BYTE), slope)),
        )
        for channel, cells in enumerate(channels):
            start = code.mul(code.add(row, row.type(channel * side)), row.type(side))
            code.store(cells, at(view, start, side), align=1)

    return numba.void(lanes, sight, numba.int64, numba.int64, numba.int64), generate
