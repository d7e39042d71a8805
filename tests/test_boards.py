"""Games on a grid, a graph or a tree."""

import json
import pickle
import random
from pathlib import Path

import pytest
from support import BruteForce, needs_module, run, run_json

import nimber
from nimber.model import limits
from nimber.model.errors import InputError
from nimber.model.shape import Shape
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.rules.family import Family
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import Name, Op, expressions, walk
from nimber.web.catalogue import boards, catalogue
from nimber.web.worker import answer

CLEAR = "*h on grid -> put(h, at(r, c), 0) for r in range(rows) for c in range(cols) if h[at(r, c)] == 1"
GEOGRAPHY = "t, *h on graph -> (u, *put(h, t, 0)) for u in neighbours(t) if h[u] == 1"
TREE = 'ground trunk\ntrunk left\ntrunk right\nright "New York"\n'
STORED = Path(__file__).parent / "stored"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "tree.txt": TREE,
        "numbered.txt": "3 10\n3 2\n2 7\n",
        "contest.txt": "4 3\n3 1\n3 2\n2 4\n",
        "cycle.txt": "a b\nb c\nc a\n",
        "loop.txt": "a b\nb b\n",
        "forest.txt": "a b\nc d\n",
        "counted.txt": "3\n0 1\n1 2\n",
        "board.txt": "110\n011\n",
        "ragged.txt": "110\n01\n",
        "doubtful.txt": "2 2\n1 1\n1 1\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def grundy(position):
    return nimber.solve(position, grundy=True).grundy


def random_parents(rng, size):
    return [-1, *(rng.randrange(max(0, vertex - rng.choice((2, size))), vertex) for vertex in range(1, size))]


def tree_edges(parents):
    return list(enumerate(parents))[1:]


def first_line(*args, **options):
    result = run("solve", *args, **options)
    assert result.exit_code == 0, result.output
    return result.stdout.partition(" is ")[0]


def play(*args, lines):
    result = run("play", *args, input="\n".join(lines) + "\n")
    assert result.exit_code == 0, result.output
    return result.stdout


# The shape


@pytest.mark.parametrize("seed", range(10))
def test_a_tree_agrees_with_its_parents(seed):
    parents = random_parents(random.Random(seed), 14)
    tree, cells = Shape.linked("tree", range(14), tree_edges(parents)), range(14)

    def path(vertex):
        return () if vertex < 0 else (vertex, *path(parents[vertex]))

    for vertex in cells:
        assert (tree.parent(vertex), tree.depth(vertex)) == (parents[vertex], len(path(vertex)) - 1)
        assert tree.ancestors(vertex) == path(vertex)
        assert tree.children(vertex) == tuple(other for other in cells if parents[other] == vertex)
        assert sorted(tree.subtree(vertex)) == [other for other in cells if vertex in path(other)]
        assert tree.neighbours(vertex) == tuple(u for u in cells if vertex == parents[u] or u == parents[vertex])


def test_a_size_is_the_grid_graph():
    shape = nimber.game("node-kayles", on="2x3")._rules.shape
    assert [shape.neighbours(cell) for cell in range(6)] == [(1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4)]


def test_cells_of_a_file_with_loops_repeats_and_lone_vertices():
    Path("graph.txt").write_text("b 10\n10 b\n2 2\na b\nlone\n", encoding="utf-8")
    game = nimber.game("node-kayles", on=Path("graph.txt"))
    assert game.cells == (2, 10, "b", "a", "lone")
    assert [game._rules.shape.neighbours(cell) for cell in range(5)] == [(0,), (2,), (1, 3), (2,), ()]


@pytest.mark.parametrize(
    ("options", "root"),
    [
        ({"on": "tree.txt"}, "ground"),
        ({"on": "numbered.txt"}, 3),
        ({"on": "contest.txt", "header": True}, 1),
        ({"on": [(2, 1), (1, 0)]}, 0),
        ({"on": {"only": []}}, "only"),
    ],
)
def test_the_root(options, root):
    game = nimber.game("hackenbush", **options)
    assert game.cells[game._rules.shape.root] == root
    assert game._rules.shape.parent(game.cells.index(root)) == -1


def test_a_networkx_graph():
    networkx = needs_module("networkx")
    assert grundy(nimber.game("arc-kayles", on=networkx.grid_2d_graph(3, 4))()) == 1
    assert grundy(nimber.game("hackenbush", on=networkx.path_graph(6, networkx.DiGraph).reverse())()) == 5


# The rule


def test_the_bound_rule_has_the_size_and_keeps_the_calls():
    rules = nimber.game(CLEAR, on=(2, 3))._rules
    nodes = [node for expr in expressions(rules.rule) for node in walk(expr)]
    assert {node.id for node in nodes if isinstance(node, Name)} == {"h", "r", "c"}
    assert Op("at", (Name("r"), Name("c"))) in nodes
    assert rules.parameters == ()


@pytest.mark.parametrize("text", [CLEAR, GEOGRAPHY])
def test_printing_keeps_the_header(text):
    assert nimber.game(text).rule == text


@pytest.mark.parametrize(
    "name", ["on", "grid", "graph", "tree", "rows", "cols", "at", "neighbours", "parent", "children", "depth"]
)
def test_the_new_words_are_free_as_names(name):
    games = [
        nimber.game(f"{name} -> {name}-k for k in 1..2")(5),
        nimber.game(f"n -> n-{name} for {name} in 1..2")(5),
        nimber.game(f"n -> n-k for k in 1..{name}", params={name: 2})(5),
        nimber.game(f"n -> n-k for k in 1..{name}[0]", params={name: [2]})(5),
        nimber.game(f"*{name} -> ({name}[0]-k,) for k in 1..2")(5),
        nimber.game(f"*{name} on grid -> ({name}[0]-k,) for k in 1..2", on=(1, 1))(5),
        nimber.game(f"*h on grid -> (h[at(0, 0)]-{name},) for {name} in 1..2", on=(1, 1))(5),
        nimber.game(f"*h on graph -> (h[0]-k,) for k in 1..{name}", on=(1, 1), params={name: 2})(5),
    ]
    assert list(map(grundy, games)) == [2] * len(games)


def test_a_rule_file_and_a_python_file():
    Path("clear.rule").write_text("Clear a cell\n" + CLEAR.replace(" ->", "\n->"), encoding="utf-8")
    Path("mine.py").write_text("import nimber\nmine = nimber.game('cram', on=(2, 2))\n", encoding="utf-8")
    assert grundy(nimber.load("clear.rule", on=(1, 3))()) == 1
    assert first_line("clear.rule", "--on", "1x3") == "clear.rule 111"
    assert first_line("mine.py") == "cram 11/11"


# Known values


@pytest.mark.parametrize("name", ["cram", "arc-kayles"])
def test_published_values_of_cram(name):
    """From the tests of github.com/tplick/nimcalc, in cram.ml."""
    assert [grundy(nimber.game(name, on=(3, cols))()) for cols in range(1, 7)] == [1, 1, 0, 1, 1, 4]


@pytest.mark.parametrize("size", [(2, 3), (3, 3), (3, 5), (4, 4), (5, 5)])
def test_queens_is_node_kayles_on_the_lines_of_a_board(size):
    queens = nimber.game("queens", on=size)
    lines = [{("row", r), ("column", c), ("rising", r + c), ("falling", r - c)} for r, c in queens.cells]
    edges = [(v, u) for v in range(len(lines)) for u in range(v) if lines[u] & lines[v]]
    ours, theirs = nimber.moves(queens()), nimber.moves(nimber.game("node-kayles", on=edges)())
    assert [(each.position.parts, each.outcome) for each in ours] == [(x.position.parts, x.outcome) for x in theirs]


@pytest.mark.parametrize(("name", "heap_game"), [("node-kayles", "dawson"), ("arc-kayles", "dawson-kayles")])
def test_kayles_on_a_path_is_a_heap_game(name, heap_game):
    for size in range(1, 12):
        assert grundy(nimber.game(name, on=(1, size))()) == grundy(nimber.game(heap_game)(size))


@pytest.mark.parametrize("seed", range(12))
def test_claiming_free_rows_and_columns(seed):
    """Codeforces 1365A: N where the lesser count of empty rows and of empty columns is odd."""
    rule = (
        "*h on grid -> put(h, at(r, c), 1) for r in range(rows) for c in range(cols) "
        "if all(h[at(r, x)] == 0 for x in range(cols)) and all(h[at(y, c)] == 0 for y in range(rows))"
    )
    rng = random.Random(seed)
    rows, cols = rng.randint(1, 4), rng.randint(1, 4)
    board = [[int(rng.random() < 0.15) for _ in range(cols)] for _ in range(rows)]
    free = min(sum(not any(line) for line in lines) for lines in (board, zip(*board, strict=True)))
    assert nimber.solve(nimber.game(rule, on=(rows, cols))(board)).outcome == "PN"[free % 2]


@pytest.mark.parametrize("seed", range(12))
def test_removing_leaves_up_to_a_goal(seed):
    """Codeforces 1363C: N where vertex 0 is a leaf, or the count of vertices is even."""
    rule = (
        "*h on tree -> put(h, v, 0) for v in range(len(h)) if h[v] == 1 and sum(h[u] for u in neighbours(v)) <= 1; "
        "wins if h[0] == 0"
    )
    rng = random.Random(seed)
    parents = random_parents(rng, rng.randint(2, 9))
    game = nimber.game(rule, on=tree_edges(parents), start="*h -> tuple(1 for x in h)")
    assert nimber.solve(game()).outcome == "PN"[parents.count(0) == 1 or len(parents) % 2 == 0]


@pytest.mark.parametrize("seed", range(20))
def test_the_colon_principle_against_the_rule(seed):
    rng = random.Random(seed)
    game = nimber.game("hackenbush", on=tree_edges(random_parents(rng, 9)))
    position, brute = game([rng.choice((0, 1, 1, 1, 1, 1, 2)) for _ in range(9)]), BruteForce(game)
    answer = nimber.solve(position, all=True)
    assert (answer.basis, answer.grundy) == ("theorem", brute.grundy(position.parts[0]))
    assert [move.parts for move in answer.moves] == brute.winning_moves(position.parts)


def test_a_deep_tree_needs_no_recursion_and_no_search():
    size = 100_000
    Path("stalk.txt").write_text("".join(f"{v} {v + 1}\n" for v in range(size)) + "0 twig\n", encoding="utf-8")
    answer = run_json("solve", "hackenbush", "--on", "stalk.txt")
    assert (answer["basis"], answer["grundy"], len(answer["changes"])) == ("theorem", str(size ^ 1), size - 1)


# Positions


@pytest.mark.parametrize(
    "words",
    [
        ["--on", "2x3", 1, 1, 0, 0, 1, 1],
        ["--on", "２×３", "110011"],
        ["--on", "2x3", "110", "011"],
        ["--on", "2x3", "110\n011"],
        ["--on", "2x3", "[[1, 1, 0], [0, 1, 1]]"],
        ["--on", "2x3", "0,2=0", "(1, 0)=0"],
        ["--on", "2x3", "all=0 0,0=1 0,1=1 1,1=1 1,2=1"],
        ["--on", "2x3", "board.txt"],
        ["110/011"],
        ["1,1,0 / 0 1 1"],
        ["board.txt"],
    ],
)
def test_spellings_of_a_grid(words):
    assert first_line("cram", *words) == "cram 110/011"


@pytest.mark.parametrize(
    "text", ["110\r\n011\r\n", "My board\n\n1;1;0\n0;1;1\n", "2 3\n110\n011\n", "c1,c2,c3\n1,1,0\n0,1,1", "110/011"]
)
@pytest.mark.parametrize("on", [[], ["--on", "2x3"]])
def test_a_grid_on_standard_input(text, on):
    assert first_line("cram", "-", *on, input=text) == "cram 110/011"


@pytest.mark.parametrize("words", [[1, 1, 0, 1, 0], ["11010"], ["left=0", "New York=0"], ['left = 0, "New York"=0']])
def test_spellings_of_a_tree(words):
    shown = first_line("hackenbush", "--on", "tree.txt", *words)
    assert shown == 'hackenbush ground=1 trunk=1 left=0 right=1 "New York"=0'


@pytest.mark.parametrize(
    ("on", "cells"),
    [
        ("2x2", [10, 0, 1, 1]),
        ("2x2", [1, 200, 100, 100]),
        ("2x1", [12, 3]),
        ("1x1", [12]),
        ("star.txt", [1] * 49 + [7]),
    ],
)
def test_a_position_reads_back_as_it_is_shown(on, cells):
    Path("star.txt").write_text("".join(f"0 v{vertex}\n" for vertex in range(49)), encoding="utf-8")
    game = nimber.game("node-kayles", on=on)
    assert game(str(game(*cells)).removeprefix("node-kayles ")).parts == (tuple(cells),)


def test_positions_in_python():
    cram, tree = nimber.game("cram", on=(2, 2)), nimber.game("hackenbush", on="numbered.txt")
    assert cram() == cram(1, 1, 1, 1)
    assert cram([[1, 0], [1, 1]]) == cram([1, 0, 1, 1]) == cram("10/11") == cram({(0, 1): 0}) == cram(1, 0, 1, 1)
    assert tree({10: 0}).parts == ((1, 1, 1, 0),)
    assert nimber.game(GEOGRAPHY, on=(1, 2))(0).parts == ((0, 1, 1),)
    assert cram != nimber.game(cram, on=(1, 4))
    assert nimber.game(tree, misere=True).cells == tree.cells
    for position in (cram(), tree()):
        assert eval(repr(position)) == position == pickle.loads(pickle.dumps(position))
    with pytest.raises(InputError, match="takes 2 rows of 2 numbers"):
        cram([[1, 1, 1], [1]])
    with pytest.raises(InputError, match="4 is not a cell of the tree"):
        tree({4: 0})


@pytest.mark.parametrize(
    ("start", "words", "shown"),
    [
        ("*h -> (0, *h[1:])", [], "01/11"),
        ("*h on grid -> put(h, at(rows-1, 0), 0)", ["10/11"], "10/01"),
        ("*h -> tuple(v+10 in h for v in range(rows*cols))", ["12"], "00/10"),
        ("r -> tuple(y == r for y in range(rows) for x in range(cols))", [1], "00/11"),
        ('s of ".x" -> tuple(c == "." for c in s)', ["..x."], "11/01"),
    ],
)
def test_openings(start, words, shown):
    assert first_line("cram", "--on", "2x2", "--start", start, *words) == f"cram {shown}"


def test_sums_keep_each_shape():
    assert run_json("solve", "cram", "3x4", "+", "11/11", "+", "board.txt", "+", "nim", 4)["grundy"] == "7"
    assert run_json("solve", "nim", 2, "+", "hackenbush", "--on", "tree.txt")["grundy"] == "6"
    assert first_line("cram", "1111/1111", "+", "11/11/11/11") == "cram 1111/1111 + 11/11/11/11"
    assert grundy(nimber.game("cram", on=(1, 4))() + nimber.game("cram", on=(2, 2))()) == 2


def test_batches():
    assert run("solve", "cram", "--on", "2x2", "--batch", "-", input="1111\n11/00\n0,0=0\n").stdout == "P\nN\nN\n"
    assert run("solve", "cram", "--batch", "-", "--misere", input="2x2\n1x2\n").stdout == "N\nP\n"
    rule = "*h on graph -> put(h, v, h[v]-k) for v in neighbours(0)"
    options = ["--on", "1x2", "--start", "*h -> (0, k*k*h[1])", "--input", "T: k; h[2]"]
    assert run("solve", rule, *options, input="3\n1 0 1\n2 0 1\n3 0 1\n").stdout == "N\nP\nN\n"


# Answers


def test_a_grid_is_drawn_in_both_languages():
    for language in ("en", "zh"):
        lines = run("solve", "cram", "110/010", "--lang", language).stdout.splitlines()
        assert (lines[1:3], lines[4:6]) == (["  1 1 0", "  0 1 0"], ["  0 0 0", "  0 1 0"])


def test_json_and_moves_name_vertices_as_the_file_does():
    answer = run_json("solve", "hackenbush", "--on", "numbered.txt")
    assert answer["shapes"] == [{"kind": "tree", "vertices": ["2", "3", "7", "10"], "root": "3"}]
    assert (answer["move"], answer["changes"]) == ([["1", "1", "0", "1"]], {"7": "0"})
    moves = run_json("moves", "arc-kayles", "--on", "numbered.txt")["moves"]
    assert [(move["loops"]["v"], move["loops"]["u"]) for move in moves] == [("2", "3"), ("2", "7"), ("3", "10")]
    assert moves[2]["changes"] == {"3": "0", "10": "0"}
    assert "v=10" in run("moves", "hackenbush", "--on", "numbered.txt").stdout


@pytest.mark.parametrize(
    ("game", "typed"),
    [
        (["cram", "1x4"], "1001"),
        (["cram", "1x4"], "0,1=0 0,2=0"),
        (["cram", "110/010"], "0,0=0"),
        (["cram", "110/010"], "000/010"),
        (["queens", "3x3"], "1 1"),
        (["hackenbush", "--on", "tree.txt"], "trunk"),
        (["hackenbush", "--on", "tree.txt"], "trunk=0"),
        (["hackenbush", "--on", "tree.txt", "11010", "+", "00000"], "1: trunk"),
        (["cram", "11/00", "+", "nim", 0], "cram 00/00 + nim 0"),
        (["cram", "10/00", "+", "nim", 3], "2: take 3"),
        ([GEOGRAPHY, "--on", "1x2", 0], "1 01"),
        ([GEOGRAPHY, "--on", "1x2", 0], "0,0=0"),
        ([GEOGRAPHY, "--on", "1x2", 0], "1 0,0=0"),
    ],
)
def test_typed_moves(game, typed):
    assert play(*game, lines=[typed]).endswith("You win.\n")


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("0,0=0", "Several moves fit"),
        ("01/10", "cell 1,1 must stay 1. Some moves lead to: 00/11; 11/00"),
        ("0,0=1", "is no move here"),
        ("2,0=0", "2,0 is off the 2x2 grid"),
        ("111/111", "row 1: it has 3 cells"),
        ("2: 00/11", "There is no part 2"),
    ],
)
def test_typed_moves_that_are_refused(typed, reply):
    shown = play("cram", "2x2", lines=[typed])
    assert reply in shown
    assert "  0 | 1 1\n  1 | 1 1\n" in shown


# Refusals


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["hackenbush", "--on", "cycle.txt"], "cycle.txt: this is not a tree: the edge between 'b' and 'c' is on a cy"),
        (["hackenbush", "--on", "loop.txt"], "the edge between 'b' and 'b' is on a cycle"),
        (["hackenbush", "--on", "2x2"], "is on a cycle"),
        (["hackenbush", "--on", "forest.txt"], "the vertex 'c' is not connected to the root 'a'"),
        (["hackenbush", "--on", "counted.txt"], "if that is the count of vertices, leave it out"),
        (["hackenbush", "--on", "contest.txt"], "say which with --header or --no-header"),
        (["hackenbush", "--on", "absent.txt"], "cannot read absent.txt"),
        (["hackenbush", "--on", "tree.txt", "root=0"], "'root' is not a vertex of the tree"),
        (["hackenbush", "--on", "tree.txt", "left=0", "left=1"], "left is given two values"),
        (["hackenbush", "--on", "tree.txt", "11/111"], "a tree has no rows"),
        (
            ["hackenbush", "--on", "tree.txt", 1, 1],
            "on the tree of 5 vertices takes 5 numbers (one for each cell), got",
        ),
        (["cram", "--on", "2x3", "11011"], "cram on the 2x3 grid takes 6 numbers (one for each cell), got 5"),
        (["cram", "--on", "2x3", "11/11/11"], "row 1: it has 2 cells, but a row of the 2x3 grid has 3"),
        (["cram", "--on", "3x3", "110", "011"], "the position has 2 rows, but the 3x3 grid has 3"),
        (["cram", "--on", "2x3", "3x2"], "3x2 is the size of a grid, but the game is on a 2x3 grid"),
        (["cram", "ragged.txt"], "ragged.txt: line 2: it has 2 cells, but the first row has 3"),
        (["cram", "doubtful.txt"], "line 1 could be the size or the first row"),
        (["cram", "2x2", "+"], "a + needs a position on each side"),
        (["cram"], "played on a grid, and none is given: add --on 5x7"),
        (["cram", 1, 1], "played on a grid, and none is given"),
        (["node-kayles"], "played on a graph, and none is given: add --on FILE"),
        (["cram", "--on", "tree.txt"], "the rule is on a grid, so --on is its rows and columns"),
        (["nim", 3, "--on", "2x2"], "--on gives a shape, but this game has none"),
        (["cram", "--on", "2x2", "--header"], "describe the file of --on"),
        (["cram", "--on", "0x3"], "at least one row and one column"),
        (["cram", "--on", "1001x1000"], "passes the limit of 1,000,000 cells"),
        (["cram", "--on", "2x2", "--arity", 4], "--arity does not apply"),
        (["cram", "--on", "2x2", "--start", "*h on tree -> h"], "--start is on a tree, but the game is on a grid"),
        (["cram", "--on", "2x2", "--start", "*h -> h[1:]"], "in --start: the target (1, 1, 1) has 3 numbers"),
        (["nim", 1, "--start", "n -> depth(n)"], "depth needs a rule whose header is '*h on tree'"),
        ([GEOGRAPHY, "--on", "2x2"], "no position given: write its numbers (t, *h on graph)"),
        ([GEOGRAPHY, "--on", "2x2", "11/11"], "the number t is missing"),
        (["*h -> put(h, u, 0) for u in neighbours(0)", 1], "header is '*h on graph' or '*h on tree'"),
        (["*h on graph -> put(h, at(0, 0), 0)"], "at needs a rule whose header is '*h on grid', and this one is on a"),
        (["*h on board -> h"], "expected 'grid', 'graph' or 'tree'"),
        (["h on grid -> h"], "write *h on"),
        (["*h on grid -> put(h, at(0, -1), 0)", "2x2"], "at(0, -1) is off the grid"),
        (["*h on grid -> put(h, at(0, cols), 0)", "2x2"], "at(0, 2) is off the grid"),
        (["*h on graph -> h if neighbours(-1)", "2x2"], "neighbours(-1) is off the graph"),
        (["*h on tree -> h if subtree(parent(0))", "1x2"], "subtree(-1) is off the tree"),
        (["*h on tree -> h if depth(h)", "1x2"], "depth takes whole numbers, not a tuple"),
        (["*h on grid -> h[1:]", "2x2"], "has 3 numbers, but a position (*h on grid) on the 2x2 grid has 4"),
    ],
)
def test_clear_messages(words, reason):
    result = run("solve", *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.output


@pytest.mark.parametrize(("limit", "noun"), [("SHAPE_CELLS", "cells"), ("SHAPE_EDGES", "edges")])
def test_a_file_that_is_too_large(limit, noun, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=f"tree.txt: the shape passes the limit of 3 {noun}"):
        nimber.game("hackenbush", on="tree.txt")


def test_python_refuses_a_shape_that_is_missing_or_unwanted():
    with pytest.raises(InputError, match="none is given"):
        nimber.game("cram")(1, 1)
    for spec in ("nim", "*h -> h[1:] if h", lambda n: [n - 1]):
        with pytest.raises(InputError, match="this game has none"):
            nimber.game(spec, on=(2, 2))


@pytest.mark.parametrize("on", [[], ["--on", "2x2"]])
@pytest.mark.parametrize(
    "words",
    [
        ["discover"],
        ["discover", "--start", "n -> (n, n, n, n)"],
        ["check", "sum(h) == 0"],
        ["table", "--max", 1, "--checkpoint", "kept.bin"],
        ["chart", "--max", 1],
        ["count", "--max", 1],
        ["period"],
        ["export"],
        ["export", "--target", "latex"],
        ["solve", "--law", STORED / "law-v2-sweeps.json"],
    ],
    ids=lambda words: words[0],
)
def test_other_commands_refuse(words, on):
    result = run(words[0], "cram", *words[1:], *on)
    assert result.exit_code == 2
    assert "a game on a grid has no" in result.output
    assert not Path("kept.bin").exists()


def test_no_statement_and_no_law_file_is_about_a_shape():
    rules = nimber.game(CLEAR, on=(1, 2))._rules
    for kind, family in ((Statement, Family(rules, arity=2)), (ListStatement, ListFamily(rules))):
        with pytest.raises(InputError, match="has no law"):
            kind(family, grundy=False)
    stored = json.loads((STORED / "law-v2-sweeps.json").read_text(encoding="utf-8"))
    Path("law.json").write_text(json.dumps(stored | {"rule": CLEAR}), encoding="utf-8")
    with pytest.raises(nimber.NimberError, match="a game on a grid has no law"):
        nimber.verify("law.json")


def test_the_pages_menu_keeps_boards_apart_from_the_games_that_have_a_chart():
    assert {"nim", "cram", "hackenbush"} & {listing["name"] for listing in catalogue()} == {"nim"}
    assert {"nim", "cram", "hackenbush"} & {listing["name"] for listing in boards()} == {"cram", "hackenbush"}
    assert "a game on a grid has no table, chart" in answer("chart", {"game": CLEAR}, 600, None)["error"]["text"]


def test_the_edges_of_a_networkx_graph_are_edges():
    networkx = needs_module("networkx")
    assert nimber.game("node-kayles", on=networkx.path_graph(4).edges).cells == (0, 1, 2, 3)
    assert nimber.graph(networkx.path_graph(4, networkx.DiGraph).edges).solve(0).outcome == "N"


def test_a_root_that_is_not_the_first_cell_is_named(tmp_path):
    for text, is_named in ("3\n2 1\n3 2\n", True), ("3\n1 2\n3 2\n", False):
        (tmp_path / "tree.txt").write_text(text)
        assert ("The root is 2," in run("solve", "hackenbush", "--on", tmp_path / "tree.txt").stdout) == is_named


def test_rows_may_be_text():
    assert nimber.game("cram", on=(2, 3))(["110", "011"]).parts == ((1, 1, 0, 0, 1, 1),)


def test_an_undecided_board_is_named_by_its_shape():
    result = run("solve", "cram", "7x9", "--memory", "4M")
    assert result.exit_code == 3
    assert "the outcome of the position on the 7x9 grid is not known" in result.stderr
