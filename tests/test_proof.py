"""The ways in which an automaton prover can be unsound."""

import random
from itertools import product

import pytest
from support import FIBONACCI, WYTHOFF, BruteForce, random_rule

import nimber
from nimber.arith.golden import floor_phi, lowest_fib
from nimber.engines.compiled import fill
from nimber.engines.sieve import sieve
from nimber.model.oracle import Declined
from nimber.proof import relations
from nimber.proof.automaton import everything, explore, from_table
from nimber.proof.certify import certify
from nimber.proof.checker import Checker
from nimber.proof.claims import AutomatonClaim, FormulaClaim
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import Member, all_of, at_most, equal, negation
from nimber.proof.members import Solutions, least
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.proof.translate import Translator, Unsupported
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import flat_expr, flat_rule
from nimber.rules.parser import parse_formula
from nimber.rules.tighten import tightened

NUMERATIONS = [BINARY, Numeration(3), ZECKENDORF, Numeration(2, 1), Numeration(3, 1), Numeration(2, 2)]
each_numeration = pytest.mark.parametrize("numeration", NUMERATIONS, ids=lambda n: n.name)
X, Y, Z, V, W = ({name: 1} for name in "xyzvw")


def true(formula, numeration):
    return (~automaton_of(formula, numeration)).empty


def less(a, b):
    return at_most(a | {"": 1}, b)


def attempt(rule, formula, *, misere=False, grundy=False):
    """The verdict on a formula, or the reason why it has no proof."""
    statement = Statement(nimber.game(rule, misere=misere)._family(), grundy=grundy)
    return verdict(statement, FormulaClaim(statement.family.read_formula(formula)))


def verdict(statement, claim):
    try:
        return certify(statement, claim).verdict
    except Unproved as failure:
        return str(failure)


@each_numeration
def test_digits_are_valid_ordered_and_read_back(numeration):
    words = [numeration.digits(n, 12) for n in range(200)]
    assert (words, list(map(numeration.value, words))) == (sorted(words), list(range(200)))
    valid = everything(numeration, ("x",))
    accepted = 0
    for word in product(range(numeration.radix), repeat=5):
        state = 0
        for digit in word:
            state = valid.table[state, digit]
        accepted += valid.accepting[state]
    assert accepted == numeration.value([1, 0, 0, 0, 0, 0])


@each_numeration
def test_the_adder_is_right_by_induction(numeration):
    """From the dictionary order of digit strings, which needs no arithmetic."""
    order = explore(numeration, "xy", 0, lambda s, d: s or (d[0] < d[1]) - (d[0] > d[1]), lambda s: s > 0)
    after = order & ~(order.renamed("xz") & order.renamed("zy")).exists("z")
    add = relations.linear(numeration, {"x": 1, "y": 1, "z": -1}, 0, equal=True).arranged("xyz")
    zero = ~order.renamed("xy").exists("x")
    same = ~order.renamed("xz") & ~order.renamed("zx")
    assert ((add & zero).exists("y") ^ same).empty
    assert ((add.renamed("xvw") & after.renamed("yv")).exists("v") ^ (add & after.renamed("zw")).exists("z")).empty


@each_numeration
def test_known_false_statements_stay_false(numeration):
    assert automaton_of(all_of([negation(all_of([less(X, Y)], "y"))], "x"), numeration).empty  # A largest number.
    assert true(all_of([equal({"x": 100}, Y)], "y"), numeration)
    assert not true(all_of([equal(X, {"y": 2})], "y"), numeration)
    assert not true(all_of([less(Y, X)], "y"), numeration)


@each_numeration
def test_a_complement_holds_no_invalid_digits(numeration):
    assert (
        ~relations.linear(numeration, {"x": 1, "y": -1}, 0, equal=False)
        & ~relations.linear(numeration, {"x": -1, "y": 1}, 0, equal=False)
    ).empty
    assert (~everything(numeration, ("x", "y"))).empty


def test_a_substituted_variable_is_not_captured():
    even = all_of(
        [Member(relations.linear(BINARY, {"x": 1, "y": -2}, 0, equal=True).arranged("xy"), ("z", "y")), equal(X, Z)],
        "yz",
    )
    assert automaton_of(all_of([even, negation(even)], "x"), BINARY).empty


EXPRESSIONS = [
    *("(a - b) // 3", "(a - 2*b) % 5", "a // -3", "(a + 1) % -4", "abs(a - 7) + min(a, b, 4) - max(a, 2*b)"),
    *("a % 3 == b % 3", "(a - 60 if a > b else b)", "(a or 5) + (a and b)", "a % 7 % 2 == 0 and not b", "~a + (a > b)"),
    *("(a - 3) & (b - 5)", "xor(a - 2, b, 3)", "-a | b", "(a >> 1) + (b << 2)"),
    *("lowest_fib(a + b)", "a == 0 or lowest_fib(a - 1) < b", "floor_phi(abs(a - b))", "isqrt(5*a*a)", "isqrt(2*b**2)"),
]


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_translation_means_what_the_evaluator_means(text):
    tree, tried = parse_formula(text, "ab"), 0
    for numeration in (BINARY, ZECKENDORF, Numeration(2, 1)):
        try:
            claim = Translator(numeration).test(flat_expr(parse_formula(f"({text}) + 99 == v", "abv")), ())
        except Unsupported:
            continue
        if numeration.radix > 2 and "isqrt" not in text:
            continue
        values, tried = Solutions(automaton_of(claim, numeration).arranged("abv"), 2), tried + 1
        for cell in product((0, 1, 2, 5, 8, 13, 30), repeat=2):
            assert list(values.of(cell)) == [(*cell, evaluate(tree, "ab")(cell) + 99)]
    assert tried


def test_the_golden_relations_at_large_sizes():
    for n in (102334155, 10**30):
        assert relations.shifted_pairs(ZECKENDORF).accepts((floor_phi(n), floor_phi(n) + n))
        assert relations.lowest_weight(ZECKENDORF).accepts((n, lowest_fib(n)))


@pytest.mark.parametrize("seed", range(40))
def test_the_proved_relation_and_the_fast_tables_have_the_evaluators_moves(seed):
    rng = random.Random(seed)
    game = nimber.game(random_rule(rng, linear=True, splits=False), misere=seed % 3 == 0)
    rules, rule = game._rules, flat_rule(game._rules)
    checker = Checker(rule, rng.choice([BINARY, ZECKENDORF]), misere=False)
    cells = [cell for cell in product(range(7), repeat=len(rule.names)) if rules.fault(cell) is None]
    found = {cell: set() for cell in cells}
    for clause in checker.rule.clauses:
        loops = [loop.name for loop in clause.loops]
        moves = Solutions(checker.set_of(checker.move(clause), *loops), len(rule.names))
        target = [evaluate(x, (*rule.names, *loops)) for x in clause.parts[0]]
        for cell in cells:
            found[cell] |= {(tuple(x(solution) for x in target),) for solution in moves.of(cell)}
    assert found == {cell: set(rules.moves(cell)) for cell in cells}
    box, brute = (7,) * len(rule.names), BruteForce(game)
    tables = [fill(rule, box, grundy=False, misere=game.misere)]
    try:
        tables.append(sieve(tightened(rule), box, misere=game.misere))
    except Declined:
        assert any(word in game.name for word in ("//2 ", ")//2", "b+k", "(b, a", "sort"))
    for table, cell in product(tables, cells):
        assert "PN"[table[cell]] == brute.outcome((cell,))


@pytest.mark.parametrize(
    "guard", ["k == 2 or k == 5", "k + k + k == j + j", "k - j < 2 and k >= j or j - k < 3 and j > k", "a + 1 == k + j"]
)
def test_tightening_keeps_the_moves(guard):
    game = nimber.game(f"a, b -> (a-k, b-j) for k in 0..a+b for j in 0..b if k + j > 0 and ({guard})")
    table, brute = nimber.table(game, 9, grundy=True).values, BruteForce(game)
    assert table.tolist() == [[brute.grundy((a, b)) for b in range(10)] for a in range(10)]


@pytest.mark.parametrize("formula", ["n % 2 == 0", "n % 2 == 1"])
def test_no_proof_without_termination(formula):
    assert attempt("n -> n+1", formula) == "no proof was found that play always ends"
    assert attempt("n -> n-1; n if n == 10**20", formula) != "proved"


@pytest.mark.parametrize(
    ("rule", "formula"),
    [
        ("n -> n+k for k in 1..10; wins if n >= 100", "n >= 100 or n % 11 == 1"),
        ("s, c -> (s, c+k) for k in 1..s-c", "c >= s"),
        ("a, b -> (a+k, b-k) for k in 1..b; (a-k, b) for k in 1..a", "a == 0 and b == 0 or a == 0"),
        ("n -> n+k for k in -2..-1; loses if n == 0", "n % 3 == 1"),
    ],
)
def test_ranking_functions_beyond_falling_coordinates(rule, formula):
    assert attempt(rule, formula) == "proved"


def test_an_empty_domain_proves_nothing():
    assert attempt("n where n < 0 -> n-1", "n == 1") != "proved"


def test_a_rule_or_formula_that_can_fail_is_not_proved():
    assert attempt("n -> n-1; 0 if n == 10**9 and 1 // (n - 10**9)", "n % 2 == 0") != "proved"
    assert attempt(FIBONACCI, "cap < lowest_fib(n - 1 + 1) or n == 0 or 0 * lowest_fib(n - 5)") != "proved"


@pytest.mark.parametrize(("rule", "grundy"), [(WYTHOFF, False), (FIBONACCI, False), ("{1,3,4}", True)])
def test_every_inequivalent_mutant_is_rejected(rule, grundy):
    proof = nimber.discover(rule, grundy=grundy)._finding.proof
    law = proof.automaton
    rng, rejected = random.Random(0), 0
    for _ in range(60):
        table, accepting = law.table.copy(), law.accepting.copy()
        if rng.random() < 0.2:
            accepting[rng.randrange(len(law))] ^= True
        else:
            table[rng.randrange(len(law)), rng.randrange(table.shape[1])] = rng.randrange(len(law))
        mutant = from_table(law.numeration, law.tracks, table, accepting)
        assert (verdict(proof.statement, AutomatonClaim(mutant)) == "proved") == (mutant ^ law).empty
        rejected += not (mutant ^ law).empty
    assert rejected > 15


def test_the_least_member():
    far = automaton_of(all_of([at_most({"": 10**30}, {"x": 1, "y": 1})]), ZECKENDORF).arranged("xy")
    assert least(far) == (5 * 10**29, 5 * 10**29)
