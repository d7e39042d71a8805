"""Long positions and long answers stay inside the budget, and a message that cuts one short shows the cut."""

import json

import pytest
from support import run, run_json

import nimber
from nimber.formats import files
from nimber.formats.long_json import json_text
from nimber.model import budget
from nimber.positions.sums import Sum

ONES = " ".join(["1"] * 100_001)


@pytest.fixture
def time_passes_in(monkeypatch):
    """The clock stands still, except that each call of the given function takes an hour."""
    now = [0.0]
    monkeypatch.setattr(budget, "monotonic", lambda: now[0])

    def slow_down(owner, name):
        function = getattr(owner, name)

        def slow(*args):
            now[0] += 3600
            return function(*args)

        monkeypatch.setattr(owner, name, slow)

    return slow_down


@pytest.mark.parametrize("command", [("solve", "--all"), ("solve", "--all", "--json"), ("moves",), ("moves", "--json")])
def test_many_moves_of_many_heaps_stop_at_the_memory_budget(command):
    result = run(*command, "nim", ONES, "--memory", "100M", "--timeout", 0)
    assert (result.exit_code, "the list of moves needs" in result.stderr) == (3, True), result.stderr
    assert len(result.stdout) < 500


def test_the_library_and_a_batch_stop_there_too():
    position = nimber.game("nim")(*[1] * 100_001)
    for call in (lambda **limits: nimber.solve(position, all=True, **limits), lambda **x: nimber.moves(position, **x)):
        with pytest.raises(nimber.UndecidedError, match="the list of moves needs"):
            call(memory=100 << 20, timeout=0)
    result = run("solve", "nim", "--batch", "-", "--all", "--json", "--memory", "100M", input=f"{ONES}\n1 1\n")
    assert (result.exit_code, [json.loads(line)["outcome"] for line in result.stdout.splitlines()]) == (3, [None, "P"])


@pytest.mark.parametrize("command", [("solve", "--all"), ("solve", "--all", "--json"), ("moves",), ("moves", "--json")])
def test_writing_moves_stops_at_the_timeout(command, time_passes_in):
    time_passes_in(Sum, "json_after" if "--json" in command else "text_after")
    result = run(*command, "nim", " ".join(["1"] * 2001), "--timeout", 100)
    assert (result.exit_code, "too long to write out: the time budget of 100 s" in result.stderr) == (3, True)
    assert json.loads(result.stdout)["error"] if "--json" in command else result.stdout == ""


@pytest.mark.parametrize(
    "command",
    [
        *(("table", "{1,2}", "--max", 9, "--format", form) for form in ("text", "csv", "json", "bfile", "npy")),
        ("table", "bash", "-p", "m=1..2", "--max", 9),
        *(("graph", "-", "--format", form) for form in ("text", "csv", "json", "dot")),
    ],
)
@pytest.mark.parametrize("to_file", [False, True])
def test_writing_a_table_stops_at_the_timeout_and_keeps_the_old_file(command, to_file, time_passes_in, tmp_path):
    (path := tmp_path / "out").write_text("old")
    time_passes_in(files, "write_pieces")
    result = run(*command, "--timeout", 100, "-o", path if to_file else "-", input="a b\n")
    assert (result.exit_code, "too long to write out: the time budget of 100 s" in result.stderr) == (3, True)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("data", [{}, {"a": [], "b": None}, {"é": [[str(n)] * 9 for n in range(9000)], "c": {"d": 1}}])
def test_json_in_pieces_is_json(data):
    assert json_text(data) == json.dumps(data)


@pytest.mark.parametrize("game", ["nim", "kayles"])
def test_moves_of_a_long_sum_have_the_outcomes_that_solve_gives(game):
    found = nimber.moves(nimber.game(game)(*range(20)) + nimber.game("wythoff")(3, 4), limit=0)
    legal = [target for target in found if target.dropped is None]
    assert {target.outcome for target in legal} == {"P", "N"}
    assert all(target.outcome == nimber.solve(target.position).outcome for target in legal)


def test_a_board_of_any_length_is_a_board():
    assert run_json("solve", "staircase", "100000x1")["outcome"] == "P"
    result = run("solve", "staircase", "10000001x1")
    assert (result.exit_code, "passes the limit of 10,000,000 cells" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "given"),
    [
        (("solve", "wythoff", *range(30)), ""),
        (("solve", "*h where len(h) < 3 -> h[1:]", "99x1"), ""),
        (("solve", "wythoff", "1,,2," + "3," * 40), ""),
        (("solve", "bash", 1, "-p", "m" * 70), ""),
        (("solve", "nim", "--columns", "1," * 40), ""),
        (("solve", "nim", "--batch", "-"), "no numbers here " * 9),
        (("graph", "-", "--tokens", "v" * 70), "a b\n"),
        (("check", "n -> n", "--program", "x", "--say", "A,B", "--input", "h[9]", "--max", 0), ""),
    ],
)
def test_a_cut_is_visible(command, given):
    result = run(*command, input=given)
    assert (result.exit_code, "..." in result.stderr) == (2, True), result.stderr
