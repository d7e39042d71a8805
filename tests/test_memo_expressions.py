"""Every operator and function of the language, compiled, against the evaluator: its values, and its errors."""

import random

import numpy as np
import pytest
from list_texts import random_number
from support import seeds

from nimber.engines.memo import lists, numbers, sequences, state
from nimber.engines.memo.calls import Calls
from nimber.engines.memo.expressions import Expressions
from nimber.engines.memo.kinds import NUMBER, WORD, Kind, Unsupported, Value, is_word, places_of
from nimber.engines.memo.state import RuleFails, State
from nimber.engines.memo.writer import Writer
from nimber.engines.native import words
from nimber.engines.native.kernel import Kernel, source_of
from nimber.model.errors import InputError
from nimber.rules.evaluator import evaluate
from nimber.rules.functions import OPERATORS
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Op, walk

SCOPE = {
    "a": Value("a", NUMBER),
    "b": Value("b", NUMBER),
    "h": Value("h", Kind("tuple", NUMBER)),
    "s": Value("s", WORD),
}

ARITHMETIC = """
    a + b; a - b; a * b; a // b; a % b; a ** (b % 70 - 2); a << b % 70 - 2; a >> b; a & b; a | b; xor(a, b, 5); -a; ~a
    (a) ^ (b); abs(a); not a; a and b; a or b or 3; a < b <= 4; a == b; a != b > 1; a >= b; (a if b else 7); min(a, b)
    max(a, b, 3); gcd(a, b); gcd(a); isqrt(a); popcount(a); bit_length(a); bits(a); digits(a); valuation(a, b)
    floor_phi(a); lowest_fib(a); bit_or(a, b); a in 2..b; a not in b..5
"""
SMALL = """
    divisors(a * 12); is_prime(a * a + b); prime_factors(a * 30); tuple(partitions(a)); tuple(range(a)); h * b; b * s
    tuple(range(a, b, a - 3)); len(range(a, b)); range(a, 9)[b]; tuple(x for x in a..b); a in range(0, 9, 2); [a] * b
"""
LISTS = """
    h[a]; h[a:b]; h[a:]; h[:b]; h[::b]; h[a:b:-1]; h[a::b]; h[:a:b]; h + h[1:]; h[:1] + h; (a, *h, b, *h); [*h, a]
    put(h, a, b); remove(h, a); sort(*h); sort(a, b); sorted(h, reverse=a); sum(h); sum(h, a); len(h); min(h); max(*h)
    max(h, default=a); min(a, *h); xor(*h); gcd(*h); bit_or(*h); mex(*h); mex(a, b); any(h); all(x > a for x in h)
    any([6 // x for x in h]); any(6 // x for x in h); a in h; h == (a, b); h < h[::-1]; (h or (a,)); (h and h[1:])
    reversed(h); accumulate(h); running_max(h); running_min(h); set(h); counts(h); count(h, a); find(h, a); gaps(h)
    leading(h, a); runs(h); split(h, a); rotations(h); inversions(h); zip(h, h[1:]); enumerate(h, start=a); tuple()
    tuple(combinations(h, a)); tuple(product(h, (a, b))); tuple(product(*[range(x) for x in h[:3]])); zip(*runs(h))
    tuple(product(h[:2], repeat=a % 5 - 1)); automaton(((1, 0, 1), (0, 1, 0)), h); sorted(runs(h)); max(split(h, 0))
    tuple(x * y for x, y in zip(h, h[1:]) if x); tuple(sum(sort(*h[:i])) for i in range(len(h))); (a, b) in zip(h, h)
    [y for x in h let y = (x, a) if y > (1, 1)]; tuple(y for x, y in runs(h)); set(runs(h)); sort(*(h * 9), a)
    tuple(put(g, 0, 9) + sort(*g) + g for i in 0..1 let g = put(h, i, 7)); put(put(h, a, 5), b, 6) + h
    tuple(x for r in rotations(h) for x in r[1:] if x in sort(*r[:2])); tuple(x for x in bits(a) for y in h)
"""
WORDS = """
    s[a]; s[a:b]; s[::-1]; s + "b"; s[0] + s; put(s, a, "c"); put(s, a, "ab"); put(s, a, ""); remove(s, a); "ab" in s
    s[:a] in s; s[a] in "ab"; s < "b"; s[a] <= s[b]; s[a] == s[b:]; find(s, "a"); find(s, s[a:]); count(s, "aa")
    count(s, "b"); count(s, ""); split(s, "a"); split(s, "ab"); split(s, s[:a]); runs(s); join(sorted(s)); set(s)
    join(r * 2 for r in runs(s)); leading(s, "a"); leading(s, "ab"); rotations(s); min(s); max(runs(s)); counts(s)
    tuple(c for c in s if c != "a"); tuple(i for i, c in enumerate(s) if c == "b"); (a, s)[1]; ("a" if a else "bc")
    tuple(combinations(s, 2)); zip(h, s); (s or "z"); inversions(s); running_max(s); s in runs(s); len(s[a])
"""
GROUPS = {"arithmetic": ARITHMETIC, "small": SMALL, "lists": LISTS, "words": WORDS}


def parsed(text):
    return parse_formula(text, SCOPE, word="s")


def texts_of(group):
    return [text.strip() for line in group.strip().splitlines() for text in line.split(";")]


def read(items, letters, word, kind):
    if kind == NUMBER:
        return word
    cells = items[word >> 32 :][: word & sequences.LENGTH_BITS].tolist()
    if is_word(kind):
        return "".join(letters[cell >> 32] for cell in cells)
    found = [read(items, letters, *pair) for pair in zip(cells, places_of(kind, len(cells)), strict=True)]
    return found if kind.form == "list" else tuple(found)


def compiled(texts):
    """A function of a text's number and a point, from one kernel for all."""
    writer = Writer("abcz")
    code = Expressions(writer, Calls(None))
    values = [code.value(parsed(text), SCOPE) for text in texts]
    cases = [f" if case == {case}:\n  return {value.code}" for case, value in enumerate(values)]
    library = source_of(words, state, sequences, numbers, lists)
    kernel = Kernel("\n".join([library, *writer.functions, "def kernel(state, case, a, b, h, s):", *cases]))

    def value_at(case, a, b, h, s):
        given, start = [*writer.items, *h, *writer.word_items(s)], len(writer.items)
        items, unused = np.array(given + [0] * 20_000, np.int64), np.zeros(5000, np.int64)
        record = State(
            items, unused, np.array(writer.constants, np.int64), *[unused] * 7, top=len(given), last_step=10**7
        )
        word = kernel(record, case, a, b, start << 32 | len(h), start + len(h) << 32 | len(s))
        return read(items, writer.letters, word, values[case].kind)

    return value_at


def hold_to_the_evaluator(texts, rng, *, huge=False):
    value_at = compiled(texts)
    edges = [2**31, 2**32 + 1, -(2**32), 2**62, words.MOST, ~words.MOST, 3037000499**2] if huge else []
    for case, text in enumerate(texts):
        function = evaluate(parsed(text), ["a", "b", "h"], "s", word=True)
        for _ in range(150):
            a, b = (rng.choice([*range(-3, 8), *edges]) for _ in range(2))
            point = (
                a,
                b,
                tuple(rng.choices(range(4), k=rng.randint(0, 6))),
                "".join(rng.choices("aabc", k=rng.randint(0, 6))),
            )
            try:
                expected = function(point)
            except InputError:
                expected = RuleFails
            try:
                found = value_at(case, *point)
            except RuleFails:
                found = RuleFails
            except words.Overflow:
                assert max(abs(a), abs(b)) > 2**30 or expected is RuleFails or abs(expected) >= 2**62, (text, point)
                continue
            assert found == expected, (text, point)


@pytest.mark.parametrize("name", GROUPS)
def test_a_compiled_expression_has_the_value_or_the_error_of_the_evaluator(name):
    hold_to_the_evaluator(texts_of(GROUPS[name]), random.Random(1), huge=name == "arithmetic")


def test_every_operator_is_among_them():
    nodes = [node for group in GROUPS.values() for text in texts_of(group) for node in walk(parsed(text))]
    assert {sign for node in nodes if isinstance(node, Op) for sign in node.op.split(",")} >= OPERATORS.keys()


@pytest.mark.parametrize("seed", seeds(6, always=1))
def test_random_expressions(seed):
    rng = random.Random(seed)
    hold_to_the_evaluator([random_number(rng, word=turn % 4 == 0) for turn in range(40)], rng)


@pytest.mark.parametrize(
    "text",
    [
        "[h] == (h,)",
        "h + [a]",
        "range(a) == h",
        "tuple(s) == s",
        "sum(x + y for g in ((z for z in h),) for x in g for y in g)",
        "len(combinations(h, 2))",
        "(h if a else b)",
        "a + 2**62 * 0 + 99999999999999999999",
    ],
)
def test_what_has_no_one_kind_is_left_to_the_evaluator(text):
    with pytest.raises(Unsupported):
        Expressions(Writer("abc"), Calls(None)).value(parsed(text), SCOPE)
