"""Source for operations on eight 64-bit words at once. LLVM picks the instructions that the processor has."""

LANES = 8

WIDE_WORDS = """\
from sys import byteorder

from llvmlite import ir
from numba import types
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

"""
"""`store_union(address, addresses)` stores the union of the words at `addresses`. `open_lanes(addresses)` has
bit n set if word n of that union is not full.
"""
