"""The one door to `proved`: a claim about a flat rule passes a checker, and play is shown to end."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from nimber.model.budget import current, within
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.checker import Checker
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.termination import ends
from nimber.proof.translate import Unsupported
from nimber.rules.flat import FlatRule, flat_expr
from nimber.rules.functions import NATURAL_ARGUMENTS
from nimber.rules.tree import Expr, Op, walk

_BEYOND_ARITHMETIC = frozenset((*NATURAL_ARGUMENTS, "**", "&", "|", "^"))
_SECONDS_FOR_Z3 = 6.0


class Attempt(NamedTuple):
    """`flaws` is where a false claim breaks the defining equation. `reason` says why there is no proof."""

    proved: bool
    automaton: Automaton | None = None
    flaws: Automaton | None = None
    reason: str = ""


class Prover:
    def __init__(self, rule: FlatRule, *, misere: bool, grundy: bool) -> None:
        self.rule, self.misere, self.grundy = rule, misere, grundy
        self._checkers: dict[Numeration, Checker] = {}
        self._ends: bool | None = None
        expressions = [*rule.tests(), *(expr for clause in rule.clauses for expr in clause.expressions())]
        self._operators = {node.op for expr in expressions for node in walk(expr) if isinstance(node, Op)}

    def checker(self, numeration: Numeration) -> Checker:
        if numeration not in self._checkers:
            self._checkers[numeration] = Checker(self.rule, numeration, misere=self.misere)
        return self._checkers[numeration]

    @property
    def reads_rule(self) -> bool:
        """False if no checker can take the rule, whatever the claim."""
        if not self._operators & _BEYOND_ARITHMETIC:
            return True
        for numeration in (BINARY, ZECKENDORF):
            with suppress(Unsupported, TooLarge):
                list(map(self.checker(numeration).move, self.checker(numeration).rule.clauses))
                return True
        return False

    @property
    def might_not_end(self) -> bool:
        """Whether a ranking function has been looked for in vain."""
        return self._ends is False

    def automaton(self, law: Automaton) -> Attempt:
        try:
            checker = self.checker(law.numeration)
            flaws = checker.flaws(law, grundy=self.grundy)
            if self._ends is None:
                self._ends = ends(self._plainest_checker(checker))
        except Unsupported:
            return Attempt(False, reason="the rule is outside the arithmetic that nimber can prove things about")
        except TooLarge:
            return Attempt(False, reason="the automata of the proof grew too large")
        if not self._ends:
            return Attempt(False, reason="no proof was found that play always ends")
        return Attempt(True, law) if flaws.empty else Attempt(False, law, flaws, "it breaks the defining equation")

    def _plainest_checker(self, checker: Checker) -> Checker:
        return checker if self._operators & _BEYOND_ARITHMETIC else self.checker(BINARY)

    def formula(self, formula: Expr, *, z3: bool = True) -> Attempt:
        """By automata in the first numeration that can say the formula, and failing that by z3."""
        attempt = Attempt(False, reason="the formula is outside the arithmetic that nimber can prove things about")
        if (flat := flat_expr(formula)) is None:
            return attempt
        operators = self._operators.union(node.op for node in walk(flat) if isinstance(node, Op))
        choices = [BINARY, ZECKENDORF] if operators & {"lowest_fib", "floor_phi", "isqrt"} else [BINARY]
        for numeration in choices[::-1] + [Numeration(t, 1) for t in range(2, 10) if "isqrt" in operators]:
            try:
                attempt = self.automaton(self.checker(numeration).law_of(flat, grundy=self.grundy))
            except Unsupported:
                continue
            except TooLarge:
                attempt = Attempt(False, reason="the automata of the proof grew too large")
            break
        if not z3 or attempt.automaton is not None or self.might_not_end or operators & _BEYOND_ARITHMETIC:
            return attempt
        with current().loading():
            from nimber.proof.smt import proves

        if within(_SECONDS_FOR_Z3, lambda: proves(self.rule, flat, misere=self.misere, grundy=self.grundy)):
            return Attempt(True)
        return Attempt(False, reason="neither automata nor z3 could prove it")
