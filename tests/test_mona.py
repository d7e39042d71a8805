"""MONA checks the exported proofs, and refuses their mutants."""

import random
import re
from itertools import product

import pytest
from mona import is_valid, needs_mona
from support import FIBONACCI, KAYLES, WYTHOFF, BruteForce, random_rule, seeds

import nimber
from nimber.export.theorems import numbers
from nimber.export.theorems.checks import Subject, script_text, subject_of
from nimber.export.theorems.expressions import Expressions
from nimber.export.theorems.mona import Mona
from nimber.export.theorems.script import all_of, iff
from nimber.proof import relations
from nimber.proof.automaton import explore, from_table
from nimber.proof.certify import certify
from nimber.proof.checker import VALUE
from nimber.proof.claims import AutomatonClaim, FormulaClaim
from nimber.proof.numeration import BINARY, TRIBONACCI, ZECKENDORF, Numeration
from nimber.proof.statement import Statement
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import flat_expr
from nimber.rules.parser import parse_formula
from nimber.rules.scalars import fold
from nimber.rules.tree import Name, Num, op

pytestmark = needs_mona

ROOKS = "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b"
PELL = ROOKS + "; (a-k, b-l) for k in 1..a for l in 1..b if abs(k-l) < 2"
LASKER = "n -> n-k for k in 1..n; [i, n-i] for i in 1..n-1"
RALEIGH = (
    "a, b, c where a <= b <= c -> sort(i, j, c) for i in 0..a for j in 0..b if i+j < a+b; "
    "sort(i, b, j) for i in 0..a for j in 0..c if i+j < a+c; sort(a, i, j) for i in 0..b for j in 0..c if i+j < b+c; "
    "(0, 0, 0) if c > 0 and (a == b or b == c); "
    "sort(i, b-t, c-t) for t in 1..b for i in 0..a-1 if 0 < a < b < c and not (t == 3 and b-t < i)"
)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.sweep)


def subject(rule, formula, *, grundy=False, **options):
    statement = Statement(nimber.game(rule, **options)._setup.family(None), grundy=grundy)
    proof = certify(statement, FormulaClaim(statement.family.read_formula(formula), by_z3=False))
    return subject_of(proof, proof)


def head(script):
    return " ".join(script.partition("ws1s;")[0].replace("#", "").split())


@pytest.mark.parametrize(
    ("rule", "options", "asked"),
    [
        ("kiki", {}, {}),
        ("nim", {}, {"heaps": 3}),
        ("nim", {"misere": True}, {"heaps": 3}),
        (WYTHOFF, {}, {}),
        (FIBONACCI, {"start": "n -> (n, n-1)"}, {}),
        ("n -> n-k for k in 1..m", {"params": {"m": 3}}, {"grundy": True, "heaps": 2}),
        ("n -> n//3 if n > 0; n-1 if n % 3", {}, {}),
        ("n -> n//10 if n > 0", {}, {}),
        (LASKER, {}, {"grundy": True}),
        ("0.77", {}, {"grundy": True}),
        ("0.77", {}, {}),
        slow(KAYLES, {}, {"heaps": 2}),
        slow(PELL, {}, {}),
        slow(WYTHOFF, {"misere": True}, {}),
        slow("n -> n//5 if n > 0", {}, {}),
        slow("n -> n-k for k in 1..1000", {}, {}),
        slow(ROOKS + "; (a-k, b-l) for k in 1..a for l in 1..b if max(k, l) <= min(k, l) + 2", {}, {}),
    ],
)
def test_what_is_discovered(rule, options, asked, tmp_path):
    script = nimber.export(nimber.game(rule, **options), target="mona", **asked)
    assert is_valid(script, tmp_path)
    assert "cannot be said" not in head(script)


@pytest.mark.parametrize(
    ("rule", "formula", "options"),
    [
        ("n -> n+k for k in 1..10; wins if n >= 10**9", "n >= 10**9 or n % 11 == 10", {}),
        ("n -> n+k for k in 1..3; loses if n >= 21", "n < 21 and n % 4 == 0", {}),
        ("n -> n+1; loses if n == 7; wins if n >= 7", "n > 7 or n < 7 and n % 2 == 0", {"misere": True}),
        ("n -> n+k for k in 1..3 if n+k <= t", "n >= t or (t-n) % 4 == 0", {}),
        ("n -> n+k for k in -3..-1", "n % 4 == 0", {}),
        ("n -> v for v in n-3..n-1", "n % 4 == 1", {"misere": True}),
        ("n -> n-1; [] if n == 2", "n == 0 or n > 2 and n % 2 == 1", {}),
        ("n -> n-1; [] if n == 0", "n % 2 == 0", {"misere": True}),
        ("n where n % 3 != 1 -> n-1; n-2", "n % 3 == 0", {}),
        ("n -> (n-9) // -2 if n < 3", "n > 2", {}),
        ("n -> n & (n-1) if n > 0 and n < 4", "n == 0 or n > 2", {}),
        ("n -> n - (n & -n) if 0 < n < 4", "n == 0 or n > 2", {}),
        ("a, b -> (a+5, b-1); (a-1, b)", "a % 2 == 0", {}),
        ("a, b where a <= b -> sort(k, b) for k in 0..a-1; sort(a, k) for k in 0..b-1", "a == b", {}),
        ("a, b -> (a-k, b) for k in 1..a; (a, (b-1 if b % 2 else 0)) if 0 < b < 3", "a == (0 < b < 3)", {}),
        (ROOKS, "a ^ b", {"grundy": True}),
        ("n -> [] if False", "True", {}),
        (PELL, "abs(a-b) % 2 == 0 and min(a, b) == isqrt(2 * (abs(a-b)//2)**2)", {}),
        slow(
            RALEIGH,
            "c == 0 or (b == a + 1 and c == floor_phi(b) and a == floor_phi(c-b) and b == floor_phi(2*b-c) + 2*b - c)",
            {},
        ),
    ],
)
def test_rules_of_every_kind(rule, formula, options, tmp_path):
    script = script_text(subject(rule, formula, **options), Mona)
    assert is_valid(script, tmp_path)
    assert "cannot be said" not in head(script)


def tangled_rule(rng):
    """Two loops, wide guards and targets with cases, on a small board. The last guard makes play end."""
    loops = [
        "k in 1..a for l in 0..b",
        "k in -2..b for l in k-1..k+1",
        "k in 0..max(a, 2) for l in max(k-a, 0)..min(a, b)",
    ]
    guards = [
        "abs(k-l) < 2",
        "k < a or l + k == b",
        "a - k < b - l",
        "k + l <= a + b - 3",
        "(a-l) % 3 != k % 2",
        "k != l",
    ]
    guards += ["abs(a-k-b+l) <= (1 if a % 2 else 2)", "max(k, l) < 2 * min(k, l) + 2", "not k or a - l > b + k"]
    values = [
        "a-k",
        "b-l",
        "k",
        "l",
        "a-l",
        "a+k-l",
        "abs(a-b)-k",
        "(a+b)//2-l",
        "min(b, k)",
        "(k if a > l else b-1)",
        "2*l",
    ]
    clauses = []
    for _ in range(2):
        x, y = rng.choice(values), rng.choice(values)
        target = rng.choice([f"({x}, {y})", f"({x}, {y})", f"sort({x}, {y})", f"[({x}, {y}), (a-1, 0)]"])
        clauses.append(f"{target} for {rng.choice(loops)} if {rng.choice(guards)} if {x} + {y} < a + b")
    return f"a, b where a <= 6 and b <= 6 -> {'; '.join(clauses)}"


def searched_law(game, names):
    """The automaton of the Grundy values that a brute force finds, for coordinates up to 6."""
    brute, parts = BruteForce(game), product(range(7), repeat=len(names))
    triples = {(*part, brute.grundy(part)) for part in parts if game._setup.rules.fault(part) is None}

    def step(numbers, digits):
        following = numbers and tuple(2 * number + digit for number, digit in zip(numbers, digits, strict=True))
        return following if following and max(following[:-1]) < 7 and following[-1] < 64 else None

    return explore(BINARY, (*names, VALUE), (0,) * (len(names) + 1), step, triples.__contains__)


@pytest.mark.parametrize("seed", seeds(100, always=10))
def test_random_rules_against_search(seed, tmp_path):
    rng = random.Random(seed)
    if seed % 3:
        rule = tangled_rule(rng)
    else:
        header, moves = random_rule(rng, linear=True).split(" -> ")
        names = header.partition(" where ")[0].split(", ")
        rule = f"{header} {'and' if 'where' in header else 'where'} max(0, {', '.join(names)}) <= 6 -> {moves}"
    game = nimber.game(rule)
    statement = Statement(game._setup.family(None), grundy=True)
    ranking = (fold("+", map(Name, statement.names)), Name(statement.names[0]))
    found = Subject(statement, None, statement, None, searched_law(game, statement.names), ranking)
    assert is_valid(script_text(found, Mona), tmp_path), rule


@pytest.mark.parametrize(
    "numeration", [Numeration(3), Numeration(2, 1), Numeration(2, 2), TRIBONACCI, slow(Numeration(1, 0, 1))]
)
def test_any_numeration(numeration, tmp_path):
    statement = Statement(nimber.game(ROOKS + "; (a-1, b-2) if a != b - 1")._setup.family(None), grundy=False)
    same = relations.linear(numeration, {"a": 1, "b": -1}, 0, equal=True).arranged("ab")
    proof = certify(statement, AutomatonClaim(same))
    assert is_valid(script_text(subject_of(proof, proof), Mona), tmp_path)


@pytest.mark.parametrize(
    ("text", "numeration"),
    [
        ("(a - 2*b) // 3 + (b - a) % 4 - (a - 3) % -3 + b // -2", BINARY),
        ("abs(a - 3) - min(a - b, 2, b) + max(-a, b - 4)", Numeration(3)),
        ("(a and b - 2) + (a - 1 or b) + (not a) + (a < b) * a - (b if a - 2 else 7)", BINARY),
        ("((a - 3) ^ (b - 2)) + (~a & b) - ((a - 4) | b) + (a << 2) - (b >> 1)", BINARY),
        ("floor_phi(a) - lowest_fib(b)", ZECKENDORF),
        ("isqrt(5 * (a-b) * (a-b))", ZECKENDORF),
        ("popcount(a + b) % 3 + 3 * (valuation(a, 2) % 2)", BINARY),
        ("(valuation(a, 2) < valuation(b, 2)) + 4 * (valuation(b, 2) - 1 > valuation(a, 2))", BINARY),
        ("(valuation(a, 3) == 1) + 2 * (valuation(b, 3) % 2)", Numeration(3)),
        ("sort(a, b, 3)[1] - sort(a, b, 3)[0]", BINARY),
    ],
)
def test_expressions_have_pythons_values(text, numeration, tmp_path):
    tree, script = parse_formula(text, "ab"), Mona(numeration)
    a, b, value = map(script.variable, "abv")
    expressions, claims = Expressions(numbers.Numbers(script)), []
    says = expressions.test(op("==", op("+", flat_expr(tree), 40), Name(value)))
    for x, y in product((0, 1, 2, 3, 6), (0, 1, 4, 7)):
        given = [expressions.test(op("==", Name(name), number)) for name, number in ((a, x), (b, y))]
        wanted = expressions.test(op("==", Name(value), evaluate(tree, "ab")((x, y)) + 40))
        claims.append(expressions.numbers.every([value], iff(expressions.numbers.some([a, b], *given, says), wanted)))
    script.claims.append(("values", "", all_of(*claims)))
    assert is_valid(script.text([]), tmp_path)


def mutants(automaton, rng, count):
    """Automata for other sets of numbers."""
    while count:
        table, accepting = automaton.table.copy(), automaton.accepting.copy()
        state = rng.randrange(len(table))
        if count % 2:
            accepting[state] ^= True
        else:
            table[state, rng.randrange(table.shape[1])] = rng.randrange(len(table))
        mutant = from_table(automaton.numeration, automaton.tracks, table, accepting)
        if not (mutant ^ automaton).empty:
            count -= 1
            yield mutant


@pytest.mark.parametrize(
    ("rule", "formula", "options"),
    [
        (WYTHOFF, "min(a, b) == floor_phi(abs(a-b))", {}),
        ("{1,2,3}", "n % 4 == 1", {"misere": True}),
        (LASKER, "n + (n % 4 == 3) - (n > 0 and n % 4 == 0)", {"grundy": True}),
    ],
)
def test_a_mutant_of_the_law_is_refused(rule, formula, options, tmp_path):
    found = subject(rule, formula, **options)._replace(shown=None)
    assert is_valid(script_text(found, Mona), tmp_path)
    for mutant in mutants(found.automaton, random.Random(0), 4):
        assert not is_valid(script_text(found._replace(automaton=mutant), Mona), tmp_path)


def test_a_large_automaton_is_read_from_the_lowest_digit(tmp_path):
    found = subject("n -> n-k for k in 1..100", "n % 101 == 0")._replace(shown=None)
    assert "mirror image" in (script := script_text(found, Mona))
    assert is_valid(script, tmp_path)
    other = subject("n -> n-k for k in 1..102", "n % 103 == 0").automaton
    assert not is_valid(script_text(found._replace(automaton=other), Mona), tmp_path)


def test_a_wrong_rule_formula_or_ranking_is_refused(tmp_path):
    found = subject("a, b -> (a+5, b-1); (a-1, b)", "a % 2 == 0")
    other = subject("a, b -> (a+6, b-1); (a-1, b)", "(a + b) % 2 == 0").parts
    wrong = found.parts.shown(parse_formula("a % 2 == 0 or a == 30001", "ab"))
    for mutant in (
        found._replace(statement=other, parts=other),
        found._replace(shown=wrong),
        found._replace(ranking=(Name("a"), Name("b"))),
        found._replace(ranking=(Name("b"),)),
        found._replace(ranking=(op("-", op("-", Num(0), Name("a")), op("*", 6, Name("b"))),)),
        found._replace(ranking=()),
    ):
        assert not is_valid(script_text(mutant, Mona), tmp_path)


def test_a_rank_that_falls_for_ever_is_refused(tmp_path):
    """Both the even and the odd numbers pass the equation of this rule."""
    endless = Statement(nimber.game("n -> n+1")._setup.family(None), grundy=False)
    found = subject("n -> n-1", "n % 2 == 0")._replace(statement=endless, parts=endless)
    assert not is_valid(script_text(found._replace(ranking=(op("neg", Name("n")),)), Mona), tmp_path)


def test_a_wrong_adder_is_refused(tmp_path, monkeypatch):
    for mutant in mutants(numbers.adder(ZECKENDORF), random.Random(0), 6):
        monkeypatch.setattr(numbers, "adder", lambda _, mutant=mutant: mutant)
        script = Mona(ZECKENDORF)
        numbers.Numbers(script)
        assert not is_valid(script.text([]), tmp_path)


def test_an_edit_of_the_text_is_refused(tmp_path):
    script = nimber.export(WYTHOFF, target="mona")
    start = script.index("pred law(")
    edited = script[:start] + re.sub(r"p in A & p notin B", "p notin A & p in B", script[start:], count=1)
    assert edited != script
    assert not is_valid(edited, tmp_path)


def test_the_empty_law(tmp_path):
    found = subject("n -> [] if False", "False", misere=True)
    assert found.automaton.empty
    assert is_valid(script_text(found, Mona), tmp_path)


@pytest.mark.parametrize("names", ["sub, union", "A, a", "x, y", "堆, 石子", "p, q0", "t1, k", "ws1s, law", "_, a_1"])
def test_names_do_not_clash(names, tmp_path):
    a, b = names.split(", ")
    rule = f"{a}, {b} -> ({a}-n, {b}) for n in 1..{a}; ({a}, {b}-n) for n in 1..{b}"
    assert is_valid(script_text(subject(rule, f"{a} == {b}"), Mona), tmp_path)
