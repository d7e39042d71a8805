"""A law serves every spelling of its game that is proved to have the same moves, and no other game."""

import pickle
import random
import re
from functools import cache
from itertools import product

import pytest
from support import FIBONACCI, KAYLES, WYTHOFF, BruteForce, random_rule, run, run_json, seeds

import nimber
from nimber.model.budget import Budget
from nimber.proof.certify import Respelling, certify
from nimber.proof.list_statement import ListStatement
from nimber.proof.prover import Unproved
from nimber.proof.same_moves import Differs, check_same_moves
from nimber.proof.statement import Statement
from nimber.rules.tree import Name, Num
from nimber.solver.finding import find_law

HUGE = 10**20
BASH = "n -> n-k for k in 1..m"
XY = "x, y -> (x, v) for v in 0..y-1; (v, y) for v in range(x); (x-k, y-k) for k in 1..x"
UNEVEN = "a, b -> (a-1, b); (a, b-2)"
REMAINDER = "n where m >= 1 -> n-1 if n % m != 0"
NIM = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
STAIRS = "*h -> put(put(h, i, h[i]-k), i-1, h[i-1]+k) for i in 1..len(h)-1 for k in 1..h[i]"
STAIRS_AGAIN = "*k -> put(put(k, h, k[h]-i), h-1, k[h-1]+i) for h in range(1, len(k)) for i in range(1, k[h]+1)"
FLIP = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'


@cache
def law_of(rule, grundy=False, heaps=None, **options):
    law = nimber.discover(nimber.game(rule, **options), grundy=grundy, heaps=heaps)
    assert law.verdict == "proved"
    return law


def wythoff(p, q):
    for i in range(p):
        yield i, q
    for i in range(q):
        yield p, i
    for i in range(1, min(p, q) + 1):
        yield p - i, q - i


def agrees_with_search(game, plain, positions):
    search = BruteForce(plain)
    for numbers in positions:
        try:
            position = game(*numbers)
        except nimber.InputError:
            continue
        answer = nimber.solve(position, all=True)
        assert answer.basis != "search" or game._rules.goal(position.parts)
        assert answer.outcome == search.outcome(position.parts)
        found = {after.parts for after in answer.moves}
        assert found == set(search.winning_moves(position.parts))


@pytest.mark.parametrize(
    ("saved", "spelling", "formula"),
    [
        (WYTHOFF, XY, "min(x, y) == floor_phi(abs(x - y))"),
        ("wythoff", wythoff, "min(p, q) == floor_phi(abs(p - q))"),
        (WYTHOFF, XY + " if k & 1 or k % 2 == 0", "min(x, y) == floor_phi(abs(x - y))"),
        ("{1,3,4}", "k -> k-4; k-1; k-3", "k % 7 in (0, 2)"),
        ("{1,3,4}", "n -> n-1; n-3; n-4 if n*n >= 0", "n % 7 in (0, 2)"),
        (UNEVEN, "b, a -> (b, a-2); (b-1, a)", None),
        (BASH, "{1,2,3}", "n % 4 == 0"),
        (BASH, "m -> v for v in m-5..m-1", "m % 6 == 0"),
        (REMAINDER, "x -> x-1 if x % 5 > 0", "x % 5 % 2 == 0"),
        ("0.77", KAYLES, "n == 0"),
        (KAYLES, "h -> [h-k-i, i] for k in (2, 1) for i in 0..(h-k)//2", "h == 0"),
        ("0.33", "n -> [] if n in (1, 2); n-k for k in (1, 2) if k < n", "n % 3 == 0"),
        ("n where n != 5 -> n-1; n-2", "x where x < 5 or x > 5 -> x-2; x-1", None),
        ("n -> n-1; n-2; wins if n == 3", "x -> v for v in x-2..x-1 if x != 3; wins if 2*x == 6", None),
    ],
)
def test_another_spelling_has_the_law_in_its_own_names_and_its_own_moves(saved, spelling, formula):
    game, plain = nimber.game(spelling, law=law_of(saved)), nimber.game(spelling)
    assert formula is None or nimber.discover(game).formula == formula
    width = len(game.names)
    agrees_with_search(game, plain, product(range(16 if width == 1 else 6), repeat=width))
    answers = [nimber.solve(game(*[HUGE + 7 * axis + step for axis in range(width)])) for step in range(2)]
    assert {answer.basis for answer in answers} <= {"proof", "period"}


@pytest.mark.parametrize(
    ("saved", "other", "cause"),
    [
        (WYTHOFF, "nim", r"A position is \(n\) in this rule, but \(a, b\) in the law"),
        (WYTHOFF, WYTHOFF + " if a != 30000", r"The law's rule has a move from \(30000, \d+\) to"),
        (WYTHOFF, WYTHOFF + " if a + b != 30000 or k != 77", "The law's rule has a move from"),
        (UNEVEN, "b, a -> (a-1, b); (a, b-2)", "has a move from"),
        (UNEVEN, "a, b -> (a-2, b); (a, b-1)", r"The law's rule has a move from \(1, 0\) to \(0, 0\)"),
        ("{1,3,4}", "n -> n-1; n-3; n-4; 0 if n == 2*15000", "This rule has a move from 30000 to 0"),
        ("{1,3,4}", "n -> n-1; n-3; n-4; 0 if 3*n == 90000", "This rule has a move from 30000 to 0"),
        ("{1,3,4}", "n -> n-1; n-3; n-4 if 1//(n-30000) < 5", "fails at the position 30000: division by zero"),
        ("{1,3,4}", "n where 2*n < 60000 -> n-1; n-3; n-4", "is a position of the law's rule, but not of this one"),
        ("{1,3,4}", "n -> n-1; n-3; n-4; wins if 2*n == 60000", "30000 is a goal that wins in this rule"),
        ("n -> n-1; wins if n == 3", "n -> n-1; loses if n == 3", "3 is a goal that loses in this rule"),
        ("0.77", "0.07", "The law's rule has a move from 1 to 0"),
        ("0.77", KAYLES + " if 2*i != 60000 and 2*(n-k-i) != 60000", "The law's rule has a move from 3000"),
        (BASH, "{1,2,4}", "No value of m was found to fit"),
        (BASH, "n -> n-k for k in 1..m if m != 30000", "With m = 30000, the law's rule has a move from 1 to 0"),
        (BASH, "m -> n-k for k in 1..m", "has a move from"),
        ("{1,2,3}", BASH, "With m = 2, the law's rule has a move from 3 to 0"),
        (NIM, NIM + " if v != 30000", "On one heap, the law's rule has a move from 30001 to 30000"),
        (STAIRS, NIM, "This rule has a move from 1 to 0"),
    ],
)
def test_another_game_is_refused_with_a_place_where_it_differs(saved, other, cause):
    with pytest.raises(nimber.InputError, match=f"(?s)the law is for another game.*{cause}"):
        nimber.game(other, law=law_of(saved))


@pytest.mark.parametrize(
    ("saved", "other"),
    [
        ("{1,3,4}", "n -> n-1; n-3; n-4 if 1//(3*n-90000) < 5"),
        ("{1,3,4}", "n -> n-1; n-3; n-4 if isqrt(n) < 10**6"),
        (REMAINDER, "n where m >= 1 -> n-1 if n % m != 0 and 2 * (n % m) != 60000"),
        (STAIRS, STAIRS + " if k != 30000"),
    ],
)
def test_what_cannot_be_compared_is_refused_too(saved, other):
    with pytest.raises(nimber.InputError, match=r"(?s)may be for another game.*could not be proved"):
        nimber.game(other, law=law_of(saved))


def test_a_refusal_names_the_convention():
    with pytest.raises(nimber.InputError, match="for normal play, and this is misère"):
        nimber.game(XY, misere=True, law=law_of(WYTHOFF))
    with pytest.raises(nimber.InputError, match="--signed"):
        nimber.game(WYTHOFF, signed=True, law=law_of(WYTHOFF))
    with pytest.raises(nimber.InputError, match="This rule has a goal"):
        nimber.game("n -> n-1; wins if n == 9", law=law_of("{1}", grundy=True))


def test_certify_believes_no_claim_of_a_spelling():
    def claim(rule, saved, values, *, grundy=False, **options):
        statement = Statement(nimber.game(rule, **options)._family(), grundy=grundy)
        return certify(statement, Respelling(law_of(saved)._finding.proof, values))

    assert claim("{1,2}", BASH, {"m": Num(2)}).shown.text == "n % 3 == 0"
    wrong = [
        lambda: claim("{1,2}", BASH, {"m": Num(3)}),
        lambda: claim("{1,2}", BASH, {}),
        lambda: claim("n -> n-k for k in 1..n", BASH, {"m": Name("n")}),
        lambda: claim("n -> n-k for k in 1..-2", BASH, {"m": Num(-2)}),
        lambda: claim("{1,3,4}", "{1,3,4}", {}, misere=True),
        lambda: claim("{1,3,4}", "{1,3,4}", {}, grundy=True),
        lambda: claim("{1,3,4}", "{1,3,4}", {}, start="n -> n+1"),
        # A heap of 0 counts for nothing only if no goal looks at it.
        lambda: claim("n -> n-1 if n > 1; [] if n == 1; loses if n == 0", "n -> n-1; loses if n == 0", {}),
    ]
    for attempt in wrong:
        with pytest.raises(Unproved):
            attempt()
    lists = ListStatement(nimber.game(STAIRS, start="*h -> (0, *h)")._setup.lists, grundy=False)
    with pytest.raises(Unproved):
        certify(lists, Respelling(law_of(STAIRS)._finding.proof, {}))


def test_a_heap_of_0_that_can_move_is_not_left_out():
    saved = "n -> 1 if n == 0; n-1 if n > 1; 0 if n == 5"
    other = Statement(nimber.game(saved.replace("0 if n == 5", "[] if n == 5"))._family(), grundy=False)
    with pytest.raises(Differs):
        check_same_moves(other.rule, Statement(nimber.game(saved)._family(), grundy=False).rule, 1)


@pytest.mark.parametrize(
    ("saved", "spelling", "formula"),
    [
        (BASH, "m -> v for v in m-n..m-1", "m % (n + 1) == 0"),
        (BASH, "x -> x-j for j in range(1, 1000000007)", "x % 1000000007 == 0"),
        (REMAINDER, "x where q > 0 -> v for v in x-1..x-1 if x % q > 0", "x % q % 2 == 0"),
    ],
)
def test_parameters_under_other_names(saved, spelling, formula):
    assert nimber.discover(nimber.game(spelling, law=law_of(saved))).formula == formula


def test_an_automaton_with_a_parameter_written_in():
    law = law_of("n -> n-1 if n > m; n-2 if n > m")
    assert law.to_json()["automaton"] is not None
    spelling = "m -> m-k for k in 1..2 if m >= 8"
    agrees_with_search(nimber.game(spelling, law=law), nimber.game(spelling), zip(range(20)))


@pytest.mark.parametrize(
    ("saved", "given"), [("n where k >= 1 -> n-1; n-2*k", "{1,10}"), ("n -> n-k for k in 1..m+3", "{1,2,3,4,5}")]
)
def test_a_parameter_inside_a_number(saved, given):
    agrees_with_search(nimber.game(given, law=law_of(saved)), nimber.game(given), zip(range(30)))


@pytest.mark.parametrize(
    ("saved", "spelling", "is_provable"),
    [
        ("{1,3,4}", "x -> x-1; x-3; x-4", True),
        ("{1,3,4}", "n -> n-1; n-3; n-4 if n*n >= 0", False),
        ("n -> n+1 if n < 8", "n -> n+1 if not n // 8", False),
        (WYTHOFF, WYTHOFF + "; ((a-1) & (a-1), b)", False),
    ],
)
def test_a_carried_law_is_saved_and_exported_with_a_proof_that_stands(saved, spelling, is_provable, tmp_path):
    game = nimber.game(spelling, law=law_of(saved))
    nimber.discover(game).save(tmp_path / "again.json")
    again = nimber.verify(tmp_path / "again.json")
    assert (again.verdict, again.names) == ("proved", game.names if is_provable else law_of(saved).names)
    for target in ("mona", "walnut", "latex"):
        if is_provable:
            assert "nimber" in nimber.export(game, target)
        else:
            with pytest.raises(nimber.InputError, match="only for the spelling in its file"):
                nimber.export(game, target)


def test_a_law_that_could_not_find_the_moves_of_a_split_is_refused():
    with pytest.raises(nimber.InputError, match="leaves one part"):
        nimber.game("n -> [n-k, 0] for k in 1..3", law=nimber.discover(BASH, grundy=True))


def test_openings_and_heaps():
    law, spelling = law_of(FIBONACCI, start="n -> (n, n-1)"), "s, c -> (v, 2*(s-v)) for v in s-c..s-1"
    assert nimber.discover(nimber.game(spelling, start="t -> (t, t-1)", law=law)).formula == "t == lowest_fib(t)"
    other = nimber.discover(nimber.game(spelling, start="t -> (t, 1)", law=law))
    assert [other.outcome(t) for t in range(1, 30)] == [law_of(FIBONACCI).outcome(t, 1) for t in range(1, 30)]
    law, spelling = law_of("n -> n-k for k in 1..n", heaps=2, misere=True), "x -> v for v in range(x)"
    plain = nimber.game(spelling, misere=True)
    agrees_with_search(nimber.game(plain, law=law), plain, product(range(4), repeat=2))
    with pytest.raises(nimber.InputError, match="another game"):
        nimber.game(spelling + " if 2*v != 60000", misere=True, law=law)


def test_a_list_of_fixed_length_is_so_many_coordinates():
    game = nimber.game("a, b -> (v, b) for v in range(a); (a, b-k) for k in 1..b", law=law_of(NIM, arity=2))
    assert nimber.discover(game).formula == "a == b"


@pytest.mark.parametrize(
    ("saved", "spelling", "named"),
    [
        (NIM, "*g -> put(g, i, g[i]-k) for i in range(len(g)) for k in 1..g[i]", "xor(*g) == 0"),
        (STAIRS, STAIRS_AGAIN, "xor(*k[1::2]) == 0"),
    ],
)
def test_lists(saved, spelling, named, tmp_path):
    game = nimber.game(spelling, law=law_of(saved))
    law = nimber.discover(game)
    assert law.formula == named and named in nimber.export(game)
    agrees_with_search(game, nimber.game(spelling), product(range(3), repeat=3))
    assert nimber.solve(pickle.loads(pickle.dumps(game))(HUGE, 3, 5, 7)).basis == "proof"
    law.save(tmp_path / "law.json")
    assert nimber.verify(tmp_path / "law.json").outcome(HUGE, 3, 5, 7) == law.outcome(HUGE, 3, 5, 7)


def test_words():
    spelling = 'w of "-+" -> w[:j] + "--" + w[j+2:] for j in 0..len(w)-2 if w[j:j+2] == "++"'
    game = nimber.game(spelling, law=law_of(FLIP))
    assert "runs(w)" in nimber.discover(game).formula
    agrees_with_search(game, nimber.game(spelling), [("".join(word),) for word in product("+-", repeat=5)])


def test_every_command_that_takes_a_law(tmp_path):
    path, again = tmp_path / "law.json", tmp_path / "again.json"
    law_of(WYTHOFF).save(path)
    assert "min(x, y) == floor_phi" in run("solve", XY, HUGE, HUGE + 7, "--law", path, "--explain").stdout
    assert f"N  to {HUGE} 0 " in run("moves", XY, HUGE, HUGE + 7, "--law", path, "--limit", 2).stdout
    assert run_json("count", XY, "--max", 7, "--law", path)["basis"] == "proof"
    assert run_json("export", XY, "--law", path)["formula"] == "min(x, y) == floor_phi(abs(x - y))"
    assert run("discover", XY, "--law", path, "-o", again).exit_code == 0
    assert run_json("verify", again)["names"] == ["x", "y"]
    refused = run("solve", XY + " if k != 9", 1, 1, "--law", path)
    assert refused.exit_code == 2 and "from (9, 9) to (0, 0)" in refused.stderr


def test_a_batch_with_a_parameter_in_each_case(tmp_path, monkeypatch):
    law_of(BASH).save(tmp_path / "law.json")
    monkeypatch.setattr("nimber.solver.finding._found", None)
    cases = f"2\n{HUGE} {10**10 - 1}\n{HUGE + 1} {10**10 - 1}\n"
    options = "--input", "T: x top", "--law", tmp_path / "law.json"
    assert run("solve", "x -> v for v in x-top..x-1", *options, input=cases).stdout.split() == ["P", "N"]


def test_a_comparison_that_runs_out_of_work_says_so():
    law = law_of(WYTHOFF)
    with Budget().share(0.001), pytest.raises(nimber.InputError, match="--timeout gives more"):
        nimber.game(XY, law=law)


def respelled(rule, rng):
    """Other names, some of them the old ones of other things; the clauses shuffled; and a range counted from 0."""
    head, clauses = rule.split(" -> ")
    clauses = rng.sample(clauses.split("; "), clauses.count(";") + 1)
    for index, clause in enumerate(clauses):
        if found := re.fullmatch(r"(.*) for k in 1\.\.(.*?)( if .*)?", clause):
            target, top, guard = (re.sub(r"\bk\b", "(k+1)", text or "") for text in found.groups())
            clauses[index] = f"{target} for k in range({top}){guard}"
    names = dict(zip("nabk", rng.sample("nabkxy", 4), strict=True))
    return re.sub(r"\b[nabk]\b", lambda name: names[name[0]], f"{head} -> {'; '.join(clauses)}")


@pytest.mark.parametrize("seed", seeds(12, always=2))
def test_random_spellings_are_accepted_and_mutants_only_if_they_play_the_same(seed):
    rng, proved = random.Random(seed), 0
    while proved < 3:
        rule, misere = random_rule(rng, linear=True), rng.random() < 0.3
        with Budget().share(0.3):
            law = find_law(Statement(nimber.game(rule, misere=misere)._family(), grundy=False), proof_only=True)
        if law.verdict != "proved":
            continue
        proved += 1
        spelling = respelled(rule, rng)
        digits = [found.start() for found in re.finditer(r"\d", spelling)]
        mutants = [f"{spelling[:at]}{int(spelling[at]) + 1}{spelling[at + 1 :]}" for at in rng.choices(digits, k=3)]
        for text in (spelling, *mutants):
            plain = nimber.game(text, misere=misere)
            try:
                game = nimber.game(plain, law=nimber.Law(law))
            except nimber.InputError as refusal:
                assert text != spelling and "is for another game" in str(refusal)
            else:
                width = len(game.names)
                agrees_with_search(game, plain, product(range(12 if width == 1 else 5), repeat=width))
