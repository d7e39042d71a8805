"""A z3 term that is freed in one thread while another asks a question crashes the process."""

import gc
import subprocess
import sys
from contextlib import suppress

import pytest
import z3
from processes import PATIENCE

import nimber
from nimber.model.budget import Budget, OutOfWork
from nimber.proof import smt, smt_moves
from nimber.proof.smt_terms import Session
from nimber.proof.ways import Way
from nimber.rules.flat import flat_expr, flatten
from nimber.rules.parser import parse_formula, parse_rule

BASH = flatten(parse_rule("n, m -> (n-k, m) for k in 1..m"), 2)


def formula(text):
    return flat_expr(parse_formula(text, BASH.names))


def proves(text):
    return smt.proves(BASH, formula(text), misere=False, grundy=False)


def moves_from(heap):
    return smt.results(BASH, formula("n % (m+1) == 0"), (heap, 9), misere=False, value=None)


def compared_with_itself():
    way = Way(BASH.clauses[0], (0,))
    return smt_moves.decided(BASH, 2, lambda decider: decider.unmatched(way, (way,)) is None)


def runs_out_of_work():
    with suppress(OutOfWork), Budget().share(0.005):
        proves("n % (m+1) == 0")
        return False
    return True


WORK = {
    "a proof": lambda: proves("n % (m+1) == 0"),
    "a false claim": lambda: not proves("n % (m+2) == 0"),
    "a claim beyond z3": lambda: not proves("n ^ m"),
    "a ranking": lambda: smt.ranking(BASH),
    "a comparison": compared_with_itself,
    "an attempt that is cut short": runs_out_of_work,
    "every move": lambda: list(moves_from(23)) == [((20, 9),)],
    "the first move, from a long number": lambda: next(moves_from(10**2000 + 3)) == ((10**2000, 9),),
    "discover": lambda: nimber.discover("bash").verdict == "proved",
    "solve": lambda: nimber.solve(nimber.game("n -> n-k for k in 1..10**20")(10**40)).outcome == "N",
}


@pytest.mark.parametrize("name", WORK)
def test_no_term_is_left_to_the_collector(name, monkeypatch):
    sessions, start = [], Session.__init__
    monkeypatch.setattr(Session, "__init__", lambda self: sessions.append(start(self)))
    gc.freeze()  # What earlier tests have left is not looked at.
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        assert WORK[name]()
        gc.collect()
        caught = [type(each).__name__ for each in gc.garbage if issubclass(type(each), (z3.Z3PPObject, z3.Context))]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.unfreeze()
    assert sessions
    assert caught == []


FREED_DURING_A_QUERY = """
import threading, z3
from nimber.proof.smt_terms import Session

context = Session().context
x, y, z = z3.Ints("x y z", context)
for _ in range(3):
    terms = [x * factor + y for factor in range(3000)]
    solver = z3.Solver(ctx=context)
    solver.set(timeout=300)
    solver.add(x > 0, y > 0, x * x * x + y * y * y == z * z * z)
    query = threading.Thread(target=solver.check)
    query.start()
    while terms:
        terms.pop()
    query.join()

terms = [x * factor + y for factor in range(3000)]
before = z3.Z3_get_estimated_alloc_size()
terms.clear()
put_off = z3.Z3_get_estimated_alloc_size()
x + 1
print(before <= put_off > z3.Z3_get_estimated_alloc_size())  # The queue of terms to release may itself grow.
"""


def test_a_term_that_another_thread_frees_is_released_later():
    command = [sys.executable, "-c", FREED_DURING_A_QUERY]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")
