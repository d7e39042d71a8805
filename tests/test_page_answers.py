"""What the page's server says of lists, words, shapes and coins, held against plain search."""

import json
import random
from functools import cache
from itertools import combinations, count, product

import numpy as np
import pytest
from support import run

import nimber
from nimber.model import budget
from nimber.views.diagram import RADIUS
from nimber.views.layout import spread
from nimber.web import worker
from nimber.web.catalogue import EXAMPLES, boards, catalogue

CUTS = 's of "ab" -> [s[:i], s[i+1:]] for i in range(len(s)) if s[i] == "a"; s[1:] if s[:1] == "b"'
LEADING = "t, *h -> (i+1, *put(h, i, h[i]-1)) for i in range(len(h)) if i+1 != t"


def answer(question, **fields):
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in fields.items()}
    return json.loads(json.dumps(worker.answer(question, texts, 240, None)))


def options(at, **fields):
    moves = answer("turn", parts=at, **fields)["moves"]
    return [(move, at[: move["part"]] + move["result"] + at[move["part"] + 1 :]) for move in moves]


def plain_search(**fields):
    @cache
    def loses(text):
        following = [json.dumps(to) for _, to in options(json.loads(text), **fields)]
        return not any(map(loses, following)) if following else not fields.get("misere")

    return lambda at: loses(json.dumps(at))


@pytest.mark.parametrize("misere", ["", "1"])
@pytest.mark.parametrize(
    ("rule", "members"),
    [
        (CUTS, lambda length: [["".join(word)] for word in product("ab", repeat=length)]),
        (LEADING, lambda length: list(map(list, product("01", repeat=length + 1)))),
    ],
)
def test_the_losers_of_each_length_are_those_of_a_search(rule, members, misere):
    loses = plain_search(game=rule, misere=misere)
    rows = answer("lengths", game=rule, misere=misere, largest="1")["rows"][:5]
    assert [row["listed"] for row in rows] == [[part for part in members(n) if loses([part])] for n in range(5)]


@pytest.mark.parametrize("listing", [*boards(), *EXAMPLES], ids=lambda listing: listing.get("name", listing["rule"]))
def test_each_move_from_the_opening_has_the_value_that_solve_gives(listing):
    fields = {"game": listing.get("name", listing["rule"]), **listing["fields"]}
    on = None if "name" not in listing else (1, 5) if listing["name"] == "hackenbush" else (2, 3)
    fields |= {"on": "{}x{}".format(*on)} if on else {}
    game = nimber.game(fields["game"], on=on, params={"m": 2} if "p.m" in fields else None)
    opening = answer("opening", **fields)
    moves = answer("analysis", parts=opening["at"], grundy="1", **fields)["moves"]
    read = str if opening["letters"] else int
    values = [nimber.solve(game(*map(read, move["result"][0])), grundy=True).grundy for move in moves]
    assert [move["value"] for move in moves] == values != []


@pytest.mark.parametrize(
    ("fields", "handles"),
    [
        ({"game": "queens", "on": "2x2"}, [[[0], [1], [2], [3]]]),
        ({"game": "cram", "on": "2x2"}, [[[0, 1]], [[2, 3]], [[0, 2]], [[1, 3]]]),
        ({"game": "node-kayles", "on": "a b\nb c"}, [[[0]], [[1]], [[2]]]),
        ({"game": "arc-kayles", "on": "a b\nb c"}, [[[0, 1]], [[1, 2]]]),
        ({"game": "hackenbush", "on": "a b\nb c"}, [[[1]], [[2]]]),
        ({"game": CUTS, "from": "baa"}, [[[1]], [[2]], [[0]]]),
        ({"game": 's of "a" -> remove(s, i) for i in range(len(s))', "from": "aa"}, [[[0], [1]]]),
    ],
)
def test_a_move_is_made_at_the_places_that_one_would_point_at(fields, handles):
    at = answer("opening", **fields)["at"]
    assert [move["handles"] for move, _ in options(at, **fields)] == handles


@pytest.mark.parametrize(
    ("game", "start"), [("nim", "2 3 1"), ("kayles", "6 2"), ("fibonacci", "9 3"), ("chomp", "3 2 2"), (CUTS, "abab a")]
)
def test_a_step_is_accepted_just_if_it_is_a_move(game, start):
    generator, at = random.Random(game), answer("opening", game=game, **{"from": start})["at"]
    seen = [at]
    for _ in range(40):
        if following := options(generator.choice(seen), game=game):
            seen.append(generator.choice(following)[1])
    verdicts = set()
    for before, after in product(seen[:12], seen):
        legal = [to for _, to in options(before, game=game)]
        is_accepted = answer("step", game=game, parts=before, after=after)["move"] is not None
        assert is_accepted if after in legal else not is_accepted or sorted(after) in map(sorted, legal)
        verdicts.add(is_accepted)
    assert verdicts == {True, False}


def test_a_step_is_checked_at_any_size():
    def step(after):
        return answer("step", game="wythoff", parts=[[str(10**50), str(10**60)]], after=[list(map(str, after))])

    assert step((0, 10**60 - 10**50))["move"] and not step((0, 5))["move"]


def test_coins_follow_the_rules_of_real_coins():
    rows = [list(heads) for size in range(6) for heads in combinations(range(1, 6), size)]
    for before, after in product(rows[1::3], rows):
        turned = set(before) ^ set(after)
        at, to = ([[str(coin)] for coin in heads] for heads in (before, after))
        reply = answer("move", game="mock-turtles", coins="1", parts=at, to=" ".join(map(str, after)) or "()")
        is_legal = 1 <= len(turned) <= 3 and max(turned) in before
        assert reply.get("to") == (to if is_legal else None)
        assert bool(answer("step", game="mock-turtles", coins="1", parts=at, after=to)["move"]) == is_legal


def test_only_games_that_could_be_coins_are_offered_as_coins():
    looks = {each["name"]: answer("opening", game=each["name"], **each["fields"])["looks"] for each in catalogue()}
    assert {name for name in looks if "coins" in looks[name]} == {"mock-turtles", "ruler", "turning-corners"}
    assert answer("opening", game="ruler", misere="1")["looks"] == ["stones"]


def test_a_game_of_placing_starts_on_an_empty_board():
    rule = "*h on grid -> put(h, v, 1) for v in range(len(h)) if h[v] == 0"
    assert answer("opening", game=rule, on="1x3")["at"] == [["0", "0", "0"]]


def test_heaps_that_an_opening_lists_are_no_counters():
    assert answer("opening", game="{1,2}", start="*h -> [x for x in h]")["counters"] == []
    assert answer("opening", game=LEADING, start="*h -> (0, *h)")["counters"] == ["t"]


def test_the_leaves_of_a_star_do_not_overlap():
    edges = "\n".join(f"0 {leaf}" for leaf in range(1, 30))
    points = np.array(answer("opening", game="node-kayles", on=edges)["shape"]["points"])
    assert min(np.linalg.norm(one - other) for one, other in combinations(points, 2)) > 0.6


def test_coins_cancel_in_the_terminal_too():
    shown = run("play", "mock-turtles", 1, 2, input="3\n1 1\n").stdout
    assert "  1  2\n  H  H" in shown and "coin 3 shows tails" in shown and shown.endswith("You win.\n")


def test_a_coin_keeps_its_number_as_a_part():
    assert run("play", "mock-turtles", 7, 2, input="1: 2\n").stdout.endswith("You win.\n")


def test_a_covered_cell_does_not_stand_for_another_move():
    assert "is not free" in answer("move", game="cram", on="2x2", at="10/11", to="0,0=0 0,1=0")["error"]["text"]


def test_a_slow_clock_ends_a_chart_and_never_shrinks_it(monkeypatch):
    fields = {"game": "officers", "misere": "1"}
    size = answer("chart", **fields)["max"]
    monkeypatch.setattr(budget, "monotonic", count().__next__)  # A second passes each time that the clock is read.
    replies = [worker.answer("chart", fields, seconds, None) for seconds in (2, 30, 100, 10**6)]
    assert {str(reply.get("max") or reply["error"]["kind"]) for reply in replies} == {"time", str(size)}


def test_a_program_that_searches_sums_claims_only_what_the_chart_reached():
    fields = {"game": "n -> [i, n-k-i] for k in divisors(n) for i in 0..n-k if k < 3", "misere": "1", "size": "12"}
    assert "n <= 12" in answer("code", **fields)["code"]


def test_a_graph_is_never_read_from_a_file(tmp_path):
    (path := tmp_path / "edges.txt").write_text("a b\nb c\n")
    reply = answer("opening", game="node-kayles", on=str(path))
    assert "error" in reply or reply["shape"]["size"] == 1


def test_every_text_comes_in_both_languages_on_request():
    error = answer("shape", game="n -> n/2", lang="all")["error"]["text"]
    assert error == {language: answer("shape", game="n -> n/2", lang=language)["error"]["text"] for language in error}
    assert error["en"] != error["zh"]


@pytest.mark.parametrize("parts", ["", "[", "3", "[[3]]", '[["x"]]', '[["-1"]]', '[["1", "2"]]', "[" * 9000])
def test_a_malformed_position_is_refused(parts):
    assert answer("analysis", game="nim", parts=parts)["error"].items() >= {"kind": "input", "field": "parts"}.items()


@pytest.mark.parametrize("seed", range(10))
def test_no_two_vertices_of_a_drawing_coincide(seed):
    generator = random.Random(seed)
    size = generator.randint(2, 14)
    points = spread(size, [pair for pair in combinations(range(size), 2) if generator.random() < seed / 9])
    assert min(np.linalg.norm(one - other) for one, other in combinations(points, 2)) > 0.25


@pytest.mark.parametrize("fields", [{"game": "wythoff"}, {"game": "fibonacci"}, {"game": "nim", "heaps": "3"}])
def test_the_drawn_automaton_is_the_exported_one(fields):
    game = nimber.game(fields["game"])
    dot = nimber.export(game, "dot", heaps=int(fields["heaps"]) if "heaps" in fields else None)
    for drawing in answer("formula", **fields)["automaton"]["drawings"]:
        centres = np.array([state["at"] for state in drawing["states"]])

        def state_at(point, drawing=drawing, centres=centres):
            (near,) = np.flatnonzero(abs(np.linalg.norm(centres - point, axis=1) - RADIUS) < 0.03)
            return drawing["states"][near]["text"]

        assert len(drawing["arrows"]) == dot.count("[label=") > 0
        for arrow in drawing["arrows"]:
            label = "\\n".join(arrow["lines"])
            assert f'{state_at(arrow["curve"][0])} -> {state_at(arrow["curve"][-1])} [label="{label}"]' in dot
