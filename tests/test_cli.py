import signal
import subprocess
import sys
from itertools import count

import pytest
from processes import PATIENCE, patiently, started
from support import run, run_json

import nimber
from nimber.cli.main import COMMANDS
from nimber.formats.numbers import read_number
from nimber.model import budget


def test_the_json_contract():
    assert run_json("solve", "nim", 3, 4, 5) == {
        "outcome": "N",
        "grundy": "2",
        "move": [["1"], ["4"], ["5"]],
        "basis": "theorem",
        "part": 0,
        "games": ["nim", "nim", "nim"],
    }


def test_a_sum_across_games_names_its_last_basis():
    answer = run_json("solve", "wythoff", 1, 1, "+", 3, 5, "+", "bash", 5, "-p", "m=3")
    assert (answer["grundy"], answer["basis"], answer["games"]) == ("3", "search", ["wythoff", "wythoff", "bash"])


def test_all_moves_are_cut_at_the_limit():
    answer = run_json("solve", "nim", 1, 1, 1, "--all", "--limit", 2)
    assert (len(answer["moves"]), answer["truncated"]) == (2, True)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("nim 3 4 5", "  3  011"),
        ("fibonacci 83", "83 = 55 + 21 + 5 + 2"),
        ("bash 23 -p m=4", "23 = 4 * 5 + 3"),
        ("wythoff 8 13", "(8, 13)"),
        ("kiki 7 7", "Both sides are odd"),
    ],
)
def test_explanations_use_the_numbers_given(args, words):
    assert words in run("solve", *args.split(), "--explain").stdout


@pytest.mark.parametrize(
    ("word", "number"), [("10^3+7", 1007), ("2**64-1", 2**64 - 1), ("1e23", 10**23), ("1_000", 1000), ("2.5e3", 2500)]
)
def test_numbers_are_exact(word, number):
    assert read_number(word) == number


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["n -> n-k for k 1..3", 4], "column 16"),
        (["wythoff", 3, 4, 5], "takes 2 numbers (a, b), got 3: 3 4 5"),
        (["nim", -3], "negative"),
        (["kiki", 0, 3], "where n >= 1"),
        (["wytof", 1, 2], "did you mean wythoff"),
        (["bash", 5], "-p m="),
        (["nim", 5, "-p", "m=2"], "m is not used"),
        ([1, 3, 4, 10], "shell expanded"),
        (["nim", "3+3"], "write 6 for the number, or 3 + 3"),
        (["nim", "1.5"], "not a whole number"),
        (["nim", "10^10^10"], "limit"),
        (["nim", 3, "+"], "each side"),
        (["nim"], "no position"),
        (["missing.rule", 3], "cannot read missing.rule"),
        (["nim", 3, "--memory", "lots"], "--memory"),
    ],
)
def test_a_mistake_gets_one_message_and_exit_2(args, words):
    result = run("solve", *args)
    assert (result.exit_code, result.stdout, result.stderr.count("nimber:")) == (2, "", 1)
    assert words in result.stderr


def test_batch():
    assert run("solve", "wythoff", "--batch", "-", input="1 2\n2 2\n").stdout == "P\nN\n"
    assert run("solve", "wythoff", "--batch", "-", input="1 2\n\n# note\n10^20 1\n1 1 + nim 2").stdout == "P\nN\nP\n"
    assert run("solve", "nim", "--batch", "-", input="1 2 3\n4\n").stdout == "P\nN\n"
    assert run("solve", "fibonacci", "--batch", "-", input="89\n83 1\n").stdout == "P\nP\n"
    assert run_json("solve", "{1,2}", "--batch", "-", input="4\n")["move"] == [["3"]]


def test_batch_keeps_what_came_before_a_bad_line():
    result = run("solve", "kiki", "--batch", "-", input="1 1\n0 1\n2 2\n")
    assert (result.exit_code, result.stdout, "line 2" in result.stderr) == (2, "P\n", True)


def test_batch_goes_on_after_an_undecided_line(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", count(0, 0.001).__next__)  # Time passes only as the clock is read.
    result = run("solve", "n -> n+1 if n > 1", "--batch", "-", "--timeout", 0.2, input="2\n0\n")
    assert (result.exit_code, result.stdout) == (3, "?\nP\n")


def test_moves_shows_clause_loops_outcome_and_dropped_targets():
    listed = run_json("moves", "n where n != 1 -> n-k for k in (1, 2, 4)", 3)
    clause = "n - k for k in (1, 2, 4)"
    assert listed["moves"] == [{"move": [["2"]], "part": 0, "clause": clause, "loops": {"k": "1"}, "outcome": "N"}]
    assert [target["reason"] for target in listed["dropped"]] == ["it fails 'where n != 1'", "a coordinate is negative"]
    assert [move["outcome"] for move in run_json("moves", "nim", 2, "+", "kiki", 1, 2)["moves"]] == ["P", "N", "N"]


# The public samples of the five judges.
@pytest.mark.parametrize(
    ("problem", "given", "expected"),
    [
        ("hdu2147", "5 3\n5 4\n6 6\n0 0\n", "What a pity!\nWonderful!\nWonderful!\n"),
        ("hdu1846", "2\n23 2\n4 3\n", "first\nsecond\n"),
        ("p2252", "8 4\n", "1\n"),
        ("poj2234", "2 45 45\n3 3 6 9\n", "No\nYes\n"),
        ("hdu2516", "2\n13\n10000\n0\n", "Second win\nSecond win\nFirst win\n"),
    ],
)
def test_judge_samples(problem, given, expected):
    assert run("judge", problem, input=given).stdout == expected


def test_every_catalogue_example_runs():
    for listing in run_json("games")["games"]:
        assert run("solve", *listing["example"].split()).exit_code == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command):
    assert "Usage: nimber " + command in run(command, "--help").stdout


def test_every_public_name_exists():
    assert all(getattr(nimber, name).__doc__ for name in nimber.__all__)


def _start(*args):
    return started("-m", "nimber", *args, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_exits_130():
    with _start("solve", "n -> n+1 if n > 0", "--batch", "-") as process:
        process.stdin.write("0\n1\n")
        process.stdin.flush()
        assert patiently(process.stdout.readline) == "P\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (130, "nimber: interrupted\n")


def test_a_closed_pipe_ends_quietly():
    with _start("table", "{1,2}", "--max", "50000") as process:
        patiently(process.stdout.readline)
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
