"""Stress-testing: wrong programs are caught with a small input, right ones pass, and nothing is left running."""

import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from itertools import count

import psutil
import pytest
from processes import PATIENCE, gone, started, until
from support import FIBONACCI, WYTHOFF, run, run_json

import nimber
from nimber.judges import running
from nimber.judges.running import split_command
from nimber.model import budget

READ = "import sys\nfrom math import isqrt\nwords = map(int, sys.stdin.read().split())\n"
DOUBLES, EXACT = "int(k * ((1 + 5**0.5) / 2))", "(k + isqrt(5 * k * k)) // 2"
PAIRS = "for a, b in zip(words, words):\n    k = abs(a - b)\n    print({words}[min(a, b) == {floor}])\n"
LISTS = """
for _ in range(next(words)):
    h, x = [next(words) for _ in range(next(words))], 0
    for n in {heaps}:
        x ^= n
    print("first" if x else "second")
"""
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")


@pytest.fixture(autouse=True)
def _any_speed(monkeypatch):
    """No program is slow here, and shrinking runs to its end, however slow the machine is."""
    monkeypatch.setattr(running, "monotonic", lambda: 0.0)
    monkeypatch.setattr(budget, "monotonic", lambda: 0.0)


@pytest.fixture
def program(tmp_path):
    def write(source):
        path = tmp_path / "my solution.py"
        path.write_text(READ + source)
        return [sys.executable, "-S", "-E", str(path)]

    return write


def line(command):
    return subprocess.list2cmdline(command) if sys.platform == "win32" else shlex.join(command)


def output(command, given):
    return subprocess.run(command, input=given, capture_output=True, text=True, timeout=PATIENCE).stdout


@pytest.mark.parametrize("problem", ["poj1067", pytest.param("p2252", marks=pytest.mark.sweep)])
def test_wythoff_in_doubles_is_caught(program, problem):
    command = program(PAIRS.format(words="'10'", floor=DOUBLES))
    found = run_json("judge", problem, "--check", line(command), "--cases", 1, code=1)
    assert (found["verdict"], found["failure"], found["input"].split()) == ("refuted", "wrong", found["counterexample"])
    assert found["actual"] == output(command, found["input"]) != found["expected"]
    assert found["expected"] == nimber.judge(problem, found["input"])
    assert min(map(int, found["counterexample"])) > 10**8


def test_exact_wythoff_passes(program):
    found = nimber.judge("poj1067", check=program(PAIRS.format(words="'10'", floor=EXACT)))
    assert (found.verdict, found.max, found.input) == ("checked", 10**9, None)
    assert found.cases > 2000


@pytest.mark.parametrize(("floor", "verdict"), [(DOUBLES, "refuted"), (EXACT, "checked")])
def test_a_program_is_checked_against_a_game(program, floor, verdict):
    command = program(PAIRS.format(words="'NP'", floor=floor))
    found = run_json("check", "wythoff", "--program", line(command), "--cases", 300, code=int(verdict == "refuted"))
    assert found["verdict"] == verdict


def test_small_faults_are_shown_at_their_smallest(program):
    command = program(PAIRS.format(words="'NP'", floor="1618 * k // 1000"))
    assert nimber.check(WYTHOFF, program=command, max=20, cases=100).verdict == "checked"
    assert sorted(nimber.check("wythoff", program=command).counterexample) == [376, 609]


def test_staircase_with_the_wrong_parity_is_caught(program):
    command = program(LISTS.format(heaps="h[::2]"))
    sample = "3\n3\n0 2 1\n4\n1 1 1 1\n2\n5 3\n"
    assert output(command, sample) == nimber.judge("cses1099", sample)
    result = run("judge", "CSES 1099", "--check", line(command))
    assert result.exit_code == 1
    assert result.stdout.splitlines()[1:] == [
        "Input:",
        "  1",
        "  1",
        "  1",
        "Expected:",
        "  second",
        "Actual:",
        "  first",
    ]


def test_the_right_staircase_passes(program):
    command = program(LISTS.format(heaps="h[1::2]"))
    assert nimber.judge("cses1099", check=command, max=2000, cases=100).verdict == "checked"
    found = nimber.check("staircase", program=command, input="T: k; h[k]", say="first,second", cases=300)
    assert (found.verdict, found.max) == ("checked", 10**9)


def test_a_long_list_is_shrunk(program):
    found = nimber.judge("cses1730", check=program(LISTS.format(heaps="h[:5]")), max=9, cases=200)
    assert found.counterexample == (1,) * 6


def test_a_fault_that_needs_two_cases_keeps_both(program):
    source = "x = 0\nfor k in words:\n    for _ in range(k): x ^= next(words)\n    print('Yes' if x else 'No')"
    assert nimber.judge("poj2234", check=program(source)).input == "1 1\n1 1\n"


def test_parameters_follow_the_coordinates(program):
    command = program("for n, m in zip(words, words): print('NP'[n % (m + 1) % 256 == 0])")
    assert nimber.check("bash", program=command, max=255, cases=300).verdict == "checked"
    n, m = nimber.check("bash", program=command, max=[300, 999], cases=300).counterexample
    assert n % (m + 1) == 256


@pytest.mark.parametrize(
    ("game", "options", "source"),
    [
        ("nim", {"heaps": 3}, "for a, b, c in zip(words, words, words): print('NP'[a ^ b == c])"),
        ("{1,2}", {"grundy": True, "max": 500}, "for n in words: print(n % 3)"),
        ("kiki", {}, "for n, m in zip(words, words): print('NP'[n * m % 2] if n * m else 1 / 0)"),
        ("n -> n-1; n if n == 2", {"max": 3}, "for n in words: print('PNDD'[n])"),
        (
            "fibonacci",
            {"input": "n=2..1e18 until 0", "say": "A,B"},
            "for n in list(words)[:-1]: print('AB'[any(isqrt(5*n*n + d)**2 == 5*n*n + d for d in (4, -4))])",
        ),
        (
            "staircase",
            {},
            "sys.stdin.seek(0)\nfor row in sys.stdin: print('NP'[eval('^'.join(['0', *row.split()[1::2]])) == 0])",
        ),
    ],
)
def test_right_programs_pass(program, game, options, source):
    found = nimber.check(game, program=program(source), cases=100, **options)
    assert found.verdict == "checked", found.text()


def test_a_crash_is_shrunk_and_shows_its_message(program):
    command = program("for n in words: print('NP'[n % 4 == 0] if n < 70_000 else sys.exit('\\x1b[2Jtoo large'))")
    found = nimber.check(nimber.game("bash", params={"m": 3}), program=command, cases=50)
    assert (found.failure, found.input, found.to_json()["exit_code"]) == ("crash", "70000\n", 1)
    assert "\\x1b[2Jtoo large" in found.text()
    assert "运行错误" in found.text("zh")


def test_endless_output_is_stopped(program):
    found = nimber.check("nim", program=program("while True: print('N' * 9999)"), max=3)
    assert (found.failure, found.input) == ("flood", "0\n")
    assert len(found.text()) < 6000


def spawning(pids):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])"
    return f"""
import subprocess
for n in words:
    if n == 2:
        child = {child}
        with open({str(pids)!r}, "a") as file: print(child.pid, file=file)
        child.wait()
    print('NP'[n == 0])
"""


def assert_ended(pids):
    for pid in map(int, pids.read_text().split()):
        with suppress(psutil.NoSuchProcess):
            until(partial(gone, psutil.Process(pid)))


def test_a_hang_is_found_and_its_children_are_killed(program, tmp_path, monkeypatch):
    (pids := tmp_path / "pids").touch()
    monkeypatch.setattr(running, "monotonic", lambda: 10.0 * pids.read_text().count("\n"))  # Only a hang takes time.
    found = nimber.check("nim", program=program(spawning(pids)), max=3, timeout=0)
    assert (found.failure, found.input) == ("timeout", "2\n")
    assert_ended(tmp_path / "pids")


@needs_posix
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
def test_stopping_nimber_kills_the_program(program, tmp_path, sent, code):
    pids = tmp_path / "pids"
    arguments = ["check", "nim", "--program", line(program(spawning(pids))), "--time-limit", "100"]
    with started("-m", "nimber", *arguments, stderr=subprocess.DEVNULL) as process:
        until(lambda: pids.exists() and pids.read_text())
        process.send_signal(sent)
        assert process.wait(PATIENCE) == code
    assert_ended(pids)


def test_a_seed_fixes_the_inputs(program, tmp_path):
    def inputs(seed):
        log = tmp_path / "log"
        log.write_text("")
        source = f"for n in words: print('NP'[n == 0]); print(n, file=open({str(log)!r}, 'a'))"
        nimber.check("nim", program=program(source), max=999, cases=60, seed=seed)
        return log.read_text()

    assert inputs(1) == inputs(1) != inputs(2)


def test_limits_out_of_the_solvers_reach_are_unknown(program, monkeypatch):
    monkeypatch.setattr(budget, "monotonic", count(0, 0.02).__next__)  # Time passes only as the clock is read.

    def take_one(n):
        return [abs(*[n - 1])] * (n > 0)

    found = nimber.check(
        nimber.game(take_one), program=program("for n in words: print('PN'[n % 2])"), max=10**9, timeout=2
    )
    assert found.verdict == "unknown"
    assert "--timeout" in found.text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "nim"], "either a formula"),
        (["check", "nim", "n == 0", "--program", "x"], "either a formula"),
        (["check", "nim", "n == 0", "--seed", "1"], "--seed is for testing a program"),
        (["judge", "poj1067", "--max", "5"], "--max is for testing a program"),
        (["judge", "--check", "x"], "needs the ID"),
        (["judge", "poj1067", "--check", ""], "no program is named"),
        (["judge", "poj1067", "--check", "./no-such-program"], "cannot run ./no-such-program"),
        (["judge", "poj1067", "--check", "no-such-sol.py"], 'write "python no-such-sol.py"'),
        (["judge", "poj1067", "--check", "a | b"], "without a shell"),
        (["judge", "poj1067", "--check", '"a'], "no closing quotation"),
        (["judge", "poj1067", "--check", "x", "--time-limit", "0"], "above 0"),
        (["judge", "hdu2516", "--check", "x", "--max", "1"], "no value for n"),
        (["check", "bash", "--program", "x", "--input", "n"], "the parameter m has no value"),
        (["check", "bash", "-p", "m=2", "--program", "x", "--input", "n m"], "keep one"),
        (["check", "kiki", "--program", "x", "--max", "0"], "none of the generated cases"),
        (["check", "n -> n", "--program", "x", "--say", "A,B"], "is a draw"),
    ],
)
def test_mistakes_are_named(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


@pytest.mark.skipif(shutil.which("g++") is None, reason="needs g++")
@pytest.mark.parametrize(
    ("problem", "rule", "options"),
    [
        ("hdu1846", "n -> n-k for k in 1..m", ["--input", "T: n m", "--say", "first,second"]),
        ("poj1067", WYTHOFF, ["--input", "a b", "--say", "1,0"]),
        ("poj2234", "n -> n-k for k in 1..n", ["--input", "M h[M]", "--say", "Yes,No"]),
        ("hdu2516", FIBONACCI, ["--start", "n -> (n, n-1)", "--input", "n until 0", "--say", "First win,Second win"]),
        ("cses1098", "n -> n-k for k in 1..3", ["--input", "T: k; h[k]", "--say", "first,second"]),
    ],
    ids=range(5),
)
def test_cpp_from_the_bare_rule_passes_the_judge(tmp_path, problem, rule, options):
    assert run("export", rule, *options, "--target", "cpp", "-o", tmp_path / "a.cpp").exit_code == 0
    subprocess.run(["g++", "a.cpp", "-o", "a.exe"], cwd=tmp_path, check=True, timeout=PATIENCE)
    found = nimber.judge(problem, check=tmp_path / "a.exe", cases=600, timeout=None)
    assert found.verdict == "checked", found.text()


def test_command_lines():
    assert split_command("python 'my sol.py' a#b $HOME *", windows=False) == [
        "python",
        "my sol.py",
        "a#b",
        "$HOME",
        "*",
    ]
    assert split_command(r'"C:\Program Files\py.exe" C:\Bob' + "'s.py", windows=True) == [
        r"C:\Program Files\py.exe",
        r"C:\Bob's.py",
    ]
