"""One row of a view in a few vector instructions, which numba cannot be led to by loops.

Vertices are numbered row by row, so a row's free cells have consecutive entries in a table of
distances. They are loaded together, and then spread over their places by one byte shuffle.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from mofc_plugins.grid.graph import UNREACHABLE

BYTE, HALF, WORD = (ir.IntType(bits) for bits in (8, 16, 32))
CUT_OFF = 127
"""In place of a slope."""


@intrinsic
def see_row(
    typing: Any, lanes: Any, run: Any, crowd: Any, distances: Any, own: Any, view: Any, row: Any
) -> Any:
    """Fill one `row` in the three channels of `view`, int8 (3, side, side), as `views` defines.

    lanes: any tuple of length side, which makes that a constant.
    run: from `Board.runs`. crowd: a bit for each of the row's cells that holds an agent.
    distances: uint16, by vertex, at least 32 long. own: the agent's distance.
    """
    side = len(lanes)
    width = 16 if side <= 16 else 32  # whole registers; the lanes past the row stay unused

    def generate(context: Any, code: Any, signature: Any, values: Any) -> None:
        _, run, crowd, distances, own, view, row = values
        table = context.make_array(signature.args[3])(context, code, distances)
        out = context.make_array(signature.args[5])(context, code, view).data
        stored, kept = ir.VectorType(BYTE, width), ir.VectorType(WORD, side)(list(range(side)))

        def each(value: int, kind: Any = WORD) -> Any:
            return ir.VectorType(kind, width)([value] * width)

        def flags(bits: Any) -> Any:
            kind = ir.IntType(width)
            masks = each(0, kind).type([1 << lane for lane in range(width)])
            return code.icmp_unsigned("==", code.and_(spread(code.trunc(bits, kind)), masks), masks)

        def call(name: str, *arguments: Any) -> Any:
            result = arguments[-1].type
            kind = ir.FunctionType(result, [argument.type for argument in arguments])
            name = f"llvm.{name}.v{width}{result.element}"
            return code.call(cgutils.get_or_insert_function(code.module, kind, name), arguments)

        def spread(value: Any) -> Any:
            vector = code.insert_element(each(0, value.type), value, WORD(0))
            return code.shuffle_vector(vector, vector, each(0))

        # Near the table's end, the load begins early, and the lanes skip what it has gained.
        first = code.lshr(run, run.type(32))
        latest = code.sub(table.nitems, run.type(width))
        start = code.select(code.icmp_signed("<", first, latest), first, latest)
        source = code.bitcast(code.gep(table.data, [start]), each(0, HALF).type.as_pointer())
        steps, centre = code.load(source, align=2), spread(own)
        farther = call("umin", call("usub.sat", steps, centre), each(side, HALF))
        nearer = call("umin", call("usub.sat", centre, steps), each(side, HALF))
        cut_off = code.icmp_unsigned("==", steps, each(UNREACHABLE, HALF))
        packed = code.select(cut_off, each(CUT_OFF, HALF), code.sub(farther, nearer))
        packed = code.trunc(packed, stored)

        # A cell's lane is the count of free cells before it.
        free = flags(run)
        counts = ones = code.zext(free, stored)
        for shift in (2**power for power in range((side - 1).bit_length())):
            order = each(0).type(list(range(width - shift, 2 * width - shift)))
            counts = code.add(counts, code.shuffle_vector(each(0, BYTE), counts, order))
        skipped = spread(code.trunc(code.sub(first, start), BYTE))
        places = code.and_(code.add(code.sub(counts, ones), skipped), each(width - 1, BYTE))
        slope = each(0, BYTE)
        for lane in map(WORD, range(width)):
            place = code.extract_element(places, lane)
            slope = code.insert_element(slope, code.extract_element(packed, place), lane)

        seen = code.and_(free, code.icmp_unsigned("!=", slope, each(CUT_OFF, BYTE)))
        channels = (
            code.select(seen, each(0, BYTE), each(1, BYTE)),
            code.zext(flags(crowd), stored),
            code.select(seen, slope, each(0, BYTE)),
        )
        for channel, cells in enumerate(channels):
            start = code.mul(code.add(row, row.type(channel * side)), row.type(side))
            cells = code.shuffle_vector(cells, cells, kept)
            code.store(
                cells, code.bitcast(code.gep(out, [start]), cells.type.as_pointer()), align=1
            )

    return numba.void(lanes, run, numba.int64, distances, own, view, numba.int64), generate
