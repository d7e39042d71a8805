"""`--genus` on the command line, in batches and in each format of table."""

import csv
import io
import json
import subprocess
import sys

import pytest
from support import run, run_json

import nimber
from nimber.model.budget import Budget
from nimber.solver import genus_tables as tables
from nimber.solver.genus.finder import GenusFinder
from nimber.solver.solver import Solver

CYCLE, GOAL = "n -> (n+1) % 3", "n -> n-1; wins if n == 2"
KAYLES_5 = {"symbol": "4^146", "grundy": "4", "exponents": ["1", "4", "6", "4", "6", "4", "6"], "tame": False}


@pytest.mark.parametrize("convention", [(), ("--misere",)])
def test_solve_adds_the_genus_and_changes_nothing_else(convention):
    plain = run_json("solve", "kayles", 5, *convention)
    assert run_json("solve", "kayles", 5, "--genus", *convention) == plain | {"genus": KAYLES_5}
    assert "genus" not in plain and nimber.solve(nimber.game("kayles")(5)).genus is None


def test_the_wording():
    assert "Genus: 4^146 (wild)\n" in run("solve", "kayles", 5, "--genus").stdout
    assert "Genus: 2^2 (tame)\n" in run("solve", "kayles", 7, "--genus", "--say", "yes,no").stdout
    assert "4^146（野性）" in run("solve", "kayles", 5, "--genus", "--lang", "zh").stdout
    assert "第一个野性（wild）局面是 n=5" in run("table", "kayles", "--max", 5, "--genus", "--lang", "zh").stdout


def test_exponents_go_on_until_they_alternate():
    for genus in nimber.table("0.3F", 32, genus=True).genus:
        assert len(genus.exponents) >= 7
        assert genus.exponents[-4:] == (genus.exponents[-1] ^ 2, genus.exponents[-1]) * 2


@pytest.mark.parametrize("rule", [CYCLE, GOAL])
def test_no_genus_with_a_cycle_or_a_goal(rule):
    assert run_json("solve", rule, 1, "--genus") == run_json("solve", rule, 1) | {"genus": None}
    assert (
        "Genus: none, since the game has a goal or play can cycle"
        in run("solve", rule, 1, "--genus", "--misere").stdout
    )
    assert run("solve", rule, "--genus", "--batch", "-", input="1\n").stdout.endswith(" -\n")
    result = run("table", rule, "--max", 2, "--genus")
    assert result.exit_code == 2 and "no genus" in result.stderr


def test_out_of_budget_is_undecided():
    found = run_json("solve", "kayles", 2000, "--genus", "--timeout", 0.2, code=3)
    assert found["genus"] is None and "the genus of 2000 is not known" in found["error"]
    assert run_json("table", "kayles", "--max", 2000, "--genus", "--timeout", 0.2, code=3)["genus"] is None
    assert "10^9 moves deep" in run_json("solve", "kayles", "10^18", "--genus", "--timeout", 3600, code=3)["error"]


def test_a_search_that_was_stopped_goes_on():
    finder, stops = GenusFinder(nimber.game("kayles")._rules, set(), Solver), 0
    while True:
        try:
            with Budget().share(0.002):
                genus = finder.genus(((20,),))
            break
        except nimber.UndecidedError:
            stops += 1
            assert stops < 1000
    assert stops > 0 and str(genus) == "1^031"


def test_a_batch():
    assert run("solve", "kayles", "--genus", "--grundy", "--batch", "-", input="5\n7 2\n").stdout == (
        "N 4 4^146\nP 0 0^0\n"
    )
    lines = run("solve", "kayles", "--misere", "--genus", "--json", "--batch", "-", input="5\n9\n").stdout.splitlines()
    assert json.loads(lines[0])["genus"] == KAYLES_5 and json.loads(lines[1])["outcome"] == "P"
    assert run("solve", "bash", "--genus", "--input", "n m", input="7 3\n7 4\n").stdout == "N 3\nN 2\n"
    assert run("solve", "nim", "--genus", "--count", "--batch", "-", input="1\n").exit_code == 2


def test_words_lists_and_boards():
    flip = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'
    assert run_json("solve", flip, "+" * 10, "--genus")["genus"]["symbol"] == "3^1431"
    heaps = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
    assert run_json("solve", heaps, 2, 3, "--genus", "--misere")["genus"]["symbol"] == "1^1"
    assert run_json("solve", "cram", "--on", "1x10", "--genus")["genus"]["symbol"] == "3^1431"


@pytest.mark.parametrize("asked", [{}, {"grundy": True}, {"heaps": 2}])
@pytest.mark.parametrize("spec", ["kayles", "n where n != 3 -> n-k for k in (1, 2)"])
def test_a_table_keeps_its_values(spec, asked):
    for misere in (False, True)[: 1 if "grundy" in asked else 2]:
        game = nimber.game(spec, misere=misere)
        plain, with_genus = nimber.table(game, 9, **asked), nimber.table(game, 9, genus=True, **asked)
        assert plain.values.tolist() == with_genus.values.tolist()
        assert [genus is None for genus in with_genus.genus.flat] == [value == -1 for value in plain.values.flat]
        assert plain.genus is plain.first_wild is None


def test_a_table_says_whether_it_is_tame():
    assert "Every position in this table is tame" in run("table", "kayles", "--max", 4, "--genus").stdout
    assert "first wild position is n=5, of genus 4^146" in run("table", "kayles", "--max", 9, "--genus").stdout
    tame, wild = (run_json("table", "kayles", "--max", size, "--genus") for size in (4, 9))
    assert (tame["tame"], tame["first_wild"], wild["tame"], wild["first_wild"]) == (True, None, False, [5])
    assert wild["genus"][5] == KAYLES_5 and nimber.table("kayles", 9, genus=True).first_wild == (5,)


def test_a_parameter_as_an_axis():
    arguments = "table", "n -> [i, n-k-i] for k in 1..m for i in 0..n-k", "-p", "m=1,2", "--max", 6, "--genus"
    found = run_json(*arguments)
    assert (found["first_wild"], found["genus"][1][5]) == ([1, 5], KAYLES_5)
    assert "first wild position is m=2, n=5" in run(*arguments).stdout


def test_csv_quotes_a_symbol_with_commas(tmp_path):
    text = run("table", "0.3F", "--max", 12, "--genus", "--format", "csv").stdout
    assert list(csv.DictReader(io.StringIO(text)))[12] == {
        "n": "12",
        "outcome": "N",
        "genus": "6^(1,9,10,8)",
        "tame": "false",
    }
    nimber.table("0.3F", 12, genus=True).save(tmp_path / "genus.csv")
    assert (tmp_path / "genus.csv").read_text() == text


def test_cells_where_play_may_never_end_stay_open(monkeypatch):
    monkeypatch.setattr(tables, "_PATIENCE", 0.01)
    found = run_json("table", "n -> n-1 if n < 2; n+1 if n >= 2", "--max", 3, "--genus", code=3)
    assert (found["values"], found["genus"][2:], found["tame"]) == ([0, 1, -2, -2], [None, None], None)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--format", "bfile"), "a b-file holds one number"),
        (("-o", "genus.npy"), "an npy file holds one number"),
        (("--checkpoint", "kept"), "a checkpoint holds"),
        (("--misere", "--grundy"), "no Grundy values in misère play"),
    ],
)
def test_what_a_table_refuses(flags, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("table", "kayles", "--max", 5, "--genus", *flags)
    assert result.exit_code == 2 and cause in result.stderr and not list(tmp_path.iterdir())


def test_nothing_of_it_is_loaded_unless_asked():
    code = "import nimber, sys; nimber.solve(nimber.game('kayles')(5)); nimber.table('nim', 3); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300, check=True)
    assert "genus" not in loaded.stdout
