"""The places where tutorials and solvers go silently wrong."""

import pytest
from support import KAYLES, SQUARES, WYTHOFF, run, run_json, run_process, set_clock

import nimber
from nimber.arith.decimal import from_decimal


def solve(spec, *numbers, misere=False, params=None, **asked):
    return nimber.solve(nimber.game(spec, misere=misere, params=params)(*numbers), **asked)


@pytest.mark.parametrize(
    ("a", "b", "outcome"), [(377, 610, "P"), (376, 609, "N"), (165580140, 267914295, "P"), (165580141, 267914296, "N")]
)
def test_wythoff_needs_exact_arithmetic(a, b, outcome):
    assert solve("wythoff", a, b).outcome == outcome


def test_the_largest_nim_heap_is_not_always_the_one_to_lower():
    assert [move.parts for move in solve("nim", 3, 4, 5, all=True).moves] == [((1,), (4,), (5,))]


def test_fibonacci_openings_have_no_size_limit():
    a, b = 1, 2
    for _ in range(200):
        assert solve("fibonacci", a).outcome == "P"
        a, b = b, a + b
    assert solve("fibonacci", a + 1).move.parts == ((a, 2),)
    assert solve("fibonacci", 83).move.parts == ((81, 4),)


def test_misere_parts_do_not_add_by_xor():
    assert [solve("nim", n, n, misere=True).outcome for n in (1, 2)] == ["N", "P"]
    assert solve("nim", 1, 1, misere=True, grundy=True).grundy is None
    losing = [n for n in range(22) if solve(KAYLES, n, misere=True).outcome == "P"]
    assert losing == [1, 4, 9, 12, 20]


def test_mixing_conventions_is_an_error():
    with pytest.raises(nimber.InputError, match="mix"):
        nimber.game("nim")(1) + nimber.game("nim", misere=True)(1)


def test_a_smaller_heap_with_the_right_value_need_not_be_reachable():
    assert [move.parts for move in solve("{2,3}", 4, all=True).moves] == [((1,),)]


def test_a_sum_can_be_won_by_raising_a_value():
    moves = solve("bash", 4, 1, params={"m": 3}, all=True).moves
    assert [move.parts for move in moves] == [((1,), (1,)), ((4,), (0,))]


def test_draws_do_not_add():
    rule = "n -> n-1; n if n == 2"
    draw = solve(rule, 2, grundy=True, remoteness=True)
    assert (draw.outcome, draw.grundy, draw.remoteness, draw.move.parts) == ("D", None, None, ((2,),))
    assert solve(rule, 2, 1).outcome == "N"
    assert nimber.table(rule, 3).values.tolist() == [0, 1, 2, 2]


def test_where_play_can_cycle_the_winning_move_makes_progress():
    assert solve("n -> 2 if n == 1; 0 if n == 1; 1 if n == 2", 1).move.parts == ((0,),)


def test_a_goal_ends_the_whole_sum():
    race = nimber.game("n -> n+k for k in 1..10; wins if n >= 100")
    assert nimber.solve(race(0)).move.parts == ((1,),)
    answer = nimber.solve(race(95) + race(95) + nimber.game("nim")(7), grundy=True, remoteness=True)
    assert (answer.outcome, answer.grundy, answer.remoteness) == ("N", None, 1)
    assert solve("n -> n-1; n-2; loses if n == 0", 1).outcome == "P"


@pytest.mark.parametrize("rule", ["n -> n+1", "n -> n+1; n-1", "n -> n*n"])
def test_unexplored_is_undecided_and_never_a_draw(rule):
    assert run_json("solve", rule, 2, "--timeout", 0.2, code=3)["outcome"] is None


def test_an_endless_game_can_still_be_decided():
    # Epstein's Put-or-Take-a-Square. Its P- and N-positions are OEIS A005240 and A005241.
    rule = "n -> n + s*isqrt(n)**2 for s in (1, -1) if n > 0"
    answers = [solve(rule, n, remoteness=True) for n in (0, 1, 2, 5, 11)]
    assert [(a.outcome, a.remoteness) for a in answers] == [("P", 0), ("N", 1), ("D", None), ("P", 2), ("N", 3)]


def test_remoteness_waits_for_lines_that_could_change_it():
    assert solve("n -> n-1 if n <= 9; n+1 if 9 <= n; 0 if n == 11", 9, remoteness=True).remoteness == 3


def test_undecided_cells_of_a_table_are_marked(monkeypatch):
    set_clock(monkeypatch, 0.01)  # So that counted work gives up on the endless cells, and not the clock.
    table = run_json("table", "n -> n+1 if n > 1; 0 if n == 1", "--max", 3, "--timeout", 1, code=3)
    assert table["values"] == [0, 1, -2, -2]


def test_moves_are_distinct_when_their_ordered_results_differ():
    assert len(solve("n -> n-1; n-1; n//2 if n == 2", 1, all=True).moves) == 1
    assert len(solve("nim", 1, 1, 1, all=True).moves) == 3
    assert len(solve("n -> [] if n == 1", 1, 1, 1, all=True).moves) == 1
    assert len(solve(KAYLES, 3, all=True).moves) == 1


def test_there_is_no_recursion_limit():
    assert nimber.solve(nimber.game(lambda n: [n - int("1")])(30001), remoteness=True).remoteness == 30001


def test_a_hopeless_search_is_skipped():
    result = run("solve", SQUARES, "10^30+5")
    assert (result.exit_code, "search" in result.stderr) == (3, True)


def test_a_search_stops_at_its_memory_budget():
    result = run_process("solve", "a, b -> (a+1, b); (a, b+1)", 0, 0, "--memory", "20M", "--timeout", 0)
    assert (result.returncode, "--memory" in result.stderr) == (3, True)


def test_a_p_set_cannot_answer_a_sum():
    assert run("solve", "wythoff", "10^50", 3, "+", 7, "10^60", "--timeout", 1).exit_code == 3


@pytest.mark.parametrize(
    "args", ["wythoff 10^10000 10^10000+7", "nim 10^10000 7^11000", "bash 10^10000 -p m=6", "fibonacci 10^10000"]
)
def test_ten_thousand_digits(args):
    answer = run_json("solve", *args.split(), "--explain")
    game = nimber.game(args.split()[0], params={"m": 6} if "m=" in args else None)
    after = sum(game(*map(from_decimal, part)) for part in answer["move"])
    assert (answer["outcome"], answer["basis"], nimber.solve(after).outcome) == ("N", "theorem", "P")
    assert len(repr(after)) > 9000


def test_solve_uses_a_table_when_that_is_quicker():
    answer = solve(WYTHOFF, 700, 900)
    assert answer.move.parts == solve("wythoff", 700, 900).move.parts
