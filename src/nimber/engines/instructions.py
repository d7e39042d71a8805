"""The machine instructions that any compiled kernel may call by name, in LLVM's terms.

A vector is 64 bytes in LLVM's generic form, which LLVM lowers to whatever the processor has. Arrays are flat,
and no index is checked or wrapped.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from llvmlite import ir

_WORD = ir.IntType(64)
VECTOR = ir.VectorType(_WORD, 8)


class Instruction(NamedTuple):
    """In `build(builder, *operands)` an array arrives as its address, and an integer as a word."""

    build: Callable[..., Any]
    result: Any


INSTRUCTIONS: dict[str, Instruction] = {}


def _instruction(result: Any) -> Callable[[Callable[..., Any]], None]:
    def define(build: Callable[..., Any]) -> None:
        INSTRUCTIONS[build.__name__] = Instruction(build, result)

    return define


def _load(builder: Any, array: Any, index: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [index]), kind.as_pointer()), align=1)


def _constants(bits: int, items: list[int]) -> Any:
    return ir.VectorType(ir.IntType(bits), len(items))(items)


def _spread(builder: Any, word: Any, kind: Any) -> Any:
    first = builder.insert_element(kind(ir.Undefined), builder.trunc(word, kind.element), _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None))


def _cells(builder: Any, array: Any, index: Any) -> Any:
    return _load(builder, array, index, ir.VectorType(array.type.pointee, 64))


def _equal(builder: Any, cells: Any, value: Any) -> Any:
    return builder.bitcast(builder.icmp_unsigned("==", cells, _spread(builder, value, cells.type)), _WORD)


@_instruction(_WORD)
def at(builder: Any, array: Any, index: Any) -> Any:
    return builder.zext(builder.load(builder.gep(array, [index])), _WORD)


@_instruction(_WORD)
def look_up(builder: Any, array: Any, index: Any) -> Any:
    """`at`, but always one plain load. Gathers and moves out of a vector are slower on many processors."""
    cell = builder.load_atomic(builder.gep(array, [index]), "unordered", array.type.pointee.width // 8)
    return builder.zext(cell, _WORD)


@_instruction(None)
def put(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(builder.trunc(value, array.type.pointee), builder.gep(array, [index]))


@_instruction(None)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """A hint that a cell will soon be read. It is harmless at any index."""
    address = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer())
    operands = [address, *map(ir.IntType(32), (0, 3, 1))]  # To read, to keep in every cache, and data, not code.
    kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), operands)


@_instruction(_WORD)
def lowest(builder: Any, word: Any) -> Any:
    """The place of the lowest set bit, or 64."""
    return builder.cttz(word, ir.IntType(1)(0))


@_instruction(_WORD)
def equal(builder: Any, array: Any, index: Any, value: Any) -> Any:
    """A bit for each of 64 cells: whether it holds `value`."""
    return _equal(builder, _cells(builder, array, index), value)


@_instruction(_WORD)
def xor_equal(builder: Any, left: Any, i: Any, right: Any, j: Any, value: Any) -> Any:
    """A bit for each of 64 pairs of cells: whether their xor is `value`."""
    return _equal(builder, builder.xor(_cells(builder, left, i), _cells(builder, right, j)), value)


@_instruction(_WORD)
def xor_among(builder: Any, left: Any, i: Any, right: Any, j: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """`xor_equal` for any of four values."""
    cells = builder.xor(_cells(builder, left, i), _cells(builder, right, j))
    differ = (builder.icmp_unsigned("!=", cells, _spread(builder, value, cells.type)) for value in (a, b, c, d))
    return builder.not_(builder.bitcast(reduce(builder.and_, differ), _WORD))


@_instruction(None)
def save_xor(builder: Any, to: Any, left: Any, i: Any, right: Any, j: Any) -> None:
    """Store the xors of 64 pairs of cells at the start of an array of the same type."""
    cells = builder.xor(_cells(builder, left, i), _cells(builder, right, j))
    builder.store(cells, builder.bitcast(to, cells.type.as_pointer()), align=1)


@_instruction(VECTOR)
def load(builder: Any, array: Any, index: Any) -> Any:
    return _load(builder, array, index, VECTOR)


@_instruction(VECTOR)
def load_bytes(builder: Any, array: Any, index: Any) -> Any:
    """Eight bytes, one to a word."""
    return builder.zext(_load(builder, array, index, ir.VectorType(ir.IntType(8), 8)), VECTOR)


@_instruction(None)
def save(builder: Any, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(array, [index]), VECTOR.as_pointer()), align=1)


@_instruction(VECTOR)
def spread(builder: Any, word: Any) -> Any:
    return _spread(builder, word, VECTOR)


@_instruction(VECTOR)
def either(builder: Any, left: Any, right: Any) -> Any:
    return builder.or_(left, right)


@_instruction(VECTOR)
def without(builder: Any, left: Any, right: Any) -> Any:
    return builder.and_(left, builder.not_(right))


@_instruction(VECTOR)
def raised(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shl(vector, _spread(builder, places, VECTOR))


@_instruction(VECTOR)
def popcounts(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(VECTOR, [VECTOR])
    return builder.call(builder.module.declare_intrinsic("llvm.ctpop.v8i64", (), kind), [vector])


@_instruction(VECTOR)
def only_words(builder: Any, vector: Any, byte: Any) -> Any:
    """The words that `byte` has a bit for, and 0 for the others."""
    kept = builder.bitcast(builder.trunc(byte, ir.IntType(8)), ir.VectorType(ir.IntType(1), 8))
    return builder.select(kept, vector, VECTOR(None))


@_instruction(VECTOR)
def bits_from(builder: Any, array: Any, place: Any) -> Any:
    """512 bits of an array of bytes, from any place."""
    byte, shift = builder.lshr(place, _WORD(3)), builder.and_(place, _WORD(7))
    low, high = _load(builder, array, byte, VECTOR), _load(builder, array, builder.add(byte, _WORD(1)), VECTOR)
    up = _spread(builder, builder.sub(_WORD(8), shift), VECTOR)
    return builder.or_(builder.lshr(low, _spread(builder, shift, VECTOR)), builder.shl(high, up))


@_instruction(VECTOR)
def swapped(builder: Any, vector: Any, step: Any, low: Any) -> Any:
    """Exchange the bits under the mask `low` with those `step` places higher."""
    step, low = _spread(builder, step, VECTOR), _spread(builder, low, VECTOR)
    return builder.or_(builder.shl(builder.and_(vector, low), step), builder.and_(builder.lshr(vector, step), low))


@_instruction(_WORD)
def busy_words(builder: Any, vector: Any) -> Any:
    """A bit for each word that is not zero."""
    busy = builder.icmp_unsigned("!=", vector, VECTOR(None))
    if sys.byteorder == "big":
        busy = builder.shuffle_vector(busy, busy, _constants(32, [*range(7, -1, -1)]))
    return builder.zext(builder.bitcast(busy, ir.IntType(8)), _WORD)


@_instruction(None)
def transpose(builder: Any, array: Any) -> None:
    """Exchange bit j of word i with bit i of word j, in 64 words."""
    pointer = builder.bitcast(array, ir.VectorType(_WORD, 64).as_pointer())
    rows = builder.load(pointer, align=8)
    for half in (32, 16, 8, 4, 2, 1):
        order = [j for j in range(64) if not j & half] + [j for j in range(64) if j & half]
        upper, lower = (builder.shuffle_vector(rows, rows, _constants(32, order[j : j + 32])) for j in (0, 32))
        shift, low = _constants(64, [half] * 32), _constants(64, [sum(1 << j for j in order[:32])] * 32)
        swap = builder.and_(builder.xor(builder.lshr(upper, shift), lower), low)
        upper, lower = builder.xor(upper, builder.shl(swap, shift)), builder.xor(lower, swap)
        rows = builder.shuffle_vector(upper, lower, _constants(32, [order.index(j) for j in range(64)]))
    builder.store(rows, pointer, align=8)
