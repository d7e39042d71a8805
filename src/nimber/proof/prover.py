"""Deciding the defining equation of a flat rule, by automata or by z3, and showing that play ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from nimber.model.budget import current, within
from nimber.model.phrases import joined, phrase
from nimber.proof.adders import has_proved_adder
from nimber.proof.automaton import MAX_STATES, Automaton, TooLarge
from nimber.proof.checker import Checker
from nimber.proof.digit_counts import base_of, has_count
from nimber.proof.members import least
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.termination import Ranking, find_ranking
from nimber.proof.translate import Unsupported
from nimber.rules.flat import FlatRule, flat_expr
from nimber.rules.functions import NATURAL_ARGUMENTS
from nimber.rules.tree import Expr, Num, Op, walk

RULE_OUTSIDE = phrase("the rule is outside the arithmetic that nimber can prove things about")
FORMULA_OUTSIDE = phrase("the formula is outside the arithmetic that nimber can prove things about")
TOO_LARGE = phrase("the automata of the proof grew too large")

_BEYOND_ARITHMETIC = frozenset((*NATURAL_ARGUMENTS, "**", "&", "|", "^"))
_GOLDEN = frozenset(("lowest_fib", "floor_phi", "isqrt"))
_LARGEST_BASE = 16
_LARGE_DIVISOR = 2048
"""An automaton has a state for each remainder, so past this z3 is the quicker."""
_Z3_SHARE, _Z3_LEAST_SECONDS, _Z3_MOST_SECONDS = 0.1, 6.0, 3600.0


class Unproved(Exception):
    """There is no proof, and the message says why.

    If the claim is known to be false, `flaws` are the positions where it breaks the defining equation, or `mistakes`
    are those where it is wrong.
    """

    def __init__(self, reason: str, *, flaws: Automaton | None = None, mistakes: Automaton | None = None) -> None:
        super().__init__(reason)
        self.flaws, self.mistakes = flaws, mistakes

    @cached_property
    def place(self) -> tuple[int, ...] | None:
        """The least of the flaws or of the mistakes, if there are any and it can be found."""
        wrong = self.flaws or self.mistakes
        with suppress(TooLarge):
            return None if wrong is None else least(wrong)
        return None


def _operators(*expressions: Expr) -> set[str]:
    return {node.op for expr in expressions for node in walk(expr) if isinstance(node, Op)}


def _bases(*expressions: Expr) -> list[Numeration]:
    """Those other than 2 in which a `valuation` is taken."""
    counts = (node for expr in expressions for node in walk(expr) if isinstance(node, Op) and node.op == "valuation")
    return [Numeration(base) for base in sorted({base_of(count) or 2 for count in counts}) if 2 < base <= _LARGEST_BASE]


def _largest_divisor(formula: Expr) -> int:
    divisors = (node.args[1] for node in walk(formula) if isinstance(node, Op) and node.op in ("%", "//"))
    return max((abs(d.value) for d in divisors if isinstance(d, Num) and d.value.bit_count() > 1), default=0)


class Prover:
    """Each of its checks returns only if the claim is proved, and otherwise raises `Unproved`."""

    def __init__(self, rule: FlatRule, *, misere: bool, grundy: bool) -> None:
        self.rule, self.misere, self.grundy = rule, misere, grundy
        self._checkers: dict[Numeration, Checker] = {}
        self._ends: bool | None = None
        self._ranking: Ranking | None = None
        expressions = [*rule.tests(), *(x for clause in rule.clauses for x in clause.expressions())]
        self._operators, self._bases = _operators(*expressions), _bases(*expressions)

    def checker(self, numeration: Numeration) -> Checker:
        if numeration not in self._checkers:
            self._checkers[numeration] = Checker(self.rule, numeration, misere=self.misere)
        return self._checkers[numeration]

    @cached_property
    def automata_read_rule(self) -> bool:
        for numeration in (BINARY, ZECKENDORF, *self._bases):
            with suppress(Unsupported, TooLarge, RecursionError):
                checker = self.checker(numeration)
                for clause in checker.rule.clauses:
                    checker.move(clause)
                return True
        return False

    @property
    def reads_rule(self) -> bool:
        """False if neither automata nor z3 can take the rule, whatever the claim."""
        return not self._operators & _BEYOND_ARITHMETIC or self.automata_read_rule

    @property
    def might_not_end(self) -> bool:
        """Whether a ranking function has been looked for in vain."""
        return self._ends is False

    def ranking(self, numeration: Numeration = BINARY) -> Ranking | None:
        """What shows that play ends. `numeration` is for a rule that needs its digits. Raises as a `Checker` does."""
        if self._ends is None:
            is_arithmetic = not self._operators & _BEYOND_ARITHMETIC
            digits = BINARY if is_arithmetic else numeration
            self._ranking = find_ranking(self.rule, lambda: self.checker(digits), by_z3=is_arithmetic)
            self._ends = self._ranking is not None
        return self._ranking

    def check_automaton(self, law: Automaton, *, as_powers: bool = False) -> None:
        if not law.numeration.is_classic and not has_proved_adder(law.numeration):
            digits = law.numeration.name
            raise Unproved(phrase("no automaton was proved to add digits in {numeration}", numeration=digits))
        try:
            checker = self.checker(law.numeration)
            if checker.domain.empty:
                raise Unproved(phrase("the rule has no position"))
            flaws = checker.flaws(law, grundy=self.grundy, as_powers=as_powers)
            self.ranking(law.numeration)
        except Unsupported:
            if not self.automata_read_rule:
                raise Unproved(RULE_OUTSIDE) from None
            digits = law.numeration.name
            reason = phrase("the law needs digits in {numeration}, and the rule needs others", numeration=digits)
            raise Unproved(reason) from None
        except (TooLarge, RecursionError):
            raise Unproved(TOO_LARGE) from None
        if not self._ends:
            raise Unproved(phrase("no proof was found that play always ends"))
        if not flaws.empty:
            raise Unproved(phrase("it breaks the defining equation"), flaws=flaws)

    def check_count(self, formula: Expr) -> Automaton | None:
        """The automaton of a Grundy value that counts digits, with values as powers. None for any other formula."""
        if not self.grundy or self.rule.splits or (flat := flat_expr(formula)) is None or not has_count(flat):
            return None
        for numeration in self._numerations(flat):
            try:
                law = self.checker(numeration).powers_of(flat)
            except Unsupported:
                continue
            except (TooLarge, RecursionError):
                raise Unproved(TOO_LARGE) from None
            self.check_automaton(law, as_powers=True)
            return law
        return None

    def check_formula(self, formula: Expr, *, by_z3: bool = True) -> Automaton | None:
        """The formula's automaton, or None if it is z3 that proves it."""
        if not self.reads_rule:
            raise Unproved(RULE_OUTSIDE)
        if (flat := flat_expr(formula)) is None:
            raise Unproved(FORMULA_OUTSIDE)
        by_z3 = by_z3 and not self.rule.splits and not (self._operators | _operators(flat)) & _BEYOND_ARITHMETIC
        failure: Unproved | None = None
        if by_z3 and (divisor := _largest_divisor(flat)) > _LARGE_DIVISOR:
            if (failure := self._z3_failure(flat)) is None:
                return None
            if divisor > MAX_STATES:
                raise failure
        try:
            return self._by_automaton(flat)
        except Unproved as error:
            if not by_z3 or error.flaws is not None or self.might_not_end:
                raise
        if (failure := failure or self._z3_failure(flat)) is not None:
            raise failure
        return None

    def _numerations(self, formula: Expr) -> Iterator[Numeration]:
        operators = self._operators | _operators(formula)
        if operators & _GOLDEN:
            yield ZECKENDORF
        yield BINARY
        yield from dict.fromkeys([*self._bases, *_bases(formula)])
        if "isqrt" in operators:
            yield from (Numeration(t, 1) for t in range(2, 10))

    def _by_automaton(self, formula: Expr) -> Automaton:
        """In the first numeration that can say the formula."""
        for numeration in self._numerations(formula):
            try:
                law = self.checker(numeration).law_of(formula, grundy=self.grundy)
            except Unsupported:
                continue
            except (TooLarge, RecursionError):
                raise Unproved(TOO_LARGE) from None
            self.check_automaton(law)
            return law
        raise Unproved(FORMULA_OUTSIDE if self.automata_read_rule else RULE_OUTSIDE)

    def _z3_failure(self, formula: Expr) -> Unproved | None:
        with current().loading():
            from nimber.proof.smt import proves

        seconds = min(max(_Z3_SHARE * current().work_left, _Z3_LEAST_SECONDS), _Z3_MOST_SECONDS)
        proved = within(seconds, lambda: proves(self.rule, formula, misere=self.misere, grundy=self.grundy))
        if proved is None:
            return Unproved(
                joined("; ", (phrase("z3 found no proof in its share of the time"), phrase("--timeout gives more")))
            )
        return None if proved else Unproved(phrase("neither automata nor z3 could prove it"))
