"""Flat rules as z3 terms, and a way to ask z3 that heeds the budget and Ctrl-C."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple, TypeAlias, TypeVar

import z3  # type: ignore[import-untyped]

from nimber.model.budget import current
from nimber.model.errors import UndecidedError
from nimber.model.phrases import phrase
from nimber.rules.flat import FlatClause, FlatRule, Loop
from nimber.rules.tree import Expr, Name, Num, Op

T = TypeVar("T")
Term: TypeAlias = Any
Scope: TypeAlias = dict[str, Term]

_UNITS_A_STEP = 2
"""z3 counts its work in units of its own, which are the same on every machine."""
_STEPS_A_QUERY, _STEPS_A_TERM = 2000, 100
_MOST_UNITS = _MOST_MILLISECONDS = (1 << 32) - 2
_PIECE = 2048
"""Numbers go to and from z3 in pieces of so many bits: it takes seconds over a long decimal, deaf to Ctrl-C."""
_MAX_POWER, _MAX_SHIFT = 4, 4096
_COMPARE = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_JOIN: dict[str, Callable[[Term, Term], Term]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "min": lambda x, y: z3.If(x <= y, x, y),
    "max": lambda x, y: z3.If(x >= y, x, y),
}


class Session:
    """A z3 context of its own, so that threads share nothing.

    No term may be caught in a reference cycle: the collector would free it at any moment, in any thread. A caller can
    still make such a cycle, out of an error's traceback, so z3 is told to put off each release until it is safe.
    """

    def __init__(self) -> None:
        self.context = z3.Context()
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self._budget = current()
        self._stopped = False
        self._units = 0

    def run(self, work: Callable[[], T]) -> T:
        """Do `work` in another thread: z3's bindings would swallow a Ctrl-C, or disguise it."""
        self._budget = current()
        with ThreadPoolExecutor(1) as pool:
            future: Future[T] | None = None
            try:
                future = pool.submit(work)
                while True:
                    with suppress(TimeoutError):  # Some systems deliver Ctrl-C only between waits.
                        return future.result(0.1)
            except KeyboardInterrupt:
                self._stopped = True
                while future is not None and not future.done():  # z3 forgets an interrupt between two queries.
                    self.context.interrupt()
                    wait([future], 0.05)
                raise
            except (z3.Z3Exception, RecursionError) as error:
                raise UndecidedError(phrase("z3 gave no answer: {error}", error=error)) from None
            finally:
                future = None  # It may hold an error, whose traceback holds this frame and those with the terms.

    def tick(self, steps: int = _STEPS_A_TERM) -> None:
        """Count work in z3's bindings, and end it if the budget has run out or Ctrl-C was pressed."""
        self._budget.tick(steps)
        if self._stopped:
            raise UndecidedError(phrase("z3 was stopped"))

    def model(self, tests: Sequence[Term], *, quantified: bool = False) -> Any:
        """Values that pass all `tests`, or None if there surely are none. Otherwise `UndecidedError`."""
        budget = self._budget
        self.tick(_STEPS_A_QUERY)
        solver = z3.SolverFor("LIA", self.context) if quantified else z3.SimpleSolver(self.context)
        milliseconds = min(max(1000 * budget.seconds_left, 0), _MOST_MILLISECONDS - 10) + 10
        units = min(budget.steps_left * _UNITS_A_STEP, _MOST_UNITS - 10) + 10
        solver.set(timeout=int(milliseconds), rlimit=int(units), ctrl_c=False)
        solver.add(*tests)
        verdict = solver.check()
        before, self._units = self._units, solver.statistics().get_key_value("rlimit count")
        budget.tick(max(self._units - before, 0) // _UNITS_A_STEP)
        budget.check()  # If z3 gave up for want of time or work, this says so.
        if verdict == z3.unsat:
            return None
        if verdict == z3.sat:
            return solver.model()
        raise UndecidedError(phrase("z3 gave no answer: {error}", error=solver.reason_unknown()))


def read(model: Any, term: Term) -> int:
    """The value of `term` in `model`."""
    value = model.eval(term, model_completion=True)
    powers = [z3.IntVal(1 << _PIECE, value.ctx)]
    while z3.is_true(z3.simplify(z3.Abs(value) >= powers[-1])):
        powers.append(z3.simplify(powers[-1] * powers[-1]))
    return _joined(value, powers, len(powers) - 2)


def _joined(piece: Term, powers: Sequence[Term], level: int) -> int:
    if level < 0:
        return int(piece.as_string())
    high = z3.simplify(piece / powers[level])
    low = z3.simplify(piece - high * powers[level])
    return (_joined(high, powers, level - 1) << (_PIECE << level)) + _joined(low, powers, level - 1)


def numeral(value: int, context: Any) -> Term:
    if value.bit_length() <= _PIECE + 1:
        return z3.IntVal(value, context)
    half = value.bit_length() // 2
    high, low = divmod(value, 1 << half)
    root = numeral(1 << half // 2, context)
    return z3.simplify(numeral(high, context) * root * root * (1 + half % 2) + numeral(low, context))


class Move(NamedTuple):
    """One turn of a clause's loops. Each loop is its variable and its lower bound."""

    loops: list[tuple[Term, Term]]
    legal: Term
    parts: list[Scope]


class Terms:
    """Translates the expressions of one rule, with z3's own division.

    Each method takes `when`, the condition under which Python would evaluate the expression. A term has
    Python's value wherever `when` holds and none of the `hazards` does.
    """

    def __init__(self, session: Session, rule: FlatRule) -> None:
        self.session, self.rule = session, rule
        self.true = z3.BoolVal(True, session.context)
        self.hazards: list[Term] = []

    def number(self, value: int) -> Term:
        return numeral(value, self.session.context)

    def fresh(self) -> Term:
        return z3.FreshInt(ctx=self.session.context)

    def loop_variable(self) -> Term:
        return self.fresh()

    def any_of(self, tests: Sequence[Term]) -> Term:
        return z3.Or(z3.Not(self.true), *tests)

    def divide(self, dividend: Term, divisor: Term, when: Term) -> tuple[Term, Term]:
        """The quotient and the remainder, if the divisor is positive."""
        return dividend / divisor, dividend % divisor

    def value(self, expr: Expr, scope: Scope, when: Term) -> Term:
        def inner(arg: Expr, *tests: Term) -> Term:
            return self.value(arg, scope, z3.And(when, *tests) if tests else when)

        match expr:
            case Num(value):
                return self.number(value)
            case Name(name) if name in scope:
                return scope[name]
            case Op(name, args) if name in _JOIN:
                return reduce(_JOIN[name], map(inner, args))
            case Op(name) if name in _COMPARE or name == "not":
                return z3.If(self.test(expr, scope, when), self.number(1), self.number(0))
            case Op("neg", (x,)):
                return -inner(x)
            case Op("~", (x,)):
                return -inner(x) - 1
            case Op("abs", (x,)):
                return z3.Abs(inner(x))
            case Op("if", (test, then, otherwise)):
                holds = self.test(test, scope, when)
                return z3.If(holds, inner(then, holds), inner(otherwise, z3.Not(holds)))
            case Op("and" | "or" as name, (first, *rest)):
                head = inner(first)
                goes_on = head != 0 if name == "and" else head == 0
                return z3.If(goes_on, inner(Op(name, tuple(rest)), goes_on), head) if rest else head
            case Op("//" | "%" as name, (x, y)):
                dividend, divisor = inner(x), z3.simplify(inner(y))
                self.hazards.append(z3.And(when, divisor <= 0))
                return self.divide(dividend, divisor, when)[name == "%"]
            case Op("**", (x, Num(count))) if 1 <= count <= _MAX_POWER:
                return reduce(operator.mul, [inner(x)] * count)
            case Op("<<" | ">>" as name, (x, Num(count))) if 0 <= count <= _MAX_SHIFT:
                return inner(Op("*" if name == "<<" else "//", (x, Num(1 << count))))
            case Op("&", (x, Num(mask))) if mask >= 0 and mask & (mask + 1) == 0:
                return inner(Op("%", (x, Num(mask + 1))))
        raise UndecidedError(phrase("the rule or the formula is outside the arithmetic that z3 is given"))

    def test(self, expr: Expr, scope: Scope, when: Term) -> Term:
        self.session.tick()
        match expr:
            case Op(name, (x, y)) if name in _COMPARE:
                return getattr(operator, _COMPARE[name])(self.value(x, scope, when), self.value(y, scope, when))
            case Op("not", (x,)):
                return z3.Not(self.test(x, scope, when))
            case Op("and" | "or" as name, args):
                tests = []
                for arg in args:
                    tests.append(self.test(arg, scope, when))
                    when = z3.And(when, tests[-1] if name == "and" else z3.Not(tests[-1]))
                return z3.And(tests) if name == "and" else z3.Or(tests)
        return self.value(expr, scope, when) != 0

    def is_position(self, scope: Scope, when: Term) -> Term:
        """`when` holds, no coordinate is negative, and `where` passes."""
        when = z3.And(when, *(coordinate >= 0 for coordinate in scope.values()))
        return when if self.rule.where is None else z3.And(when, self.test(self.rule.where, scope, when))

    def goals(self, scope: Scope, when: Term) -> tuple[Term, Term]:
        """`when` holds and no goal does; `when` holds and the first goal that holds is a `wins`."""
        won = []
        for goal in self.rule.goals:
            reached = self.test(goal.test, scope, when)
            if goal.wins:
                won.append(z3.And(when, reached))
            when = z3.And(when, z3.Not(reached))
        return when, self.any_of(won)

    def move(self, clause: FlatClause, scope: Scope, when: Term) -> Move:
        scope, loops = dict(scope), []
        for step in clause.steps:
            if isinstance(step, Loop):
                low, high = self.value(step.low, scope, when), self.value(step.high, scope, when)
                scope[step.name] = variable = self.loop_variable()
                loops.append((variable, low))
                when = z3.And(when, low <= variable, variable <= high)
            else:
                when = z3.And(when, self.test(step.test, scope, when))
        parts = [
            {name: self.value(x, scope, when) for name, x in zip(self.rule.names, part, strict=True)}
            for part in clause.parts
        ]
        for part in parts:
            when = self.is_position(part, when)
        return Move(loops, when, parts)

    def reaches(self, move: Move, formula: Expr, value: Term | None, *, misere: bool) -> Term:
        """`move` is legal and, by `formula`, leads to the Grundy value `value`, or to P if that is None."""
        if len(move.parts) > 1:
            raise UndecidedError(phrase("z3 is not given moves that split"))
        if value is None:
            arrives = self.test(formula, move.parts[0], move.legal) if move.parts else not misere
        else:
            arrives = value == (self.value(formula, move.parts[0], move.legal) if move.parts else 0)
        return z3.And(move.legal, arrives)
