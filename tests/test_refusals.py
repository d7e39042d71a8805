"""A refused move is explained, and every claim in the explanation is true of the legal moves."""

import random
import re
from collections import Counter
from itertools import product
from math import gcd, isqrt

import pytest
from support import random_rule

import nimber
from nimber.model.budget import Budget
from nimber.play import options
from nimber.play.refusals.wording import Said
from nimber.play.typed import IllegalMove, read_move

HUGE = 10**100
FLIP = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'
PAIRS = 's of "01" -> s[:i] + s[i+2:] for i in range(len(s)) if s[i:i+2] == "10"'
SQUARES = "n -> n-k*k for k in 1..isqrt(n)"
RACE = "n -> n+k for k in 1..10; wins if n >= 100"
HEAPS = "*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in 1..3"
FALLBACKS = ("move.no_move", "move.board_no_move", "move.no_position")


def refusal(position, typed):
    with pytest.raises(IllegalMove) as caught:
        read_move(position._sum, typed)
    message = caught.value.message
    assert re.search("[\u4e00-\u9fff]", message.text("zh"))
    assert not re.search(r"\b(you|must|may|the|is|where)\b", message.text("zh"), re.IGNORECASE)
    return message


@pytest.mark.parametrize(
    ("game", "start", "typed", "reason"),
    [
        ("fibonacci", (18, 2), "10 2", "You took 8; you may take at most 2."),
        ("fibonacci", (18, 2), "10", "You took 8; you may take at most 2."),
        ("fibonacci", (18, 2), "take 8", "You took 8; you may take at most 2."),
        ("fibonacci", (18, 2), "10 16", "You took 8; you may take at most 2."),
        ("fibonacci", (18, 2), "16 2", "After taking 2, cap must be 4, not 2."),
        ("fibonacci", (18, 2), "18 7", "You changed cap to 7; you must take 1 or 2."),
        ("fibonacci", (18, 2), "1 2 3", "You gave 3 numbers; a move here leaves 2."),
        ("{2..5}", (20,), "19", "You took 1; you must take at least 2."),
        ("{1,3,4}", (20,), "18", "You took 2; you may take 1, 3 or 4."),
        ("n -> n-1; n-3", (20,), "18", "You took 2; you may take 1 or 3."),
        ("n -> n-k for k in 1..2; n-5", (20,), "17", "You took 3; you may take 1, 2 or 5."),
        ("nim", (9,), "4 4", "You left 2 heaps; you may not split the heap."),
        (SQUARES, (100,), "93", "You took 7; what you take must be a square, such as 4 or 9."),
        ("n -> n-d for d in divisors(n)", (360,), "take 7", "You took 7; the amount must be a divisor of n (360)."),
        ("n -> n//2; n//3", (30,), "7", "You moved from 30 to 7; n must be 10 or 15, not 7."),
        ("euclid", (25, 7), "20 7", "You took 5 from a; what you take from a must be a multiple of 7."),
        (RACE, (5,), "17", "You added 12; you may add at most 10."),
        (RACE, (5,), "3", "You took 2; you may only add, not take."),
        ("wythoff", (8, 13), "6 10",
         "You took 2 from a and 3 from b; the amounts must be equal, or only one of the two may change."),
        (HEAPS, (4, 5, 6), "3 5 4", "You took 1 from h[0] and 2 from h[2]; a move here changes only one of them."),
        (HEAPS, (4, 5, 6), "4 5 1", "You took 5 from h[2]; you may take at most 3 from h[2]."),
        ("staircase", (0, 3, 4), "0 3 2", "After taking 2 from h[2], you must add 2 to h[1]."),
        ("kayles", (9,), "6", "You took 3; you may take 1 or 2."),
        ("kayles", (9,), "2 2 3", "You left 3 heaps; you may leave at most 2."),
        ("grundy", (8,), "4 4", "You left two heaps of 4; they must differ in size."),
        ("grundy", (8,), "7", "You took 1; you may only split the heap, without taking any."),
        ("lasker", (8,), "3 3", "You took 2 and left 2 heaps; you must then leave just 1 heap."),
        ("n -> n-1; n//2 if n%2 == 0", (7,), "3", "You took 4; for that move, n must be even, but it is 7."),
        ("kiki", (1, 7), "0 7", "(0, 7) is not a position: n must be at least 1, but it is 0."),
        ("welter", (1, 3, 5), "1 3 3", "(1, 3, 3) is not a position: h[1] and h[2] must differ, but both are 3."),
        ("chomp", (5, 5, 5), "5 3 5", "(5, 3, 5) is not a position: h[1] must be at least h[2] (5), but it is 3."),
        (PAIRS, ("1001",), "101", "You removed 1 letter; a move here removes 2. Some moves lead to: '01'"),
        (PAIRS, ("0110",), "11", "You changed the word across 4 letters; a move here stays within 2 letters in a row. "
         "Some moves lead to: '01'"),
        (FLIP, ("++-+",), "++--",
         "You moved from '++-+' to '++--'; s[2:4] must be '++', but it is '-+'. Some moves lead to: '---+'"),
    ],
)  # fmt: skip
def test_the_reason_is_given(game, start, typed, reason):
    assert refusal(nimber.game(game)(*start), typed).text() == reason


PAIRS_OF_THREE = "a, b, c -> (a-k, b-k, c) for k in 1..a; (a, b-k, c-k) for k in 1..b; (a-k, b, c-k) for k in 1..c"
LOWER = " -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
NO_PAIR = 's of "ab" where "aa" not in s -> remove(s, i) for i in range(len(s))'
SORTS = "*h -> sort(*put(h, i, h[i]-k)) for i in range(len(h)) for k in 1..3"
SHRINKS = "*h -> put(h, 0, h[0]-k) if len(h) > 0 for k in 1..h[0]-1; h[1:] if len(h) > 0"


@pytest.mark.parametrize(
    ("game", "start", "typed", "reason"),
    [
        (nimber.game(PAIRS_OF_THREE), (3, 4, 5), "1 3 5", "after taking 2 from a, you may take only 2 from b."),
        (nimber.game("hackenbush", on=[(0, 1), (1, 2), (0, 3)]), (), "2=0 3=0", "vertex 3 must stay 1"),
        (nimber.game("*h where any(x % 2 == 1 for x in h)" + LOWER), (2, 3, 4), "2 2 4", "may take only 2"),
        (nimber.game("*h where not all(x == 0 for x in h)" + LOWER), (0, 3, 0), "0 0 0", "at most 2"),
        (nimber.game("*h where h == tuple(sorted(h))" + LOWER), (2, 3, 4), "2 1 4", "h must be in rising order."),
        (nimber.game(NO_PAIR), ("abab",), "aab", "('aab'). "),
        (nimber.game("*h -> remove(h, i) for i in range(len(h)) if h[i] % 2 == 0"), (1, 2, 3, 4), "1 3", "leaves 3"),
        (nimber.game(SORTS), (2, 3, 5), "2 3 1", "You took 4 from h[2]; you may take at most 3 from h[2]."),
        (nimber.game(SHRINKS), (3, 4, 5), "5", "leaves 2 or 3"),
    ],
)
def test_a_reason_neither_misleads_nor_quotes_a_where(game, start, typed, reason):
    assert reason in refusal(game(*start), typed).text()


def test_where_the_rule_sorts_a_move_may_be_typed_in_any_order():
    assert read_move(nimber.game(SORTS)(2, 3, 4)._sum, "2 3 1").parts == ((1, 2, 3),)


def test_the_reason_in_chinese():
    assert refusal(nimber.game("fibonacci")(18, 2), "取 8 个").text("zh") == "你取了 8 个；最多只能取 2 个。"
    assert refusal(nimber.game("{1,3,4}")(9), "7").text("zh") == "你取了 2 个；只能取 1、3 或 4 个。"


@pytest.mark.parametrize(
    ("guard", "taken", "reason"),
    [
        ("k < n // 2", 20, "the amount must be less than n // 2 (15)"),
        ("n > 2 * k", 20, "2 * k must be less than n (30), but it is 40 (with k = 20)"),
        ("2 <= k <= 9 and k % 2 == 0", 5, "the amount must be even"),
        ("k & 1", 4, "the amount must be odd"),
        ("not k % 3", 4, "the amount must be a multiple of 3"),
        ("k % 3", 6, "the amount must not be a multiple of 3"),
        ("k % 4 == 1", 6, "the amount must leave 1 when divided by 4"),
        ("n % k == 0", 4, "the amount must be a divisor of n (30)"),
        ("is_prime(k)", 9, "the amount must be a prime"),
        ("k != 5", 5, "the amount must differ from 5"),
        ("k in (1, 4, 6)", 5, "the amount must be 1, 4 or 6"),
        ("k not in (4, 5)", 5, "the amount must not be 4 or 5"),
        ("gcd(n, k) == 1", 4, "the amount must have no factor in common with n (30)"),
        ("k == 1 or is_prime(k)", 4, "the amount must be 1; or else the amount must be a prime"),
        ("popcount(k) == 1", 3, "popcount(k) must be 1, but it is 2 (with k = 3)"),
        ("any(k == 3**j for j in 0..4)", 2, "any(k == 3**j for j in 0..4) must hold, but does not (with k = 2)"),
    ],
)
def test_a_guard_is_put_in_words(guard, taken, reason):
    position = nimber.game(f"n -> n-k for k in 1..n if {guard}")(30)
    assert refusal(position, f"take {taken}").text() == f"You took {taken}; {reason}."


@pytest.mark.parametrize(
    ("game", "cells", "typed", "reason"),
    [
        ("cram", "110111", "0,2=0", "You set cell 0,2 to 0; that cell is not free."),
        ("cram", "110111", "0 2", "You chose 0 2; cell 0,2 is not free."),
        ("cram", "101011", "0,0=0", "for that move, cell 0,1 is not free; or else cell 1,0 is not free."),
        ("cram", "111111", "000/111", "You changed 3 cells; a move here changes at most 2."),
        ("cram", "111111", "0,0=0 1,1=0", "after changing cell 0,0 to 0, cell 1,1 must stay 1."),
        ("queens", "111111", "5 0", "You chose 5 0; r must be at most 1, but it is 5."),
        ("arc-kayles", "111111", "0 2", "cell 0,2 must be a neighbour of cell 0,0."),
        ("node-kayles", "011111", "0", "cell 0,0 is gone."),
    ],
)
def test_a_move_on_a_shape(game, cells, typed, reason):
    assert f"{reason} Some moves" in refusal(nimber.game(game, on=(2, 3))(*map(int, cells)), typed).text()


@pytest.mark.parametrize(
    ("game", "start", "typed", "reason"),
    [
        ("fibonacci", (HUGE, 10**9), "take 10^9+1", "You took 1000000001; you may take at most 1000000000."),
        ("fibonacci", (HUGE, HUGE), "10^100-3 5", "After taking 3, cap must be 6, not 5."),
        (SQUARES, (HUGE,), "take 7", "the nearest amounts that you may take are 4 and 9."),
        ("euclid", (HUGE, 7), "take 10", "must be a multiple of 7."),
        ("n -> n-k for k in 1..n if is_prime(k)", (HUGE,), "take 9", "the amount must be a prime."),
        ("kayles", (HUGE,), "10^100-3", "You took 3; you may take 1 or 2."),
        ("grundy", (HUGE,), "5*10^99 5*10^99", "they must differ in size."),
        ("welter", (3, HUGE), "3 3", "must differ, but both are 3."),
        (
            "x, y -> (x-i, y-j) for i in 1..x for j in i..2*i",
            (HUGE, HUGE),
            "take 2 8",
            "the amount for y must be at most 4.",
        ),
    ],
)
def test_huge_positions_take_bounded_work(game, start, typed, reason, monkeypatch):
    monkeypatch.setattr("nimber.play.legal._SECONDS_TO_LIST", 0.02)
    with Budget().share(20):
        assert refusal(nimber.game(game)(*start), typed).text().endswith(reason)


def test_a_legal_move_along_a_curve_is_found_among_too_many_to_list():
    assert read_move(nimber.game(SQUARES)(HUGE)._sum, "take 10^50").parts == ((HUGE - 10**50,),)


def test_an_opaque_function_is_explained_by_its_moves_or_else_shows_some():
    def hidden(n):
        yield from (eval(move, {"n": n}) for move in ("n - 1", "[1, n - 4]") if n > 4)

    position = nimber.game(hidden)(9)
    assert refusal(position, "7").text() == "You took 2; you may take 1 or 3."
    assert refusal(position, "2 4").text() == "The rule has no move from 9 to (2, 4). Some moves lead to: 8, 1 + 5"


# Every claim is held against the list of legal moves.


def pieces(message):
    yield message
    for value in message.values.values():
        if isinstance(value, Said):
            yield from pieces(value.message)


def holds_of_numbers(kind, said, numbers, typed):
    """`numbers` are what the legal moves have, of which the typed move must have none."""
    if "allowed" in said:
        return said["allowed"] == numbers
    if "below" in said:
        at = numbers.index(said["below"])
        squares = kind != "square" or all(isqrt(number) ** 2 == number for number in numbers)
        return squares and said["below"] < typed < said["above"] == numbers[at + 1]
    if kind == "multiple":
        return gcd(*numbers) % said["factor"] == 0 != typed % said["factor"]
    if kind == "at_most":
        return said["bound"] == numbers[-1] < typed
    if kind in ("at_least", "least"):
        return said["bound"] == numbers[0] > typed
    assert kind in ("none", "other_way")
    return not numbers


def holds_of_a_test(kind, said):
    """The typed move does fail the test."""
    actual, bound = said.get("actual"), said.get("bound")
    return {
        "less": lambda: actual >= bound,
        "at_most": lambda: actual > bound,
        "more": lambda: actual <= bound,
        "at_least": lambda: actual < bound,
        "equal": lambda: actual != bound,
        "differ": lambda: actual == bound,
        "even": lambda: actual % 2,
        "odd": lambda: not actual % 2,
        "multiple": lambda: actual % bound,
        "no_multiple": lambda: not actual % bound,
        "divisor": lambda: actual <= 0 or bound % actual,
        "prime": lambda: actual < 2 or any(actual % d == 0 for d in range(2, actual)),
        "one_of": lambda: actual not in said["allowed"],
    }[kind]()


def sizes(result):
    return sorted(heap for (heap,) in result if heap)


def check(message, part, typed, results):
    """Go through the sentence from left to right: an earlier piece may narrow the moves that a later one is about."""
    typed = (sum(typed),) if len(part) == 1 else typed
    for piece in pieces(message):
        (topic, kind), said = piece.key.split("."), piece.values
        if kind in ("same_form", "one_part") and topic == "numbers":
            results = [result for result in results if list(map(len, result)) == [len(part)]]
        elif kind in ("after", "only_after"):
            results = [result for result in results if all(result[0][at] == typed[at] for at in said["places"])]
        elif topic in ("take", "add", "become") and kind != "source":
            if (place := said.get("place")) is None:
                before, after, left = part[0], sum(typed), [sum(sizes(result)) for result in results]
            else:
                assert all(len(result) == 1 for result in results)
                before, after, left = part[place], typed[place], [result[0][place] for result in results]
            sign = {"take": -1, "add": 1}.get(topic)
            every = sorted({sign * (x - before) if sign else x for x in left})
            numbers = [x for x in every if x > 0 or not sign]
            assert after not in left
            assert holds_of_numbers(kind, said, numbers, abs(after - before) if sign else after)
            assert kind not in ("must", "at_least") or numbers == every
            assert kind != "other_way" or every[-1] < 0
        elif topic == "must":
            assert holds_of_a_test(kind, said)
        elif topic == "numbers" and "places" in said:
            amounts = [[part[at] - result[at] for at in said["places"]] for (result,) in results]
            counts = [sum(map(bool, each)) for each in amounts]
            assert kind != "equal" or all(one == other or not one * other for one, other in amounts)
            assert kind != "only_one" or max(counts) <= 1
            assert kind != "at_most" or max(counts) == said["bound"]
        elif kind == "not_alone":
            changed = [at for at, value in enumerate(typed) if value != part[at]]
            assert any(all(result[at] == typed[at] for at in changed) for (result,) in results)
        elif kind == "lengths":
            assert said["allowed"] == sorted({sum(map(len, result)) for result in results})
        elif topic == "heaps":
            heaps = list(map(sizes, results))
            counts = sorted({len(each) for each in heaps if sum(each) == sum(typed)})
            assert kind not in ("at_most", "no_split") or max(map(len, heaps)) <= said["bound"]
            assert kind not in ("counts", "one_heap") or counts == said["allowed"]
            assert kind != "only_split" or {sum(each) for each in heaps} == {part[0]}
            assert kind != "differ" or all(len(each) == len(set(each)) for each in heaps)
            assert kind != "largest" or all(size <= said["bound"] for each in heaps for size in each)
        elif kind in ("took", "added") and len(part) == 1:
            assert part[0] - sum(typed) == said["amount"] * (1 if kind == "took" else -1)


def before_sorting(game):
    """Where every target is sorted, a reason speaks of the heaps as the player left them."""
    header, _, clauses = game.rule.partition(" -> ")
    moves = [clause for clause in clauses.split("; ") if not clause.startswith(("wins", "loses"))]
    if "where" in header or not all(clause.startswith("sort(") for clause in moves):
        return game
    return nimber.game(game.rule.replace("sort(", "("), params=game.params)


def refusals(game, rng, width, count):
    """Random illegal moves, each with its checked message."""
    for _ in range(count):
        part = tuple(rng.randint(0, 12) for _ in range(width))
        if game._rules.fault(part) or not (results := list(game._rules.moves(part))):
            continue
        near = rng.choice([part, part, sum(rng.choice(results), ())])
        typed = tuple(max(x - rng.choice([0, 0, 1, 2, 3, 4, 7, -1, -12]), 0) for x in near)
        if width == 1 and typed and rng.random() < 0.3:
            cut = rng.choice([typed[0] // 2, rng.randint(0, typed[0])])
            typed = (cut, typed[0] - cut, *typed[1:])
        elif width > 1 and rng.random() < 0.15:
            typed = typed[:-1]
        try:
            read_move(game(*part)._sum, " ".join(map(str, typed)))
        except IllegalMove as error:
            check(error.message, part, typed, list(before_sorting(game)._rules.moves(part)))
            assert "where" not in error.message.text() + error.message.text("zh")
            yield error.message


@pytest.fixture(params=["listed", "in runs"])
def either_way(request, monkeypatch):
    """The second way is that of huge positions."""
    if request.param == "in runs":
        monkeypatch.setattr(options, "_SECONDS_TO_LIST", 0)
        monkeypatch.setattr(options, "_SHORT_LOOP", 1)


@pytest.mark.parametrize("seed", range(6))
def test_every_claim_about_a_random_rule_is_true(seed, either_way):
    rng, keys = random.Random(seed), Counter()
    for _ in range(15):
        game = nimber.game(random_rule(rng))
        keys.update(message.key in FALLBACKS for message in refusals(game, rng, len(game.names), 12))
    assert keys[False] > 10 * keys[True]


@pytest.mark.parametrize(
    ("game", "width"),
    [
        *((game, 1) for game in ("nim", "{2..5}", "{1,3,4}", SQUARES, RACE, "kayles", "grundy", "lasker", "dawson")),
        *((game, 1) for game in ("officers", "n -> n-d for d in divisors(n)", "n -> n-2**k for k in 0..3; n//3")),
        *((game, 2) for game in ("fibonacci", "wythoff", "euclid", "kiki")),
        ("n, last -> (n-k, k) for k in 1..4 if k != last", 2),
        *((game, 3) for game in (HEAPS, "welter", "chomp", "staircase")),
    ],
)
def test_the_usual_kinds_of_rule_always_have_a_true_reason(game, width, either_way):
    messages = list(refusals(nimber.game(game), random.Random(game), width, 60))
    assert len(messages) > 5
    assert [message.text() for message in messages if message.key in FALLBACKS] == []


@pytest.mark.parametrize(("rule", "letters"), [(FLIP, "+-"), (PAIRS, "01")])
def test_every_illegal_word_has_a_true_reason(rule, letters):
    game = nimber.game(rule)
    words = ["".join(word) for length in (2, 3, 4) for word in product(letters, repeat=length)]
    for word in words[-16::3]:
        legal = [after for ((after,),) in game._rules.moves((word,))]
        for typed in sorted(set(words) - {word, *legal}) if legal else ():
            message = refusal(game(word), f'"{typed}"')
            assert message.key not in FALLBACKS
            claims = {piece.key: piece.values for piece in pieces(message)}
            if "letters.removes" in claims:
                assert claims["letters.removes"]["allowed"] == sorted({len(word) - len(each) for each in legal})
            if "letters.changes" in claims:
                counts = {sum(map(str.__ne__, word, each)) for each in legal}
                assert claims["letters.changes"]["allowed"] == sorted(counts)


@pytest.mark.parametrize("name", ["cram", "queens", "node-kayles", "arc-kayles"])
def test_every_illegal_board_has_a_true_reason(name):
    game, rng = nimber.game(name, on=(2, 3)), random.Random(name)
    for _ in range(60):
        part = tuple(int(rng.random() < 0.8) for _ in range(6))
        typed = tuple(cell ^ (rng.random() < 0.25) for cell in part)
        if typed != part and (results := list(game._rules.moves(part))) and (typed,) not in results:
            message = refusal(game(*part), "".join(map(str, typed)))
            assert message.key not in FALLBACKS
            check(message, part, typed, results)
            for piece in pieces(message):
                assert piece.key not in ("test.not_free", "test.gone") or part[piece.values["place"]] == 0
