"""Words, and lists that --start names: typed, printed and read back in every command."""

import shlex
from itertools import product

import pytest
from support import BruteForce, run, run_json

import nimber
from nimber.web.worker import answer

FLIP = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'
CUT = 'k, s of "01" -> (k-1, s[1:]) if s; [(k, s[:i]), (0, s[i+1:])] for i in range(len(s)) if s[i] == "1"'
ROW = 's of "+" -> [s[:i], s[i+2:]] for i in range(len(s)-1)'
NIM = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
PLUSES = 'n -> "+"*n'


def dropping(letters):
    """Its move shows the word that was read."""
    return f's of "{letters}" -> s[1:] if s'


def read(*args):
    """The position as the answer repeats it."""
    result = run("solve", *args)
    assert result.exit_code == 0, result.output
    return result.stdout.partition(" is ")[0]


def refusal(*args, input=None):
    result = run(*args, input=input)
    assert result.exit_code == 2, result.output
    return result.stderr


@pytest.mark.parametrize(
    ("letters", "word"),
    [
        *(("+-", word) for word in ("++-+", "+", "--+", "-", "--", "-+", "---", "")),
        ("01", "0011"),
        ("0.", "..0"),
        ("0.7", "0.77"),
        ("01e", "1e10"),
        ("01x", "1x10"),
        ("-ab", "-ab"),
        ("-<>", "->"),
        ("()", "(())"),
        ("{}", "{}"),
        (".#", "#.#"),
        (",;|", ",;|"),
        ("*$!", "$*!"),
        ("/", "//"),
        ("黑白", "黑白白"),
    ],
)
def test_a_word_is_typed_as_it_is_and_printed_so_that_it_reads_back(letters, word):
    rule = dropping(letters)
    assert run_json("solve", rule, word)["move"] == ([[word[1:]]] if len(word) % 2 else None)
    shown = read(rule, word)
    assert shlex.split(shown) == [word]
    assert shown == str(nimber.game(rule)(word))
    assert run("solve", rule, "--batch", "-", input=shown + "\n").stdout == "PN"[len(word) % 2] + "\n"


@pytest.mark.parametrize(
    ("rule", "typed", "shown"),
    [
        (FLIP, "++ + -", "++ + -"),
        (FLIP, "-- --+", "--+"),
        (FLIP, "-- --", "--"),
        (FLIP, "++ -- +++", "++ -- +++"),
        (FLIP, "'-- ++'", "-- ++"),
        (FLIP, "-- --+ --timeout 9", "--+"),
        (FLIP, "＋＋−", "++-"),
        (dropping("-ph"), "-- -ph", "-ph"),
        (dropping("ab"), "ab '' ba", 'ab + "" + ba'),
        (dropping("ab"), "'ab + ba, b'", "ab + ba + b"),
        (dropping("ab"), "“ａｂ”", "ab"),
        (CUT, "'(2, 0011)' + 1 1", "2 0011 + 1 1"),
        ('k, s of "+-" -> (k-1, s)', "2 + + 1 --", "2 + + 1 --"),
        ('k, s of "+-" -> (k-1, s)', "2 -- --+", "2 --+"),
    ],
)
def test_several_words_are_a_sum(rule, typed, shown):
    assert read(rule, *shlex.split(typed)) == shown


@pytest.mark.parametrize(("rule", "word"), [(FLIP, "++"), (dropping("abimn"), "nim")])
def test_words_add_to_other_games(rule, word):
    for position in ([rule, word, "+", "nim", 3], ["nim", 3, "+", rule, word]):
        assert run_json("solve", *position, "--grundy")["grundy"] == "2"
        assert read(*shlex.split(read(*position))) == read(*position)


def test_sums_of_words_agree_with_a_brute_force():
    for misere in (False, True):
        game = nimber.game(CUT, misere=misere)
        brute = BruteForce(game)
        for first, second in product(("", "1", "011", "1101"), repeat=2):
            position = game(2, first, 1, second)
            found = nimber.solve(position, all=True)
            assert found.outcome == brute.outcome(position.parts)
            assert {move.parts for move in found.moves} == set(brute.winning_moves(position.parts))
            assert eval(repr(position)) == position


def test_a_word_game_in_python():
    flip = nimber.game(FLIP)
    assert (flip.names, flip.letters, nimber.game(CUT).names) == (("s",), "+-", ("k", "s"))
    assert flip("++", "+") == flip("++") + flip("+") == eval(repr(flip("++", "+")))
    assert nimber.solve(nimber.game('s of "a" -> s[k:] for k in (1, 3) if s')("aaa"), take="most").move.parts == (
        ("",),
    )
    assert "&lt;b&gt;" in nimber.solve(nimber.game(dropping("<b>"))("<b>"))._repr_html_()
    for values, words in [((5,), "given as a str"), (("+x",), "letter 2 is 'x'"), ((), "takes a word")]:
        with pytest.raises(nimber.InputError, match=words):
            flip(*values)


def test_loops_over_letters_are_listed():
    (move,) = run_json("moves", 's of "ab" -> s[1:] for c in s[:1] let r = runs(s)', "abb")["moves"]
    assert move["loops"] == {"c": "a", "r": ["a", "bb"]}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["solve", FLIP, "++x"], "its letter 3 is 'x', which is not one of \"+-\""),
        (["solve", dropping("ab"), "ab", "+", "abx", "ab"], "its letter 3 is 'x'"),
        (["solve", dropping("ab"), "ab", "+"], "a + needs a position"),
        (["solve", CUT, "0011"], "the number k is missing before the word 0011"),
        (["solve", CUT, "2"], "takes 1 number and a word"),
        (["solve", FLIP], "no position given"),
        (["solve", FLIP, "++", "--jsn"], "--json"),
        (["solve", dropping("→←"), "→"], "→ cannot be a letter"),
        (["solve", 's of "01" -> s[1:] if s[0] == 1', "1"], "put the letter in quotes"),
        (["solve", 's of "01" -> s[1:] if count(s, 1)', "1"], "count in a word takes letters"),
        (["solve", 's of "01" -> s[1:] if s == reversed(s)', "1"], "put join(...) around it"),
        (["solve", 's of "01" -> split(s, "0")', "101"], "[*...] a sum of words"),
        (["solve", 's of "01" -> s + "2"', "1"], "its letter 2 is '2'"),
        (["solve", 's of "01" -> s * 10**9', "1"], "limit"),
        (["table", FLIP, "--max", 3], f"--start '{PLUSES}'"),
        (["chart", CUT, "--max", 3], """--start 'k, n -> (k, "0"*n)'"""),
        (["count", FLIP, "--max", 3, "--start", 's of "+" -> s'], "let --start name numbers"),
        (["period", FLIP], f"--start '{PLUSES}'"),
        (["solve", FLIP, "++", "--arity", 2], "s is a word: leave it out"),
        (["table", NIM, "--start", "*h -> h", "--max", 2], "--arity K"),
        (["solve", NIM, "--start", "*h -> (1, *h)", "--arity", 2, 1, 2, 3], "takes 2 numbers (*h)"),
        (["solve", NIM, "--start", "*h where min(h) > 0 -> h", 0, 2], "fails the 'where' of --start"),
    ],
)
def test_a_slip_is_named(args, words):
    assert words in refusal(*args)


def test_a_word_that_keeps_growing_ends_with_the_budget():
    with pytest.raises(nimber.NimberError):
        nimber.solve(nimber.game('s of "a" -> s + s')("a"))


def test_a_hash_sign_is_a_letter_in_files(tmp_path):
    rule = 's of ".#" -> s[1:] if s[:1] == "#"'
    (path := tmp_path / "wall.rule").write_text(f"Walls\n{rule}  # one at a time\n")
    assert run("solve", path, "--batch", "-", input="# my words\n#.\n##\n").stdout == "N\nP\n"
    (row,) = nimber.survey([f"""{rule} --start 'n -> "#"*n' # a note"""], max=20, jobs=1)
    assert (row["verdict"], row["period"]) == ("checked", 2)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ([], "01\n\n# note\n001 # three\n"),
        ([], "\ufeffs\r\n'01'\r\n００１\r\n"),
        ([], "Sample Input 1\n```\n01,\n001,\n```\n"),
        ([], "id;s\n7;01\n8;001\n"),
        (["--columns", "_,s"], "x 01\ny 001\n"),
        (["--input", "T: s"], "2\n01 001\n"),
        (["--input", "T: _ s=1..3"], "2\n9 01\n9 001\n"),
        (["--input", "T: n; s[n]"], "2\n0\n\n3\n001\n"),
        (["--input", "s until 0"], "00\n001\n0\n1\n"),
    ],
)
def test_files_of_words(options, text):
    result = run("solve", dropping("01"), "--batch", "-", *options, input=text.encode())
    assert result.stdout == "P\nN\n", result.output


@pytest.mark.parametrize(
    ("options", "text", "words"),
    [
        ([], "abx\nab\n", "line 1: 'abx' is not a word of the game: its letter 3 is 'x'"),
        ([], "a#b\n", "its letter 2 is '#'"),
        ([], "ab\n#N/A\n", "line 2: a spreadsheet's error"),
        (["--input", "T: s"], "1\nax\n", "line 2, s: 'ax' is not a word"),
        (["--input", "n; s[n]"], "3\nab\n", "has 2 letters, and should have 3"),
        (["--input", "s=1..2"], "aba\n", "outside the limits 1..2"),
        (["--input", "T: s"], "2\nab\n", "ends too soon"),
        (["--input", "T: w"], "", "no field for the word s"),
        (["--input", "n s"], "", "the field n has no use"),
        (["--input", "s h[s]"], "", "s is a word"),
        (["--input", "n s[n]=0..1"], "", "limit its length"),
    ],
)
def test_a_bad_file_of_words(options, text, words):
    assert words in refusal("solve", dropping("ab"), "--batch", "-", *options, input=text)


@pytest.mark.parametrize("options", [["--input", "m s"], ["--columns", "m,s"], []])
@pytest.mark.parametrize("start", [[], ["--start", 's of "a" where len(s) >= m -> s']])
def test_a_parameter_changes_from_word_to_word(options, start):
    rule = 's of "a" where len(s) < 9 + m -> s[k:] for k in 1..min(m, len(s))'
    text = ("" if options else "m,s\n") + "2 aaa\n3 aaa\n"
    assert run("solve", rule, "--batch", "-", *options, *start, input=text).stdout == "P\nN\n"


def test_numbers_open_a_word_game():
    dawson = nimber.table("0.07", 12, grundy=True).values.tolist()
    game = nimber.game(FLIP, start=PLUSES)
    assert nimber.table(game, 12, grundy=True).values.tolist() == dawson
    assert nimber.count(game, 12).count == dawson.count(0)
    assert run("chart", FLIP, "--start", PLUSES, "--max", 8).exit_code == 0
    assert (read(FLIP, "--start", PLUSES, 3), read(FLIP, "--start", PLUSES, "+--+")) == ("+++", "+--+")
    found = nimber.period(nimber.game(ROW, start=PLUSES), 180)
    assert (found.verdict, found.preperiod, found.period) == ("checked", 53, 34)


def test_a_word_opens_a_game_on_numbers():
    start = 's of "01" -> (count(s, "0"), count(s, "1"))'
    assert read("wythoff", "--start", start, "00101", "011") == "wythoff 3 2 + 1 2"
    assert run("solve", "wythoff", "--start", start, "--input", "T: s", input="2 011 01").stdout == "P\nN\n"


def test_a_list_opens_a_game():
    start = "k, *h where min(h) >= 1 -> (k, *h, k)"
    assert read(NIM, "--start", start, 7, 1, 2) == "7 1 2 7"
    for options, text in (([], "1 2 2\n1 2\n"), (["--input", "n k; h[n]"], "2 1 2 2\n1 1 2\n")):
        assert run("solve", NIM, "--start", start, "--batch", "-", *options, input=text).stdout == "P\nN\n"
    assert read("nim", "--start", "*h -> [x + 1 for x in h]", 1, 2) == "nim 2 3"


def test_arity_counts_the_coordinates_of_a_list_in_start(tmp_path):
    game = nimber.game(NIM, start="*h where min(h) >= 1 -> (1, *h)", arity=2)
    twin = nimber.game(NIM, start="a, b where min(a, b) >= 1 -> (1, a, b)")
    for _ in range(2):
        assert (nimber.table(game, 4, checkpoint=tmp_path / "run").values == nimber.table(twin, 4).values).all()
    assert game(2, 3).parts == ((1, 2, 3),)
    assert nimber.check(game, "xor(1, *h) == 0").verdict == "proved"
    nimber.discover(game).save(tmp_path / "law.json")
    assert nimber.verify(tmp_path / "law.json").verdict == "proved"
    assert nimber.count(game, 1000).count == 998


@pytest.mark.parametrize(
    ("position", "typed", "after"),
    [
        ([FLIP, "+++++"], "+--++", "nimber moves to +----"),
        ([FLIP, "++", "+", "++"], "-- + ++", "nimber moves to -- + --"),
        ([FLIP, "++", "++"], "2: --", "nimber moves to -- --"),
        ([FLIP, "++", "+", "nim", 1], "++ + 0", "nimber wins"),
        ([ROW, "++"], '""', "You win"),
        ([dropping("q"), "qq"], "q", 'nimber moves to ""'),
        ([CUT, 0, "010"], "0 0 + 0 0", "You win"),
        ([FLIP, "+++"], "+-x", "its letter 3 is 'x'"),
        ([FLIP, "+++"], "+-+", "Some moves lead to: '--+', '+--'"),
        ([FLIP, "++", "++"], "-- --", "exactly one of the 2 parts"),
    ],
)
def test_a_move_is_typed_as_a_word(position, typed, after):
    result = run("play", *position, input=typed + "\n")
    assert (result.exit_code, after in result.stdout) == (0, True), result.output


def test_the_page_answers_about_words():
    def ask(question, **fields):
        return answer(question, {"game": FLIP, **fields}, 600, None)

    assert "error" not in ask("shape")
    assert "under Openings" in ask("chart")["error"]["text"]
    assert ask("chart", start=PLUSES, size="5")["values"] == [0, 0, 1, 1, 1, 0]
    assert ask("cell", start=PLUSES, size="5", cell="2")["moves"] == [{"to": [["--"]], "cell": None, "value": 0}]
    assert ask("opening")["at"] == ask("opening", start=PLUSES)["at"] == [["+" * 8]]
    assert ask("move", at='++ ""', to="--")["to"] == ask("reply", at='++ ""')["to"] == [["--"], [""]]
    assert ask("turn", at="+x")["error"]["field"] == "at"
    listed = {"game": NIM, "start": "*h -> (1, *h)"}
    assert ask("shape", **listed)["arity"] == 3
    assert ask("opening", **listed, **{"from": "2 3"})["at"] == [["1", "2", "3"]]
