"""The genus against its definitions and against published values."""

import random
from itertools import combinations_with_replacement, product

import pytest
from genus_twin import GenusTwin
from support import BruteForce, random_rule, seeds

import nimber
from nimber.catalog.index import entries
from nimber.engines.genus.search import GenusSearch
from nimber.solver.genus import finder, theorems

# Heaps from 0, as in GameHeapTest.scala of github.com/aaron-siegel/cgsuite at e909ab8.
PUBLISHED = {
    "0.77": "0 1 2 3 1 4^146 3 2^2 1^1 4^046 2^2 6^46 4^046 1^1 2^2 7^57 1^13 4^64 3^31 2^20 1^031",
    "0.07": "0 0 1 1 2 0 3 1 1 0 3^1431 3 2^0520 2 4^146 0 5^057 2^0520 2 3^1431 3",
    "4!.0": "0 0 0 1 0 2 1 0 2 1 0 2 1 3^1431 2 1 3^1431 2 4^0564 3^1431 0^20",
    "0.3F": "0 1 2 0 1 2 3^1431 4^0564 5^46 3^1431 4^0564 5^4875 6^(1,9,10,8) 7^075 8^6875 6^(1,9,10,8) 7^075",
}
WYTHOFF_ROW_10 = "10 11 9 8^8 13^(13) 12^(12) 0^0 15^(15) 16^(16) 17^(17) 14^(14) 18^(18) 7^7 6^6 2^2 3^3 1^1 4^4 5^5"
COIN_GAMES = ("mock-turtles", "ruler")
"""A move may leave more coins than it found, so their sums are soon too many for the twin."""


def genus(position):
    return nimber.solve(position, genus=True).genus


def check_positions(game, positions):
    """Both the search and the solver, which may use theorems."""
    twin, search = GenusTwin(game._rules.moves), GenusSearch(game._rules)
    for position in positions:
        twin.check(genus(position), position.parts)
        twin.check(search.of_sum(position.parts), position.parts)


@pytest.mark.parametrize("code", PUBLISHED)
def test_published_heaps(code):
    symbols = PUBLISHED[code].split()
    assert list(map(str, nimber.table(code, len(symbols) - 1, genus=True).genus)) == symbols


def test_published_row_of_wythoff():
    assert list(map(str, nimber.table("wythoff", (10, 18), genus=True).genus[10])) == WYTHOFF_ROW_10.split()


def test_published_long_forms():
    """Plambeck's page on 0.312, at plambeck.org: 2^1420 for a heap of 4, and 0^1202 for two of them."""
    game = nimber.game("0.312")
    assert (genus(game(4)).grundy, genus(game(4)).exponents[:7]) == (2, (1, 4, 2, 0, 2, 0, 2))
    assert (genus(game(4, 4)).grundy, genus(game(4, 4)).exponents[:7]) == (0, (1, 2, 0, 2, 0, 2, 0))


def nested(game):
    """A number is a nim-heap, and a tuple lists its options."""
    return [(option,) for option in (range(game) if isinstance(game, int) else game)]


@pytest.mark.parametrize(
    ("game", "symbol", "tame"),
    [
        ((2,), "0^0", True),
        (((2,),), "1^1", True),
        (((2,), 0), "1^2", False),
        (((2,), 1), "2^1420", False),
        ((((2,),), ((2,), 1)), "0^0", True),
        ((((2,),), (((2,), 0), 0, 1)), "0^0", True),
        ((((2,), 2, 0), ((2,), 3), 1), "0^2", False),
    ],
)
def test_small_games_of_each_kind(game, symbol, tame):
    """From MisereCanonicalGameTestCase.scala in the same source. Two of the tame ones have a wild option."""
    found = GenusSearch(nimber.game(nested)._rules).of_part((game,))
    assert (str(found), found.tame) == (symbol, tame)


@pytest.mark.parametrize("seed", seeds(300, always=40))
def test_random_codes(seed):
    rng = random.Random(seed)
    digits = "".join(rng.choice("0123456777F" if seed % 2 else "01233") for _ in range(rng.randint(2, 4)))
    game = nimber.game(f"{rng.choice('0004')}.{digits}")
    pairs = combinations_with_replacement(range(2, 8), 2)
    check_positions(game, [*map(game, range(14)), *(game(*pair) for pair in pairs), game(3, 4, 5)])


@pytest.mark.parametrize("seed", seeds(150, always=20))
def test_random_rules(seed):
    game = nimber.game(random_rule(random.Random(seed)))
    cells = product(range(11 if len(game.names) == 1 else 4), repeat=len(game.names))
    positions = [game(*cell) for cell in cells if game._rules.fault(cell) is None]
    check_positions(game, [*positions, positions[-1] + positions[len(positions) // 2]])


@pytest.mark.parametrize("seed", seeds(300, always=40))
def test_random_graphs(seed):
    """They hold the rare kinds: restive games, and tame ones with a wild option."""
    rng = random.Random(seed)
    options = [rng.sample(range(vertex), min(vertex, rng.randint(1, 4))) for vertex in range(30)]
    game = nimber.game(lambda vertex: options[vertex])
    sums = [game(rng.randrange(30), rng.randrange(30)) for _ in range(20)]
    check_positions(game, [*map(game, range(30)), *sums])


@pytest.mark.parametrize("entry", [entry for entry in entries() if entry.on is None], ids=lambda entry: entry.name)
def test_the_catalogue(entry):
    game = nimber.game(entry.name, params=dict.fromkeys(entry.build({}).unset, 2))
    rules = game._rules
    if rules.has_goals:
        pytest.skip("a game with goals has no genus")
    if rules.letters is not None:
        cells = [("".join(word),) for word in product(rules.letters, repeat=4)]
    else:
        width = len(rules.names) + (3 if rules.rest else 0)
        cells = product(
            range({1: 5 if entry.name in COIN_GAMES else 11, 2: 3 if rules.may_split else 5}.get(width, 4)),
            repeat=width,
        )
    positions = [game(*cell) for cell in cells if rules.fault(cell) is None]
    check_positions(game, [*positions, positions[len(positions) // 3] + positions[len(positions) // 2]])


@pytest.mark.parametrize(("name", "width"), [("euclid", 2), ("welter", 3), ("staircase", 4)])
def test_tame_theorems_without_a_search(name, width, monkeypatch):
    monkeypatch.setattr(finder, "_FIRST_LOOK", 0)
    game = nimber.game(name)
    search, by_theorem = GenusSearch(game._rules), 0
    for cell in product(range({2: 14, 3: 7, 4: 4}[width]), repeat=width):
        if game._rules.fault(cell) is None:
            answer, searched = nimber.solve(game(*cell), genus=True), search.of_part(cell)
            assert (answer.genus.grundy, answer.genus.exponents) == (searched.grundy, searched.exponents)
            assert answer.genus.tame and searched.tame
            by_theorem += answer.basis == "theorem"
    assert by_theorem > 100


@pytest.mark.parametrize("amounts", ["{1,3,4}", "{2,5,7}", "{3}", "{4,9,10,15}"])
def test_subtraction_games_are_nim_heaps(amounts, monkeypatch):
    searched = nimber.table(amounts, 60, genus=True).genus.tolist()
    monkeypatch.setattr(theorems, "_SMALL_HEAP", -1)
    monkeypatch.delattr(GenusSearch, "of_part")
    assert nimber.table(amounts, 60, genus=True).genus.tolist() == searched


@pytest.mark.parametrize("spec", ["kayles", "0.07", "0.312", "0.3F", "lasker", "nim", "{2,3}"])
def test_misere_answers_are_those_of_plain_search(spec):
    game = nimber.game(spec, misere=True)
    brute = BruteForce(game)
    for heaps in [*zip(range(12)), *combinations_with_replacement(range(1, 9), 2), (7, 7, 2), (1, 4, 1)]:
        parts = game(*heaps).parts
        answer = nimber.solve(game(*heaps), genus=True, all=True)
        assert answer.outcome == brute.outcome(parts)
        winning = {tuple(sorted(option)) for option in brute.winning_moves(parts)}
        assert {tuple(sorted(move.parts)) for move in answer.moves} == winning
        assert tuple(sorted(answer.move.parts)) in winning if winning else answer.move is None


def test_a_tame_sum_that_is_won_only_by_a_wild_move():
    """Vertex 7 equals 0. Its one option is P in misère play, and wild."""
    options = [[], [0], [0, 1], [2], [3], [3, 0], [5, 4, 0], [6]]
    game = nimber.game(lambda vertex: options[vertex], misere=True)
    answer = nimber.solve(game(7, 0), genus=True)
    assert (str(answer.genus), genus(game(6)).tame, answer.move.parts) == ("0", False, ((6,), (0,)))


def test_a_sum_of_several_games():
    nim, kayles, euclid = (nimber.game(name, misere=True) for name in ("nim", "kayles", "euclid"))
    for a, b, c in product(range(4), (1, 5, 7), range(1, 6)):
        position = nim(a) + kayles(b) + euclid(2, c)
        rules, parts = position._sum.as_one_game()
        answer = nimber.solve(position, genus=True, count=True)
        GenusTwin(rules.moves).check(answer.genus, parts)
        plain = nimber.solve(position, count=True)
        assert (answer.outcome, answer.count) == (plain.outcome, plain.count)
        assert answer.move is None or nimber.solve(answer.move).outcome == "P"


def test_huge_tame_parts():
    nim, euclid = nimber.game("nim", misere=True), nimber.game("euclid", misere=True)
    assert (str(genus(nim(10**18, 1))), str(genus(nim(10**18, 10**18)))) == (str(10**18 + 1), "0^0")
    answer = nimber.solve(nim(10**18) + euclid(10**30, 7), genus=True)
    assert (answer.outcome, answer.basis, answer.genus.tame) == ("N", "theorem", True)
    assert genus(answer.move).exponents[0] == 0
    assert str(genus(nimber.game("{1,3,4}")(7 * 10**18 + 5))) == "3"


def test_very_many_tame_parts():
    """A heap of 7 is tame, though it has wild options."""
    answer = nimber.solve(nimber.game("kayles", misere=True)(*[7, 8, 3] * 3001, 2), genus=True)
    assert (answer.outcome, str(answer.genus)) == ("N", "2^2")
    assert str(genus(answer.move)) == "0^0"


def test_deep_games():
    assert str(genus(nimber.game("n -> n-1")(15_001))) == "1"
    wild_at_the_end = nimber.game("n -> n-1 if n > 5; [i, n-k-i] if n <= 5 for k in (1, 2) for i in 0..n-k")
    assert genus(wild_at_the_end(5_000, 5)).grundy == 5 ^ 1
