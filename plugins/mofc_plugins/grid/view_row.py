"""One row of a view in a few vector instructions, which numba cannot be led to by loops.

Vertices are numbered row by row, so a row's free cells have consecutive entries in a table of
distances. LLVM's `expandload` spreads them over their places: one instruction with AVX-512.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from mofc_plugins.grid.graph import UNREACHABLE

BIT, BYTE, HALF, WORD = (ir.IntType(bits) for bits in (1, 8, 16, 32))


@intrinsic
def see_row(
    typing: Any, lanes: Any, run: Any, crowd: Any, distances: Any, own: Any, view: Any, row: Any
) -> Any:
    """Fill one `row` in the three channels of `view`, int8 (3, side, side), as `views` defines.

    lanes: any tuple of length side, which makes that a constant.
    run: from `Board.runs`. crowd: a bit for each of the row's cells that holds an agent.
    distances: uint16, by vertex. own: the agent's distance.
    """
    side = len(lanes)
    width = 16 if side <= 16 else 32  # whole registers; the lanes past the row stay unused

    def generate(context: Any, code: Any, signature: Any, values: Any) -> None:
        _, run, crowd, distances, own, view, row = values
        table = context.make_array(signature.args[3])(context, code, distances).data
        out = context.make_array(signature.args[5])(context, code, view).data

        def each(value: int, kind: Any = WORD) -> Any:
            return ir.VectorType(kind, width)([value] * width)

        def flags(bits: Any) -> Any:
            bits = code.trunc(code.and_(bits, bits.type(2**side - 1)), ir.IntType(width))
            return code.bitcast(bits, ir.VectorType(BIT, width))

        def call(name: str, *arguments: Any) -> Any:
            result = arguments[-1].type
            kind = ir.FunctionType(result, [argument.type for argument in arguments])
            name = f"llvm.{name}.v{width}{result.element}"
            return code.call(cgutils.get_or_insert_function(code.module, kind, name), arguments)

        first = code.gep(table, [code.lshr(run, run.type(32))])
        steps = call("masked.expandload", first, flags(run), each(UNREACHABLE, HALF))
        blocked = code.icmp_unsigned("==", steps, each(UNREACHABLE, HALF))
        centre = code.insert_element(each(0, HALF), own, WORD(0))
        centre = code.shuffle_vector(centre, centre, each(0))
        farther = call("umin", call("usub.sat", steps, centre), each(side, HALF))
        nearer = call("umin", call("usub.sat", centre, steps), each(side, HALF))
        slope = code.select(blocked, each(0, HALF), code.sub(farther, nearer))

        stored, kept = ir.VectorType(BYTE, width), ir.VectorType(WORD, side)(list(range(side)))
        channels = (
            code.zext(blocked, stored),
            code.zext(flags(crowd), stored),
            code.trunc(slope, stored),
        )
        for channel, cells in enumerate(channels):
            start = code.mul(code.add(row, row.type(channel * side)), row.type(side))
            cells = code.shuffle_vector(cells, cells, kept)
            code.store(
                cells, code.bitcast(code.gep(out, [start]), cells.type.as_pointer()), align=1
            )

    return numba.void(lanes, run, numba.int64, distances, own, view, numba.int64), generate
