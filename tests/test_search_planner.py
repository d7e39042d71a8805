"""When the compiled searches are chosen, and how they end. Work is counted, so no test depends on speed."""

import random
import subprocess
import sys

import pytest
from list_games import CHOMP, FLIP
from support import KAYLES, BruteForce, run, run_json

import nimber
from nimber.engines.removal.model import read_removal
from nimber.engines.search import Search
from nimber.engines.table_oracle import TableOracle
from nimber.laws.trials import pool
from nimber.model.budget import Budget, reporting_to
from nimber.model.oracle import Declined
from nimber.positions.solution import solver_for
from nimber.proof.list_statement import ListStatement
from nimber.solver.finders import Discoverer
from nimber.solver.searches import BeforeTable, Searches
from nimber.solver.solver import Solver

MASK = (
    "m -> m & ~(1 << i | 1 << j) for i in range(n) for j in (i+1, i+w) "
    "if j < n and (j - i == w or j % w) and m >> i & 1 and m >> j & 1"
)


@pytest.fixture
def no_laws(monkeypatch):
    monkeypatch.setattr(Discoverer, "_find", lambda *_, **__: pytest.fail("a law was looked for"))


@pytest.fixture
def no_tables(monkeypatch):
    monkeypatch.setattr(TableOracle, "_larger_table", lambda *_, **__: pytest.fail("a table was filled"))


def searched(game, part):
    """The Grundy value, and the searches that were there to be asked."""
    solver = Solver(game._rules)
    with Budget(600):
        return solver.grundy((part,)), solver._general.searches


@pytest.mark.parametrize(
    ("game", "part"),
    [
        (nimber.game("cram", on=(5, 6)), (1,) * 30),
        (nimber.game("arc-kayles", on=(5, 6)), (1,) * 30),
        (nimber.game(MASK, params={"n": 30, "w": 6}), (2**30 - 1,)),
    ],
    ids=["grid", "graph", "mask"],
)
def test_cram_gets_the_same_search_however_it_is_written(game, part, no_laws, no_tables):
    value, searches = searched(game, part)
    assert value == 2  # The README of github.com/beling/impartial-games.
    assert 0 < searches.removal.stored < 50_000
    assert searches.memo.stored == 0


@pytest.mark.parametrize(
    ("name", "on", "value"),
    [
        ("cram", (4, 7), 3),  # As above.
        ("node-kayles", (3, 16), 3),  # OEIS A316632
        ("queens", (9, 9), 1),  # OEIS A344227
        ("arc-kayles", (1, 50), 5),  # CGSuite's GameGraphTest
        ("arc-kayles", (1, 200), None),
    ],
)
def test_published_values(name, on, value):
    if value is None:  # Past 128 moves. On a path this is Dawson's Kayles.
        value = nimber.solve(nimber.game("dawson-kayles")(on[1]), grundy=True).grundy
    answer = nimber.solve(nimber.game(name, on=on)(), grundy=True, timeout=600)
    assert (answer.grundy, answer.basis) == (value, "search")
    assert nimber.solve(answer.move, timeout=600).outcome == "P"


def test_a_move_that_the_search_has_found_need_not_wait_for_the_ones_before_it():
    """No machine could refute a corner. The centre leaves a mirror."""
    answer = nimber.solve(nimber.game("cram", on=(20, 21))(), timeout=600)
    assert [place for place, cell in enumerate(answer.move.parts[0]) if not cell] == [199, 220]


def test_a_sorted_list_is_searched_before_a_table_or_a_law(no_laws, no_tables):
    value, searches = searched(nimber.game(CHOMP + " if i + v > 0"), (9,) * 8)
    assert value > 0  # By strategy stealing.
    assert searches.memo.stored == 24_309


def test_a_box_of_which_few_cells_are_reached_is_searched(no_laws, no_tables):
    rule = "a, b -> (a - 100, b); (a, b - 300); (a - 200, b - 100); (a - 700, b)"
    scaled = nimber.game("a, b -> (a - 1, b); (a, b - 3); (a - 2, b - 1); (a - 7, b)")
    value, searches = searched(nimber.game(rule), (40_000, 30_000))
    assert value == Search(scaled._rules).grundy((400, 300))
    assert searches.memo.stored > 100_000


def test_a_dense_box_still_gets_its_table():
    value, searches = searched(nimber.game("a, b -> (a - 1, b); (a, b - 2); (a - 2, b - 1)"), (900, 900))
    assert value == nimber.table(searches.game.name, 900, grundy=True).values[900, 900]
    assert searches.memo.stored == 0


def test_a_table_that_would_never_be_filled_gives_search_no_turn():
    game = nimber.game("*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in 1..3")
    searches, parts = Searches(Search(game._rules)), ((101, 200, 300, 400, 500, 600, 700),)
    with Budget(600), pytest.raises(Declined):
        BeforeTable(searches, TableOracle(game._rules)).answer(
            lambda oracle: oracle.outcome(parts), parts, grundy=False
        )
    assert searches.stored == 0


def test_a_large_bar_of_chomp_gets_the_compiled_search():
    """github.com/Kitatai/chomp-memoized-search gives its one winning bite."""
    solver = Solver(nimber.game("chomp")._rules)
    with Budget(600):
        assert [move.result for move in solver.winning_moves(((11,) * 10,))] == [((11, 11, *[2] * 8),)]
    assert solver._general.searches.memo.stored > 0


def test_a_long_word_still_gets_its_law():
    assert nimber.solve(nimber.game(FLIP)("+" * 5000), timeout=600).basis != "search"


def test_a_misere_sum_is_searched_as_a_sorted_list(monkeypatch):
    monkeypatch.setattr("nimber.solver.quotients.has_sums", lambda *_: False)  # No quotient is looked for.
    solver = Solver(nimber.game(KAYLES, misere=True)._rules)
    with Budget(600):
        outcomes = "".join(solver.outcome(((n,),)) for n in range(45))
    assert [n for n, outcome in enumerate(outcomes) if outcome == "P"] == [1, 4, 9, 12, 20]  # Sibert and Conway, 1992.
    assert solver._general.searches.memo.stored > 0


def test_past_64_bits_plain_search_goes_on():
    game = nimber.game("n, m -> (n-1, 3*m); (n-2, 2*m) if m % 7 != 3; (n-3, m)")
    assert nimber.solve(game(75, 1), grundy=True, timeout=600).grundy == BruteForce(game).grundy((75, 1))


def test_an_error_deep_in_a_large_search_names_its_position():
    rule = "a, b -> (a-1, b); (a, b-1); (a, b - 1 // (abs(a - 390) + abs(b - 395))) if a + b == 785 and a == 390"
    result = run("solve", rule, 400, 400, "--grundy")
    assert result.exit_code == 2
    assert "at the position (390, 395): division by zero" in result.stderr


@pytest.mark.parametrize(
    "position",
    [
        ("cram", "--on", "7x9"),
        ("*h on grid -> " + CHOMP[6:] + "; wins if h[9] == 99", "--on", "1x12", *[40] * 12, "--misere", "--all"),
    ],
)
def test_a_full_table_ends_with_code_3(position):
    result = run("solve", *position, "--memory", "8M", "--timeout", 0)
    assert result.exit_code == 3
    assert "memory budget" in result.stderr and "--memory gives more" in result.stderr


def test_a_search_reports_its_progress():
    reports = []
    with reporting_to(lambda *report: reports.append(report)):
        assert run_json("solve", "cram", "--on", "5x7", "--grundy", "--timeout", 600)["grundy"] == "1"
        nimber.solve(nimber.game("cram", on=(5, 7))(), grundy=True, timeout=600)
    counts = [done for doing, done, _ in reports if doing == "searching"]
    assert len(set(counts)) > 5 and max(counts) > 50_000


def test_small_work_loads_no_compiler():
    code = (
        "import sys, nimber\n"
        "nimber.solve(nimber.game('cram', on=(3, 4))(), grundy=True)\n"
        f"nimber.solve(nimber.game({CHOMP!r})(4, 4, 4), all=True)\n"
        "assert not {'numba', 'llvmlite'} & {*sys.modules}\n"
        "nimber.solve(nimber.game('cram', on=(5, 6))(), timeout=600)\n"
        "assert 'llvmlite' in sys.modules and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)


@pytest.mark.parametrize("grundy", [False, True])
def test_the_synthesiser_samples_through_the_compiled_search(grundy, monkeypatch):
    game = nimber.game("*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in (1, 3, 4)")
    heap = BruteForce(nimber.game("{1,3,4}"))

    def sampled():
        found = pool.Pool(ListStatement(game._setup.lists, grundy=grundy))
        with Budget(600):
            for _ in range(3):
                found.add_random(1.0)
        return found

    monkeypatch.setattr(pool, "_WORTH_COMPILING", 1.0)
    compiled = sampled()
    for point in random.Random(1).sample(sorted(compiled.values), 500):
        value = 0
        for item in compiled.statement.items(point):
            value ^= heap.grundy((item,))
        assert compiled.values[point] == (value if grundy else value == 0), point
    monkeypatch.setattr(pool, "_WORTH_COMPILING", float("inf"))
    assert compiled._compiled.stored > 5 * sum(search.stored for _, search in sampled().searches())


def test_many_easy_cases_still_get_their_law():
    solver, rng = solver_for((game := nimber.game(FLIP))._setup, game._rules), random.Random(1)
    for _ in range(300):
        with Budget(600):
            solver.outcome((("".join(rng.choices("+-", (5, 1), k=rng.randint(85, 120))),),))
    assert solver.bases > {"search"}


def work_for(rule, part):
    with Budget(600) as budget:
        return Solver(nimber.game(rule)._rules).grundy((part,)), budget.work_done


def test_large_values_of_a_removal_game_are_found_outright():
    value, work = work_for("n -> n % 2**k for k in bits(n)", (2**250 - 1,))
    assert value == 250 and work < 2


@pytest.mark.parametrize(
    ("rule", "part"),
    [
        ("n -> n-k*k for k in 1..40", (10**3000,)),
        ("*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in (1, 2, 5)", (1000003,) * 3000),
        ("a, b -> (a // 3, b) if a; (0, 0)", (500, 500)),
    ],
)
def test_a_rule_of_arithmetic_is_soon_seen_not_to_remove(rule, part):
    with Budget(600) as budget:
        assert read_removal(nimber.game(rule)._rules, part) is None
    assert budget.work_done < 0.05
