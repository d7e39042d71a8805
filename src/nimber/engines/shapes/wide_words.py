"""Source for operations on eight 64-bit words at once. LLVM picks the instructions that the processor has."""

import numpy as np
from numpy.typing import NDArray

LANES = 8


def aligned_zeros(words: int) -> NDArray[np.int64]:
    """Words that start on a cache line."""
    room = np.zeros(words + LANES, np.int64)
    return room[-room.ctypes.data % 64 // 8 :][:words]


WIDE_WORDS = """\
from sys import byteorder

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

WIDE = ir.VectorType(ir.IntType(64), 8)

def union(builder, addresses, count):
    total = ir.Constant(WIDE, [0] * 8)
    for n in range(count):
        pointer = builder.inttoptr(builder.extract_value(addresses, n), WIDE.as_pointer())
        total = builder.or_(total, builder.load(pointer, align=8))
    return total

@intrinsic
def store_union(_, address, addresses):
    def write(context, builder, signature, args):
        builder.store(union(builder, args[1], len(addresses)), builder.inttoptr(args[0], WIDE.as_pointer()), align=8)
        return context.get_dummy_value()
    return types.void(address, addresses), write

@intrinsic
def open_lanes(_, addresses):
    def write(context, builder, signature, args):
        lanes = builder.icmp_signed("!=", union(builder, args[0], len(addresses)), ir.Constant(WIDE, [-1] * 8))
        if byteorder == "big":
            backwards = ir.Constant(ir.VectorType(ir.IntType(32), 8), [*range(7, -1, -1)])
            lanes = builder.shuffle_vector(lanes, lanes, backwards)
        return builder.zext(builder.bitcast(lanes, ir.IntType(8)), ir.IntType(64))
    return types.int64(addresses), write

@intrinsic
def prefetch(_, address):
    def write(context, builder, signature, args):
        values = [builder.inttoptr(args[0], ir.IntType(8).as_pointer()), *map(ir.IntType(32), (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), values)
        return context.get_dummy_value()
    return types.void(address), write

"""
"""`store_union(address, addresses)` stores the union of the words at `addresses`. `open_lanes(addresses)` has
bit n set if word n of that union is not full. `prefetch(address)` is a hint, and is harmless at any address.
"""

TRANSPOSE = """\
@intrinsic
def transpose(_, address):
    def write(context, builder, signature, args):
        def vector(bits, items):
            return ir.Constant(ir.VectorType(ir.IntType(bits), len(items)), items)

        pointer = builder.inttoptr(args[0], ir.VectorType(ir.IntType(64), 64).as_pointer())
        rows = builder.load(pointer, align=8)
        for half in (32, 16, 8, 4, 2, 1):
            order = [j for j in range(64) if not j & half] + [j for j in range(64) if j & half]
            upper, lower = (builder.shuffle_vector(rows, rows, vector(32, order[j : j + 32])) for j in (0, 32))
            shift, low = vector(64, [half] * 32), vector(64, [sum(1 << j for j in order[:32])] * 32)
            swap = builder.and_(builder.xor(builder.lshr(upper, shift), lower), low)
            upper, lower = builder.xor(upper, builder.shl(swap, shift)), builder.xor(lower, swap)
            rows = builder.shuffle_vector(upper, lower, vector(32, [order.index(j) for j in range(64)]))
        builder.store(rows, pointer, align=8)
        return context.get_dummy_value()
    return types.void(address), write

"""
"""After `WIDE_WORDS`. `transpose(address)` swaps bit j of word i with bit i of word j, in 64 words."""
