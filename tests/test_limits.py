"""Past a limit the refusal is quick and clear, below it the work is done, and no rule outruns its budget."""

import json
import random
import sys
from itertools import islice

import pytest
from support import run, run_json, run_process

import nimber
from nimber.arith import golden
from nimber.arith.decimal import from_decimal
from nimber.model import budget, limits
from nimber.model.game import cells_of
from nimber.proof.numeration import BINARY, ZECKENDORF
from nimber.rules.functions import FUNCTIONS

BUDGET = ("--timeout", "0.05", "--memory", "200M")
LONG = 10**100_000


def every_command(game):
    yield "solve", game, 100
    yield "moves", game, 100
    yield "play", game, 100, "--first", "nimber"
    yield "table", game, "--max", 100
    yield "chart", game, "--max", 100
    yield "count", game, "--max", 100
    yield "period", game
    yield "discover", game
    yield "check", game, "n % 2 == 0"
    yield "export", game, "--target", "python"


@pytest.mark.parametrize(
    "rule",
    [
        "n -> n-1 if 10**10**10 > n",
        "n -> n-1 if 2**2**(n + 30) > 0",
        "n -> n-1 if 1 << (n + 10**12)",
        "n -> n-1 for t in product((0, 1), repeat=n + 200) if sum(t) < 0",
        "n -> n-1 for t in partitions(n + 500) if len(t) == 0",
        "n -> n-d for d in divisors(10**40 + 121)",
        "n -> n-1 if is_prime(2**4423 - 1 + n * 0)",
        "n -> n-1 if lowest_fib(7**600000 + n)",
        "n -> n-1 for k in 1..10**18 if k * k % 4 == 3",
        "n -> n-1 for k in 1..10**9 if is_prime(k + n) and k % 4 == 0 and k > 4",
        "n -> n-1 for k in 1..10**9 if (k + n) % (n + 2) > n + k",
        "n -> n-1 if len([k for k in 1..10**18]) > n",
        "n -> n-1 if sum(k for k in 1..10**18) > n",
        "n where all(k + n >= 0 for k in 1..10**18) -> n-1",
    ],
)
def test_a_runaway_rule_ends_in_every_command(rule):
    for command in every_command(rule):
        result = run(*command, *BUDGET, input="")
        assert result.exit_code in (2, 3), command
        assert any(word in result.output for word in ("limit of", "--timeout", "--max")), command


@pytest.mark.parametrize(
    "command",
    [
        ("solve", "nim", "10^10^10"),
        ("solve", "bash", 5, "-p", "m=10^10^10"),
        ("table", "nim", "--max", "10^10^10"),
        ("table", "wythoff", "--max", "10^18"),
        ("table", "nim", "--max", 3, "--heaps", "10^100000"),
        ("count", "nim", "--max", 5, "--heaps", "10^10^10"),
        ("count", "nim", "--max", 5, "--heaps", "10^100000"),
        ("check", "nim", "n == 10**10**10"),
        ("solve", "n -> n-k for k in S", 5, "-p", f"S=0..{limits.PARAMETER}"),
        ("table", "bash", "--max", 4, "-p", f"m=0..{limits.PARAMETER}"),
        ("chart", "wythoff", "--max", 1000),
    ],
)
def test_past_a_limit_the_message_gives_it(command):
    result = run(*command)
    assert result.exit_code == 2
    assert "limit of" in result.stderr or "at most" in result.stderr


def test_a_table_that_would_be_refused_is_not_computed():
    endless = "a, b, c -> (a-1, b, c) for k in 1..10**18"
    assert "one index" in run("table", endless, "--max", 30, "--format", "bfile", *BUDGET).stderr


@pytest.mark.parametrize("rule", ["n -> n-1 for k in 1..10**18", "n where all(k + n for k in 1..10**18) -> n-1"])
@pytest.mark.parametrize("command", ["table", "chart"])
def test_with_no_timeout_a_table_stops_when_it_gets_nowhere(monkeypatch, rule, command):
    monkeypatch.setattr(budget, "STALL", 0.2)
    result = run(command, rule, "--max", 5)
    assert result.exit_code == 3
    assert "--timeout 0" in result.stderr


def test_a_slow_table_goes_on_while_it_advances_or_if_told_to(monkeypatch):
    monkeypatch.setattr(budget, "process_time", lambda: budget.current().work_done)
    monkeypatch.setattr(budget, "STALL", 0.2)
    steady = nimber.table("n -> n-1 if sum(digits(n)) >= 0", 5000)
    assert steady.values[-2:].tolist() == [1, 0]
    monkeypatch.setattr(budget, "STALL", 0.0)
    assert nimber.table("n -> n-1 if sum(k for k in 1..10**5)", 2, timeout=0).values.tolist() == [0, 1, 0]


def test_making_a_position_has_the_default_budget(monkeypatch):
    monkeypatch.setattr(budget, "DEFAULT_TIMEOUT", 0.05)
    with pytest.raises(nimber.UndecidedError):
        nimber.game("n where all(k + n for k in 1..10**18) -> n-1")(5)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize(
    ("megabytes", "options"),
    [(1000, ("--max", "10^5")), (1000, ("--max", "10^5", "--memory", "100G")), (200, ("--max", 5000))],
)
def test_under_a_cap_on_memory_a_table_is_undecided(megabytes, options):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    result = run_process("table", "wythoff", "--format", "npy", *options, preexec_fn=cap)
    assert result.returncode == 3
    assert "memory" in result.stderr
    assert result.stderr.count("\n") == 1


def test_the_cells_of_a_box_are_not_listed_first():
    assert list(islice(cells_of((10**12, 10**12)), 2)) == [(0, 0), (0, 1)]


def test_numbers_of_100000_digits_are_solved_and_written_in_full():
    answer = run_json("solve", "nim", "10^100000", 3)
    assert from_decimal(answer["grundy"]) == LONG + 3
    assert answer["move"] == [["3"], ["3"]]
    line = "1" + "0" * 100_000
    assert run("solve", "{1,2,3}", "--batch", "-", input=f"{line}\n{line[:-1]}1\n").stdout == "P\nN\n"
    batch = json.loads(run("solve", "bash", "-p", "m=2", "--batch", "-", "--json", input=line).stdout)
    assert batch["move"] == [["9" * 100_000]]


def test_a_count_may_have_100000_digits():
    assert from_decimal(run_json("count", "nim", "--max", 1, "--heaps", 340_000)["count"]) == 1 << 339_999


def test_counting_in_a_long_box_takes_little_memory():
    assert nimber.count("{1,2,3}", 10**10_000, memory=40 << 20).count == 10**10_000 // 4 + 1


def test_long_numbers_take_quicker_paths_to_the_same_values():
    from nimber.proof.smt_terms import Session, numeral, read

    rng, session = random.Random(1), Session()
    model = session.model([])
    for bits in (1, 2047, 2048, 2049, 2050, 4096, 4097, 5000, 20_001):
        for number in (1 << bits, (1 << bits) - 1, rng.getrandbits(bits)):
            assert [read(model, numeral(x, session.context)) for x in (number, -number)] == [number, -number]
            assert BINARY.value(digits := BINARY.digits(number, bits + 2)) == number
            assert len(digits) == bits + 2
            assert FUNCTIONS["lowest_fib"].call(number) == golden.lowest_fib(number)
    fibonacci = ZECKENDORF.value([1] + [0] * 9000)
    assert FUNCTIONS["lowest_fib"].call(fibonacci) == fibonacci
