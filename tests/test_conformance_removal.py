"""The search of games that only remove or only fill, against the definitions, on seeded random boards and graphs."""

import random
from functools import cache
from itertools import combinations, count

import pytest
from support import BruteForce, questions, seeds

import nimber
from nimber.engines.native.kernel import source_of
from nimber.engines.removal import search
from nimber.engines.removal.model import read_removal
from nimber.engines.removal.oracle import RemovalOracle
from nimber.engines.removal.search import RemovalSearch
from nimber.engines.search import Search
from nimber.model.budget import Budget, OutOfWork
from nimber.model.oracle import Declined

CHOMP_ON_A_GRID = (
    "*h on grid -> tuple((0 if y >= r and x >= c else h[at(y, x)]) for y in range(rows) for x in range(cols)) "
    "for r in range(rows) for c in range(cols) if r + c > 0 and h[at(r, c)] == 1"
)


def hold(game, parts):
    oracle, brute = RemovalOracle(game._rules), BruteForce(game)
    for part in parts:
        for kind, _, question, expected in questions(brute, part):
            assert question(oracle) == expected, f"{kind} at {part} in {game}"
        quick = {move.result for move in oracle.in_any_order().winning_moves((part,))}
        assert quick == set(brute.winning_moves((part,)))


def random_edges(rng, size, chance):
    edges = [edge for edge in combinations(range(size), 2) if rng.random() < chance]
    return [*edges, *((v, rng.randrange(v)) for v in range(1, size))]


def random_shape(name, rng):
    if name == "hackenbush":
        return [(v, rng.randrange(v)) for v in range(1, 13)]
    if name.endswith("kayles"):
        return random_edges(rng, rng.randint(8, 13), rng.choice((0, 0.1, 0.3)))
    return rng.choice([(3, 5), (4, 4), (2, 7)] + [(5, 5), (4, 6)] * (name == "queens"))


@pytest.mark.parametrize("seed", seeds(10, always=3))
@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("name", ["cram", "queens", "node-kayles", "arc-kayles", "hackenbush"])
def test_a_catalogue_game_on_a_random_shape(name, misere, seed):
    rng = random.Random(seed)
    game = nimber.game(name, on=random_shape(name, rng), misere=misere)
    size = game._rules.shape.size
    hold(game, [(1,) * size, *(tuple(rng.choices((0, 1), (1, 4), k=size)) for _ in range(4))])


# The kernels alone, on any relation of killing.


def plain_values(kills, misere):
    @cache
    def value(position):
        seen = {value(position & ~killed) for move, killed in enumerate(kills) if position >> move & 1}
        return next(n for n in count() if n not in seen) if position else int(misere)

    return value


def random_kills(rng, directed):
    """Copies of one small graph, some with twins, and a few more edges: so mirrors and like pieces abound."""
    size, copies = rng.randint(2, 7), rng.randint(1, 3)
    pairs = [pair for pair in combinations(range(size), 2) if rng.random() < rng.choice((0.3, 0.6))]
    pairs = [rng.choice((pair, pair[::-1])) for pair in pairs]
    joint = rng.randrange(size), rng.randrange(size)
    edges = [(a + size * copy, b + size * copy) for a, b in pairs for copy in range(copies)]
    edges += [(joint[0] + size * copy, joint[1] + size * ((copy + 1) % copies)) for copy in range(copies)]
    total = size * copies
    edges += [(rng.randrange(total), rng.randrange(total)) for _ in range(rng.choice((0, 0, 1, 2)))]
    kills = [1 << move for move in range(total)]
    for a, b in edges:
        kills[a] |= 1 << b
        kills[b] |= 0 if directed and (a + b) % size % 3 else 1 << a
    return kills


def hold_kernels(rng, *, directed, misere, turns=120, padding=0, without=()):
    for _ in range(turns):
        kills = [killed << padding for killed in random_kills(rng, directed)]
        kills = [*(1 << move for move in range(padding)), *kills]
        compiled, value = RemovalSearch(kills, misere=misere), plain_values(kills, misere)
        vars(compiled._board).update(dict.fromkeys(without, False))
        whole = (1 << len(kills)) - (1 << padding)
        for position in [
            whole,
            *(whole & ~(rng.getrandbits(len(kills)) & rng.getrandbits(len(kills))) for _ in range(5)),
        ]:
            asked = rng.randrange(4)
            assert compiled.has_value(position, asked) == (value(position) == asked), (kills, position)
            assert compiled.value(position) == value(position), (kills, position)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_the_kernels_on_random_relations(directed, misere):
    hold_kernels(random.Random(1), directed=directed, misere=misere)


@pytest.mark.parametrize("without", [["uses_colours"], ["uses_couples"], ["uses_colours", "uses_couples"]])
@pytest.mark.parametrize("misere", [False, True])
def test_the_kernels_without_a_technique(without, misere):
    hold_kernels(random.Random(3), directed=True, misere=misere, turns=60, without=without)


@pytest.mark.parametrize(("name", "pays"), [("chomp", False), ("cram", True)])
def test_colours_and_couples_are_dropped_only_where_they_do_not_pay(name, pays, monkeypatch):
    monkeypatch.setattr(search, "_TRIAL_ENTRIES", 1 << 13)
    if name == "cram":
        game, expected = nimber.game("cram", on=(5, 6)), 2
    else:
        game = nimber.game(CHOMP_ON_A_GRID, on=(6, 14))
        expected = nimber.solve(nimber.game("chomp")(*[14] * 6), grundy=True, timeout=600).grundy
    oracle = RemovalOracle(game._rules)
    assert oracle.grundy((1,) * game._rules.shape.size) == expected
    board = oracle._boards[0].search._board
    assert board.entries > search._TRIAL_ENTRIES
    assert (board.uses_colours, board.uses_couples) == (pays, pays)


@pytest.mark.parametrize("padding", [55, 120, pytest.param(250, marks=pytest.mark.sweep)])
def test_sets_of_several_words(padding):
    hold_kernels(random.Random(padding), directed=False, misere=False, turns=25, padding=padding)


def with_source(monkeypatch, extra):
    monkeypatch.setattr(search, "source_of", lambda *modules: source_of(*modules) + extra)


ONE_COLOUR = """
def colour(board, piece, colours, rounds):
    for move in bits(piece):
        colours[move] = 0
    return 1, True
"""


@pytest.mark.parametrize("directed", [False, True])
def test_a_hash_only_proposes(directed, monkeypatch):
    """With one colour for every move and one hash for every piece, only the comparisons keep it right."""
    with_source(monkeypatch, ONE_COLOUR)
    hold_kernels(random.Random(2), directed=directed, misere=False, turns=60)


def path(size, *, closed=False):
    return [sum(1 << other % size for other in {v - 1, v, v + 1} if closed or 0 <= other < size) for v in range(size)]


def stored_for(kills):
    compiled = RemovalSearch(kills, misere=False)
    return compiled.value((1 << len(kills)) - 1), compiled.stored


def test_components_and_isomorphism_leave_one_entry_for_each_length_of_path():
    value, stored = stored_for(path(171))
    assert value == nimber.solve(nimber.game("dawson")(171), grundy=True).grundy
    assert stored < 171


def test_a_mirror_needs_no_search():
    assert stored_for(path(40, closed=True)) == (0, 1)


def test_equivalent_moves_count_once():
    assert stored_for([(1 << 50) - 1] * 50) == (1, 0)


def test_values_past_those_that_the_table_notes():
    heap = [(1 << 100) - (1 << move) for move in range(100)]
    compiled = RemovalSearch(heap, misere=False)
    assert [compiled.has_value((1 << 90) - 1, value) for value in (62, 63, 64, 90, 91)] == [0, 0, 0, 1, 0]
    assert compiled.value((1 << 100) - 1) == 100


def test_a_search_in_short_slices_with_a_growing_table(monkeypatch):
    for name, small in ("_SLICE", 2000), ("_FIRST_ENTRIES", 2), ("_FIRST_STACK", 64):
        monkeypatch.setattr(search, name, small)
    oracle, stops = RemovalOracle(nimber.game("cram", on=(4, 5))._rules), 0
    oracle.count_moves((1,) * 20)
    while True:
        try:
            with Budget().share(0.001):
                assert oracle.grundy((1,) * 20) == 2
                break
        except OutOfWork:
            stops += 1
    assert stops > 3


# Seeing that a rule only removes.

PAIRS = "for i in range(n) for j in (i+1, i+w) if j < n and (j - i == w or j % w)"
CRAM = {
    "list": (f"*h -> put(put(h, i, 0), j, 0) {PAIRS} if h[i] == h[j] == 1", (1,) * 12),
    "filling": (
        f"*h -> tuple((1 if k in (i, j) else x) for k, x in enumerate(h)) {PAIRS} if not h[i] + h[j]",
        (0,) * 12,
    ),
    "unguarded": (f"*h -> put(put(h, i, h[i] - 1), j, h[j] - 1) {PAIRS}", (1,) * 12),
    "where": (f"*h where max(h) <= 5 -> put(put(h, i, h[i] + 1), j, h[j] + 1) {PAIRS}", (5 - 1,) * 12),
    "word": (f's of ".#" -> put(put(s, i, "#"), j, "#") {PAIRS} if s[i] + s[j] == ".."', ("." * 12,)),
    "slices": (f's of ".#" -> s[:i] + "#" + s[i+1:j] + "#" + s[j+1:] {PAIRS} if "#" not in s[i:j+1:j-i]', ("." * 12,)),
    "mask": (f"m -> m & ~(1 << i | 1 << j) {PAIRS} if m >> i & 1 and m >> j & 1", (4095,)),
    "mask of its own length": (
        "m -> m ^ d for i in range(bit_length(m)) for j in (i+1, i+w) if j < n and (j - i == w or j % w) "
        "let d = 1 << i | 1 << j if popcount(m & d) == 2",
        (4095,),
    ),
    "ranges": (f"*h -> put(put(h, i, a), j, b) {PAIRS} for a in range(h[i]) for b in 0..h[j]-1", (1,) * 12),
    "mask by xor": (f"m -> xor(m, d) {PAIRS} let d = 2**i + 2**j if m & d == d", (4095,)),
    "mask by minus": (f"k, m -> (k, m - 2**i - 2**j) {PAIRS} if m // 2**i % 2 and j in bits(m)", (9, 4095)),
    "filling a mask": (f"m -> m | d {PAIRS} let d = 1 << i | 1 << j if not m & d", (0,)),
    "wide mask": (f"m -> m ^ (d << 200) {PAIRS} let d = 1 << i | 1 << j if m >> 200 & d == d", ((4095 << 200) + 5,)),
    "row masks": (
        f"*h -> tuple(x & ~(d >> w*r & 15) for r, x in enumerate(h)) {PAIRS} let d = 1 << i | 1 << j "
        "if all(h[k // w] >> k % w & 1 for k in (i, j))",
        (15, 15, 15),
    ),
}


@pytest.mark.parametrize("name", CRAM)
def test_every_spelling_is_the_same_removal_game(name):
    rule, part = CRAM[name]
    game, first = (nimber.game(text, params={"n": 12, "w": 4}) for text in (rule, CRAM["list"][0]))
    assert read_removal(game._rules, part).kills == read_removal(first._rules, (1,) * 12).kills
    hold(game, [part, next(game._rules.moves(part))[0]])


def test_a_python_function_is_read_too():
    @nimber.game
    def flip(s):
        for i in range(len(s) - 1):
            if s[i : i + 2] == "++":
                yield s[:i] + "--" + s[i + 2 :]

    hold(flip, [("+++++-++++++",)])


def test_a_move_may_need_more_than_it_takes():
    rule = (
        "*h on grid -> put(h, at(r, c), 1) for r in range(rows) for c in range(cols) "
        "if all(h[at(y, x)] == 0 for y in range(rows) for x in range(cols) if abs(y - r) + abs(x - c) <= 1 or x == c)"
    )
    hold(nimber.game(rule, on=(4, 5)), [(0,) * 20])


EACH = "for i in range(len(h)) if h[i] == 1"


@pytest.mark.parametrize(
    "rule",
    [
        f"*h -> put(put(h, i, 0), i - 1, 1) {EACH} and i and h[i-1] == 0; put(h, i, 0) {EACH} and i == 0",
        f"*h -> put(h, i, 0) {EACH} and (i == 0 or h[i-1] == 0)",
        f"*h -> put(h, i, 0) {EACH} and (h[i-1] or h[i-2])",
        f"*h -> put(h, i, 0) {EACH} and sum(h) % 3",
        f"*h where sum(h) != 3 -> put(h, i, 0) {EACH}",
        f"*h -> put(put(h, i, 0), i - 1, 1 - h[i-1]) {EACH} and i",
        f"*h -> put(put(h, i, 0), i - 1, h[i-2] * h[i-1]) {EACH}",
        f"*h -> put(h, i - 1, 0) {EACH}",
        f"*h -> put(h, i, 0) {EACH} and find((x for x in h), 0) < 2",
        f"*h -> sort(*put(h, i, 0)) {EACH}",
        f"*h -> [h[:i], h[i+1:]] {EACH}",
        f"*h -> put(h, i, 0) {EACH}; wins if h[0] == 0",
        f"*h -> put(h, i, 0) {EACH}; h if sum(h) == 1",
        f"*h -> put(h, i, 0) {EACH} and 5 // sum(h[:2]) < 9",
    ],
)
def test_what_does_more_than_remove_is_declined(rule):
    with pytest.raises(Declined):
        RemovalOracle(nimber.game(rule)._rules).outcome(((1,) * 7,))


GUARDS = ("h[{a}]", "h[{a}] == 1", "not h[{a}]", "h[{a}] + h[{b}] == 2", "min(h[{a}], h[{b}])", "h[{a}] >= h[{b}]")
GUARDS += ("0 not in h[{a}:{b}]", "all(h[{a}:{b}])", "count(h[{a}:{b}], 0) == 0", "h[{a}] * h[{b}]", "i % 2", "i != 2")
NEW_ITEMS = ("0", "0", "0", "0", "x * (k != i + 1)", "x & h[i]", "x - h[i]", "min(x, h[k-1])", "1 - x", "x // 2")


@pytest.mark.parametrize("seed", seeds(12, always=4))
def test_whatever_is_taken_for_a_removal_game_is_one(seed):
    rng, taken = random.Random(seed), 0
    for _ in range(40):
        places = [
            {"a": f"i - {rng.randint(0, 2)}", "b": rng.choice(("i", "i - 1", "4"))} for _ in range(rng.randint(0, 2))
        ]
        guard = " and ".join(["h[i]", *(rng.choice(GUARDS).format(**each) for each in places)])
        item = (
            f"(0 if k == i else {rng.choice(NEW_ITEMS)} if {rng.choice(('abs(k - i) == 1', 'k > i', 'k == 0'))} else x)"
        )
        rule = f"*h -> tuple({item} for k, x in enumerate(h)) for i in range(len(h)) if {guard}"
        game, part = nimber.game(rule, misere=rng.random() < 0.3), tuple(rng.choices((0, 1), (1, 9), k=8))
        if read_removal(game._rules, part) is not None:
            hold(game, [part])
            taken += 1
    assert taken >= 8


@pytest.mark.parametrize("seed", seeds(6, always=2))
@pytest.mark.parametrize("goal", ["wins if sum(h) == 7", "loses if h[0] + h[-1] == 0"])
def test_a_board_with_a_goal_gets_no_technique_that_needs_sums(goal, seed):
    rng = random.Random(seed)
    game = nimber.game(f"{nimber.game('arc-kayles').rule}; {goal}", on=random_edges(rng, 15, 0.1))
    part = (1,) * 15
    assert read_removal(game._rules, part) is None
    assert nimber.solve(game(*part)).outcome == Search(game._rules).outcome((part,))
