"""The one table of the language's operators and functions.

The parser, the evaluator, constant folding, the interval analysis and the printers all read it. A new function is
one row here. If it has `bounds`, it also needs a helper in `code_printer.py` and in `export/cpp_parts.py`.
"""

import math
import operator
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from nimber.arith import golden, intervals
from nimber.arith.decimal import to_decimal
from nimber.arith.intervals import Interval, hull, rising, truth, up_to
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
from nimber.rules import guarded, sequences

_ANY = sys.maxsize


class Operator(NamedTuple):
    """`call` gives the value. It takes from `least` to `most` arguments, and `keyword`."""

    call: Callable[..., Any]
    least: int = 1
    most: int = 1
    bounds: Callable[..., Interval] | None = None
    """Its interval, from those of its arguments. Only an operator that has one can stand in a flat rule."""
    floors: tuple[int | None, ...] = ()
    """The domain: for each argument, the value below which it is an error."""
    divides: bool = False
    """Whether a last argument of 0 is an error."""
    ceiling: int | None = None
    """The largest last argument that 64-bit kernels take."""
    rank: int = 0
    """How deeply sequences nest in its value."""
    keyword: str | None = None
    helper: str | None = None
    """The name of the function that stands for it in a language whose own sign means something else."""

    @property
    def count_text(self) -> str:
        if self.most == _ANY:
            return phrase("at least {count} argument", count=self.least)
        count = str(self.most)
        if self.least != self.most:
            count = phrase("{least} to {most}", least=self.least, most=self.most)
        return phrase("{count} argument", count=count) if self.most == 1 else phrase("{count} arguments", count=count)


_SIGNS = {
    "+": Operator(operator.add, 2, 2, rising(operator.add), helper="add"),
    "-": Operator(operator.sub, 2, 2, intervals.difference, helper="sub"),
    "*": Operator(guarded.multiply, 2, 2, intervals.product, helper="mul"),
    "//": Operator(operator.floordiv, 2, 2, intervals.quotient, divides=True, helper="floor_div"),
    "%": Operator(operator.mod, 2, 2, intervals.remainder, divides=True, helper="floor_mod"),
    "**": Operator(guarded.power, 2, 2, intervals.power, floors=(None, 0), ceiling=62, helper="power"),
    "<<": Operator(guarded.shift_left, 2, 2, intervals.shift_left, floors=(None, 0), ceiling=62, helper="shift_left"),
    ">>": Operator(operator.rshift, 2, 2, lambda a, _: hull(a, (0, 0)), floors=(None, 0), helper="shift_right"),
    "&": Operator(operator.and_, 2, 2, intervals.masked),
    "|": Operator(operator.or_, 2, 2, intervals.bitwise),
    "^": Operator(operator.xor, 2, 2, intervals.bitwise),
    "neg": Operator(operator.neg, 1, 1, lambda a: (-a[1], -a[0])),
    "~": Operator(operator.invert, 1, 1, lambda a: (~a[1], ~a[0])),
    "==": Operator(operator.eq, 2, 2, truth),
    "!=": Operator(operator.ne, 2, 2, truth),
    "<": Operator(operator.lt, 2, 2, truth),
    "<=": Operator(operator.le, 2, 2, truth),
    ">": Operator(operator.gt, 2, 2, truth),
    ">=": Operator(operator.ge, 2, 2, truth),
    "not": Operator(operator.not_, 1, 1, truth),
    "and": Operator(lambda *values: reduce(lambda a, b: a and b, values), 2, _ANY, hull),
    "or": Operator(lambda *values: reduce(lambda a, b: a or b, values), 2, _ANY, hull),
    "if": Operator(lambda test, a, b: a if test else b, 3, 3, lambda _, a, b: hull(a, b)),
}
_FUNCTIONS = {
    "min": Operator(guarded.extreme(min), 1, _ANY, rising(min), keyword="default"),
    "max": Operator(guarded.extreme(max), 1, _ANY, rising(max), keyword="default"),
    "abs": Operator(abs, 1, 1, intervals.absolute),
    "sum": Operator(lambda values, start=0: reduce(guarded.add, guarded.each(values), start), 1, 2),
    "len": Operator(guarded.length),
    "any": Operator(lambda values: any(guarded.each(values))),
    "all": Operator(lambda values: all(guarded.each(values))),
    "range": Operator(range, 1, 3, rank=1),
    "tuple": Operator(guarded.collect, 0, 1, rank=1),
    "product": Operator(guarded.product, 0, _ANY, rank=2, keyword="repeat"),
    "xor": Operator(lambda *values: reduce(operator.xor, values, 0), 0, _ANY),
    "sort": Operator(lambda *values: tuple(sorted(values)), 0, _ANY, rank=1),
    "put": Operator(guarded.put, 3, 3, rank=1),
    "gcd": Operator(math.gcd, 0, _ANY, up_to(max), floors=(0, 0)),
    "isqrt": Operator(math.isqrt, 1, 1, up_to(math.isqrt), floors=(0,)),
    "popcount": Operator(int.bit_count, 1, 1, up_to(int.bit_length), floors=(0,)),
    "bit_length": Operator(int.bit_length, 1, 1, up_to(int.bit_length), floors=(0,)),
    "bits": Operator(lambda m: tuple(i for i, b in enumerate(format(m, "b")[::-1]) if b == "1"), floors=(0,), rank=1),
    "digits": Operator(lambda n: tuple(map(int, to_decimal(n))), floors=(0,), rank=1),
    "divisors": Operator(guarded.divisors, floors=(0,), rank=1),
    "is_prime": Operator(guarded.is_prime, 1, 1, truth, floors=(0,), ceiling=2**40 - 1),
    "partitions": Operator(guarded.Partitions, floors=(0,), rank=2),
    "valuation": Operator(guarded.valuation, 2, 2, up_to(lambda n, _: n.bit_length()), floors=(0, 2)),
    "floor_phi": Operator(golden.floor_phi, 1, 1, up_to(lambda k: 2 * k), floors=(0,), ceiling=math.isqrt(2**62 // 5)),
    "lowest_fib": Operator(guarded.lowest_fib, 1, 1, up_to(lambda n: n), floors=(0,)),
}

LIST_FUNCTIONS = {
    "zip": Operator(sequences.zipped, 1, _ANY, rank=2),
    "enumerate": Operator(sequences.enumerated, 1, 2, rank=2, keyword="start"),
    "reversed": Operator(sequences.backwards, rank=1),
    "sorted": Operator(sequences.in_order, rank=1, keyword="reverse"),
    "combinations": Operator(sequences.combinations, 2, 2, rank=2),
    "rotations": Operator(sequences.rotations, rank=2),
    "accumulate": Operator(sequences.accumulate, rank=1),
    "running_max": Operator(sequences.running_max, rank=1),
    "running_min": Operator(sequences.running_min, rank=1),
    "set": Operator(sequences.distinct, 0, 1, rank=1),
    "count": Operator(sequences.count, 2, 2),
    "counts": Operator(sequences.counts, rank=1),
    "find": Operator(sequences.find, 2, 2),
    "leading": Operator(sequences.leading, 2, 2),
    "remove": Operator(sequences.remove, 2, 2, rank=1),
    "gaps": Operator(sequences.gaps, rank=1),
    "runs": Operator(sequences.runs, rank=2),
    "split": Operator(sequences.split, 2, 2, rank=2),
    "join": Operator(sequences.join, rank=1),
    "inversions": Operator(sequences.inversions),
    "mex": Operator(sequences.mex, 0, _ANY),
    "bit_or": Operator(sequences.bit_or, 0, _ANY),
    "automaton": Operator(sequences.automaton, 2, 2),
    "prime_factors": Operator(sequences.prime_factors, floors=(0,), rank=1),
}
"""Their names are ordinary words, so nothing may keep a coordinate, a loop or a parameter from having one."""

_FUNCTIONS |= LIST_FUNCTIONS

KEYWORD_ARGUMENTS = frozenset(f"{row.keyword}=" for row in _FUNCTIONS.values() if row.keyword)
"""The operators that stand for them in a tree."""

NATURAL_ARGUMENTS = frozenset(name for name, row in _FUNCTIONS.items() if row.floors)
"""The functions for which a negative argument is an error."""

FUNCTIONS = {
    name: row._replace(call=guarded.natural(name, row.call)) if row.floors else row for name, row in _FUNCTIONS.items()
}
"""What rule text may call by name."""

OPERATORS = _SIGNS | FUNCTIONS

SHAPE_FUNCTIONS = {
    "at": Operator(Shape.at, 2, 2),
    "neighbours": Operator(Shape.neighbours, rank=1),
    "parent": Operator(Shape.parent),
    "children": Operator(Shape.children, rank=1),
    "depth": Operator(Shape.depth),
    "subtree": Operator(Shape.subtree, rank=1),
    "ancestors": Operator(Shape.ancestors, rank=1),
}
"""What a rule on a shape may call too. Each `call` takes the shape first, so these are not among `OPERATORS`."""
