"""The compiled memoised search against the definitions. It may decline only where a test says so."""

import random
from itertools import product

import list_texts
import pytest
from search_rules import RULES, SHAPES
from support import KAYLES, BruteForce, questions, random_rule, seeds

import nimber
from nimber.catalog.index import entries
from nimber.engines.memo import search
from nimber.engines.memo.layout import Layout
from nimber.engines.memo.oracle import MemoOracle
from nimber.engines.search import Search
from nimber.model.budget import Budget, OutOfWork
from nimber.model.errors import InputError
from nimber.model.oracle import Declined


def oracle_of(game):
    """Its plain search fails, so that no answer can come from there."""
    plain = Search(game._rules)
    plain.outcome = plain.grundy = None
    return MemoOracle(plain)


def drawn(rules, rng, top=5):
    numbers = [rng.randint(0, top if rules.rest else 2 * top) for _ in rules.names]
    if rules.shape is not None:
        return (*numbers, *rng.choices((0, 1, 1), k=rules.shape.size))
    if rules.letters is not None:
        return (*numbers, "".join(rng.choices(rules.letters, k=rng.randint(0, 4 if len(rules.letters) > 3 else 8))))
    return (*numbers, *(rng.choices(range(top), k=rng.randint(0, 4)) if rules.rest else ()))


def hold(game, rng, top=5):
    oracle, brute, rules = oracle_of(game), BruteForce(game), game._rules
    parts = [part for part in (drawn(rules, rng, top) for _ in range(25)) if rules.fault(part) is None]
    assert parts
    for part in parts:
        for kind, _, question, expected in questions(brute, part):
            assert question(oracle) == expected, f"{kind} at {part} in {game}"
    return oracle, brute, parts


def swept(cases, always):
    return [
        case if place % always == 0 else pytest.param(case, marks=pytest.mark.sweep) for place, case in enumerate(cases)
    ]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_of_each_kind(name):
    hold(nimber.game(RULES[name]), random.Random(1))


@pytest.mark.parametrize("name", swept(RULES, 4))
def test_a_rule_of_each_kind_in_misere_play(name):
    hold(nimber.game(RULES[name], misere=True), random.Random(2))


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("ending", ["", "misere", "; wins if sum(h) == 2; loses if h[0] == 0"])
def test_a_rule_on_a_shape(name, ending):
    rule, on = SHAPES[name]
    hold(nimber.game(rule + ending.removeprefix("misere"), on=on, misere=ending == "misere"), random.Random(3))


@pytest.mark.parametrize("name", swept([entry.name for entry in entries() if entry.on is None], 6))
def test_a_catalogue_game(name):
    """The moves of Turning Corners multiply its parts, so the brute force can take only its smallest positions."""
    params = dict.fromkeys(nimber.game(name)._rules.parameters, 2)
    hold(nimber.game(name, params=params), random.Random(4), top=1 if name == "turning-corners" else 3)


@pytest.mark.parametrize("seed", seeds(40, always=6))
def test_a_random_rule_of_numbers_and_its_sums(seed):
    rng = random.Random(seed)
    text = random_rule(rng)
    goal = rng.choice(["", "", "; wins if {0} == 2", "; loses if {0} == 1; wins if {0} == 3"])
    oracle, brute, parts = hold(nimber.game(text + goal.format(text[0]), misere=rng.random() < 0.4), rng, top=3)
    for _ in range(10):
        chosen = tuple(rng.choices(parts, k=2))
        assert oracle.outcome(chosen) == brute.outcome(chosen), chosen


@pytest.mark.parametrize("seed", seeds(40, always=6))
def test_a_random_rule_of_lists_or_words(seed):
    """Such a rule may fail, or cycle, and only then may the search decline."""
    rng = random.Random(seed)
    game = nimber.game(list_texts.random_rule(rng, word=seed % 3 == 0), misere=rng.random() < 0.3)
    oracle, rules = oracle_of(game), game._rules
    for part in (drawn(rules, rng, 4) for _ in range(25)):
        try:
            reached, waiting = {(part,)}, [(part,)]
            if rules.fault(part) is not None:
                continue
            while waiting and len(reached) < 3000:
                fresh = set(BruteForce(game).options(waiting.pop())) - reached
                reached, waiting = reached | fresh, waiting + sorted(fresh)
            asked = [] if waiting else list(questions(BruteForce(game), part))
        except (InputError, RecursionError):
            continue
        for kind, _, question, expected in asked:
            assert question(oracle) == expected, f"{kind} at {part} in {game}"


@pytest.mark.parametrize(
    ("rule", "part"),
    [
        ("n -> n-k for k in 1..n", (5000,)),
        (KAYLES, (300,)),
        ("n -> n-1; n-3", (50_000,)),
        ("n, m -> (n-1, 3*m + 1); (n-2, m // 2)", (22, 1)),
        ("n, *h -> (n-1, *h, 7 * sum(h) % 1000); (n-3, *h[1:])", (18, 1)),
        ("*h -> h[:i] + h[i+2:] for i in range(len(h)-1) if (h[i] + h[i+1]) % 3", tuple(range(10**17, 10**17 + 12))),
        ('n, s of "ab" -> (n-1, s + s[::-1]) if len(s) < 300; (n-2, s[1:] + "b")', (12, "ab")),
        ("i, *h -> (j, *h) for j in range(i) if h[j] % 7 < h[i] % 7", (299, *range(0, 900, 3))),
    ],
)
def test_large_values_deep_play_and_keys_that_grow(rule, part):
    game = nimber.game(rule)
    expected = part[0] if rule.endswith("1..n") else Search(game._rules).grundy(part)
    assert oracle_of(game).grundy(part) == expected
    assert oracle_of(game).outcome((part,)) == ("N" if expected else "P")


def test_what_no_move_changes_takes_no_room_in_the_key():
    oracle = oracle_of(nimber.game("i, k, *h -> (j, k, *h) for j in range(i) if h[j] != k"))
    assert oracle.grundy((999, 10**18, *range(1000))) == 999
    assert oracle.searches[True]._layout.words == 1
    assert oracle.grundy((999, 5, *range(1000))) == 998


def test_an_outcome_stops_at_the_first_winning_move():
    oracle = oracle_of(nimber.game("n -> k for k in range(n)"))
    assert oracle.outcome(((10**5,),)) == "N"
    assert oracle.stored == 2


def test_a_search_that_is_cut_short_goes_on_or_turns_to_another_position(monkeypatch):
    monkeypatch.setattr(search, "_FIRST_SLICE", 500)
    monkeypatch.setattr(search, "_SLICE", 500)
    game, rng = nimber.game(RULES["wythoff"]), random.Random(5)
    oracle, plain, stops = oracle_of(game), Search(game._rules), 0
    oracle.grundy((0, 0))
    for part in [(rng.randint(20, 40), rng.randint(20, 40)) for _ in range(30)]:
        try:
            with Budget().share(0.001):
                assert oracle.grundy(part) == plain.grundy(part)
        except OutOfWork:
            stops += 1
    assert stops > 5
    assert all(oracle.grundy(part) == plain.grundy(part) for part in product(range(0, 41, 4), repeat=2))


@pytest.mark.parametrize(
    ("rule", "part"),
    [
        ("n -> (n + 1) % 5", (0,)),
        ("n, m -> (n-1, m * 1000)", (9, 1)),
        ("n -> n // 2 if n", (2**63,)),
        ("n -> n - 1 - 0 // (n - 3)", (9,)),
        ("*h -> h[1:] if h[1]", (1, 1, 1)),
        ('s of "ab" -> s[1:] + "c" if s[0] == "a"', ("aa",)),
        ("n -> n - 1 for k in 1..10**15 if k * k == n", (9,)),
        ("n -> n - k for k in 1..n if gcd(k * k + 7, n * n + 1) == n", (10**8,)),
        ("n -> n - 1; ()[0] if n == 3", (9,)),
    ],
)
def test_cycles_errors_and_wide_numbers_are_declined(rule, part):
    with pytest.raises(Declined):
        oracle_of(nimber.game(rule)).grundy(part)


def test_all_that_is_decided_can_be_read_back():
    game = nimber.game('k, n, s of "ab" -> (k, n-1, s[1:] + "a"); (k, n, s[:-1]) if s')
    oracle, plain = oracle_of(game), Search(game._rules)
    assert oracle.grundy((7, 5, "abbab")) == plain.grundy((7, 5, "abbab"))
    assert dict(oracle.searches[True].decided(10**6)) == plain.deep.values


@pytest.mark.parametrize("seed", range(20))
def test_a_key_holds_its_fields(seed):
    rng = random.Random(seed)
    sizes = (rng.randint(1, 70), rng.randint(1, 63), *(rng.randint(0, 63) for _ in range(rng.randint(0, 4))))
    layout = Layout((0,) * len(sizes)).widened(sizes)
    numbers = [rng.getrandbits(bits) for bits in layout.sizes[2:]]
    items = [rng.getrandbits(layout.sizes[1]) for _ in range(rng.choice((0, 1, layout.sizes[0])))]
    key = layout.packed(numbers, items)
    assert layout.holds(sizes) and max(key) < 2**64
    assert layout.unpacked(key) == (numbers, items)
