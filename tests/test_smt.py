"""The z3 prover: laws that it must prove, near misses that it must not, and plain search as the judge."""

import random
import signal
import threading
from functools import partial
from itertools import islice, product

import pytest
import z3
from support import BruteForce, random_rule

import nimber
from nimber.model.budget import Budget, OutOfWork, within
from nimber.model.errors import UndecidedError
from nimber.proof.smt import ends, proves, results
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import flat_expr, flatten
from nimber.rules.parser import parse_formula, parse_rule
from nimber.rules.tree import Name, Num, Op, parameters

BASH = "n -> n-k for k in 1..m"
RANGE = "n where 1 <= lo <= hi -> n-k for k in lo..hi"
RACE = "n -> n+k for k in 1..m; wins if n >= t"
TWO_HEAPS = "a, b -> (a-k, b) for k in 1..m; (a, b-k) for k in 1..m"
BASHES = [
    BASH,
    "n -> n-k for k in 1..n if k <= m",
    "n -> v for v in n-m..n-1",
    "n -> n-k for k in 1..min(n, m)",
    "n -> n-1-k for k in range(m)",
]
LAWS = [
    *((rule, "n % (m+1) == 0", "") for rule in BASHES),
    *((rule, "n % (m+1) == 1", "misere") for rule in BASHES),
    *((rule, "n % (m+1)", "grundy") for rule in BASHES),
    ("pile -> pile-take for take in 1..most", "not pile % (1+most)", ""),
    (RANGE, "n % (lo+hi) < lo", ""),
    ("n where 1 <= lo <= hi -> v for v in n-hi..n-lo", "n % (lo+hi) < lo", ""),
    ("n where 1 <= lo <= hi -> n-k for k in 1..n if lo <= k <= hi", "n % (lo+hi) < lo", ""),
    (RANGE, "n % (lo+hi) // lo", "grundy"),
    (RANGE, "n % (lo+hi) >= lo and n % (lo+hi) < 2*lo", "misere"),
    (RACE, "n >= t or (t-n) % (m+1) == 0", ""),
    ("n where n <= t -> n+k for k in 1..m", "(t-n) % (m+1) == 0", ""),
    ("n -> n+k for k in 1..min(m, t-n)", "max(t-n, 0) % (m+1)", "grundy"),
    ("n where m >= 1 -> n+k for k in 1..m; loses if n >= t", "n < t and (t-n) % (m+1) == 1", ""),
    ("n -> n-1; loses if n == 4; wins if n >= 4", "n > 4 or n < 4 and n % 2 == 0", ""),
    ("n -> n-k for k in 1..10**18", "n % (10**18+1) == 0", ""),
    ("n -> n-k for k in 1..10**18", "n % (10**18+1)", "grundy"),
    ("n -> n-k for k in 1..99", "n == n // 100 * 100", ""),
    ("n where k >= 3 -> n-1; n-2; n-k", "n % 3 == 0 if k % 3 != 0 else n % (k+1) % 3 == 0 and n % (k+1) != k", ""),
    (TWO_HEAPS, "a % (m+1) == b % (m+1)", ""),
    (TWO_HEAPS, "(a-b) % (m+1) == 0", ""),
    ("a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..m", "a == b % (m+1)", ""),
    ("x, y -> (x-2*i, y+i) for i in 1..x//2; (x+i, y-2*i) for i in 1..y//2", "abs(x-y) <= 1", ""),
    ("n where m >= 1 -> n-m", "n // m % 2 == 0", ""),
    ("n -> n-1; n-2; n-3 if n == 30000", "n % 3 == 0 if n < 30000 else n % 3 == 1", ""),
    ("n -> [] if 1 <= n <= m", "n == 0 or n > m", ""),
    ("n -> [] if 1 <= n <= m", "1 <= n <= m", "misere"),
    ("n -> [] if 1 <= n <= m", "1 <= n <= m", "grundy"),
    ("n -> n-1 if m > 0 and n // m >= 0", "m == 0 or n & 1 == 0", ""),
]


def lifted(text):
    """The flat rule, with its parameters as its last coordinates."""
    tree = parse_rule(text)
    rule, extra = flatten(tree, len(tree.names)), parameters(tree)
    clauses = [c._replace(parts=tuple((*p, *map(Name, extra)) for p in c.parts)) for c in rule.clauses]
    return rule._replace(names=rule.names + extra, clauses=tuple(clauses))


def law(text, formula):
    rule = lifted(text)
    return rule, flat_expr(parse_formula(formula, rule.names))


def proved(text, formula, mode=""):
    return proves(*law(text, formula), misere=mode == "misere", grundy=mode == "grundy")


@pytest.mark.parametrize(("text", "formula", "mode"), LAWS)
def test_laws_are_proved(text, formula, mode):
    assert proved(text, formula, mode)


@pytest.mark.parametrize(
    ("text", "formula", "mode"),
    [
        (BASH, "n % (m+2) == 0", ""),
        (BASH, "n % (m+1) == 0", "misere"),
        (BASH, "n % (m+1) == 1 % (m+1)", "misere"),
        (BASH, "n % (m+1) == 0 and n < 10**100", ""),
        (BASH, "n % (m+1) == 0 or n == 30000", ""),
        (BASH, "n % (m+1) == 0 and n // (m+1) != 7", ""),
        (BASH, "n % (m+1) if m else -1", "grundy"),
        (BASH, "2 * (n % (m+1))", "grundy"),
        (BASH, "n", "grundy"),
        (RACE, "(t-n) % (m+1) == 0", ""),
        (RACE, "max(t-n, 0) % (m+1)", "grundy"),
        ("n -> n-1; n-2; n-3 if n == 30000", "n % 3 == 0", ""),
        ("n -> n-k for k in 1..10**18", "n % 10**18 == 0", ""),
        # Play never ends.
        ("n -> n+1", "n % 2 == 0", ""),
        ("n -> n+1", "n % 2 == 1", ""),
        ("n -> n+1", "n % 2", "grundy"),
        # There is no position.
        ("n where n < 0 -> n-1", "n % 2 == 0", ""),
        ("n where m >= 1 and n == 5*m + 1 and n % m == 2 -> n-1", "1", ""),
        # These would hold with z3's remainder, which is never negative.
        ("n -> n-1", "n % -2 != 1", ""),
        (BASH, "n % (-m-1)", "grundy"),
        # Something divides by zero.
        (BASH, "n % (m+1) == 0 * (n // m)", ""),
        ("n -> n-1 if n // m >= 0 or m == 0", "n % 2 == 0", ""),
        ("n -> n-1 + 0 * (1 // abs(n-7))", "n % 2 == 0", ""),
        ("n -> n-1; n-1 for k in 1..1 // m", "n % 2 == 0", ""),
        ("n where 0 * (1 // n) == 0 -> n-1", "n % 2 == 0", ""),
        ("n -> n-1; wins if 0 * (1 // n)", "n % 2 == 0", ""),
        # Beyond this prover.
        ("a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b", "a ^ b", "grundy"),
        ("n -> n-k*k for k in 1..isqrt(n)", "n % 5 in (0, 2)", ""),
        ("n -> [i, n-i] for i in 1..n-1", "n % 2 == 1 or n == 0", ""),
    ],
)
def test_near_misses_are_refused(text, formula, mode):
    assert not proved(text, formula, mode)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RACE, True),
        ("n -> n+k for k in 1..10; wins if n >= 100", True),
        ("c -> c+k for k in 1..m if c+k <= s", True),
        ("n -> v for v in n+1..t", True),
        ("a, b -> (a+1, b) if a < t; (0, b-1)", True),
        ("a, b -> (a+5, b-1); (a-1, b)", True),
        ("n -> n+1", False),
        ("n -> n-k for k in 0..m", False),
        ("n -> n+2; wins if n == 100", False),
        ("a, b -> (a+1, b-1); (a-1, b+1)", False),
        ("n -> n-1; n+1 if n < 5", False),
        ("n -> [n-1, n]", False),
    ],
)
def test_ends(text, expected):
    assert ends(lifted(text)) is expected


def test_unknown_is_no_proof(monkeypatch):
    check, count, failing = z3.Solver.check, 0, None

    def flaky(solver):
        nonlocal count
        count += 1
        return z3.unknown if count == failing else check(solver)

    monkeypatch.setattr(z3.Solver, "check", flaky)
    assert proved(BASH, "n % (m+1) == 1", "misere")
    for failing in range(1, count + 1):
        count = 0
        assert not proved(BASH, "n % (m+1) == 1", "misere"), failing
    count, failing = 0, 1
    with pytest.raises(UndecidedError):
        next(results(*law(BASH, "n % (m+1) == 0"), (5, 3), misere=False, value=None))


def test_no_time_is_no_proof():
    with Budget().share(0), pytest.raises(OutOfWork):
        proved(BASH, "n % (m+1) == 0")


def test_ctrl_c_stops_a_hard_query(monkeypatch):
    check, main = z3.Solver.check, threading.get_ident()

    def interrupted(solver):
        x, y, z = z3.Ints("x y z", solver.ctx)
        hard = z3.Solver(ctx=solver.ctx)
        hard.set(timeout=5000, ctrl_c=False)
        hard.add(x > 0, y > 0, x * x * x + y * y * y == z * z * z)
        threading.Timer(0.05, signal.pthread_kill, (main, signal.SIGINT)).start()
        return check(hard)

    if not hasattr(signal, "pthread_kill"):
        pytest.skip("needs POSIX signals")
    monkeypatch.setattr(z3.Solver, "check", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            proved(BASH, "n % (m+1) == 0")
    finally:
        signal.signal(signal.SIGINT, before)


def truths(text, mode, side):
    """Each small position, with its parameters, its brute force and its value."""
    tree = parse_rule(text)
    names = parameters(tree)
    for values in product(range(5), repeat=len(names)):
        search = BruteForce(nimber.game(text, params=dict(zip(names, values, strict=True)), misere=mode == "misere"))
        for part in product(range(side), repeat=len(tree.names)):
            if search.rules.fault(part) is None:
                yield part, values, search, search.grundy(part) if mode == "grundy" else search.outcome([part]) == "P"


def agrees(text, formula, mode):
    function = evaluate(formula, lifted(text).names)
    cast = int if mode == "grundy" else bool
    return all(cast(function(part + values)) == truth for part, values, _, truth in truths(text, mode, 14))


def mutant(expr, rng):
    if isinstance(expr, Op) and rng.random() < 0.8:
        index = rng.randrange(len(expr.args))
        return Op(expr.op, tuple(mutant(arg, rng) if i == index else arg for i, arg in enumerate(expr.args)))
    return Op(rng.choice(["+", "-", "*", "min", "max", "%", "//"]), (expr, Num(rng.randint(1, 3))))


def test_no_wrong_mutant_is_proved():
    rng, verdicts = random.Random(1), []
    for text, formula, mode in [row for row in LAWS if "10**18" not in row[0]] * 3:
        rule, expr = law(text, formula)
        expr = mutant(expr, rng)
        with Budget():
            verdict = within(0.5, partial(proves, rule, expr, misere=mode == "misere", grundy=mode == "grundy"))
        verdicts.append(bool(verdict))
        assert not verdicts[-1] or agrees(text, expr, mode), (text, expr, mode)
    assert 5 < sum(verdicts) < len(verdicts) - 50


def test_random_rules_agree_with_search():
    """The formula is the table of a bounded game, so it is proved, and with one entry changed it is not."""
    rng = random.Random(2)
    for _ in range(30):
        head, _, body = random_rule(rng, linear=True, splits=False).partition(" -> ")
        names = parse_rule(f"{head} -> {body}").names
        side, mode = 12 if len(names) == 1 else 4, rng.choice(["", "misere", "grundy"])
        text = f"{head} {'and' if 'where' in head else 'where'} {' + '.join(names)} < {side} -> {body}"
        table = {part: int(truth) for part, _, _, truth in truths(text, mode, side)}

        def written(table=table, names=names):
            here = {p: " and ".join(f"{x} == {v}" for x, v in zip(names, p, strict=True)) for p in table}
            return " + ".join(f"({value} if {here[part]} else 0)" for part, value in table.items())

        assert proved(text, written(), mode), (text, mode)
        table[rng.choice(list(table))] ^= 1
        assert not proved(text, written(), mode), (text, mode)


@pytest.mark.parametrize(("text", "formula", "mode"), [row for row in LAWS if "10**18" not in row[0]])
def test_results_agree_with_search(text, formula, mode):
    rng = random.Random(text + mode)
    for part, values, search, _ in rng.sample(list(truths(text, mode, 12)), 4):
        value = rng.randrange(2) if mode == "grundy" else None
        expected = [
            tuple(target + values for target in option)
            for option in search.options((part,))
            if (search.outcome(option) == "P" if value is None else sum(map(search.grundy, option)) == value)
        ]
        assert list(results(*law(text, formula), part + values, misere=mode == "misere", value=value)) == expected


@pytest.mark.parametrize("digits", [100, 5000])
def test_results_at_any_size(digits):
    n, m = 10**digits + 7, 10**40
    assert list(results(*law(BASH, "n % (m+1) == 0"), (n, m), misere=False, value=None)) == [((n - n % (m + 1), m),)]


def test_results_are_lazy_and_rise():
    lo, hi = 10**50, 10**60
    n = 5 * (lo + hi) + hi
    found = results(*law(RANGE, "n % (lo+hi) < lo"), (n, lo, hi), misere=False, value=None)
    assert list(islice(found, 3)) == [((n - k, lo, hi),) for k in range(hi - lo + 1, hi - lo + 4)]


def test_results_of_nested_loops_come_once():
    rule, formula = law("a, b -> (i, 0) for i in 0..a-1 for j in 0..b if a > 9", "a <= 9")
    assert list(results(rule, formula, (10**30, 10**30), misere=False, value=None)) == [((i, 0),) for i in range(10)]
