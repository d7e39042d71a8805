"""Answers from a quotient, against plain search. The sums are small, since large ones behave as in normal play."""

import random
from itertools import combinations_with_replacement, product
from types import SimpleNamespace

import pytest
from support import BruteForce, random_rule, run, run_json, seeds

import nimber
from nimber.catalog.index import entries
from nimber.model.budget import Budget
from nimber.model.oracle import Declined
from nimber.positions.solution import solution_of
from nimber.proof.statement import Statement
from nimber.solver import many_moves
from nimber.solver.counting import by_quotient, counter
from nimber.solver.finding import by_quotient as find_by_quotient
from nimber.solver.quotients import Quotients
from nimber.solver.solver import Solver
from nimber.solver.tame_sums import TameSums

RECTANGLES = "a, b where a > 0 and b > 0 -> [(i, b), (a-i, b)] for i in 1..a//2; [(a, i), (a, b-i)] for i in 1..b//2"
FLIPS = 's of "+-" -> [s[:i], s[i+2:]] for i in range(len(s)-1) if s[i:i+2] == "++"'
KAYLES = "n -> [i, n-k-i] for k in (1, 2) for i in 0..(n-k)//2"


def misere(spec, **options):
    return nimber.game(spec, misere=True, **options)


def hold_to_brute_force(game, parts, rng, most=4):
    """It takes `parts` in order, for as long as their quotient is quickly found. Returns how many that was."""
    rules, brute, covered = game._rules, BruteForce(game), []
    quotients = Quotients(rules)
    with Budget(600):
        for part in (part for part in parts if rules.fault(part) is None and rules.goal((part,)) is None):
            try:
                oracle = quotients.covering((*covered, part), 0.25)
            except Declined:
                break
            covered.append(part)
        for _ in range(40):
            position = tuple(rng.choices(covered, k=rng.randint(0, most)))
            assert oracle.outcome(position) == brute.outcome(position), position
            moves = dict.fromkeys(move.applied(position) for move in oracle.winning_moves(position))
            assert list(moves) == brute.winning_moves(position), position
    return len(covered)


@pytest.mark.parametrize("entry", [entry for entry in entries() if entry.on is None], ids=lambda entry: entry.name)
def test_catalogue_games(entry):
    names = nimber.game(entry.name)._rules.parameters
    game = misere(entry.name, params=dict.fromkeys(names, 2))
    arity = len(game._rules.names) + 2 * (game._rules.rest is not None)
    multiplies = entry.name in ("mock-turtles", "ruler", "turning-corners")
    side = 3 if arity > 1 else 4 if multiplies else 11
    parts = [part for part in product(range(side), repeat=arity) if game._rules.fault(part) is None]
    assert hold_to_brute_force(game, parts, random.Random(1), 2 if multiplies else 3) == len(parts)


@pytest.mark.parametrize("seed", seeds(120, always=20))
def test_random_codes(seed):
    rng = random.Random(seed)
    digits = "".join(rng.choices("01234567" if seed % 4 else "0123456789ABCDEF", k=rng.randint(1, 4)))
    code = rng.choice(["0.", "0.", "4.", "4!."]) + digits + rng.choice(["", "", "", "[3]"])
    assert hold_to_brute_force(misere(code), [(heap,) for heap in range(10)], rng, 3) >= 4


@pytest.mark.parametrize("seed", seeds(120, always=20))
def test_random_rules_and_goals(seed):
    rng = random.Random(seed)
    text = random_rule(rng)
    goal = rng.choice(["", "; wins if {0} == 2", "; loses if {0} == 1", "; loses if {0} == 0; wins if {0} == 3"])
    game = nimber.game(text + goal.format(text[0]), misere=not goal or rng.random() < 0.5)
    parts = [(heap,) for heap in range(10)] if text[0] == "n" else sorted(product(range(4), repeat=2), key=sum)
    assert hold_to_brute_force(game, parts, rng, 3) >= 2


@pytest.mark.parametrize(
    ("game", "parts"),
    [
        (misere(RECTANGLES), list(product(range(1, 4), range(1, 5)))),
        (misere(FLIPS), [("".join(letters),) for letters in product("+-", repeat=6)]),
        (misere(lambda n: [[i, n - 1 - i] for i in range(n) if i % 3 != 2]), [(heap,) for heap in range(9)]),
        (misere("n -> n-1; n-2; loses if n == 0"), [(heap,) for heap in range(1, 9)]),
    ],
)
def test_parts_of_other_kinds(game, parts):
    assert hold_to_brute_force(game, parts, random.Random(2), 3) == len(parts)


def test_a_lone_heap_of_kayles():
    game = misere("kayles")
    losing = [heap for heap, value in enumerate(nimber.table(game, 500).values) if value == 0]
    assert losing == [1, 4, 9, 12, 20]  # Sibert and Conway, 1992.
    assert nimber.solve(game(50)).basis == "quotient"
    assert nimber.solve(game(5)).basis == "search"
    assert (nimber.discover(game).formula, nimber.period(game).preperiod) == ("n in (1, 4, 9, 12, 20)", 21)
    assert nimber.check(game, "n in (1, 4, 9, 12) or n == 20").verdict == "proved"
    assert nimber.check(game, "n in (1, 4, 9, 12, 20, 1000)").counterexample == (1000,)
    assert nimber.count(game, 10**18, list=True).positions == [(heap,) for heap in losing]


@pytest.mark.parametrize("spec", ["kayles", KAYLES, "0.15", "0.123", "{2,5,7}", "4.56"])
def test_a_move_among_many_huge_heaps_wins(spec):
    rng, game = random.Random(3), misere(spec, law=nimber.quotient(spec).law)
    position = game(*(rng.randrange(1, 10**18) for _ in range(2000)), 1, 4, 5)
    for extra in (position, position + game(1)):
        answer = nimber.solve(extra)
        assert answer.basis == "quotient"
        if answer.outcome == "N":
            assert nimber.solve(answer.move).outcome == "P"
            before, after = (
                extra.parts[answer.part][0],
                answer.move.parts[answer.part :][: len(answer.move.parts) - len(extra.parts) + 1],
            )
            assert 0 <= before - sum(heap for (heap,) in after) <= 7
    assert "N" in {nimber.solve(each).outcome for each in (position, position + game(1))}


@pytest.mark.parametrize("spec", ["kayles", "n -> [i, n-k-i] for k in (1, 2) for i in 0..n-k", "0.15", "0.123"])
def test_the_moves_of_large_heaps_are_found_and_counted_without_listing(spec, monkeypatch):
    game, rng = misere(spec, law=nimber.quotient(spec).law), random.Random(4)
    positions = [game(rng.randint(150, 400), *rng.choices(range(1, 30), k=rng.randint(0, 2))) for _ in range(4)]
    asked = {"all": True, "limit": 0, "count": True, "take": "most"}
    listed = [nimber.solve(position, **asked) for position in positions]
    monkeypatch.setattr("nimber.laws.splits._LISTED_MOVES", 0)
    monkeypatch.setattr(many_moves, "_FEW", -4)
    for position, expected in zip(positions, listed, strict=True):
        answer = nimber.solve(position, **asked)
        assert (set(answer.moves), answer.count) == (set(expected.moves), len(expected.moves))
        assert answer.move is None or (
            answer.move in expected.moves and sum(map(sum, answer.move)) == sum(map(sum, expected.move))
        )


def test_a_huge_heap_has_its_winning_moves_counted():
    answer = nimber.solve(misere("kayles")(10**18), count=True)
    assert (answer.basis, answer.count) == ("quotient", 83333333333333338)


def test_a_sum_of_several_games():
    position = misere("kayles")(*[5] * 40, 9) + misere("nim")(*[3] * 41) + misere("wythoff")(1, 2)
    answer = nimber.solve(position)
    assert (answer.outcome, answer.basis, nimber.solve(answer.move).outcome) == ("N", "quotient", "P")


def test_search_takes_over_where_the_quotient_stalls():
    game = misere("0.3122")
    answer = nimber.solve(game(30, 30, 29, 28), timeout=600)
    assert (answer.basis, answer.outcome) == ("search", BruteForce(game).outcome(((30,), (30,), (29,), (28,))))


def test_what_was_found_before_a_stall_serves_later_questions():
    quotients = Quotients(misere("grundy")._rules)
    with Budget(600):
        with pytest.raises(Declined, match="at heap 29"):
            quotients.covering(((40,), (3,)), 0.5)
        assert quotients.covering(((28,), (20,)), 0.5).quotient.order == 48


def test_a_cycle_leaves_the_sum_to_search():
    with Budget(600), pytest.raises(Declined):
        Quotients(misere("n -> n-1; n if n == 3")._rules).covering(((4,), (5,)), 10)


def test_the_reasons_name_the_elements():
    lines = nimber.solve(misere("kayles")(10**18, 77, 5), explain=True).explanation
    assert lines[2:] == [
        "77 has the element b^2c.",
        "5 has the element c.",
        "The product is ab^2, which is not in the P-portion.",
    ]


def test_play_wins_from_a_large_position():
    result = run("play", "kayles", "--misere", 1000, 999, "--first", "nimber", input="hint\nquit\n")
    assert result.exit_code == 0 and "nimber moves to" in result.stdout and "You can win" not in result.stdout


def test_a_chart_of_two_heaps():
    game = misere("kayles")
    table, brute = nimber.table(game, 200, heaps=2), BruteForce(game)
    assert table.basis in ("quotient", "search") and (table.values == table.values.T).all()
    assert all("PN"[table.values[a, b]] == brute.outcome(((a,), (b,))) for a, b in product(range(12), repeat=2))
    assert table.values[200, 200] == 0


@pytest.mark.parametrize(("spec", "heaps"), [("kayles", 3), ("0.123", 5)])
def test_discover_proves_a_law_of_several_heaps(spec, heaps, tmp_path, monkeypatch):
    monkeypatch.setattr("nimber.solver.finding.Guessing.run", lambda _: None)  # It would look for a formula first.
    game, rng = misere(spec), random.Random(5)
    law = nimber.discover(game, heaps=heaps, timeout=600)
    law.save(tmp_path / "law.json")
    again, brute = nimber.verify(tmp_path / "law.json"), BruteForce(game)
    assert (law.verdict, again.to_json()) == ("proved", law.to_json())
    for _ in range(60):
        sizes = rng.choices(range(9), k=heaps)
        assert again.outcome(*sizes) == brute.outcome(tuple(zip(sizes)))


def test_openings_that_are_sums_get_a_proved_formula(tmp_path):
    game = misere("n -> n-k for k in 1..3", start="n -> [n, 1]")
    nimber.discover(game, timeout=600).save(tmp_path / "law.json")
    law = nimber.verify(tmp_path / "law.json")
    assert (law.verdict, law.formula) == ("proved", "n % 4 == 0")
    assert nimber.count(game, 10**18, timeout=600).count == 10**18 // 4 + 1


@pytest.mark.parametrize(
    ("spec", "start"),
    [
        ("kayles", "n -> [n, 9-n]"),
        ("0.123", "a, b where a < b -> [2*a, b, 1]"),
        ("n where n > 0 -> [] if n < 3; n-1; n-2; [i, n-k-i] for k in (1, 2) for i in 1..n", "n -> [n-1, 4]"),
    ],
)
def test_the_automaton_of_openings(spec, start):
    game = misere(spec, start=start)
    family, brute = game._family(), BruteForce(game)
    with Budget(600):
        automaton = find_by_quotient(Statement(family, grundy=False)).automaton
    for cell in product(range(12 // len(family.names)), repeat=len(family.names)):
        parts = family.parts(cell)
        assert automaton.accepts(cell) == (parts is not None and brute.outcome(parts) == "P"), cell


def test_a_partial_law_answers_up_to_its_heap_and_no_further(tmp_path):
    path = tmp_path / "law.json"
    assert run("quotient", "0.07", "--max", 24, "-o", path).exit_code == 0
    law = nimber.verify(path)
    assert (law.verdict, law.max, law.outcome(24)) == ("partial", (24,), BruteForce(misere("0.07")).outcome(((24,),)))
    with pytest.raises(nimber.UndecidedError, match="only up to 24"):
        law.outcome(25)
    respelled = "n -> [i, n-2-i] for i in 0..n-2"
    assert run_json("solve", respelled, "--misere", 3, 4, "--law", path)["basis"] == "quotient"
    assert run_json("solve", "0.07", "--misere", 25, "--law", path)["basis"] == "search"
    for words, cause in [(["0.77", "--misere"], "Its quotient fails for this rule"), (["0.07"], "for misère play")]:
        result = run("solve", *words, 3, "--law", path)
        assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(("spec", "options"), [("wythoff", {}), (FLIPS, {"start": 'n -> "+"*n'})])
def test_a_law_file_holds_parts_of_any_kind(spec, options, tmp_path):
    found = nimber.quotient(nimber.game(spec, **options), 5)
    found.save(tmp_path / "law.json")
    assert nimber.verify(tmp_path / "law.json").to_json() == found.law.to_json()


def test_a_law_whose_rule_has_no_heap_of_0_is_proved_again(tmp_path):
    nimber.quotient("n where n > 0 -> n-1; n-2").save(tmp_path / "law.json")
    law = nimber.verify(tmp_path / "law.json")
    answer = nimber.solve(misere("n where n > 0 -> n-2; n-1", law=law)(10**18, 2))
    assert (law.verdict, answer.basis, answer.outcome) == ("proved", "quotient", "P")


def test_a_supplied_quotient_takes_no_other_law_away():
    game = misere("n -> n-1; n-2", law=nimber.quotient("n -> n-1; n-2").law)
    assert nimber.count(game, 10**9, heaps=2, list=True, limit=2).positions == [(0, 1), (1, 0)]


def test_the_law_of_an_opaque_function_gives_no_answers():
    def moves(n):
        return eval("[[i, n - 1 - i] for i in range(n)]", {"n": n})

    with pytest.raises(nimber.InputError, match="opaque"):
        misere(moves, law=nimber.quotient(nimber.game(moves), 6).law)


@pytest.mark.parametrize("seed", seeds(60, always=10))
def test_tame_sums(seed):
    rng = random.Random(seed)
    subtraction = "{" + ",".join(map(str, rng.sample(range(1, 7), 2))) + "}"
    specs = rng.sample([subtraction, "nim", "lasker", "n -> n-k*k for k in 1..isqrt(n)", "n -> n-k for k in 1..n"], 2)
    games = list(map(misere, specs))
    for _ in range(10):
        position = games[0](rng.randrange(8)) + games[1](*rng.choices(range(6), k=rng.randint(1, 2)))
        rules, parts = position._sum.as_one_game()
        brute = BruteForce(SimpleNamespace(_rules=rules))
        with Budget(600):
            oracle = TameSums(rules, Solver).oracle_for(parts, 600)
            assert oracle.outcome(parts) == brute.outcome(parts)
            assert {move.applied(parts) for move in oracle.winning_moves(parts)} == set(brute.winning_moves(parts))


def test_tame_sums_too_large_for_a_quotient():
    answer = nimber.solve(misere("n -> n-k for k in 1..1000")(123456789, 987654321, 5555), explain=True, timeout=600)
    left = [heap % 1001 for (heap,) in answer.move.parts]
    assert (answer.outcome, left[0] ^ left[1] ^ left[2]) == ("N", 0)
    assert answer.explanation[2] == "Part 3 has the genus 550."
    with Budget(600), pytest.raises(Declined):
        TameSums(misere("kayles")._rules, Solver).oracle_for(((5,), (3,)), 600)


@pytest.mark.parametrize(("code", "heaps"), [("0.644", range(9 * 10**8, 9 * 10**8 + 30)), ("0.07", (33, 33, 33))])
def test_no_other_method_holds_up_a_quotient_for_long(code, heaps):
    with Budget(600) as budget:
        answer = solution_of(misere(code)(*heaps)._sum)
    assert answer.basis == "quotient" and budget.work_done < 5


@pytest.mark.parametrize("by_period", [False, True])
@pytest.mark.parametrize("seed", seeds(30, always=8))
def test_counts(seed, by_period, monkeypatch):
    rng = random.Random(seed)
    goal = nimber.game("n -> n-1; [n-3, 2] if n > 3; wins if n == 0")
    game = rng.choice([misere("kayles"), misere("0.123"), misere("0.15"), *[goal] * (not by_period)])
    monkeypatch.setattr(counter, "_QUICK_TABLE", -1)
    if by_period:
        monkeypatch.setattr(by_quotient, "_FEW_CELLS", 0)
        game = misere(game.rule, law=nimber.quotient(game).law)
    low, high, heaps, unordered = rng.randint(0, 2), rng.randint(5, 9), rng.randint(1, 4), rng.random() < 0.5
    where, outcome, modulus = rng.choice([None, "n % 3 != 1"]), rng.choice("PN"), rng.choice([None, 97])
    sizes = [n for n in range(low, high + 1) if where is None or n % 3 != 1]
    sums = combinations_with_replacement(sizes, heaps) if unordered else product(sizes, repeat=heaps)
    brute = BruteForce(game)
    wanted = [each for each in sums if brute.outcome(tuple(zip(each))) == outcome]
    expected = len(wanted), sum(2 * n + 1 for each in wanted for n in each)
    found = nimber.count(
        game, high, min=low, heaps=heaps, sorted=unordered, where=where, outcome=outcome, mod=modulus, sum="2*n+1"
    )
    assert (found.basis, found.count, found.sum) == ("quotient", *(x % (modulus or x + 1) for x in expected))


def test_a_count_of_many_heaps_agrees_with_the_rule_of_misere_nim():
    """With a heap above 1 the xor decides as ever. Otherwise the other half of the positions lose."""
    found = nimber.count(misere("n -> n-k for k in 1..n"), 7, heaps=1000)
    assert (found.basis, found.count) == ("quotient", 8**999)
