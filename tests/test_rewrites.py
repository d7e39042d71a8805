"""`strided` keeps a rule's moves, their order and its errors, and what `unchanged` names no move changes."""

from itertools import product
from random import Random

import pytest

from nimber.model.budget import Budget
from nimber.model.errors import InputError
from nimber.rules.evaluator import TreeGame
from nimber.rules.parser import parse_rule
from nimber.rules.printer import rule_text
from nimber.rules.strides import strided
from nimber.rules.unchanged import unchanged


def moves(rule, part):
    """The moves, and then whether an error came."""
    found = []
    try:
        for result in TreeGame(rule, "", {}).moves(part):
            found.append(result)
    except InputError:
        found.append("error")
    return found


def random_loop(rng):
    low, high = rng.choice(["0", "2", "-3", "i", "a - 4"]), rng.choice(["len(h)", "len(h)", "9", "a + i", "h[i]"])
    values = rng.choice([f"range({high})", f"range({low}, {high})", f"{low}..{high}", f"range({low}, {high}, 2)"])
    value = rng.choice(["j", "(j - a)", "(i - j)", "abs(i - j)", "(j + h[0])", "(2*j)", "abs(j - 3)", "(j + j*j)"])
    modulus = rng.choice(["3", "2", "a", "h[i]", "(a - 3)", "(6 // a)", "-2", "0", "(j + 9)", "h[h[0]]"])
    residue = rng.choice(["0", "0", "0", "1", "-1", "5", "i", "i % 3", "a % 2", "h[1]"])
    forms = [f"{value} % {modulus} == {residue}"] * 3 + [
        f"{residue} == {value} % {modulus}",
        f"not {value} % {modulus}",
    ]
    others = ["j > i", "j <= a", "5 - j >= i", "j == a", "h[j] > h[i]", "h[j - 1] != 2", "h[3 - j] < 4", "6 // (j - 4)"]
    others += ["j != 3", "j < h[i]", "1 < j < 7", "is_prime(j)", "a", "2*j > a"]
    tests = [rng.choice(forms), *rng.sample(others, rng.randrange(3))]
    rng.shuffle(tests)
    before = rng.choice([""] * 6 + [" for a in 0..2", " let h = (1, 2)", " for j in (1, 3)", " let step = 2"])
    return f"{before} for j in {values} if " + rng.choice([" and ", " if "]).join(tests)


def test_strides_keep_the_moves_their_order_and_the_errors():
    rng, rewritten, found = Random(1), 0, []
    for _ in range(500):
        rule = parse_rule(f"i, a, *h -> (j + 9, a, *h){random_loop(rng)}")
        new = strided(rule)
        if new == rule:
            continue
        rewritten += 1
        games = [rule, parse_rule(rule_text(new))]
        for i, a, h in product((0, 1, 4), (0, 2, 5), ((), (2, 3, 0), (1, 2, 5, 3, 4, 1, 2, 6, 3, 2))):
            expected, result = (moves(game, (i, a, *h)) for game in games)
            assert result == expected, (rule_text(rule), i, a, h)
            found += result
    assert rewritten > 200 and len(found) > 4000 and found.count("error") > 300


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("n -> j for j in range(n) if j % 3 == 1", "n -> j for j in range(1, n, 3)"),
        ("n, i -> (j, i) for j in range(n) if j > i", "n, i -> (j, i) for j in range(max(0, i + 1), n)"),
        ("n -> j for j in range(n) if 9 // (j - 4) and j % 3 == 0", None),
        ('s of "ab" -> s[:j] for c in s for j in range(len(s)) if s[j] == c', None),
    ],
)
def test_the_form_of_a_stride(rule, expected):
    assert rule_text(strided(parse_rule(rule))) == (expected or rule)


def test_a_modulus_from_the_list_is_the_step():
    rule = parse_rule("i, *h -> (j, 0) for j in range(len(h)) if h[j] > h[i] and abs(i-j) % h[i] == 0")
    part = (7, *[50_000] * 50_007, *[50_001] * 49_993)
    with Budget().share(0.05):
        assert [result[0][0] for result in TreeGame(strided(rule), "", {}).moves(part)] == [50_007]


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        ("i, *h -> (j, *h) for j in range(i)", "h"),
        ("i, *h -> (i - 1,) + h", "h"),
        ("i, *h -> (i - 1, *h) for h in ((1,), (2,))", ""),
        ("k, *h -> (k, *h[1:]); (k,) + h[:1]", "k"),
        ("k, *h -> (*h[:1], *h)", ""),
        ("a, b -> (a, b - 1); (a - 1, b)", ""),
        ("n, k -> [(i, k), (n - i - 1, k)] for i in range(n); []", "k"),
        ("n, k -> [(n - 1, k) for k in 1..2]", ""),
        ("n, k -> ([(0, k)] if n % 2 else (n - 1, k))", "k"),
        ("n, k -> sort(n - 1, k)", ""),
        ('i, s of "ab" -> (i - 1, s)', "s"),
        ('k, s of "ab" -> [(k, s[:i]), (k, s[i + 1:])] for i in range(len(s))', "k"),
        ('s of "ab" -> s + ""; s[1:]', ""),
    ],
)
def test_unchanged_names(rule, names):
    assert unchanged(parse_rule(rule)) == set(names)


def test_no_move_changes_an_unchanged_name():
    rng, named = Random(2), 0

    def part():
        a, b = rng.choice(["a", "a", "a", "b", "*h[:1]", "*(b, a)[1:]"]), rng.choice(["b", "b", "b - 1", "a"])
        rest = rng.choice(["h", "h", "h[1:]", "(h + (1,))"])
        return rng.choice([f"({a}, {b}, *{rest})", f"({a}, {b}) + {rest}", f"tuple(({a},) + ({b}, *{rest}))"])

    def clause():
        hiding = rng.choice([""] * 4 + [" for a in 0..1", " let h = (7,)", " for k, b in enumerate(h)"])
        forms = [part(), f"[{part()}, {part()}]", f"({part()} if a else {part()})", f"[{part()} for a in 1..2]"]
        return rng.choice(forms) + hiding

    for _ in range(400):
        rule = parse_rule(f"a, b, *h -> {'; '.join(clause() for _ in range(rng.randint(1, 2)))}")
        names = unchanged(rule)
        named += len(names)
        for a, b, h in product((0, 3), (1, 2), ((), (4, 5))):
            for new in (new for result in moves(rule, (a, b, *h)) if result != "error" for new in result):
                is_same = {"a": new[0] == a, "b": new[1] == b, "h": new[2:] == h}
                assert all(is_same[name] for name in names), rule_text(rule)
    assert named > 100
