"""The grammar of laws: one table, whose rows are formulas of the rule language with holes in them.

To teach the synthesiser something, add a row. Its text is all that it needs, and `tests/test_list_grammar.py` finds
it by itself. Among rows of one cost, the one that stands first is preferred, so plain spellings go first.

| kind | from | to |
|---|---|---|
| `view` | a list `h` | a list |
| `groups` | the position's own list `h` | several lists. A cheap view and fold of each makes a new list |
| `fold` | a list `h` | a number |
| `arithmetic` | numbers `a` and `b` | a number |
| `term` | numbers `a` and `b` of a fixed few | a number. These nest, and may have errors |
| `gathering` | a fixed few heaps `h`, in any order | a number. Those of cost 1 also take a term of each heap |
| `test` | numbers `a` and `b` | true or false. It may use only operators |
| `value` | a number `a` | a Grundy value |
| `symbol` | an item `x` | what an automaton reads for it |
| `shift`, `feature` | the size `a` of a piece | a term of its Grundy value |
| `blend` | the place `a` and the size `b` of a piece | one number that its Grundy value may depend on |

`m` and `k` stand for each number that is given beside the list: a leading number, a parameter, a constant of the
rule. `c` stands for each letter, and `letters` for the alphabet. A row must have no error on an empty list. One
that `batch.py` cannot run on arrays still works, but only on the position's own list.
"""

from __future__ import annotations

from functools import cache
from typing import Literal, NamedTuple

from nimber.rules.parser import parse_formula
from nimber.rules.tree import Expr, free_names, substitute

Kind = Literal[
    "view", "groups", "fold", "arithmetic", "term", "gathering", "test", "value", "symbol", "shift", "feature", "blend"
]
Items = Literal["numbers", "letters", "any"]

HOLES = ("h", "a", "b", "x", "m", "k", "c", "letters")


class Row(NamedTuple):
    """`takes` says what the items of `h` must be. A view that takes "any" gives the same, unless it `counts`."""

    kind: Kind
    cost: int
    text: str
    takes: Items = "numbers"
    counts: bool = False

    @property
    def formula(self) -> Expr:
        return _parsed(self.text)


class Production(NamedTuple):
    """A row with its letters filled in. `given` says which number stands for each of its other holes."""

    row: Row
    formula: Expr
    given: dict[str, Expr]

    @property
    def is_binary(self) -> bool:
        return "b" in free_names(self.formula)

    def applied(self, **operands: Expr) -> Expr:
        return substitute(self.formula, {**self.given, **operands})


@cache
def _parsed(text: str) -> Expr:
    return parse_formula(text, HOLES)


GRAMMAR = (
    # Order and place
    Row("view", 2, "sorted(h)"),
    Row("view", 2, "h[::2]", "any"),
    Row("view", 2, "h[1::2]", "any"),
    Row("view", 2, "h[::-2]", "any"),
    Row("view", 2, "h[::-1]", "any"),
    Row("view", 2, "h[1:]", "any"),
    Row("view", 2, "h[:-1]", "any"),
    Row("view", 3, "h[-2::-2]", "any"),
    Row("view", 3, "h[1:-1]", "any"),
    Row("view", 3, "h[:len(h) // 2]", "any"),
    Row("view", 3, "h[len(h) // 2:]", "any"),
    Row("view", 2, "h[:m]", "any"),
    Row("view", 3, "h[m:]", "any"),
    Row("view", 3, "h[:max(len(h) - m, 0)]", "any"),
    Row("view", 3, "h[:max(len(h) - m + 1, 0)]", "any"),
    # Equal items and neighbours
    Row("view", 2, "set(h)"),
    Row("view", 2, "counts(h)", "any", counts=True),
    Row("view", 3, "[len(run) for run in runs(h)]", "any", counts=True),
    Row("view", 3, "[run[0] for run in runs(h)]"),
    Row("view", 2, "gaps(h)"),
    Row("view", 2, "gaps((0, *h))"),
    Row("view", 3, "[x - 1 for x in gaps(h)]"),
    Row("view", 2, "[x - 1 for x in gaps((0, *h))]"),
    Row("view", 2, "[x - 1 for x in gaps((-1, *h))]"),
    Row("view", 3, "accumulate(h)"),
    Row("view", 3, "running_max(h)"),
    Row("view", 3, "running_min(h)"),
    Row("view", 3, "[len(block) for block in split(h, 0)]"),
    Row("view", 3, "[sum(block) for block in split(h, 0)]"),
    Row("view", 3, "[x == y for x, y in zip(h, h[1:])]", "any", counts=True),
    Row("view", 2, "[x < y for x, y in zip(h, h[1:])]"),
    Row("view", 3, "[x > y for x, y in zip(h, h[1:])]"),
    Row("view", 3, "[x != y for x, y in zip(h, h[::-1])]", "any", counts=True),
    Row("view", 3, "[abs(x - y) for x, y in zip(h[::2], h[1::2])]"),
    Row("view", 3, "[x + y for x, y in zip(h[::2], h[1::2])]"),
    # Each item by itself
    Row("view", 2, "[x % 2 for x in h]"),
    Row("view", 2, "[x - 1 for x in h]"),
    Row("view", 2, "[x // 2 for x in h]"),
    Row("view", 3, "[x % 3 for x in h]"),
    Row("view", 3, "[x % 4 for x in h]"),
    Row("view", 3, "[x + 1 for x in h]"),
    Row("view", 3, "[min(x, 2) for x in h]"),
    Row("view", 3, "[abs(x) for x in h]"),
    Row("view", 2, "[popcount(x) for x in h]"),
    Row("view", 3, "[bit_length(x) for x in h]"),
    Row("view", 3, "[valuation(x, 2) for x in h]"),
    Row("view", 3, "[x & -x for x in h]"),
    Row("view", 3, "[len(prime_factors(x)) for x in h]"),
    Row("view", 4, "[len(set(prime_factors(x))) for x in h]"),
    Row("view", 4, "[x >> valuation(x, 2) for x in h]"),
    # Each item with its place, the whole list, or a given number
    Row("view", 3, "[x - i for i, x in enumerate(h)]"),
    Row("view", 3, "[x + i for i, x in enumerate(h)]"),
    Row("view", 3, "[x * i for i, x in enumerate(h)]"),
    Row("view", 3, "[x - min(h, default=0) for x in h]"),
    Row("view", 3, "[x // max(gcd(*h), 1) for x in h]"),
    Row("view", 2, "[x % (m + 1) for x in h]"),
    Row("view", 2, "[x % max(m, 1) for x in h]"),
    Row("view", 2, "[x // max(m, 1) for x in h]"),
    Row("view", 3, "[x - m for x in h]"),
    Row("view", 3, "[min(x, m) for x in h]"),
    Row("view", 3, "[x % max(m + k, 1) for x in h]"),
    Row("view", 3, "[x % max(m + k, 1) // max(m, 1) for x in h]"),
    # Some of the items
    Row("view", 2, "[x for x in h if x > 0]"),
    Row("view", 2, "[x for x in h if x > 1]"),
    Row("view", 3, "[x for x in h if x % 2 == 1]"),
    Row("view", 3, "[x for x in h if x % 2 == 0]"),
    Row("view", 3, "[x for x in h if x < max(h, default=0)]"),
    Row("view", 3, "[x for x in h if x > min(h, default=0)]"),
    Row("view", 3, "[x for x in h if x >= m]"),
    Row("view", 3, "[x for x in h if x > m]"),
    Row("view", 3, "[i for i, x in enumerate(h) if x > 0]"),
    Row("view", 3, "[i for i, x in enumerate(h) if x == 0]"),
    Row("view", 3, "[i for i, x in enumerate(h) if x % 2 == 1]"),
    # From letters to numbers
    Row("view", 2, "[i for i, x in enumerate(h) if x == c]", "letters"),
    Row("view", 2, "[find(letters, x) for x in h]", "letters"),
    Row("view", 2, "[len(block) for block in split(h, c)]", "letters"),
    Row("view", 2, "[len(run) for run in runs(h) if run[0] == c]", "letters"),
    Row("view", 3, "[(1 if x == c else -1) for x in h]", "letters"),
    # Several lists at once
    Row("groups", 2, "[[(x >> b) & 1 for x in h] for b in range(bit_length(max(h, default=0)))]"),
    Row("groups", 3, "[[x // 3**b % 3 for x in h] for b in range(bit_length(max(h, default=0)))]"),
    Row("groups", 3, "[[x // 4**b % 4 for x in h] for b in range(bit_length(max(h, default=0)))]"),
    Row("groups", 3, "split(h, 0)"),
    # From a list to a number
    Row("fold", 1, "len(h)", "any"),
    Row("fold", 1, "sum(h)"),
    Row("fold", 1, "xor(*h)"),
    Row("fold", 1, "max(h, default=0)"),
    Row("fold", 1, "min(h, default=0)"),
    Row("fold", 1, "count(h, c)", "letters"),
    Row("fold", 2, "count(h, 1)"),
    Row("fold", 2, "count(h, 0)"),
    Row("fold", 2, "sum(h[:1])"),
    Row("fold", 2, "sum(h[-1:])"),
    Row("fold", 2, "len(set(h))", "any"),
    Row("fold", 2, "count(h, max(h, default=0))"),
    Row("fold", 2, "count(h, min(h, default=0))"),
    Row("fold", 2, "gcd(*h)"),
    Row("fold", 2, "bit_or(*h)"),
    Row("fold", 2, "mex(*h)"),
    Row("fold", 2, "find(h, 0)"),
    Row("fold", 2, "leading(h, 1)"),
    Row("fold", 2, "sum(x % 2 for x in h)"),
    Row("fold", 1, "h[:1] == c", "letters"),
    Row("fold", 1, "h[-1:] == c", "letters"),
    Row("fold", 2, "find(h, c)", "letters"),
    Row("fold", 2, "sum(h[i:i + 2] == c + c for i in range(len(h)))", "letters"),
    Row("fold", 3, "sum(h[i:i + 3] == c + c + c for i in range(len(h)))", "letters"),
    Row("fold", 2, "leading(h, c)", "letters"),
    Row("fold", 2, "h[:1] == h[-1:]", "any"),
    Row("fold", 2, "h == h[::-1]", "any"),
    Row("fold", 3, "leading(h, 0)"),
    Row("fold", 3, "count(h, 2)"),
    Row("fold", 3, "sum(x % 3 == 0 for x in h)"),
    Row("fold", 3, "sum(x % 3 == 1 for x in h)"),
    Row("fold", 3, "sum(x % 3 == 2 for x in h)"),
    Row("fold", 3, "count(h, m)"),
    Row("fold", 3, "count(h, xor(*h))"),
    Row("fold", 3, "find(h, min(h, default=0))"),
    Row("fold", 3, "find(h, max(h, default=0))"),
    Row("fold", 3, "sum(h[len(h) // 2:][:1])"),
    Row("fold", 3, "sum(h[::2]) - sum(h[1::2])"),
    Row("fold", 3, "inversions(h)", "any"),
    # One layer of arithmetic
    Row("arithmetic", 1, "a - b"),
    Row("arithmetic", 1, "a + b"),
    Row("arithmetic", 2, "min(a, b)"),
    Row("arithmetic", 2, "max(a, b)"),
    Row("arithmetic", 2, "abs(a - b)"),
    Row("arithmetic", 2, "a * b"),
    Row("arithmetic", 2, "xor(a, b)"),
    Row("arithmetic", 2, "a // max(b, 1)"),
    Row("arithmetic", 2, "a % max(b, 1)"),
    Row("arithmetic", 2, "a % max(b + 1, 1)"),
    Row("arithmetic", 3, "popcount(a)"),
    Row("arithmetic", 3, "valuation(a, 2)"),
    Row("arithmetic", 3, "bit_length(a)"),
    Row("arithmetic", 3, "a & -a"),
    # Terms of a fixed few numbers
    Row("term", 1, "a + b"),
    Row("term", 1, "a - b"),
    Row("term", 1, "a - 1"),
    Row("term", 1, "a + 1"),
    Row("term", 1, "2 * a"),
    Row("term", 1, "a // 2"),
    Row("term", 1, "a % 2"),
    Row("term", 2, "min(a, b)"),
    Row("term", 2, "max(a, b)"),
    Row("term", 2, "abs(a - b)"),
    Row("term", 2, "xor(a, b)"),
    Row("term", 2, "a % b"),
    Row("term", 2, "a // b"),
    Row("term", 2, "a | b"),
    Row("term", 2, "a & b"),
    Row("term", 2, "3 * a"),
    Row("term", 2, "a // 3"),
    Row("term", 2, "a % 3"),
    Row("term", 2, "a // 4"),
    Row("term", 2, "a % 4"),
    Row("term", 2, "valuation(a, 2)"),
    Row("term", 2, "popcount(a)"),
    Row("term", 2, "floor_phi(a)"),
    Row("term", 2, "lowest_fib(a)"),
    Row("term", 3, "a & -a"),
    Row("term", 3, "a * b"),
    Row("term", 3, "a * a"),
    Row("term", 3, "gcd(a, b)"),
    Row("term", 3, "a >> b"),
    Row("term", 3, "bit_length(a)"),
    Row("term", 3, "valuation(a, 3)"),
    Row("term", 3, "isqrt(a)"),
    Row("term", 3, "4 * a"),
    Row("term", 3, "5 * a"),
    Row("gathering", 1, "sum(h)"),
    Row("gathering", 1, "max(h)"),
    Row("gathering", 1, "min(h)"),
    Row("gathering", 1, "xor(*h)"),
    Row("gathering", 1, "bit_or(*h)"),
    Row("gathering", 2, "count(h, max(h))"),
    Row("gathering", 2, "count(h, min(h))"),
    Row("gathering", 2, "count(h, 0)"),
    Row("gathering", 2, "count(h, 1)"),
    Row("gathering", 2, "len(set(h))"),
    Row("gathering", 2, "gcd(*h)"),
    # Tests. The opposite of each comes free.
    Row("test", 1, "a == 0"),
    Row("test", 1, "a % 2 == 0"),
    Row("test", 1, "a <= 1"),
    Row("test", 1, "a == b"),
    Row("test", 1, "a < b"),
    Row("test", 2, "a == 1"),
    Row("test", 2, "a == 2"),
    Row("test", 2, "a <= 2"),
    Row("test", 2, "a <= 0"),
    Row("test", 2, "a < 0"),
    Row("test", 2, "a % 3 == 0"),
    Row("test", 2, "a % 4 == 0"),
    Row("test", 2, "2 * a <= b"),
    Row("test", 2, "2 * a < b"),
    Row("test", 2, "a == 3"),
    Row("test", 2, "a <= 3"),
    Row("test", 3, "a % 3 == 1"),
    Row("test", 3, "a % 3 == 2"),
    Row("test", 3, "a % 4 < 2"),
    Row("test", 3, "a % 4 == 1"),
    Row("test", 3, "a % 4 == 2"),
    Row("test", 3, "a % 4 == 3"),
    Row("test", 3, "(a + 1) % 4 < 2"),
    Row("test", 3, "a & (a - 1) == 0"),
    Row("test", 3, "2 * a == b"),
    # Grundy values
    Row("value", 0, "a"),
    Row("value", 1, "a % 2"),
    Row("value", 2, "a % 3"),
    Row("value", 2, "a % 4"),
    Row("value", 2, "a - 1"),
    Row("value", 2, "a + 1"),
    # Classes of items
    Row("symbol", 1, "find(letters, x)", "letters"),
    Row("symbol", 2, "x == c", "letters"),
    Row("symbol", 1, "x % 2"),
    Row("symbol", 1, "min(x, 1)"),
    Row("symbol", 2, "min(x, 2)"),
    Row("symbol", 2, "x % 3"),
    Row("symbol", 3, "min(x, 3)"),
    Row("symbol", 3, "min(x, 2 + x % 2)"),
    Row("symbol", 3, "x % 4"),
    # Terms of the value of a piece: a feature of a shift of a feature
    Row("shift", 0, "a"),
    Row("shift", 1, "a - 1"),
    Row("shift", 1, "a + 1"),
    Row("shift", 1, "a // 2"),
    Row("shift", 1, "a % 2"),
    Row("shift", 1, "2 * a"),
    Row("shift", 2, "a // 3"),
    Row("shift", 2, "a // 4"),
    Row("shift", 2, "a % 3"),
    Row("shift", 2, "min(a, 1)"),
    Row("shift", 2, "min(a, 2)"),
    Row("feature", 0, "a"),
    Row("feature", 2, "popcount(a)"),
    Row("feature", 2, "bit_length(a)"),
    Row("feature", 2, "valuation(a, 2)"),
    Row("feature", 2, "a & -a"),
    Row("feature", 2, "a >> valuation(a, 2)"),
    Row("feature", 2, "len(prime_factors(a))"),
    Row("feature", 3, "len(set(prime_factors(a)))"),
    Row("feature", 3, "len(prime_factors(a)) - valuation(a, 2)"),
    Row("feature", 3, "xor(*counts(prime_factors(a)))"),
    Row("feature", 3, "is_prime(a)"),
    Row("feature", 3, "isqrt(a)"),
    Row("feature", 3, "(isqrt(8 * a + 1) - 1) // 2"),
    Row("feature", 3, "valuation(a, 3)"),
    Row("feature", 3, "(1 << bit_length(a)) // 2"),
    Row("feature", 3, "xor(a, a // 2)"),
    Row("blend", 1, "a + b"),
    Row("blend", 1, "abs(a - b)"),
    Row("blend", 1, "min(a, b)"),
    Row("blend", 1, "max(a, b)"),
    Row("blend", 1, "xor(a, b)"),
    Row("blend", 2, "a | b"),
    Row("blend", 2, "a & b"),
    Row("blend", 2, "gcd(a, b)"),
    Row("blend", 2, "b // a"),
    Row("blend", 2, "b % a"),
)


def rows(kind: Kind) -> list[Row]:
    """The cheapest first."""
    return sorted((row for row in GRAMMAR if row.kind == kind), key=lambda row: row.cost)
