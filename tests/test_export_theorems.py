"""Laws as Walnut's commands, as pictures and as theorems, and what each target refuses. MONA has its own tests."""

import re
import shutil
import subprocess

import pytest
from support import FIBONACCI, SQUARES, WYTHOFF, run, run_json

import nimber
from nimber.export.theorems.checks import script_text, subject_of
from nimber.export.theorems.mathematics import Mathematics
from nimber.export.theorems.walnut import Walnut
from nimber.proof import relations, termination
from nimber.proof.certify import certify
from nimber.proof.claims import AutomatonClaim, FormulaClaim
from nimber.proof.numeration import TRIBONACCI, Numeration
from nimber.proof.statement import Statement
from nimber.rules.parser import parse_formula
from nimber.rules.printer import expr_text

TARGETS = ("mona", "walnut", "dot", "latex")
BASH = "n -> n-k for k in 1..m"
DIVISORS = "n -> n-d for d in divisors(n) if d < n"
HEAPS = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
STAIRS = "*h -> put(put(h, i, h[i]-k), i-1, h[i-1]+k) for i in 1..len(h)-1 for k in 1..h[i]"
SIGNS = """s of "%{$" -> s[:i] + "$" + s[i+1:] for i in range(len(s)) if s[i] == "%" """


def flat(text):
    return " ".join(text.replace("\n#", " ").split())


@pytest.mark.parametrize("target", TARGETS)
def test_the_command_writes_what_the_function_returns(target, tmp_path):
    text = nimber.export("{1,3,4}", target=target)
    assert run("export", "{1,3,4}", "--target", target).stdout == text
    report = run_json("export", "{1,3,4}", "--target", target, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text() == text
    facts = {"verdict": "proved", "formula": "n % 7 in (0, 2)", "max": None, "warning": None}
    assert report == {"code": text, "target": target, **facts}


@pytest.mark.parametrize("target", TARGETS)
def test_a_law_file(target, tmp_path):
    assert run("discover", BASH, "-p", "m=4", "--misere", "-o", tmp_path / "law.json").exit_code == 0
    report = run_json("export", BASH, "-p", "m=4", "--misere", "--law", tmp_path / "law.json", "--target", target)
    assert report["formula"] == "n % 5 == 1"


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("option", [("--input", "T: n"), ("--say", "a,b"), ("--function-only",), ("--max", "9")])
def test_options_of_programs_are_refused(target, option):
    result = run("export", "{1,2}", "--target", target, *option)
    assert result.exit_code == 2
    assert f"{option[0]} is for programs" in result.stderr


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ((BASH, "--target", "mona"), 2, "the symbolic m. Give a value, as in -p m=3"),
        ((BASH, "--target", "dot"), 2, "the symbolic m"),
        (("n -> n-k for k in 1..10**9", "--target", "walnut"), 2, "z3: its numbers are too large"),
        (("0.07", "--target", "mona"), 2, "--target walnut can check it"),
        ((HEAPS, "--target", "mona"), 2, "fix their count with --arity K"),
        ((HEAPS, "--target", "dot"), 2, "fix their count with --arity K"),
        ((HEAPS, "--target", "latex", "--heaps", "2"), 2, "--heaps needs a fixed few numbers"),
        ((DIVISORS, "--target", "walnut"), 3, "latex states it as a conjecture"),
        ((SQUARES, "--target", "latex", "--timeout", "1"), 3, "no law was found"),
    ],
)
def test_a_refusal_names_its_cause(words, code, message):
    result = run("export", *words)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in flat(result.stderr)


def test_the_head_says_what_is_not_checked():
    def unchecked(*args, **options):
        return (
            flat(nimber.export(*args, target="walnut", **options)).partition("It does not check:")[2].split("Run,")[0]
        )

    assert "Fraenkel" in unchecked(WYTHOFF)
    assert "Sprague-Grundy" in unchecked("nim", heaps=3)
    assert "the step from single parts" in unchecked("n -> n//3 if n > 0", heaps=2)
    assert unchecked("{1,2}").count("- ") == 1


def test_walnut_gets_variables_in_alphabetical_order():
    script = flat(nimber.export(FIBONACCI, target="walnut"))
    assert 'def law "?msd_fib Ew_ $zip2(n,cap,w_)' in script
    assert "$law(cap,n) <=>" in script
    assert "$law(cap1,n1)" in script


@pytest.mark.parametrize(
    ("numeration", "wanted", "has_adder"),
    [
        (Numeration(3), "?msd_3 ", False),
        (Numeration(2, 1), "ost pelltype2 [3] [2];", False),
        (TRIBONACCI, "?msd_trib ", False),
        (Numeration(2, 2), "morphism add_table", True),
        (Numeration(10), "#law_table: msd_10 msd_10\n", False),
    ],
)
def test_walnut_proves_an_adder_that_it_lacks(numeration, wanted, has_adder):
    game = nimber.game("A, E -> (A-k, E) for k in 1..A; (A, E-k) for k in 1..E")
    same = relations.linear(numeration, {"A": 1, "E": -1}, 0, equal=True).arranged("AE")
    proof = certify(Statement(game._setup.family(None), grundy=False), AutomatonClaim(same))
    script = script_text(subject_of(proof, proof), Walnut)
    assert wanted in script
    assert ("eval adder" in script) == has_adder
    assert "Variables: a for A, e for E" in script


def test_walnut_builds_a_number_beyond_its_literals():
    game = nimber.game("n -> n+1; wins if n >= 2**32")
    statement = Statement(game._setup.family(None), grundy=False)
    proof = certify(statement, FormulaClaim(statement.family.read_formula("n >= 2**32 or n % 2 == 0")))
    script = flat(script_text(subject_of(proof, proof), Walnut))
    assert 'def is4294967296 "?msd_2 (Ez ($is2147483648(z) & (z+z=y)))";' in script


def test_the_picture_is_the_automaton():
    text = nimber.export(WYTHOFF, target="dot")
    steps = {
        (source, digits): target
        for source, target, label in re.findall(r'(\d+) -> (\d+) \[label="(.*)"', text)
        for digits in re.findall(r"\((\d),(\d)\)", label)
    }
    accepting, zeckendorf = re.findall(r"(\d+) \[fillcolor", text), Numeration(1, 1)
    losing = {(n * 1618034 // 10**6, n * 2618034 // 10**6) for n in range(20)}
    for a in range(31):
        for b in range(31):
            state = "0"
            for x, y in zip(zeckendorf.digits(a, 8), zeckendorf.digits(b, 8), strict=True):
                state = steps.get((state, (str(x), str(y))))
            assert (state in accepting) == ((min(a, b), max(a, b)) in losing)


@pytest.mark.sweep
def test_the_picture_of_a_law_of_words():
    text = nimber.export(
        's of "ab" -> s[1:] if s; s[2:] if s[:1] == "a" and len(s) > 1; s[3:] if s[:3] == "bba"', "dot"
    )
    assert "It reads " in text
    assert re.search(r'0 -> \d+ \[label="0', text)


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("(a + b) // 2 * 3", r"\lfloor (a + b) / 2 \rfloor \cdot 3 \ne 0"),
        ("a - b % 3 == 2*a", r"a - (b \bmod 3) = 2a"),
        ("(a ^ b) & 1 in (0, 2)", r"(a \oplus b) \mathbin{\&} 1 \in \{0,\allowbreak 2\}"),
        ("a + (a < b) >= 2**(a+1)", r"a + [\![a < b]\!] \ge {2}^{a + 1}"),
        ("a and (b or a > 1)", r"a \ne 0\text{ and }\allowbreak (b \ne 0\text{ or }\allowbreak a > 1)"),
    ],
)
def test_mathematics(formula, latex):
    assert Mathematics().test(parse_formula(formula, "ab")) == latex


PAPERS = [
    (WYTHOFF, {}, [r"\min", "Zeckendorf numeration", "ranking function $(a", "8 states"]),
    (BASH, {}, [r"Let $m \ge 0$", "Z3", "ranking function"]),
    ("n -> n+k for k in 1..m if n+k <= t", {}, ["Z3", r"ranking function $\max("]),
    ("0.77", {"grundy": True}, ["Guy and Smith", "period $12$"]),
    ("nim", {"heaps": 3}, [r"a \oplus b \oplus c = 0", "Sprague--Grundy"]),
    (HEAPS, {}, ["a list $h$", "Sprague--Grundy"]),
    (STAIRS, {}, ["invariant along the items", "ranking function given by"]),
    (SIGNS, {}, [r"\symbol{37}\symbol{123}\symbol{36}"]),
    ("堆, a_b -> (堆-1, a_b)", {}, ["U+5806", r"a\symbol{95}b"]),
]


@pytest.mark.parametrize(("rule", "asked", "wanted"), PAPERS)
def test_a_theorem(rule, asked, wanted, tmp_path):
    text = nimber.export(rule, target="latex", **asked)
    assert text.isascii()
    for words in (r"\begin{theorem}", r"\begin{proof}", rf"{{nimber}}~{nimber.__version__}", *wanted):
        assert words in flat(text)
    if shutil.which("pdflatex"):
        (tmp_path / "law.tex").write_text(text)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "law.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout


def test_a_checked_law_is_a_conjecture():
    result = run("export", DIVISORS, "--grundy", "--target", "latex")
    assert "stated as a conjecture" in result.stderr
    assert r"\begin{conjecture}" in result.stdout
    assert r"\begin{theorem}" not in result.stdout and r"\begin{proof}" not in result.stdout


def test_the_name_of_a_function_stays_text():
    def moves(n):
        yield from range(max(n - 2, 0), n)

    moves.__name__ = 'a"\\N\n}; \\end{x} % 堆 */'
    for target in TARGETS:
        text = nimber.export(nimber.game(moves), target=target)
        assert "\n}; " not in text and r" \end{x}" not in text


@pytest.mark.skipif(shutil.which("dot") is None, reason="needs Graphviz")
def test_graphviz_reads_the_picture():
    text = nimber.export("堆 -> 堆 - k for k in (1, 2) if 堆 % 5 or 堆 & 1 < 3", target="dot")
    done = subprocess.run(["dot", "-Tsvg"], input=text.encode(), capture_output=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "堆 % 5" in done.stdout.decode()


@pytest.mark.parametrize("seconds", [0.0, 60.0])
def test_automata_and_z3_both_give_the_ranking(seconds, monkeypatch):
    monkeypatch.setattr(termination, "_AUTOMATA_FIRST_SECONDS", seconds)

    def ranking(rule):
        return Statement(nimber.game(rule)._setup.family(None), grundy=False).prover.ranking()

    assert list(map(expr_text, ranking("a, b -> (a+5, b-1); (a-1, b)"))) == ["b", "a + b"]
    assert ranking("a, b -> (a+1, b-1); (a-1, b+1)") is None
