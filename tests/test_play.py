import random
import shlex

import pytest
from support import BruteForce, random_rule, run

import nimber
from nimber.catalog.index import entries
from nimber.model import budget
from nimber.play.match import ending, legal_moves, reply
from nimber.play.typed import read_move


def play(*args, lines):
    result = run("play", *args, input="".join(line + "\n" for line in lines).encode())
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("seed", range(25))
def test_the_engine_wins_when_it_can_and_otherwise_resists_longest(seed):
    rng = random.Random(seed)
    game = nimber.game(random_rule(rng), misere=seed % 3 == 0)
    brute = BruteForce(game)
    for _ in range(6):
        part = tuple(rng.randint(0, 6) for _ in game.names)
        if game._rules.fault(part):
            continue
        position = game(*part)._sum
        assert [move.applied(position.parts) for move in legal_moves(position, 9999)[0]] == brute.options(
            position.parts
        )
        if not brute.options(position.parts):
            assert ending(position) == brute.outcome(position.parts)
            continue
        move, outcome, sure = reply(position)
        assert (outcome, sure) == (brute.outcome(position.parts), True)
        assert move.parts in brute.options(position.parts)
        if outcome == "N":
            assert brute.outcome(move.parts) == "P"
        else:
            assert brute.remoteness(move.parts) == brute.remoteness(position.parts) - 1


def test_moves_and_replies_share_out_counted_work(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", lambda: 0.0)
    position = nimber.game("n -> 0 if n == 1; 2 if n == 1; n+1 if n > 1 and is_prime(n) + 1")(1)
    assert [target.outcome for target in nimber.moves(position, timeout=0.2) if not target.dropped] == ["P", None]
    move, outcome, sure = reply(position.games[0](2)._sum, timeout=0.2)
    assert (move.parts, outcome, sure) == (((3,),), None, False)


def test_a_game_to_its_end():
    assert play("nim", 1, 2, lines=["1 1", "0 0"]).endswith("You win.\n")
    assert play("nim", 1, 2, "--first", "nimber", lines=["0 1"]).endswith("nimber wins.\n")
    assert play("nim", 2, lines=["∅"]).endswith("You win.\n")
    assert play("nim", 2, "--misere", lines=["take 1"]).endswith("You win.\n")
    assert play("n -> n+k for k in 1..3; wins if n >= 5", 0, lines=["1", "5"]).endswith("You win.\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1 1", "exactly one"), ("3 4 5", "changes nothing"), ("1: take 4", "below 0"), ("7: 1", "no part 7"),
        ("take 1", "which part"), ("9 4 5", "You added 6"), ("1.5 4 5", "not a whole number"),
    ],
)  # fmt: skip
def test_an_illegal_move_is_explained_and_asked_again(line, cause):
    text = play("nim", 3, 4, 5, lines=[line, "1 4 5"])
    assert cause in text
    assert "nimber moves to" in text.partition(cause)[2]


def test_hint_why_and_undo():
    text = play("wythoff", 8, 12, lines=["undo", "hint", "why", "8 11", "undo"])
    assert "no move of yours" in text
    assert "You can win: move to 6 10." in text
    assert text.count("Position: 8 12") == 2


@pytest.mark.parametrize(
    ("game", "numbers", "typed", "parts"),
    [
        ("fibonacci", (83,), "81", ((81, 4),)),
        ("fibonacci", (83,), "取 2 个", ((81, 4),)),
        ("kayles", (9, 2), "５，３，２", ((3,), (5,), (2,))),
        ("kayles", (10**30,), "10^30-10^20-1 10^20", ((10**20,), (10**30 - 10**20 - 1,))),
        ("wythoff", (10**30, 10**30 + 7), "3 10", ((3, 10),)),
    ],
)
def test_moves_as_people_type_them(game, numbers, typed, parts):
    assert read_move(nimber.game(game)(*numbers)._sum, typed).parts == parts


WORDS = 's of "abc" -> [s[:i], s[i+1:]] for i in range(len(s))'
SIGNS = 'k, s of "+-()" -> [(k, s[:1]), (k, s[2:])] if len(s) > 1'


@pytest.mark.parametrize(
    ("game", "start", "shown", "parts"),
    [
        ("nim", (3, 4, 5), "1 + 4 + 5", ((1,), (4,), (5,))),
        ("kayles", (9,), "3 + 5", ((3,), (5,))),
        ("grundy", (10**9 + 3,), "10^9 + 3", ((3,), (10**9,))),
        ("n -> [] if n", (9,), "∅", ()),
        ("a, b -> [(a-1, b), (b, 0)]", (4, 5), "(3, 5) + (5, 0)", ((3, 5), (5, 0))),
        (WORDS, ("abac",), '"ab" + "c"', (("ab",), ("c",))),
        (WORDS, ("abac",), "ab + c", (("ab",), ("c",))),
        (WORDS, ("ab",), '"" + "b"', (("",), ("b",))),
        ('s of "ab" -> [] if s', ("ab",), "∅", ()),
        (SIGNS, (2, "+-()"), '(2, "+") + (2, "()")', ((2, "+"), (2, "()"))),
    ],
)
def test_a_sum_is_read_as_the_page_writes_it(game, start, shown, parts):
    position, tight = nimber.game(game)(*start)._sum, shown.replace(" ", "")
    for typed in (shown, tight, tight.translate(str.maketrans("+(),", "＋（），"))):
        assert read_move(position, typed).parts == parts


def test_a_sum_of_two_games_is_read_without_spaces():
    position = (nimber.game("wythoff")(4, 5) + nimber.game("nim")(4))._sum
    assert read_move(position, "(3,5)+4").parts == ((3, 5), (4,))


def test_a_number_with_a_plus_stays_a_number_where_that_is_a_move():
    assert read_move(nimber.game("kayles")(10**9 + 8)._sum, "10^9+7").parts == ((10**9 + 7,),)


def test_where_neither_reading_is_a_move_the_likelier_is_explained():
    with pytest.raises(nimber.InputError, match="You took 4;"):
        read_move(nimber.game("kayles")(9)._sum, "2+3")
    with pytest.raises(nimber.InputError, match="You added 17;"):
        read_move(nimber.game("nim")(90)._sum, "10^2+7")
    with pytest.raises(nimber.InputError, match="You added 17;"):
        read_move(nimber.game("nim")(90, 4)._sum, "10^2+7 4")


def test_the_rule_is_told_in_words_and_never_with_its_where():
    assert play("bash", "-p", "m=3", 9, lines=[]).startswith("Rule: Take from 1 to m from one heap.\nHere m = 3.\n")
    assert play("kiki", 3, 3, "--lang", "zh", lines=[]).startswith("规则：棋子在")
    assert play("{1,3}", 9, lines=[]).startswith("Rule: n -> n - k for k in (1, 3)\n")
    assert play("n where n > 1 -> n-1", 9, lines=[]).startswith("Who cannot")
    assert "\nRule of nim: Take any" in play("kiki", 3, 3, "+", "nim", 2, lines=[])
    assert "where" not in play("welter", 1, 3, lines=["1 1"])


def test_an_illegal_move_among_too_many_to_list():
    with pytest.raises(nimber.InputError, match="the amounts must be equal"):
        read_move(nimber.game("wythoff")(10**30, 10**30 + 7)._sum, "3 11")


@pytest.mark.parametrize("name", ["巴什", "威佐夫博弈", "尼姆博弈", "斐波那契"])
def test_chinese_names(name):
    assert nimber.game(name).name in ("bash", "wythoff", "nim", "fibonacci")


def test_chinese_by_flag_or_locale(monkeypatch):
    assert "奇异局势" in run("solve", "wythoff", 8, 13, "--explain", "--lang", "zh").stdout
    assert "异或" in run("--lang", "zh-CN", "solve", "nim", 1, 2, "--explain", "--json").stdout.encode().decode(
        "unicode_escape"
    )
    monkeypatch.setenv("LC_MESSAGES", "zh_CN.UTF-8")
    assert play("尼姆", 1, lines=["提示", "0"]).endswith("你赢了。\n")
    assert "is N" in run("solve", "nim", 1, "--lang", "en").stdout


@pytest.mark.parametrize("entry", entries(), ids=lambda entry: entry.name)
def test_the_example_of_each_game_works_in_both_languages(entry):
    results = [run("solve", *shlex.split(entry.example), "--explain", "--lang", lang) for lang in ("en", "zh")]
    assert [result.exit_code for result in results] == [0, 0]
    assert "依据" in results[1].stdout
