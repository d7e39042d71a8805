import csv
import io
import json
import subprocess
import sys
from dataclasses import astuple
from functools import cache
from itertools import count, product
from random import Random

import numpy as np
import pytest
from support import run, run_json

import nimber
from nimber.engines import graph as engine
from nimber.engines import graph_tokens
from nimber.formats.graph_pairs import number_pairs
from nimber.formats.graph_reader import read_graph
from nimber.model import limits
from nimber.model.budget import OutOfBudget


def by_definition(options, misere):
    """(outcome, remoteness) of what is decided, one length of play at a time."""
    known = {v: ("N" if misere else "P", 0) for v in options if not options[v]}
    for length in count(1):
        fresh = {}
        for vertex in options.keys() - known.keys():
            after = [known.get(option, "D")[0] for option in options[vertex]]
            if "P" in after or "D" not in after:
                fresh[vertex] = "N" if "P" in after else "P", length
        if not fresh:
            return known
        known |= fresh


def grundy_by_definition(options):
    values = {}
    while ready := [v for v in options if v not in values and all(option in values for option in options[v])]:
        for vertex in ready:
            seen = {values[option] for option in options[vertex]}
            values[vertex] = next(value for value in count() if value not in seen)
    return values


def random_graph(rng, largest):
    size = rng.randint(1, largest)
    spell = rng.choice([int, lambda v: v + 5, lambda v: 3 * v, lambda v: v * 10**12, lambda v: v if v % 2 else f"v{v}"])
    back = rng.choice([0, 0.03, 0.4])
    options = {spell(v): [] for v in range(size)}
    for _ in range(rng.randint(0, 4 * size)):
        high, low = sorted((rng.randrange(size), rng.randrange(size)), reverse=True)
        if rng.random() < back:
            options[spell(low)].append(spell(high))
        elif high != low:
            options[spell(high)].append(spell(low))
    return options


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("misere", [False, True])
def test_every_vertex_agrees_with_the_definitions(compiled, misere, monkeypatch):
    monkeypatch.setattr(engine, "_WORTH_COMPILING", 0 if compiled else 10**9)
    rng, met = Random(5), set()
    for trial in range(120):
        options = random_graph(rng, 30 if trial % 20 else 1500)  # The large ones take several slices.
        known, values = by_definition(options, misere), {} if misere else grundy_by_definition(options)
        solved = nimber.graph(options, misere=misere)
        assert sorted(solved.vertices, key=str) == sorted(options, key=str)
        for name, outcome, remoteness, move, grundy in map(astuple, solved):
            met.add(outcome)
            assert (outcome, remoteness) == known.get(name, ("D", None))
            assert grundy == values.get(name)
            assert move in options[name] if options[name] else move is None
            if move is not None:
                wanted = None if outcome == "D" else ("P" if outcome == "N" else "N", remoteness - 1)
                assert known.get(move) == wanted
    assert met == {"P", "N", "D"}


@pytest.mark.parametrize("by_product", [False, True])
@pytest.mark.parametrize("misere", [False, True])
def test_tokens_agree_with_the_graph_of_whole_positions(misere, by_product, monkeypatch):
    if by_product:
        monkeypatch.setattr(graph_tokens, "within", lambda seconds, work: None)
    rng, met = Random(6), set()
    for _ in range(60):
        options, size = random_graph(rng, 6), rng.randint(1, 3)
        whole = {
            at: [(*at[:i], option, *at[i + 1 :]) for i in range(size) for option in options[at[i]]]
            for at in product(options, repeat=size)
        }
        known, values = by_definition(whole, misere), {} if misere else grundy_by_definition(whole)
        solved = nimber.graph(options, misere=misere)
        for at in rng.choices(list(whole), k=6):
            answer = solved.solve(*at)
            met.add((answer.outcome, answer.grundy is None))
            assert (answer.outcome, answer.grundy) == (known.get(at, "D")[0], values.get(at))
            if answer.outcome == "P" or not whole[at]:
                assert answer.move is None
                continue
            after = tuple(part[0] for part in answer.move)
            assert after in whole[at] and after[answer.part] in options[at[answer.part]]
            assert known.get(after, "D")[0] == ("P" if answer.outcome == "N" else "D")
            if answer.outcome == "N" and answer.grundy is None:
                assert known[after][1] == known[at][1] - 1
    assert len(met) == (3 if misere else 5)


def test_a_graph_agrees_with_the_rule_that_it_spells_out():
    solved = nimber.graph([(n, n - k) for n in range(60) for k in (1, 3, 4) if k <= n])
    assert solved.grundy.tolist() == nimber.table("{1,3,4}", 59, grundy=True).values.tolist()
    assert nimber.solve(solved.solve(20, 22).move).outcome == "P"


def test_python_forms_give_the_same_graph():
    networkx = pytest.importorskip("networkx")
    pairs = [(3, 1), (3, 2), (2, 1), (7, 7), (7, 3), (3, 1)]
    array = np.array(pairs)
    wanted = list(nimber.graph({3: [1, 2], 2: {1}, 7: (7, 3)}))
    forms = [pairs, iter(pairs), array, array.astype(np.uint8), array.astype(object), tuple(array.T), list(array)]
    for form in [*forms, networkx.DiGraph(pairs), networkx.MultiDiGraph(pairs)]:
        assert list(nimber.graph(form)) == wanted
    assert nimber.graph(pairs, vertices=range(1, 9)).vertices == list(range(1, 9))
    assert nimber.graph(pairs, vertices=[0, "x"]).vertices == [0, 1, 2, 3, 7, "x"]
    assert nimber.graph(pairs, vertices=range(3)).vertices == [0, 1, 2, 3, 7]
    assert nimber.graph([((1, 2), -1), (-1, 10**30)])[1, 2].move == -1
    assert nimber.graph([]).vertices == []
    for start, kind in ((2**53, np.uint64), (2**31 - 9, np.int64), (3, np.uint32)):
        long = np.arange(start, start + 70_001, dtype=kind)
        assert astuple(nimber.graph((long[1:], long[:-1]))[start + 3]) == (start + 3, "N", 3, start + 2, 1)
    with pytest.raises(nimber.InputError, match="undirected"):
        nimber.graph(networkx.Graph(pairs))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([(1, 2), (1, 2, 3)], "index 1"),
        (["ab"], "not a pair"),
        ({"a": "bc"}, "collection"),
        ({1: 2}, "collection"),
        ([([1], 2)], "hashable"),
        (np.zeros((3, 3), int), "shape"),
        ((np.arange(2), np.arange(3)), "one length"),
        (5, "not int"),
        ("no such file", "cannot read"),
    ],
)
def test_bad_python_input_names_its_cause(source, cause):
    with pytest.raises(nimber.InputError, match=cause):
        nimber.graph(source)


@cache
def table(text, *flags):
    result = run("graph", "-", "--format", "csv", *flags, input=text)
    assert result.exit_code == 0, result.output
    return result.stdout


CLEAN = "1 2\n2 3\n1 3\n4 4\n4 2\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        ("起点，终点\n" + CLEAN.replace(" ", "，").replace("4", "４")).encode("gb18030"),
        "# moves\n\n" + CLEAN.replace("\n", "  # one more\n\n") + "// end\n",
        "The moves of my game\n,\nSource,Target\n" + CLEAN.replace(" ", ","),
        "Short title,\nfrom,to\n" + CLEAN.replace(" ", ","),
        "target source\n2 1\n3 2\n3 1\n4 4\n2 4\n",
        f"```text\n{CLEAN}```\n",
        "u v\n" + CLEAN.replace(" ", "\t"),
        "sep=;\n" + CLEAN.replace(" ", " ; ").replace("\n", ";\n"),
        CLEAN.replace(" ", " → "),
        CLEAN.replace(" ", "->"),
        CLEAN.replace("\n", " {}\n"),
        '"1","2"\n(2, 3),\n[1, 3]\n  4   4\n4|2\n3\n3,\n',
    ],
)
def test_input_as_people_bring_it(text):
    assert table(text) == table(CLEAN)


def test_contest_form():
    assert table("4 5\n" + CLEAN, "--header") == table("4 5\n" + CLEAN, "--base", "1") == table(CLEAN)
    assert table("5 5\n" + CLEAN, "--base", "0") == table(CLEAN + "0\n")
    assert table("5 5\n" + CLEAN, "--base", "1") == table(CLEAN + "5\n")
    assert table("4 5\n" + CLEAN, "--no-header") == table(CLEAN + "4 5\n")
    assert table("3 1\n1 0\n", "--header") == table("1 0\n2\n", "--no-header")


def test_words_are_dropped_only_where_they_are_surely_column_names():
    def names(text):
        return [row["vertex"] for row in run_json("graph", "-", input=text)["vertices"]]

    assert names("from to\nb a\n") == ["b", "a"]
    assert names("start end\nb start\n") == ["start", "end", "b"]
    assert names("start b\nstart end\nb c\n") == ["start", "b", "end", "c"]
    assert names("u v\nb a\n") == ["u", "v", "b", "a"]
    assert names("a b\nb c\n1 2\n") == ["1", "2", "a", "b", "c"]
    assert names('1 "01"\n"New York" "a ""#"" b"\n-1 1\n') == ["1", "01", "New York", 'a "#" b', "-1"]
    assert names("".join(f"w{i} w{i + 1}\n" for i in range(9))) == [f"w{i}" for i in range(10)]


@pytest.mark.parametrize(
    ("text", "flags", "causes"),
    [
        ("4 5\n" + CLEAN, [], ["line 1", "--header", "--no-header"]),
        ("4 9\n" + CLEAN, [], ["line 1", "--header"]),
        ("5 5\n" + CLEAN, ["--header"], ["--base 0"]),
        ("4 6\n" + CLEAN, ["--header"], ["line 1", "6 edges", "has 5"]),
        ("4 5\n" + CLEAN, ["--base", "0"], ["line 5", "counted from 0"]),
        ("3 2\n0 1\n1 3\n", ["--header"], ["line 3", "line 2"]),
        ("3 2\n1 x\n1 3\n", ["--header"], ["line 2", "x is not"]),
        ("3 1\n1 3\n2\n", ["--header"], ["line 3", "two vertices"]),
        ("3\n1 3\n", ["--header"], ["line 1", "n m"]),
        ("99999999999 0\n", ["--base", "1"], ["limit"]),
        (CLEAN, ["--base", "2"], ["0 or 1"]),
        (CLEAN, ["--base", "1", "--no-header"], ["--no-header"]),
        ("left right\n" + CLEAN, [], ["line 1", "--no-header"]),
        (CLEAN + "\n# note\n1 2 3\n", [], ["line 8", "3 names"]),
        ("a b\nb c d\n", [], ["line 2", "3 names"]),
        (CLEAN + ",2\n", [], ["line 6", "missing"]),
        (CLEAN + "2 ->\n", [], ["line 6", "missing"]),
        (CLEAN + "1-2\n", [], ["line 6"]),
        (CLEAN + "1: 2\n", [], ["line 6", "colon"]),
        (CLEAN + "a#1 b\n", [], ["line 6", "quotes"]),
        (CLEAN + '"a b\n', [], ["line 6", "quotes"]),
        (CLEAN + "2.0 5\n", [], ["line 6", "the vertex 2"]),
        (CLEAN + "5 02\n", [], ["line 6", "the vertex 2"]),
        (CLEAN + '1200 1\n"1,200" 2\n', [], ["line 7", "the vertex 1200"]),
        (CLEAN + "1.23E+11 2\n", [], ["line 6", "lost digits"]),
        (CLEAN + "NaN 2\n", [], ["line 6", "missing number"]),
        ("#N/A,2\n" + CLEAN, [], ["line 1", "spreadsheet"]),
        ("from,to\n1,\n", [], ["line 1", "no edge follows"]),
        ("# nothing\n", [], ["no edge"]),
        (b"\x00\xd8\x00\x00\xff", [], ["not text"]),
        (CLEAN, ["--tokens", "1", "9"], ["9 is not a vertex"]),
        (CLEAN, ["--tokens", "1", "--format", "dot"], ["whole graph"]),
        (CLEAN, ["3"], ["--tokens"]),
        (CLEAN, ["--tokens", "1", "--miser"], ["--misere"]),
    ],
)
def test_bad_or_ambiguous_input_is_refused(text, flags, causes):
    result = run("graph", "-", *flags, input=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert all(cause in result.stderr for cause in causes), result.stderr


def test_the_quick_reader_is_right_or_declines():
    rng, read = Random(7), 0
    for _ in range(1500):
        numbers = [rng.randrange(10 ** rng.randint(1, 16)) for _ in range(2 * rng.randint(1, 4))]
        between, end = rng.choice([" ", ",", "\t", ", ", " -> ", "  "]), rng.choice(["\n", "\n", " \n", "\n "])
        text = (f"%d{between}%d{end}" * (len(numbers) // 2) % tuple(numbers)).rstrip(" ")
        assert number_pairs(text).tolist() == numbers
        at = rng.randrange(len(text) - 1)
        text = text[:at] + rng.choice(["", "0", " ", "\n", "x", "-", ".", "12"]) + text[at + rng.randint(0, 1) :]
        if (pairs := number_pairs(text)) is not None:
            read += 1
            lines = [line.replace("->", " ").replace(",", " ").split() for line in text.splitlines()]
            assert [[str(a), str(b)] for a, b in pairs.reshape(-1, 2).tolist()] == lines
    assert read > 100


@pytest.mark.parametrize("scale", [1, 7, 10**9])
def test_a_long_file_is_read_whole_and_its_bad_line_is_numbered(scale, tmp_path):
    rng, path = Random(scale), tmp_path / "long.txt"
    edges = [(rng.randrange(9000) * scale, rng.randrange(9000) * scale) for _ in range(80_000)]
    edges[70_000] = "word", edges[0][0]
    lines = [f"{a} {b}" + " # a remark" * (i % 9001 == 0) for i, (a, b) in enumerate(edges)]
    path.write_text("\n".join(lines))
    names, sources, targets = read_graph(path)
    assert list(zip(names.take(sources), names.take(targets), strict=True)) == edges
    lines[54_320] += " 1"
    path.write_text("\n".join(lines))
    with pytest.raises(nimber.InputError, match="line 54321 "):
        read_graph(path)


def test_tokens_have_the_keys_of_solve():
    answer = run_json("graph", "-", "--tokens", 1, 2, input=CLEAN)
    assert answer.keys() == run_json("solve", "nim", 1, 2).keys()
    assert [answer[key] for key in ("outcome", "grundy", "move", "basis")] == ["N", "3", [["2"], ["2"]], "search"]
    assert run_json("graph", "-", "--tokens", "1,2", input=CLEAN) == answer
    assert run_json("graph", "-", "--tokens", 2, 2, "--misere", input=CLEAN)["outcome"] == "N"
    assert run_json("graph", "-", "--tokens", "-1", "-2", input="-1 -2\n")["move"] == [["-2"], ["-2"]]


def test_a_search_that_is_too_large_is_undecided():
    ring = "".join(f"{v} {(v + k) % 500}\n" for v in range(500) for k in (1, 7))
    answer = run_json("graph", "-", "--tokens", *range(0, 80, 10), "--timeout", "0.3", input=ring, code=3)
    assert answer["outcome"] is None and "--timeout" in answer["error"]


def test_budgets_and_limits_bind(monkeypatch):
    assert "--memory" in run_json("graph", "-", "--base", 1, "--memory", "50M", input="999999999 0\n", code=3)["error"]
    with pytest.raises(OutOfBudget):
        nimber.graph(((n, n + 1) for n in count()), timeout=0.05)
    monkeypatch.setattr(limits, "GRAPH", 4)
    assert "limit of 4 edges" in run("graph", "-", input=CLEAN).stderr


def test_names_stay_text_in_every_format(tmp_path):
    names = ['a"] ; b [x="', "back\\", "=SUM(1)", "x,y", "two\nlines", "&lt;\x1b[0m", "汉字"]
    solved = nimber.graph([(name, 1) for name in names])
    for suffix in ("csv", "json", "dot", "txt"):
        solved.save(tmp_path / f"out.{suffix}")
    text = {path.suffix: path.read_bytes().decode() for path in tmp_path.iterdir()}
    assert [row["vertex"] for row in json.loads(text[".json"])["vertices"]] == ["1", *names]
    cells = [row["vertex"] for row in csv.DictReader(io.StringIO(text[".csv"]))]
    assert cells == ["1", *("'" * name.startswith("=") + name for name in names)]
    for escaped in (r"a\"] ; b [x=\"", "back\\\\", r"two\nlines", "&amp;lt;&#27;[0m"):
        assert f'  "{escaped}" -> "1" [color=black, penwidth=2];\n' in text[".dot"]
    assert text[".txt"].count("\n") == len(names) + 2 and "\x1b" not in text[".txt"]
    nimber.graph([(1, "1")]).save(tmp_path / "alike.csv")
    assert (tmp_path / "alike.csv").read_text().splitlines()[1] == "1,N,1,''1',1"


def test_a_failure_leaves_the_output_file_whole(tmp_path):
    path = tmp_path / "out.csv"
    assert run("graph", "-", "-o", path, input=CLEAN).stdout == ""
    assert run("graph", "-", "-o", path, input="1 2 3\n").exit_code == 2
    with pytest.raises(nimber.InputError, match="unknown format"):
        nimber.graph([(1, 2)]).save(path, "xml")
    assert path.read_text() == table(CLEAN) and list(tmp_path.iterdir()) == [path]


def test_a_small_graph_loads_no_compiler():
    code = (
        "import nimber, sys; nimber.graph([(1, 2), (2, 2)]).solve(1, 2); print({'numba', 'networkx'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120).strip() == "set()"
