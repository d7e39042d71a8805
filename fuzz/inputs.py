"""Seeded inputs: text from the grammars, and damage to text, bytes and JSON."""

# ruff: noqa: SIM905

import copy
import re

from nimber.rules.functions import FUNCTIONS

NUMBERS = "0 1 2 3 5 8 13 007 100 1000 1_000 1e3 1e18 10^3 2**64-1 10^100+7 2*10^5 12.0 1.2E+11 -1 1,000 0x10".split()
EXTREMES = "9223372036854775808 4294967296 10^10^10 10**5000 1e999999999 0^0 1..10**18 1.5e1 -0".split()
WORDS = """
    for in if else where wins loses and or not True FOR In until once take lambda import None __import__ eval part v0
    fail read f_min n m k a b h S _ T nim wythoff kayles 0.77 -p --misere --start --heaps --arity from to sep=; #N/A
    -> .. ** // << >> <= == != default= repeat= ``` x.py:f .rule NaN 起点 取 个 八
""".split()
MARKS = [
    *"()[]{},;:.+-*/%^&|~<>=!#'\"\\_@$?` \t\n\r\0\x1a\x0c\x1f\x7f",
    *"→×−≤≠…，；（）８٨𝟖²⁹⁻ⁿ“”‘’·é½①İßſK\u00a0\u2009\u3000\ufeff\u2028\u0301\u202e\ud800😀",
    "\r\n",
]
VALUES = [None, True, False, 0, 1, -1, 2, 33, 64, 2**39, 2**63, 10**30, 1.5, float("nan"), "", "x", "\ud800", [], {}]
VALUES += [[0], [0, 0], [1, 1], [63, 63], [[]], [[0]], [2**39, 2**39], [0, 2**70], [0] * 70, {"m": "3"}, "proved"]

long_share = 0.003
"""How many repetitions are thousands long."""


def number(rng):
    return rng.choice(EXTREMES if rng.random() < 0.05 else NUMBERS) if rng.random() < 0.3 else str(rng.randrange(9))


def row(rng, width=None):
    text = rng.choice([" ", " ", ",", ", ", ";", "\t"]).join(number(rng) for _ in range(width or rng.randint(1, 4)))
    return rng.choice(["{}"] * 5 + ["({})", "[{}]", '"{}"', "{} # so"]).format(text)


def rows(rng, width=None):
    heads = ["", "", "", "a,b\n", "n m\n", "b;a;id\n", "Title\n\n", "h1,h2\n", "n,cap\n", "3\n", "from,to\n", "4 3\n"]
    return rng.choice(heads) + "".join(row(rng, width) + "\n" for _ in range(rng.randrange(5)))


def expression(rng, names, depth=3):
    """Mostly integers, with enough sequences and wrong types to reach the evaluator's errors."""
    if depth <= 0 or rng.random() < 0.25:
        if rng.random() < 0.02:
            return rng.choice(["10**18", "2**64", "10**5000", "True", "0x1f", "()", "[]"])
        return rng.choice(names) if rng.random() < 0.6 else str(rng.randrange(5))

    def inner():
        return expression(rng, names, depth - 1)

    match rng.randrange(12):
        case 0 | 1 | 2:
            return f"{inner()} {rng.choice('+ - - * // % ** & | << >>'.split())} {inner()}"
        case 3:
            return f"({inner()} {rng.choice('+ - * ^ == != < <= > >= and or'.split())} {inner()})"
        case 4:
            return f"({rng.choice(['-', '~', 'not ', '+'])}{inner()})"
        case 5:
            return f"({inner()} if {inner()} else {inner()})"
        case 6 | 7:
            name, function = rng.choice(list(FUNCTIONS.items()))
            count = rng.randint(function.least, min(function.most, 3))
            args = [sequence(rng, names, depth - 1) if rng.random() < 0.25 else inner() for _ in range(count)]
            args += [f"{function.keyword}={inner()}"] * (function.keyword is not None and rng.random() < 0.3)
            return f"{name}({'*' * (rng.random() < 0.1)}{', '.join(args)})"
        case 8:
            return f"{rng.choice(['sum', 'len', 'max', 'any'])}({sequence(rng, names, depth - 1)})"
        case 9:
            return f"({inner()} {rng.choice(['in', 'not in', '< 3 in'])} {values(rng, names, depth - 1)})"
        case 10:
            return f"{sequence(rng, names, depth - 1)}[{inner()}]"
    return sequence(rng, names, depth - 1) if rng.random() < 0.3 else f"({inner()} < {inner()} <= {inner()})"


def sequence(rng, names, depth):
    items = [expression(rng, names, depth - 1) for _ in range(rng.randint(1, 3))]
    match rng.randrange(7 if depth > 0 else 3):
        case 0:
            return f"({', '.join(items)},)"
        case 1:
            return f"[{', '.join(items)}]"
        case 2:
            return f"{rng.choice(['range', 'bits', 'digits', 'divisors', 'partitions', 'sort'])}({items[0]})"
        case 3:
            return f"(*{sequence(rng, names, depth - 1)}, {items[0]})"
        case 4:
            return f"{sequence(rng, names, depth - 1)}[{':'.join([*items[:2], ''])}]"
    body = f"{expression(rng, [*names, 'j'], depth - 1)} for j in {values(rng, names, depth - 1)}"
    return rng.choice(["[{}]", "({})", "tuple({})"]).format(body)


def values(rng, names, depth):
    if rng.random() < 0.6:
        return f"{expression(rng, names, 0)}..{expression(rng, names, depth)}"
    return sequence(rng, names, depth)


def rule(rng):
    head = rng.choice(["n", "n", "a, b", "*h", "n, *h"])
    names = re.findall(r"\w", head) + ["m"] * (rng.random() < 0.2)
    clauses = []
    for _ in range(rng.randint(1, 2)):
        scope, steps = list(names), ""
        for loop in ("k", "i, t")[: rng.choice([0, 1, 1, 1, 2])]:
            steps += f" for {loop} in {values(rng, scope, 1) if loop == 'k' else 'product((0, 1), repeat=2)'}"
            scope += loop.split(", ")
        steps += f" if {expression(rng, scope, 2)}" * (rng.random() < 0.3)
        first, second = (expression(rng, scope, rng.randint(1, 3)) for _ in "ab")
        one = {"n": first, "a, b": f"({first}, {second})"}.get(head, f"put((0, *h), 0, {first})")
        clauses.append(rng.choice([one, one, one, f"[{one}, {one}]", sequence(rng, scope, 2)]) + steps)
    clauses += [f"{rng.choice(['wins', 'loses'])} if {expression(rng, names, 2)}"] * (rng.random() < 0.15)
    where = f" where {expression(rng, names, 2)}" * (rng.random() < 0.15)
    return f"{head}{where} -> " + rng.choice(["; ", "\n"]).join(clauses)


def schema(rng):
    def field(name):
        count = f"[{rng.choice(['n', '2', number(rng)])}]" * (rng.random() < 0.25)
        return name + count + f"={number(rng)}..{rng.choice(['n', '1e9'])}" * (rng.random() < 0.25)

    body = rng.choice([" ", "; "]).join(map(field, ["n", "m", "_", "h"][: rng.randint(1, 4)]))
    forms = ["{}", "{}", "T: {}", "once: {}", "{} until 0", "c; ({})[c]", "({})[until 0]", "c; ({})[c] until 0"]
    return rng.choice(forms).format(body)


def damaged(rng, text):
    """`text` after a few edits, or none. Now and then a piece is repeated thousands of times."""
    for _ in range(rng.choice([0, 0, 1, 1, 1, 2, 3, 6])):
        pieces = re.findall(r"\w+|.", text, re.DOTALL) if rng.random() < 0.6 else list(text)
        at = rng.randint(0, len(pieces))
        stop = at + rng.choice([0, 1, 1, 2, 5])
        match rng.randrange(8):
            case 0:
                del pieces[at:stop]
            case 1 | 2:
                pieces[at:stop] = rng.choice(MARKS)
            case 3:
                pieces[at:stop] = rng.choice(["{}", " {} "]).format(rng.choice(WORDS))
            case 4:
                pieces[at:stop] = number(rng)
            case 5:
                pieces[at:stop] = "".join(pieces[at:stop]).swapcase()
            case 6:
                piece = ("".join(pieces[at:stop]) or rng.choice(MARKS))[:12]
                pieces.insert(
                    at, piece * (rng.choice([700, 5000, 40_000]) if rng.random() < long_share else rng.randint(1, 20))
                )
                if len(pieces[at]) > 600:
                    return "".join(pieces)
            case 7:
                pieces.insert(rng.randint(0, len(pieces)), "".join(pieces[at:stop]))
        text = "".join(pieces)
    return text


def damaged_bytes(rng, data):
    at = rng.randint(0, len(data))
    return data[:at] + rng.choice([b"", b"\0", rng.randbytes(2)]) + data[at + rng.choice([0, 1, 3, len(data)]) :]


def saved(rng, text):
    """`text` as a file might hold it."""
    encoding = rng.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030", "cp1252"])
    data = text.encode(encoding, "replace")
    return damaged_bytes(rng, data) if rng.random() < 0.1 else data


def damaged_json(rng, whole):
    """A copy of `whole` in which one value, at any depth, is changed or gone."""
    holder = whole = copy.deepcopy(whole)
    while True:
        key = rng.choice(list(holder)) if isinstance(holder, dict) else rng.randrange(len(holder))
        if not (isinstance(value := holder[key], dict | list) and value and rng.random() < 0.8):
            break
        holder = value
    if rng.random() < 0.1:
        del holder[key]
    elif isinstance(value, str) and rng.random() < 0.7:
        holder[key] = damaged(rng, value)
    else:
        holder[key] = rng.randrange(4) if isinstance(value, int) and rng.random() < 0.4 else rng.choice(VALUES)
    return whole


ALPHABETS = ["01", "ab", "+-", "()", ".#", "-<>", "0.7", "{},", "黑白"]
_TO_SEQUENCES = [
    *("reversed({s})", "sorted({s})", "sorted({s}, reverse={x})", "set({s})", "accumulate({s})", "gaps({s})"),
    *("running_max({s})", "running_min({s})"),
    *("remove({s}, 1)", "counts({s})", "{s}[1:]", "tuple(y for y in {s} if y != {x})", "[w for y in {s} let w = y]"),
    *("tuple(y for _, y in enumerate({s}))", "tuple(min(p) for p in zip({s}, {s}))", "runs({s})[0]"),
    *("tuple(p[1] for p in combinations({s}, 2))", "split({s}, {x})[-1]", "tuple(w for y in {s} let w = 6 // y)"),
]
_TO_NUMBERS = [
    *("count({s}, {x})", "find({s}, {x})", "leading({s}, {x})", "inversions({s})", "mex(*{s})", "bit_or(*{s})"),
    *("len({s})", "sum({s})", "{s}[0]", "max({s}, default=0)", "({x} in {s})", "({s} == {s})"),
]


def _sequence(rng, start, item):
    for _ in range(rng.randrange(3)):
        start = rng.choice(_TO_SEQUENCES).format(s=start, x=item)
    return start


def list_expression(rng, start, item):
    """A number that comes from the sequence `start`, of which `item` could be an item."""
    return rng.choice(_TO_NUMBERS).format(s=_sequence(rng, start, item), x=item)


def word_rule(rng):
    letters = rng.choice(ALPHABETS)
    letter = f'"{rng.choice(letters)}"'
    target = rng.choice(["t", f"s[:i] + {letter} * 2", "[s[:i], t]", "put(s, i, t)", "[*runs(t)]"])
    steps = f"for i in range(len(s)) let t = join({_sequence(rng, 's[i:]', letter)})"
    return f's of "{letters}" -> {target} {steps} if {list_expression(rng, "s", letter)}'
