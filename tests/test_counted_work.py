"""Methods are chosen by counted work, the clock only ends work, and no long sum escapes its budget."""

import random
from itertools import islice

import pytest
from support import KAYLES, SQUARES, WYTHOFF, compiled_table, run, run_process, set_clock

import nimber
from nimber.engines.search import Glance, Search
from nimber.model import budget
from nimber.model.budget import Budget, OutOfTime, OutOfWork, within
from nimber.model.oracle import Declined
from nimber.solver.explain import explain
from nimber.solver.many_moves import WinningMoves
from nimber.solver.remoteness import best_play
from nimber.solver.solver import Solver

LIST = "*h -> put(h, i, h[i]-1) for i in range(len(h))"
GOAL = "n -> n-1; n-2; wins if n == 0"
EPSTEIN = "n -> n + s*isqrt(n)**2 for s in (1, -1) if n > 0"


@pytest.fixture
def slow_machine(monkeypatch):
    """A clock that only counted work moves, by 1000 s for each second of it."""
    monkeypatch.setattr(budget, "monotonic", lambda: 1000 * budget.current().work_done)
    with Budget(0):  # A new budget reads the clock before it is entered, so the one around it has done no work.
        yield


def solver_for(spec, numbers, misere=False):
    game = nimber.game(spec, misere=misere)
    return Solver(game._rules), game(*numbers).parts


@pytest.mark.parametrize(
    ("spec", "numbers", "asked"),
    [
        ("n -> n-1; n-2", (3001,), {}),
        ("n -> n-1; n-2", (200_002,), {"explain": True}),
        (KAYLES, (200, 31), {"all": True}),
        (KAYLES, (3000, 31), {"count": True}),
        (WYTHOFF, (30, 41), {"remoteness": True}),
        (WYTHOFF, (300, 410), {}),
        ("n -> n-k for k in 1..n", (10**9, 5), {"take": "most"}),
        (SQUARES, (20_000, 7), {}),
        (LIST, (3, 3, 3, 4), {"all": True}),
        (GOAL, (9, 9, 10), {}),
        (EPSTEIN, (11,), {}),
        ("n -> n-1; n-3; n+2 if n % 7 == 0 and n < 3000", (2900, 5), {}),
        ("turning-corners", (2**40 + 5, 2**33 + 9), {}),
    ],
)
def test_a_quick_machine_and_a_slow_one_give_the_same_answer(spec, numbers, asked, monkeypatch):
    answers = []
    for speed in (0.01, 100):
        set_clock(monkeypatch, speed)
        answers.append(nimber.solve(nimber.game(spec)(*numbers), timeout=0, **asked).to_json())
    assert answers[0] == answers[1]


def test_tokens_on_a_graph_move_alike_on_a_quick_machine_and_a_slow_one(monkeypatch):
    rng, answers = random.Random(1), []
    edges = [(rng.randrange(40), rng.randrange(50)) for _ in range(120)]
    for speed in (0.01, 100):
        set_clock(monkeypatch, speed)
        answers.append(nimber.graph(edges, timeout=0).solve(*[edge[0] for edge in edges[:3]], timeout=0).to_json())
    assert answers[0] == answers[1]


def test_a_glance_ends_at_the_same_position_on_any_machine(monkeypatch):
    decided = set()
    for speed in (0.01, 100):
        set_clock(monkeypatch, speed)
        glance = Glance(Search(nimber.game("n -> n-1; n-2")._rules))
        with Budget(0), pytest.raises(Declined):
            for heap in range(0, 10**9, 100):
                glance.grundy((heap,))
        decided.add(heap)
    assert len(decided) == 1
    assert 20_000 < heap < 100_000


@pytest.mark.parametrize("question", [Glance.grundy, lambda glance, part: glance.outcome((part,))])
def test_a_glance_ends_early_where_a_search_is_hopeless(question):
    work = []
    for heap in (10**7, 10**18):
        with Budget(10**6) as meter, pytest.raises(Declined):
            question(Glance(Search(nimber.game("n -> n-1; n-2")._rules)), (heap,))
        work.append(meter.work_done)
    assert work[1] < work[0] / 2


def test_a_table_is_charged_for_its_usual_cell_and_not_its_worst():
    """On an axis a cell of Euclid's game has hundreds of moves, and elsewhere a few."""
    rule = "a, b where a >= 1 and b >= 1 -> (a-k*b, b) for k in 1..(a-1)//b; (a, b-k*a) for k in 1..(b-1)//a"
    with Budget(0).share(1):
        table = compiled_table(nimber.game(rule)._rules, (700, 700), grundy=True)
    assert all(table[a, b] == abs(a * a - b * b) // (a * b) for a in range(1, 700, 7) for b in range(1, 700, 11))


QUESTIONS = {
    "move": lambda solver, parts: solver.good_move(parts, solver.outcome(parts)),
    "all": lambda solver, parts: list(islice(solver.winning_moves(parts), 1000)),
    "count": lambda solver, parts: WinningMoves(solver, parts).count(),
    "take": lambda solver, parts: WinningMoves(solver, parts).extreme("most"),
    "explain": lambda solver, parts: explain(solver, parts, solver.outcome(parts)),
}

OPTIONAL_WORK = [
    pytest.param("n -> n-1; n-2", (10**9,), id="a glance"),
    pytest.param("n -> 0 if n == 1; n+1 if n > 0; n-1 if n > 1", (2,), id="turns of depth and breadth"),
    pytest.param("n -> n-1 if n < 9; 9 if n == 9 for k in 1..1; n+1 if n > 9", (10, 1), id="a sum"),
]


@pytest.mark.parametrize(("spec", "numbers"), OPTIONAL_WORK)
def test_the_end_of_an_enclosing_attempt_passes_through(spec, numbers):
    with Budget(0).share(0.01) as attempt:
        with pytest.raises(OutOfWork):
            QUESTIONS["move"](*solver_for(spec, numbers))
        assert 0.01 < attempt.work_done < 0.011


@pytest.mark.parametrize(("spec", "numbers"), OPTIONAL_WORK)
def test_the_end_of_the_time_ends_the_work_and_says_so(spec, numbers, slow_machine):
    with Budget(10), pytest.raises(OutOfTime, match="the time budget of 10 s ran out"):
        QUESTIONS["move"](*solver_for(spec, numbers))


def test_the_clock_never_settles_for_a_slower_win(slow_machine):
    solver, parts = solver_for("n -> n-1; n-2", (3001,))
    with Budget(0):
        assert solver.outcome(parts) == "N"
    solver.search.may_loop = True
    with Budget(10), pytest.raises(OutOfTime):
        solver.good_move(parts, "N")


def winning_sum(copies):
    """An odd number of copies of an N-position, in each of the games below."""
    return (1, 2, 7, 1, 1, 4) * (2 * copies + 1)


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    ("spec", "misere"), [("nim", False), ("nim", True), ("ruler", False), (KAYLES, False), ("n -> [] if n == 7", False)]
)
def test_work_on_a_long_sum_is_counted_and_linear(spec, misere, question):
    work = []
    for copies in (100, 1000):
        numbers = (*winning_sum(copies), 0 if spec != "ruler" else 2, 8, 3)
        solver, parts = solver_for(spec, numbers, misere)
        with Budget(0) as meter:
            assert solver.outcome(parts) == "N"
            QUESTIONS[question](solver, parts)
        work.append(meter.work_done * budget.STEPS_A_SECOND / len(parts))
    assert 1 <= work[1] <= 1.5 * work[0] <= 200


def test_equal_parts_are_valued_once(monkeypatch):
    asked, grundy = [], Glance.grundy
    monkeypatch.setattr(Glance, "grundy", lambda self, part: asked.append(part) or grundy(self, part))
    solver, parts = solver_for(KAYLES, (5, 9, 5) * 30_001)
    assert (solver.outcome(parts), asked) == ("N", [(9,), (5,)])


@pytest.mark.parametrize(
    ("spec", "misere", "work"),
    [
        (KAYLES, True, Solver.outcome),
        (GOAL, False, Solver.outcome),
        ("n -> n-1; n if n == 2", False, Solver.outcome),
        ("nim", False, best_play),
        ("nim", True, best_play),
    ],
)
def test_a_search_of_a_wide_sum_counts_its_width(spec, misere, work, monkeypatch):
    solver, parts = solver_for(spec, range(10, 20_010) if spec == "nim" else [*range(10, 50)] * 500, misere)
    monkeypatch.setattr("nimber.solver.quotients._SHORT_TURN", 0)  # A quotient would answer at once.
    built, vertex = [], solver.search.graph.vertex
    monkeypatch.setattr(solver.search.graph, "vertex", lambda parts: built.append(len(parts)) or vertex(parts))
    with Budget(0):
        assert within(0.5, lambda: work(solver, parts)) is None
    assert 0 < sum(built) < 2_100_000


@pytest.mark.parametrize(("spec", "numbers"), [(LIST, (1,) * 20_000), ("n -> n-1; n-2", (10**100_000,))])
def test_a_search_of_a_long_part_counts_its_length(spec, numbers, monkeypatch):
    solver, parts = solver_for(spec, numbers)
    made, moves = [], solver.game.moves
    monkeypatch.setattr(solver.game, "moves", lambda part: (made.append(None) or result for result in moves(part)))
    with Budget(0):
        assert within(0.1, lambda: solver.search.outcome(parts)) is None
    assert 0 < len(made) < 1000


def test_a_wide_search_stops_at_its_memory_budget():
    result = run_process("solve", "nim", *range(10, 5001), "--remoteness", "--memory", "20M", "--timeout", 0)
    assert (result.returncode, "--memory" in result.stderr) == (3, True)


@pytest.mark.parametrize(
    ("heaps", "shown"),
    [
        ((500, 1, 2, 3, 4, 5, 6, 7, 490, 480), "of 500 + 1 + 2 + 3 + 4 + 5 + 6 + 7 + 490 + 480 is not known"),
        (range(1, 2001), " + 23 + 24 + ... (2,000 parts) is not known"),
    ],
)
def test_an_undecided_position_is_given_whole_or_visibly_cut(heaps, shown, slow_machine):
    result = run("solve", "kayles", *heaps, "--misere", "--timeout", 20)
    assert result.exit_code == 3
    assert shown in result.stderr
    assert "the time budget of 20 s ran out" in result.stderr
