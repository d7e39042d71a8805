"""Seeded random formulas and rules on a list `h` and a word `s`, in many spellings, right and wrong."""

from random import Random

_VIEWS = (
    *("{0}[1:]", "{0}[:-1]", "{0}[::2]", "{0}[1::2]", "{0}[::-1]", "{0}[::-2]", "{0}[-2::-2]", "{0}[1:-1]"),
    *("{0}[:2]", "{0}[-2:]", "{0}[2::3]", "{0}[3:0:-1]", "{0}[-1:-3:-1]", "{0}[len({0}) - 1:]", "{0}[:len({0}) - 2]"),
    *("tuple(reversed({0}))", "gaps({0})", "gaps((0, *{0}))", "(1, *{0})", "(*{0}, 2)", "({0} + (3, 0))"),
    *("tuple(sorted({0}))", "sort(*{0})", "put({0}, 0, 2)", "put({0}, -1, 0)", "remove({0}, 0)", "remove({0}, -2)"),
    *("tuple({item} for x in {0})", "tuple(x for x in {0} if {test})", "tuple({item} for x in {0} if {test})"),
    *("tuple(x + i for i, x in enumerate({0}))", "tuple(x for i, x in enumerate({0}, 1) if i % 2)"),
    *("tuple(y - x for x, y in zip({0}, {0}[1:]))", "tuple(x + y for x, y in zip({0}[::2], {0}[1::2]))"),
    *("tuple({0}[i] for i in range(0, len({0}), 2))", "tuple({0}[i - 1] for i in range(len({0})))"),
    *("tuple({0}[i] - ({0}[i - 1] if i else 0) for i in range(len({0}) - 1, -1, -2))", "running_max({0})"),
    *(
        "tuple(y for x in {0} for y in (x, 1))",
        "({0} if len({0}) % 2 else {0}[1:])",
        "tuple({0}[-1 - i] for i in 0..1)",
    ),
    *("tuple(y for x in {0} let y = x + 1)", "accumulate({0})", "tuple({0}[~i] for i in range(len({0})))"),
)
_ITEMS = ("x % 2", "x % 3", "x - 1", "x // 2", "min(x, 2)", "x + 1", "(1 if x > 1 else 0)", "x & 1", "(x and 2)")
_TESTS = ("x > 0", "x % 2", "x != 1", "x in (0, 2)", "1 <= x < 3", "not x", "x == max(h)", "x > min(h)", "x in 1..9")
_FOLDS = (
    *("len({0})", "sum({0})", "xor(*{0})", "bit_or(*{0})", "max({0}, default=0)", "min({0}, default=5)", "min({0})"),
    *("max({0})", "max(*{0})", "max(0, 1, *{0})", "count({0}, 1)", "find({0}, 0)", "leading({0}, 1)", "{0}[0]"),
    *("{0}[-1]", "{0}[2]", "any({0})", "all({0})", "(2 in {0})", "count({0}, max({0}))", "find({0}, min({0}))"),
    *("max((i for i, x in enumerate({0}) if x), default=-1)", "({0} == sort(*{0}))", "({0} == (1, 0))", "(not {0})"),
    *("sum(x == min({0}) for x in {0})", "automaton(((0, 1), (2, 0), (2, 1)), [x % 2 for x in {0}])"),
    "all(sum((x >> b) & 1 for x in {0}) % 3 == 0 for b in range(bit_length(max({0}, default=0))))",
    "any(xor(*[x // 2**b % 2 for x in {0}]) for b in range(8))",
)
_WORD_VIEWS = ("{0}[1:]", "{0}[:-1]", "{0}[::2]", "{0}[::-1]", '({0} + "a")', 'put({0}, 0, "b")', "join(sorted({0}))")
_WORD_FOLDS = (
    *("len(set({0}))", "max(counts({0}), default=0)", "len(runs({0}))", "xor(*counts({0}))"),
    *("len({0})", 'count({0}, "a")', 'find({0}, "b")', 'leading({0}, "a")', "inversions({0})", '("ab" in {0})'),
    *('({0}[:2] == "ba")', "({0}[:1] == {0}[-1:])", "({0}[0] < {0}[-1])", '("c" not in {0})'),
    *('sum(i for i, x in enumerate({0}) if x == "a")', "sum(x != y for x, y in zip({0}, {0}[1:]))"),
    *(
        'sum(count({0}[i:], "b") for i in range(len({0})) if {0}[i] <= "b")',
        "sum(x < y for x, y in combinations({0}, 2))",
    ),
    'sum({0}[i:i + 2] == "aa" for i in range(len({0})))',
)
_SHAPES = ("{0} == 0", "{0} % 2 == 0", "{0} % 2 == 1", "{0} % 3 == 0", "{0} <= 1", "{0} == {1}", "({0} + {1}) % 2 == 0")

_PLACES = ("range(len(h))", "1..len(h)-1", "range(len(h)-1)", "range(0, len(h), 2)", "range(len(h)-1, -1, -1)")
_GUARDS = (
    *(" if all(h[i] <= y for y in h if y)", " if any(y > h[i] for y in h)"),
    *("", "", "", " if h[i] == max(h)", " if h[i] % 2", " if i % 2 == 0", " if all(x == 0 for x in h[:i])"),
    *(
        " if h[i] > (h[i-1] if i > 0 else 0)",
        " if not any(h[i+1:])",
        " if h[i] > 1",
        " if h[i] >= h[i-1]",
        " if h[(i+1) % len(h)] < h[i]",
    ),
)
_NEW = (
    *(("v", " for v in 0..h[i]-1"), ("h[i]-k", " for k in 1..2"), ("h[i]-1", ""), ("h[i]-k", " for k in 1..h[i]")),
    *(
        ("h[i]//2", " if h[i] > 0"),
        ("0", " if h[i]"),
        ("v", " for v in range(h[i]-1, -1, -2)"),
        ("h[i]-k", " for k in (1, 3)"),
    ),
)
_TARGETS = (
    *("tuple(h[j] for j in range(len(h)) if j != i)", "tuple(x for j, x in enumerate(h) if j > i)"),
    *(
        "put(h, i, {0})",
        "put(h, i, {0})",
        "h[:i] + ({0},) + h[i+1:]",
        "(*h[:i], {0}, *h[i+1:])",
        "sort(*put(h, i, {0}))",
    ),
    *("tuple({0} if j == i else x for j, x in enumerate(h))", "tuple(x for x in put(h, i, {0}) if x > 0)"),
    *("h[:i] + h[i+1:] + ({0},)", "put(put(h, i, {0}), i-1, h[i-1] + h[i] - ({0}))", "h[:i] + ({0},)", "remove(h, i)"),
    *("(*h[:i], {0}, h[i]-1-({0}), *h[i+1:])", "put(h, i, {0})[::-1]", "put(put(h, i, {0}), (i-1) % len(h), 0)"),
)
_CLAUSES = (
    *("tuple(x-k for x in h) if h for k in 1..2", "h[1:] if h", "h[:-1] if len(h) > 1", "(*h[1:], h[0]-1) if h"),
    *("put(h, 0, v) if h for v in 0..h[0]-1", "put(h, -1, h[-1]-1) if h", "tuple(max(x-1, 0) for x in h) if any(h)"),
    "tuple(x-y for x, y in zip(h, d)) for d in product((0, 1), repeat=len(h)) if any(d)",
    "tuple(h[i] - (m >> i & 1) for i in range(len(h))) for m in 1..2**len(h)-1",
    "g for g in product(*[range(x+1) for x in h]) if g != h",
    "put(put(h, i, h[i]-1), j, h[j]-1) for j in range(len(h)) for i in range(j)",
    "put(put(h, i, h[i]+k), j, h[j]-k) for i, j in combinations(range(len(h)), 2) for k in 1..h[j]",
    "h[:i] + h[i+1:j] + h[j+1:] + (h[i]+h[j],) for i in range(len(h)) for j in i+1..len(h)-1",
    "tuple(x - (j <= i) for j, x in enumerate(h)) for i in range(len(h))",
    "h[:i] + h[i+2:] for i in range(len(h)-1) if h[i] == h[i+1]",
    "put(h, i, x-d) for i, x in enumerate(h) for d in divisors(x)",
    "tuple(x-k for x in h) if h for k in 1..min(h)",
)
_WORD_CLAUSES = (
    's[:i] + "{new}" + s[i+{size}:] for i in range(len(s)) if s[i:i+{size}] == "{old}"',
    's[:i-{size}] + "{new}" + s[i:] for i in {size}..len(s) if s[i-{size}:i] == "{old}"',
    's[{size}:] if s[:{size}] == "{old}"',
    's[:-1] if s and s[-1] != "{letter}"',
    'put(s, i, c) for i in range(len(s)) for c in "abc" if c < s[i]',
    'remove(s, i) for i in range(len(s)) if s[i] == "{letter}"',
    "s[:i] + s[i+1:] for i in 1..len(s)-2 if s[i-1] != s[i+1]",
    's[:i] for i, c in enumerate(s) if c == "{letter}"',
    'join(c for j, c in enumerate(s) if j != i) for i in range(len(s)) if "{letter}" in s[:i]',
)


def random_number(random: Random, *, word=False, depth=2):
    items = "s" if word else "h"
    for _ in range(random.randint(0, depth)):
        view = random.choice(_WORD_VIEWS if word else _VIEWS)
        items = view.format(items, item=random.choice(_ITEMS), test=random.choice(_TESTS))
    return random.choice(_WORD_FOLDS if word else _FOLDS).format(items)


def random_test(random: Random, *, word=False, depth=1):
    return random.choice(_SHAPES).format(*(random_number(random, word=word, depth=depth) for _ in range(2)))


def random_clause(random: Random, *, word=False):
    if word:
        old, new = ("".join(random.choices("ab", k=random.randint(least, 2))) for least in (1, 0))
        return random.choice(_WORD_CLAUSES).format(old=old, new=new, size=len(old), letter=random.choice("abc"))
    if random.random() < 0.35:
        return random.choice(_CLAUSES)
    new, loop = random.choice(_NEW)
    return f"{random.choice(_TARGETS).format(new)} for i in {random.choice(_PLACES)}{random.choice(_GUARDS)}{loop}"


def random_rule(random: Random, *, word=False):
    clauses = [random_clause(random, word=word) for _ in range(random.choice((1, 1, 1, 2)))]
    if random.random() < 0.12:
        clauses.append(f"{random.choice(('wins', 'loses'))} if {random_test(random, word=word, depth=0)}")
    wheres = ("len(s) >= 1", '"bb" not in s') if word else ("len(h) >= 1", "all(x > 0 for x in h)", "h == sort(*h)")
    where = f" where {random.choice(wheres)}" if random.random() < 0.2 else ""
    return ('s of "abc"' if word else "*h") + f"{where} -> " + "; ".join(clauses)
