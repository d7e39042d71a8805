import json
import random
from itertools import product

import pytest
from support import FIBONACCI, SQUARES, WYTHOFF, BruteForce, random_rule, run, run_json

import nimber
from nimber.formats.stored import checksum

SPELLINGS = {
    "n % (m + 1) == 0": [
        "n -> n-k for k in 1..m",
        "n -> v for v in n-m..n-1",
        "n -> n-take for take in 1..n if take <= m",
    ],
    "n % 2 == 1 and m % 2 == 1": [
        "n, m where n >= 1 and m >= 1 -> (n-1, m); (n, m-1); (n-1, m-1)",
        "n, m where min(n, m) > 0 -> (n-i, m-j) for i, j in product((1, 0), repeat=2) if i + j",
        "n, m where n > 0 and m > 0 -> (n-1, m-1) if n > 1 and m > 1; (n, m-1) if m > 1; (n-1, m) if n > 1",
    ],
    "min(a, b) == floor_phi(abs(a - b))": [
        WYTHOFF,
        "a, b -> (a-i*x, b-i*y) for x, y in ((1, 1), (0, 1), (1, 0)) for i in 1..max(a, b)",
        "a, b -> (p, q) for p in 0..a for q in 0..b if p + q < a + b and (p == a or q == b or a - p == b - q)",
    ],
    "a ^ b ^ c == 0": [
        "a, b, c -> (a-k, b, c) for k in 1..a; (a, b-k, c) for k in 1..b; (a, b, c-k) for k in 1..c",
        "a, b, c -> put((a, b, c), i, v) for i in (2, 1, 0) for v in range((a, b, c)[i])",
        "a, b, c -> sort(x, b, c) for x in 0..a if x < a; (a, b-k, c) for k in 1..a+b; (a, b, z) for z in range(c)",
    ],
    "n == 0 or cap < lowest_fib(n)": [
        FIBONACCI,
        "n, cap -> (n-t, t+t) for t in 1..n if t <= cap",
        "n, cap -> (left, 2*(n-left)) for left in n-cap..n-1",
    ],
}


@pytest.mark.parametrize(("rule", "formula"), [(rule, f) for f, rules in SPELLINGS.items() for rule in rules])
def test_the_core_games_in_three_spellings(rule, formula):
    law = nimber.discover(rule)
    assert (law.verdict, law.formula) == ("proved", formula)


@pytest.mark.parametrize("heaps", [2, 3, 4, 5])
def test_nim_with_any_number_of_heaps(heaps):
    any_heaps = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
    for law in (nimber.discover("nim", heaps=heaps), nimber.discover(nimber.game(any_heaps, arity=heaps))):
        assert (law.verdict, law.formula in (" ^ ".join(law.names) + " == 0", " == ".join(law.names))) == (
            "proved",
            True,
        )
    assert nimber.check(nimber.game(any_heaps, arity=heaps), "xor(*h) == 0").verdict == "proved"
    assert nimber.check("nim", f"xor({', '.join('abcde'[:heaps])}) == 0", heaps=heaps).verdict == "proved"


def test_the_fibonacci_numbers_lose():
    result = run("discover", FIBONACCI, "--start", "n -> (n, n-1)")
    assert "the Fibonacci numbers lose" in result.stdout
    assert "proved" in result.stdout
    assert run_json("check", "fibonacci", "--start", "n -> (n, n-1)", "n % 2 == 1", code=1)["counterexample"] == ["2"]


@pytest.mark.parametrize("t", [2, 3])
def test_a_wythoff(t):
    rule = "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b; "
    rule += f"(a-i, b-j) for i in 1..a for j in 1..b if abs(i-j) < {t}"
    law = nimber.discover(rule)
    assert (law.verdict, law.outcome(1, t + 1), law.outcome(10**50, 10**50)) == ("proved", "P", "N")


def test_an_exception_beyond_the_table_is_found():
    law = nimber.discover("n -> n-1; n-2; n-3 if n == 30000")
    assert (law.verdict, law.outcome(30000), law.outcome(30001), law.outcome(10**9)) == ("proved", "N", "P", "P")


@pytest.mark.parametrize(("place", "verdict"), [("30000", "refuted"), ("3*10**18", "refuted")])
def test_check_finds_a_planted_exception(place, verdict):
    found = nimber.check(f"n -> n-1; n-2; n-3 if n == {place}", "n % 3 == 0", timeout=8)
    assert (found.verdict, found.counterexample) == (verdict, (eval(place),))


@pytest.mark.parametrize(
    ("rule", "options", "verdict", "formula"),
    [
        ("n -> n-k for k in 1..m", {"grundy": True}, "proved", "n % (m + 1)"),
        ("n -> n-2**e for e in range(bit_length(n))", {}, "checked", "n % 3 == 0"),
        ("n -> n-d for d in divisors(n) if d < n", {"grundy": True}, "checked", "valuation(n, 2)"),
        (lambda n: [n - k for k in {1, 2}], {}, "checked", "n % 3 == 0"),
        ("n -> n-k for k in 1..n; [i, n-i] for i in 1..n//2", {}, "proved", "n == 0"),
        ("{1,2}", {"heaps": 2}, "proved", "xor(a % 3, b % 3) == 0"),
    ],
)
def test_verdicts(rule, options, verdict, formula):
    law = nimber.discover(rule, **options)
    assert (law.verdict, law.formula, law.max is None) == (verdict, formula, verdict == "proved")


CHOMP = (
    "a, b, c where a >= b >= c and a >= 1 -> (k, min(b, k), min(c, k)) for k in 1..a-1; "
    "(a, k, min(c, k)) for k in 0..b-1; (a, b, k) for k in 0..c-1"
)


@pytest.mark.parametrize("rule", [SQUARES, CHOMP, "n -> n+1", "n -> n-1; n if n == 2"])
def test_unknown_is_an_honest_answer(rule):
    assert run_json("discover", rule, "--timeout", 2, code=3)["verdict"] == "unknown"


def test_unknown_shows_what_is_known():
    text = run("discover", SQUARES, "--timeout", 1).stdout
    assert "0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34" in text  # OEIS A030193
    assert "differences: 2, 3, 2, 3" in text
    assert "Density" in text


def test_a_checked_law_never_answers():
    rule = "n -> n-2**e for e in range(bit_length(n))"
    with pytest.raises(nimber.UndecidedError):
        nimber.discover(rule).outcome(9)
    assert run("solve", rule, "10^30+1", "--timeout", 1).exit_code == 3


def test_check_gives_the_smallest_counterexample_and_its_move():
    found = run_json("check", "wythoff", "min(a, b) == 1618 * abs(a-b) // 1000", code=1)
    assert (found["verdict"], found["counterexample"]) == ("refuted", ["376", "609"])
    assert nimber.solve(nimber.game("wythoff")(*map(int, found["move"][0]))).outcome == "P"
    assert run_json("check", "bash", "n % (m+2) == 0", code=1)["counterexample"] == ["1", "0"]
    assert "Grundy value is 0" in run("check", "{1,2}", "n % 4", "--grundy").stdout


def test_a_formula_that_fails_is_bad_input():
    assert "position 0" in run("check", "{1}", "n % 2 == 0 * (1 // n)").stderr
    assert "unknown name x" in run("check", "{1}", "x == 0").stderr


@pytest.mark.parametrize(
    ("rule", "numbers", "twin"),
    [
        (WYTHOFF, ["10^100", "10^100+7"], "wythoff"),
        (FIBONACCI, ["10^100", "10^90"], "fibonacci"),
        ("n -> n-k for k in 1..n", ["10^100", "10^99", "7^50"], "nim"),
        ("n -> n-k for k in 1..n", ["10^100", "10^99", "--misere"], "nim"),
        ("n -> n-k for k in 1..m", ["10^100", "-p", "m=10^18+2"], "bash"),
    ],
)
def test_solve_answers_from_a_proof_as_the_theorem_does(rule, numbers, twin):
    proof, theorem = (run_json("solve", game, *numbers, "--all", "--explain") for game in (rule, twin))
    assert (proof["basis"], proof["move"], proof["moves"]) == ("proof", theorem["move"], theorem["moves"])


@pytest.mark.parametrize("seed", range(40))
def test_no_proved_law_of_a_random_rule_is_contradicted_by_search(seed):
    rng = random.Random(seed)
    text, grundy = random_rule(rng, linear=True), seed % 4 == 0
    game = nimber.game(text, misere=seed % 4 == 1 and "[" not in text)
    law, brute = nimber.discover(game, grundy=grundy, timeout=0.4), BruteForce(game)
    assert law.verdict in ("proved", "checked", "unknown")
    cells = [
        c for c in product(range(25 if len(game.names) == 1 else 7), repeat=len(game.names)) if not game._rules.fault(c)
    ]
    if law.verdict == "proved":
        oracle = law._finding.oracle(game._rules)
        for cell in cells:
            assert oracle.outcome((cell,)) == ("PN"[brute.grundy(cell) > 0] if "[" in text else brute.outcome((cell,)))
            if grundy:
                assert oracle.grundy(cell) == brute.grundy(cell)
            elif "[" not in text:
                assert {move.result for move in oracle.winning_moves((cell,))} == set(brute.winning_moves((cell,)))


@pytest.fixture
def law_file(tmp_path):
    path = tmp_path / "law.json"
    assert run("discover", WYTHOFF, "-o", path).exit_code == 0
    return path


@pytest.mark.parametrize(
    "args",
    [
        ["bash"],
        ["bash", "-p", "m=3", "--misere", "--heaps", 2],
        ["nim", "--heaps", 3],
        ["{1,3,4}", "--grundy"],
        ["fibonacci", "--start", "n -> (n, n-1)"],
        ["*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1", "--arity", 3],
        ["n -> n-2**e for e in range(bit_length(n))"],
    ],
)
def test_a_saved_law_verifies(args, tmp_path):
    found = run_json("discover", *args, "-o", tmp_path / "law.json")
    again = run_json("verify", tmp_path / "law.json")
    assert (again["verdict"], again["formula"]) == (found["verdict"], found["formula"])


def test_other_commands_use_a_saved_law(law_file):
    assert run_json("solve", WYTHOFF, 3, 6, "--law", law_file)["basis"] == "proof"
    assert "another game" in run("solve", "nim", 3, "--law", law_file).stderr
    assert "another game" in run("solve", WYTHOFF, 3, 6, "--misere", "--law", law_file).stderr


def edit_automaton(law):
    law["certificate"]["automaton"]["accepting"].pop()


@pytest.mark.parametrize(
    ("edit", "code", "words"),
    [
        (lambda law: law.update(formula="a == b"), 1, "does not follow"),
        (lambda law: law.update(misere=True), 1, "defining equation"),
        (lambda law: law.update(rule=law["rule"] + "; (0, 0) if a == 10**9"), 1, "at (1000000000, "),
        (lambda law: law["certificate"].update(formula="a == b"), 1, "differ"),
        (lambda law: law["certificate"].update(formula=None, automaton=None), 1, "empty"),
        (edit_automaton, 1, "defining equation"),
        (lambda law: law["certificate"]["automaton"]["next"][0].pop(), 2, "transitions"),
        (lambda law: law["certificate"]["automaton"].update(numeration=[1, 5]), 2, "numeration"),
        (lambda law: law.update(rule="game.py:moves"), 2, "damaged"),
        (lambda law: law.update(version=99), 2, "upgrade"),
        (lambda law: law.pop("grundy"), 2, "no 'grundy'"),
    ],
)
def test_an_edited_law_is_refused_even_with_a_good_checksum(law_file, edit, code, words):
    law = json.loads(law_file.read_text())
    edit(law)
    law_file.write_text(json.dumps(law | {"checksum": checksum(law)}))
    for args in (["verify", law_file], ["solve", WYTHOFF, 1, 1, "--law", law_file]):
        result = run(*args)
        assert (result.exit_code, words in result.stderr) == (code, True), result.stderr


def test_a_damaged_law_is_refused(law_file):
    text = law_file.read_text()
    law_file.write_text(text.replace('"max": []', '"max": [1]'))
    assert run_json("verify", law_file, code=1)["verdict"] == "refuted"
    law_file.write_text(text[:200])
    assert "damaged" in run("verify", law_file).stderr


def test_a_guesser_with_no_cells_to_look_at_gives_up():
    assert nimber.discover("n -> [n-2, 1]; n//3 if n > 0", timeout=4).verdict == "unknown"


def test_draws_are_named():
    assert "draws, as at n = " in nimber.discover("n -> n-k for k in lo..hi", timeout=20).note
