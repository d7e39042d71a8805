import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import random_rule

import nimber
from nimber.model.errors import LimitError, RuleError
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import flat_expr, flat_rule
from nimber.rules.parser import parse_formula
from nimber.rules.printer import expr_text


def value(text, **names):
    return evaluate(parse_formula(text, names), list(names))(tuple(names.values()))


def results(rule, *part, **options):
    return list(nimber.game(rule, **options)._rules.moves(part))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-7 // 2, -7 % 3, 7 % -3, -2**2, 2**3**2, ~5, +3", (-4, 2, -2, -4, 512, -6, 3)),
        ("1 < 2 < 2, 0 or 5, 2 and 0, not 1 == 2, 3 in 1..1+2, 4 not in 1..3", (False, 5, 0, True, True, True)),
        ("(1, 2, 3)[::-1], (1, 2, 3)[-1], (*(1, 2), 3), [1] * 2, ()", ((3, 2, 1), 3, (1, 2, 3), [1, 1], ())),
        ("[x * y for x in 1..2 for y in (1, 5) if x != y]", [5, 2, 10]),
        ("min((), default=7), max(x for x in 1..3), sum(range(4)), len(range(10**30))", (7, 3, 6, 10**30)),
        ("tuple(product((0, 1), repeat=2))", ((0, 0), (0, 1), (1, 0), (1, 1))),
        ("xor(1, 2, 4), sort(3, 1, 2), put((1, 2), 0, 9), gcd(12, 18), isqrt(15)", (7, (1, 2, 3), (9, 2), 6, 3)),
        ("popcount(7), bit_length(8), bits(10), digits(120), digits(0)", (3, 4, (1, 3), (1, 2, 0), (0,))),
        ("divisors(12), divisors(1), divisors(0), divisors(49)", ((1, 2, 3, 4, 6, 12), (1,), (), (1, 7, 49))),
        ("is_prime(1), is_prime(2**61 - 1), is_prime(3215031751)", (False, True, False)),
        ("tuple(partitions(4)), len(partitions(10))", (((4,), (3, 1), (2, 2), (2, 1, 1), (1, 1, 1, 1)), 42)),
        ("valuation(48, 2), valuation(0, 2), floor_phi(233), lowest_fib(83), lowest_fib(0)", (4, 0, 377, 2, 0)),
    ],
)
def test_expressions(text, expected):
    assert value(f"({text})") == expected


_atoms = st.sampled_from(["a", "b", "0", "1", "2", "7"])
_signs = st.sampled_from(["+", "-", "*", "//", "%", "&", "|", ">>", "<", "<=", "==", "!=", "and", "or"])
_expressions = st.recursive(
    _atoms,
    lambda inner: st.one_of(
        st.tuples(inner, _signs, inner).map(" ".join),
        st.tuples(st.sampled_from(["({})", "-{}", "~{}", "(not {})", "abs({})", "({})**2"]), inner).map(
            lambda pair: pair[0].format(pair[1])
        ),
        st.tuples(
            st.sampled_from(["({} if {} else {})", "min({}, {}, {})", "({} in ({}, {}))"]), inner, inner, inner
        ).map(lambda four: four[0].format(*four[1:])),
    ),
    max_leaves=10,
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(_expressions, st.integers(-9, 9), st.integers(-9, 9))
def test_parsed_printed_and_flat_forms_mean_what_python_means(text, a, b):
    tree = parse_formula(text, "ab")
    forms = [tree, parse_formula(expr_text(tree), "ab"), flat_expr(tree) or tree]
    try:
        expected = eval(text, {"a": a, "b": b})
    except (ZeroDivisionError, ValueError):
        for form in forms:
            with pytest.raises(nimber.InputError):
                evaluate(form, "ab")((a, b))
    else:
        assert [evaluate(form, "ab")((a, b)) for form in forms] == [expected] * 3


@pytest.mark.parametrize(
    ("rule", "column", "words"),
    [
        ("n -> n/2", 7, "//"),
        ("n -> n-2^k for k in 0..3", 9, "**"),
        ("n -> n-k^2 for k in 0..3", 9, "xor("),
        ("n -> n^m", 7, "ambiguous"),
        ("a, b -> (a-1^b, b)", 13, "ambiguous"),
        ("n -> n-2k for k in 1..3", 8, "2*k"),
        ("n -> n-1.5", 8, "floats"),
        ("n -> n.real", 7, "attributes"),
        ("*h -> h[1:] if h.count(1)", 17, "count(h, x)"),
        ("s of '01' -> s[1:] if int(s[0])", 23, "the value of a digit"),
        ("*a, *b -> a", 3, "the list comes last"),
        ("s of 'a-z' -> s[1:]", 7, "no ranges"),
        ("n -> 'a'", 6, "strings"),
        ("n -> (lambda: 1)()", 7, "lambda"),
        ("n -> __import__(1)", 6, "unknown function"),
        ("n -> isqr(n)", 6, "isqrt"),
        ("n -> isqrt(n, 2)", 6, "1 argument"),
        ("n -> n-k for k in 1..2; n-2*k", 29, "loop"),
        ("n -> n-1 if n = 2", 15, "=="),
        ("n -> n-1 if n > 2 else 0", 19, "brackets"),
        ("n -> n-1, n-2", 9, "';'"),
        ("n -> (n-1", 6, "never closed"),
        ("n -> n-k for k in {1, 2}", 19, "tuple"),
        ("a, b -> a-1", 9, "has 1 coordinate"),
        ("n -> (n-1, 1)", 6, "square brackets"),
        ("*h -> [x-1 for x in h]", 7, "tuple(...)"),
        ("n, n -> (n, n)", 4, "twice"),
        ("n ->", 5, "expected"),
        ("{1,0}", 4, "from 1"),
        ("n -> " + "(" * 50 + "n" + ")" * 50, 46, "limit"),
    ],
)
def test_a_faulty_rule_is_refused_at_its_column(rule, column, words):
    with pytest.raises(RuleError) as caught:
        nimber.game(rule)
    assert (caught.value.column, words in str(caught.value)) == (column, True), str(caught.value)


def test_xor_is_allowed_between_coordinates_and_brackets():
    assert results("a, b -> (a ^ b, (a-1) ^ (b-1))", 3, 5) == [((6, 6),)]


def test_a_new_line_ends_a_clause_only_outside_brackets():
    assert results("# two moves\nn ->\n  n-1  # one\n  (n -\n 2)\n", 5) == [((4,),), ((3,),)]


def test_negative_and_excluded_targets_are_not_moves():
    assert results("n where n != 2 -> n-k for k in 1..9; [1, n-9]", 3) == [((1,),), ((0,),)]


def test_a_loop_may_hide_a_coordinate_in_its_own_clause():
    assert results("n -> n for n in -1..n-2; n-1", 2) == [((0,),), ((1,),)]


def test_a_test_used_as_a_coordinate_is_a_number():
    assert str(nimber.solve(nimber.game("n -> n > 5 if n > 1")(3)).move) == "0"


@pytest.mark.parametrize("target", ["6 // (n-3)", "2**(n-4)", "1 << (n-4)", "8 >> (n-4)", "isqrt(n-4)", "gcd(n-4, 2)"])
def test_a_domain_error_names_the_position_in_every_engine(target):
    game = nimber.game(f"n -> 0 if n > 0; min({target}, n-1) if n == 3")
    for work in (
        lambda: nimber.solve(game(3)),
        lambda: nimber.table(game, 5),
        lambda: nimber.table(game, 5, grundy=True),
    ):
        with pytest.raises(nimber.InputError, match="position 3"):
            work()


def test_an_unused_value_still_raises_its_error():
    with pytest.raises(nimber.InputError, match="position 0"):
        nimber.table(nimber.game("n -> n-1 for x in (1 // n,)"), 3)


def test_parameters():
    assert results("n -> n-k for k in S", 5, params={"S": 2}) == [((3,),)]
    assert results("n -> n-k for k in S", 5, params={"S": {4, 1}}) == [((4,),), ((1,),)]
    assert nimber.game("n where hi >= 1 -> n-k for k in lo..hi")._rules.parameters == ("hi", "lo")
    with pytest.raises(nimber.InputError, match="q is not used"):
        nimber.game("bash", params={"m": 1, "q": 2})
    with pytest.raises(nimber.InputError, match="m has no value"):
        nimber.game("bash")(4)


@pytest.mark.parametrize("target", ["2**2**n", "len([0] * 10**12)", "1 << 10**n", "len(tuple(range(10**18)))"])
def test_runaway_values_are_refused(target):
    with pytest.raises(LimitError):
        nimber.solve(nimber.game(f"n -> {target}")(40))


@pytest.mark.parametrize("clause", ["0 for k in 1..10**18 if k*k < 0", "sum(range(10**18))", "len(partitions(10**4))"])
def test_endless_loops_stop_at_the_budget(clause):
    with pytest.raises(nimber.UndecidedError, match="--timeout"):
        nimber.solve(nimber.game(f"n -> {clause}")(1), timeout=0.1)


SHAPED = [
    "a, b, c -> sort(a-k*x, b-k*y, c-k*z) for x, y, z in product((0, 1), repeat=3) if x+y+z for k in 1..max(a, b, c)",
    "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1 if v not in h",
    "n, *s -> (n-k, *s) for k in s if any(x > 1 for x in s) and sum(x for x in s if x < n)",
    "a, b, c -> (a-d, b, c) for d in divisors(a); (a, b-(1 << i), c) for i in bits(b); "
    "(a, b, k) for k in range(c, -1, -2)",
]


@pytest.mark.parametrize("rule", SHAPED + [random_rule(random.Random(seed)) for seed in range(30)])
def test_the_flat_form_has_the_same_moves(rule):
    rules = nimber.game(rule)._rules
    flat = flat_rule(rules, 3 if rules.rest else None)

    def moves(clause, steps, scope):
        def get(expr):
            return evaluate(expr, list(scope))(tuple(scope.values()))

        if not steps:
            yield tuple(tuple(map(get, part)) for part in clause.parts)
        elif hasattr(steps[0], "test"):
            yield from moves(clause, steps[1:], scope) if get(steps[0].test) else ()
        else:
            for k in range(get(steps[0].low), get(steps[0].high) + 1):
                yield from moves(clause, steps[1:], scope | {steps[0].name: k})

    rng = random.Random(0)
    for cell in rng.sample(list(product(range(7), repeat=len(flat.names))), 5):
        if rules.fault(cell) is None:
            scope = dict(zip(flat.names, cell, strict=True))
            found = {result for clause in flat.clauses for result in moves(clause, clause.steps, scope)}
            assert {r for r in found if not any(map(rules.fault, r))} == set(rules.moves(cell))
