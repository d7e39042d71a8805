"""Laws for every length: what is proved, and each way in which a false one might be."""

import numpy as np
import pytest
from list_games import FLIP, TAKE, assert_agrees_with_search, statement_of
from list_theorems import NIM, OTHERS, SPELLED, Theorem
from support import run, run_json

import nimber
from nimber.discovery.lists.plans import Planner
from nimber.laws.invariants import claim_by_plan
from nimber.model.budget import Budget
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.certify import Corollary, ListProof, certify
from nimber.proof.claims import FormulaClaim
from nimber.proof.folds import monoids
from nimber.proof.folds.terms import Outside
from nimber.proof.list_checker import SweepClaim
from nimber.proof.pieces.heaps import pieces_of
from nimber.proof.prover import Unproved
from nimber.proof.sweeps.plans import Plan, Strategy
from nimber.proof.sweeps.sets import Sets
from nimber.rules.parser import parse_formula
from nimber.rules.tree import op
from nimber.solver.list_proofs import list_proof

STAIRCASE, MISERE_NIM, ONE_FROM_ANY = (SPELLED[name][0] for name in ("staircase", "misere nim", "one from any heaps"))
ONE = "*h -> put(h, i, h[i]-1) for i in range(len(h))"


def sweep(*values, **options):
    return pytest.param(*values, marks=pytest.mark.sweep, **options)


def stated(theorem):
    statement = statement_of(theorem.game, grundy=theorem.grundy)
    return statement, statement.family.read_formula(theorem.formula)


def proof_of(theorem):
    with Budget(None):
        return list_proof(*stated(theorem))


@pytest.fixture
def unscreened(monkeypatch):
    """No formula is dropped for failing on a small position, so that a sweep has to find the fault."""
    monkeypatch.setattr(Planner, "breach", lambda *_: None)


THEOREMS = [
    *(
        (sweep if place else pytest.param)(theorem, id=f"{name}, spelling {place + 1}")
        for name, spellings in SPELLED.items()
        for place, theorem in enumerate(spellings)
    ),
    *((sweep if place % 2 else pytest.param)(each, id=name) for place, (name, each) in enumerate(OTHERS.items())),
]


@pytest.mark.parametrize("theorem", THEOREMS)
def test_a_theorem_is_proved(theorem):
    proof = proof_of(theorem)
    assert isinstance(proof, ListProof), proof
    assert_agrees_with_search(theorem.game, proof.shown.text, grundy=theorem.grundy)


def test_a_strategy_is_learnt_from_the_list_where_a_sweep_fails(monkeypatch):
    """At first it has only been seen that a first heap can be cut to 1."""
    strategies = Planner.strategies

    def at_first(*_):
        monkeypatch.setattr(Planner, "strategies", strategies)
        return (Strategy(0, (("v", parse_formula("1", ())),)),)

    monkeypatch.setattr(Planner, "strategies", at_first)
    assert isinstance(proof_of(SPELLED["only the first heap"][1]), ListProof)


def test_a_law_of_openings_follows_from_that_of_the_whole_game():
    game = nimber.game(STAIRCASE.rule, start="*h -> (0, *h)")
    law = nimber.discover(game, timeout=None)
    assert (law.verdict, law.formula) == ("proved", "xor(*h[::2]) == 0")
    assert (law.outcome(10**20, 5, 10**20), law.outcome(10**20, 5, 1)) == ("P", "N")


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("formula", "verdict"), [("xor(*h) == 0", "proved"), ("xor(*h) == 0 or h[0] == 777 + len(h) % 2", "refuted")]
)
def test_check_takes_the_law_of_the_whole_game_on_no_trust(formula, verdict):
    game = nimber.game(NIM, misere=True, start="*h where h and min(h) >= 2 -> h")
    assert nimber.check(game, formula, timeout=None).verdict == verdict


def test_the_limits_of_a_contest_do_not_stand_in_the_way():
    start = "*h where 1 <= len(h) <= 100 and all(1 <= x <= 10**9 for x in h) -> h"
    assert isinstance(proof_of(MISERE_NIM._replace(start=start)), ListProof)


def near(name, *formulas):
    return [SPELLED[name][0]._replace(formula=formula) for formula in formulas]


NEAR_MISSES = [
    *near("nim", "xor(*h) <= 1", "xor(*h) % 1024 == 0", "xor(*h[1:]) == 0", "xor(*[min(x, 99) for x in h]) == 0"),
    *near("misere nim", "xor(*h) == 0", "xor(*h) == (0 if max(h, default=0) > 2 else 1)"),
    *near("take 1 to 3", "sum(h) % 4 == 0", "xor(*[x % 4 for x in h if x != 1001]) == 0"),
    *near("staircase", "xor(*h[::2]) == 0", "xor(*h[::-2]) == 0", "xor(*h[1:-1:2]) == 0"),
    *near("one from any heaps", "sum(h) % 2 == 0", "all(x % 2 == 0 for x in h[:-1])"),
    *near("only the first heap", "leading(h, 1) % 2 == 1", "count(h, 1) % 2 == 0"),
    *near("only a largest heap", "count(h, max(h, default=0)) % 2 == 0", "not any(h) or count(h, max(h)) % 4 == 0"),
    *near("from every heap", "max(h) % 4 == 0", "min(h) % 4 == 0 and min(h) != 400"),
    *near("moore", SPELLED["moore"][0].formula.replace("bit_length(max(h, default=0))", "7"), "xor(*h) == 0"),
    *near("lasker", "xor(*[x + (x % 4 == 3) - (x % 4 == 0 < x < 64) for x in h]) == 0"),
    *near("a token steps right", "inversions(s) % 4 == 0", 'sum(i for i, c in enumerate(s) if c == "1") % 2 == 0'),
    *near("silver dollar", "xor(*[x - 1 for x in gaps((-1, *h))][::2]) == 0", "xor(*gaps((0, *h))[::-2]) == 0"),
    *near("nim", "xor(*h[:6]) == 0", "xor(*h[:70]) == 0", "xor(*h) == 0 and len(h) <= 70"),
    *near("staircase", "xor(*h[1:7:2]) == 0", "xor(*h[1:71:2]) == 0"),
    Theorem(f"{NIM}; h[1:] if len(h) > 6", "xor(*h) == 0"),
    Theorem(f"{NIM} if i < 70", "xor(*h) == 0"),
    Theorem(NIM, "xor(*h) % 8", grundy=True),
    Theorem(FLIP, 'xor(*[len(run) // 2 % 4 for run in split(s, "-")]) == 0'),
    Theorem(ONE, "xor(*h) % 2 == 0", misere=True),
]


@pytest.mark.parametrize("theorem", [sweep(each) if place % 3 else each for place, each in enumerate(NEAR_MISSES)])
def test_no_near_miss_is_proved(theorem, unscreened):
    assert str(proof_of(theorem)).startswith(("it was not shown that", "it is a sum of heaps, but for one heap"))


# Ways to be unsound. That the reader's moves are the evaluator's is in test_list_reader.py.


@pytest.mark.parametrize(
    ("theorem", "unshown"),
    [
        pytest.param(
            Theorem(f"{ONE}; put(h, i, h[i]+k) for i in range(len(h)) for k in -9..-1 if k == -8", "sum(h) % 2 == 0"),
            "no move leads from P to P",
            id="a loop's variable is negative",
        ),
        pytest.param(
            Theorem(ONE, "sum(h) % 2 == (xor(*[x - 1 for x in h]) < 0)"),
            "the formula never fails",
            id="a term of a fold is negative",
        ),
        pytest.param(
            Theorem("*h -> tuple(x-1 for x in h) if h", "min(h) % 2 == 0"), "", id="the formula has min of nothing"
        ),
        pytest.param(
            Theorem(f"{ONE}; h[1:] if min(h) < 0 and h", "sum(h) % 2 == 0"),
            "the rule never fails",
            id="the rule has min of nothing",
        ),
        pytest.param(
            Theorem(f"{ONE} if h[i+1] >= 0", "sum(h) % 2 == 0"), "the rule never fails", id="an index is past the end"
        ),
        pytest.param(
            Theorem(ONE.replace("*h", "*h where 50 not in h"), "sum(h) % 2 == 0"),
            "every N-position has a move to P",
            id="a target fails the where",
        ),
        pytest.param(
            Theorem(f"{ONE} if h[i-1] != 0 or i > 0", "sum(h) % 2 == 0"),
            "every N-position has a move to P",
            id="an index is negative",
        ),
        pytest.param(
            Theorem(f"{STAIRCASE.rule}; h[:i] + h[i+1:] for i in range(0, len(h), 2) if h[i] == 9", STAIRCASE.formula),
            "no move leads from P to P",
            id="a deletion turns the parity of the indexes",
        ),
        pytest.param(
            Theorem("*h where h -> put(h, 0, h[0]+1)", "h[0] % 2 == 0"), "play always ends", id="play never ends"
        ),
        pytest.param(Theorem("*h -> (*h, 0)", "len(h) % 2 == 0"), "play always ends", id="the list grows for ever"),
    ],
)
def test_a_trap_is_seen(theorem, unshown, unscreened):
    assert str(proof_of(theorem)).startswith(f"it was not shown that {unshown}")


DROP, EVEN = "h[1:] if h", "len(h) % 2 == 0"
RISING = "all(a <= b for a, b in zip(h, h[1:]))"


@pytest.mark.parametrize(
    "theorem",
    [
        # Where the reader cannot follow a `where`, there may still be positions.
        Theorem(f"*h where not h or sorted(h)[0] >= 0 -> {DROP}", f"{EVEN} and {RISING}"),
        Theorem(f"*h where max(gaps(h), default=0) <= 3 -> {DROP}", f"{EVEN} and {RISING}"),
        Theorem(f"*h -> {DROP}", f"{EVEN} and {RISING}", start="*h where max(gaps(h), default=0) <= 3 -> h"),
        Theorem(f"*h where max((x-1 for x in h), default=0) <= 8 -> {DROP}; h[2:] if h and h[0] == 0", EVEN),
        # A sort changes the order, and a generator is late and is used up.
        Theorem('s of "ab" -> s[1:] if s', 'len(s) % 2 == 0 and (join(sorted("ba")) in s) == ("ba" in s)'),
        Theorem(f"*h -> {DROP}", f"{EVEN} and range(*sorted((2, 1))) == range(0)"),
        Theorem(f"*h -> {DROP}", f"{EVEN} and sum([(i for x in h) for i in (0, 1)][0]) == 0"),
        Theorem(f"*h -> {DROP}", f"{EVEN} and all(any(t[0]) == any(t[0]) for t in [((x for x in h),)])"),
        # A negative shift is an error, though a negative index is none.
        ONE_FROM_ANY._replace(rule=SPELLED["one from any heaps"][1].rule + " let j = -1 if (m >> j & 1) >= 0"),
    ],
)
def test_what_the_reader_cannot_follow_is_not_passed_over(theorem, unscreened):
    assert isinstance(proof_of(theorem), Unproved)


def test_the_empty_list_is_no_position_where_its_test_fails():
    theorem = Theorem("*h where min(h) >= 0 -> tuple(x-1 for x in h)", "min(h) % 2 == 0")
    assert isinstance(proof_of(theorem), ListProof)


@pytest.mark.parametrize(
    ("name", "width"),
    [
        *((name, 1) for name in ("any", "sum", "xor", "or", "max", "min", "first", "reversed first")),
        *(("columns 3", 2), ("columns 5", 3), ("pairs 0,2/1,0", 3), ("best max sum", 2), ("best min first", 2)),
        (monoids.machine(((1, 1), (2, 0), (0, 0)))[0], 1),
    ],
)
def test_each_fold_is_a_monoid(name, width):
    assert Sets().is_monoid(name, width)


@pytest.mark.parametrize(
    "product",
    [lambda a, b: op("abs", op("-", a, b)), lambda a, b: op("+", a, op("*", 2, b)), lambda a, b: op("min", a, b)],
)
def test_a_fold_that_is_no_monoid_proves_nothing(product, monkeypatch):
    monkeypatch.setitem(monoids._SIMPLE, "xor", product)
    assert "not associative" in str(proof_of(STAIRCASE))
    assert not Sets().is_monoid("machine 0,1,2/1,2,1/2,2,0", 1)


def test_an_illegal_strategy_wins_nothing():
    """It would win, if the rule let a move take from the first heap."""
    statement, formula = stated(ONE_FROM_ANY._replace(rule=f"{ONE_FROM_ANY.rule} and not d[0]"))
    strategy = Strategy(0, (("d", parse_formula("tuple(x % 2 for x in h)", "h")),))
    with pytest.raises(Unproved, match="every N-position has a move"):
        claim_by_plan(statement, formula, Plan(order="left", strategies=(strategy,)))
    statement, formula = stated(Theorem("*h where h -> tuple(x-k for x in h) for k in 1..8", "min(h) % 10 == 0"))
    strategy = Strategy(0, (("k", parse_formula("min(h) % 10", "h")),))
    with pytest.raises(Unproved, match="every N-position has a move"):
        claim_by_plan(statement, formula, Plan(order="left", strategies=(strategy,)))


def test_what_is_not_decided_is_not_proved(monkeypatch):
    statement, formula = stated(STAIRCASE)
    with Budget(None).share(0.3):
        assert "ran out of time" in str(list_proof(statement, formula))
    claim = claim_by_plan(statement, formula, Plan(order="right"))

    def too_large(*_):
        raise TooLarge

    monkeypatch.setattr(Sets, "meet", too_large)
    with pytest.raises(Unproved, match="grew too large"):
        certify(stated(STAIRCASE)[0], claim)


# Certificates that are changed


@pytest.fixture(scope="module")
def certified():
    statement, formula = stated(STAIRCASE)
    claim = claim_by_plan(statement, formula, Plan(order="right"))
    assert certify(statement, claim).verdict == "proved"
    return statement, claim


def smaller_regions(region, sets):
    """An invariant is the least closed set, so none with a frame less is closed."""
    for state, frames in region.items():
        yield {other: each for other, each in region.items() if other != state}
        for place in np.flatnonzero(frames.accepting):
            accepting = frames.accepting & (np.arange(len(frames)) != place)
            yield region | {state: Automaton(frames.numeration, frames.tracks, frames.table, accepting)}
        yield region | {state: sets.none}


def test_an_invariant_that_is_cut_off_or_changed_is_refused(certified):
    statement, claim = certified
    refused = 0
    for place, region in enumerate(claim.invariants):
        for changed in smaller_regions(region, statement.sets):
            with pytest.raises(Unproved, match="not closed"):
                certify(
                    statement,
                    claim._replace(invariants=(*claim.invariants[:place], changed, *claim.invariants[place + 1 :])),
                )
            refused += 1
            if refused % 8 == 0:
                break
    assert refused >= 24


def test_an_invariant_that_holds_everything_is_refused(certified):
    statement, claim = certified
    everything = tuple(dict.fromkeys(region, statement.sets.all) for region in claim.invariants)
    for invariants in (everything, (), claim.invariants[::-1]):
        with pytest.raises(Unproved):
            certify(statement, claim._replace(invariants=invariants))


@pytest.mark.parametrize(
    "change",
    [
        {"order": "left"},
        {"order": ""},
        {"measures": (parse_formula("-sum(h[1:])", "h"),), "order": ""},
        {"within": parse_formula("not h or sorted(h)[0] >= 0", "h")},
        {"within": parse_formula("len(h) < 9", "h")},
        {"general": parse_formula("xor(*h[::2]) == 0", "h")},
        {"strategies": (Strategy(5, ()),)},
    ],
)
def test_a_changed_plan_is_refused(change, certified):
    statement, claim = certified
    plan = claim.plan._replace(**change)
    with pytest.raises(Unproved):
        certify(statement, claim._replace(plan=plan))
    with pytest.raises(Unproved):
        claim_by_plan(statement, claim.formula, plan)


def test_a_certificate_proves_no_other_formula_or_game(certified):
    statement, claim = certified
    with pytest.raises(Unproved):
        certify(statement, claim._replace(formula=statement.family.read_formula("xor(*h[1::2]) <= 1")))
    with pytest.raises(Unproved):
        certify(statement, SweepClaim(op("==", 0, 0), claim.plan._replace(general=claim.formula), claim.invariants))
    with pytest.raises(Unproved):
        certify(stated(STAIRCASE._replace(misere=True))[0], claim)


def test_only_certify_builds_a_proof(certified):
    statement, claim = certified
    with pytest.raises(TypeError, match="only certify"):
        ListProof(object(), statement, None, statement.shown(claim.formula))


# Sums of heaps


@pytest.mark.parametrize(
    "game",
    [
        nimber.game(STAIRCASE.rule),
        nimber.game(NIM, misere=True),
        nimber.game(f"{NIM}; wins if sum(h) == 3"),
        nimber.game(f"{NIM} if i > 0"),
        nimber.game(f"{NIM} if h[i] == max(h)"),
        nimber.game(f"{NIM} if v != len(h)"),
        nimber.game(NIM.replace("*h", "*h where sum(h) != 5")),
        nimber.game(NIM, start="*h -> h[1:]"),
        nimber.game("*h -> h[:i] + (v,) for i in range(len(h)) for v in range(h[i])"),
        nimber.game("*h -> put(h, i, v) + h[:i] for i in range(len(h)) for v in range(h[i])"),
        nimber.game("*h -> tuple(x for x in remove(h, i) if x > 0) for i in range(len(h))"),
        nimber.game("t, *h -> (v, *put(h, i, v)) for i in range(len(h)) for v in range(min(t, h[i]))"),
        nimber.game('s of "ab" -> s[:i] + s[i+2:] for i in range(len(s)) if s[i:i+2] == "ab"'),
        nimber.game('s of "ab" -> put(s, i, "b") for i in 1..len(s)-1 if s[i] == "a"'),
        nimber.game('s of "ab" -> put(s, i, "b") for i in range(len(s)) if s[i] == "a" and s[i+1:i+2] != "a"'),
        nimber.game('s of "ab" -> remove(s, i) for i in range(len(s)) for c in "ab" if s[i] == c'),
        nimber.game('s of "ab" -> s[:i] for i in range(len(s)) if s[i] == "a"'),
    ],
    ids=lambda game: game.rule,
)
def test_pieces_that_are_not_independent_are_no_heaps(game):
    with pytest.raises(Outside):
        pieces_of(statement_of(game))


def test_the_law_of_another_heap_or_another_sum_does_not_carry_over():
    statement, formula = stated(Theorem(TAKE.format(2), "xor(*[x % 3 for x in h]) == 0"))
    heap = pieces_of(statement).heap
    premise = certify(heap, FormulaClaim(heap.family.read_formula("n % 3")))
    assert certify(statement, Corollary(premise, formula)).verdict == "proved"
    with pytest.raises(Unproved, match="about other positions"):
        certify(statement_of(nimber.game(TAKE.format(3))), Corollary(premise, formula))
    for text in ("xor(*[x % 4 for x in h])", "xor(*[x % 3 for x in h[1:]])", "xor(*[x % 3 for x in h if x > 1])"):
        with pytest.raises(Unproved):
            certify(statement, Corollary(premise, statement.family.read_formula(f"{text} == 0")))


@pytest.mark.parametrize(
    "rule",
    [
        FLIP,
        sweep("*h -> (*h[:i], a, h[i]-k-a, *h[i+1:]) for i in range(len(h)) for k in (1, 2) for a in 0..h[i]-k"),
        sweep("*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in (2, 5, 7, 31, 40, 41, 44)"),
    ],
)
def test_a_period_of_one_heap_carries_over(rule):
    law = nimber.discover(rule, timeout=None)
    assert law.verdict == "proved"
    assert "as a sum of heaps of the game n -> " in law.text()
    assert_agrees_with_search(nimber.game(rule), law.formula)


# What users are told


def test_check_says_proved_for_every_length():
    result = run("check", MISERE_NIM.rule, MISERE_NIM.formula, "--misere", "--timeout", 0)
    assert result.stdout == "Verdict: proved for every length and size, by invariants along the list.\n"


def test_no_formula_is_proved_of_no_positions():
    assert nimber.check("*h where sum(h) < 0 -> h[1:]", "len(h) == 3", timeout=None).verdict == "unknown"


@pytest.mark.sweep
def test_a_law_with_no_proof_says_why_and_for_which_lengths_it_has_one():
    rule = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1 if v not in h or v in set(h)"
    found = run_json("check", rule, "xor(*h) == 0", "--timeout", 0)
    assert (found["verdict"], found["note"]) == ("checked", "the rule uses set on a sequence")
    assert found["proved_lengths"][:3] == [1, 2, 3]
    assert "It is proved for every size at these lengths: 1, 2, 3" in nimber.discover(rule, timeout=None).text()
