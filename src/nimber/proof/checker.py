"""The checker. It decides whether an automaton is exactly the P-set or the Grundy function of a rule.

If play always ends, one set satisfies the defining equation, so checking that equation is a proof:

- P-set: x is in it exactly when x is a position, and no move leads into it (with goals and misère ends).
- Grundy function: (x, g) is in it exactly when x is a position, and g is the least value that no move has.

Where no move splits, that needs only the order of the values, so g may be held *as a power*: base**g - 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from nimber.proof import relations
from nimber.proof.automaton import Automaton
from nimber.proof.deciding import automaton_of
from nimber.proof.digit_counts import POWER
from nimber.proof.logic import FALSE, TRUE, Formula, all_of, any_of, at_most, equal, negation
from nimber.proof.numeration import BINARY, Numeration
from nimber.proof.orders import in_any_order, over_all_orders, sorted_names
from nimber.proof.translate import Context, Translator, Unsupported, fresh, member
from nimber.rules.flat import FlatClause, FlatRule, Loop
from nimber.rules.items import MAX_SORTED, before_sorting
from nimber.rules.linear import Facts
from nimber.rules.scalars import replaced, scalar
from nimber.rules.tree import Expr, If, Name, Num, Op

VALUE = "=value"
"""The track of the Grundy value, after those of the coordinates."""
_FEWEST_SORTED = 3


def _natural_loops(clause: FlatClause) -> FlatClause:
    """Tracks hold natural numbers, so a loop that might start below 0 is counted from its start."""
    steps: list[Loop | If] = []
    moved: dict[str, Expr] = {}
    for step in clause.steps:
        if isinstance(step, If):
            steps.append(If(replaced(step.test, moved)))
            continue
        low, high = replaced(step.low, moved), replaced(step.high, moved)
        if not Facts(FlatClause(tuple(steps), ())).at_least(low, Num(0)):
            moved[step.name] = scalar("+", low, Name(step.name))
            low, high = Num(0), scalar("-", high, low)
        steps.append(Loop(step.name, low, high))
    return FlatClause(tuple(steps), tuple(tuple(replaced(x, moved) for x in part) for part in clause.parts))


class Checker:
    """One rule in one numeration. Its methods raise `Unsupported` or `TooLarge` where they cannot decide."""

    def __init__(self, rule: FlatRule, numeration: Numeration, *, misere: bool) -> None:
        self.rule = rule._replace(clauses=tuple(map(_natural_loops, rule.clauses)))
        self.numeration, self.misere, self.names = numeration, misere, rule.names
        self.translator = Translator(numeration)
        self.where = TRUE if rule.where is None else self.translator.test(rule.where, ())
        self._unsorted: tuple[Automaton, int, Automaton] | None = None
        """The latest law that `_lands` was given, with so many of its tracks in any order."""
        self.won: Formula = FALSE
        self.playing = self.where
        for goal in rule.goals:
            reached = self.translator.test(goal.test, (self.playing,))
            self.won = any_of([self.won, all_of([self.playing, reached])]) if goal.wins else self.won
            self.playing = all_of([self.playing, negation(reached)])

    def set_of(self, formula: Formula, *extra: str) -> Automaton:
        return automaton_of(formula, self.numeration).arranged((*self.names, *extra))

    @cached_property
    def domain(self) -> Automaton:
        return self.set_of(self.where)

    def law_of(self, formula: Expr, *, grundy: bool) -> Automaton:
        """What a flat formula claims: the positions where it is true, or each position with its value."""
        claim, extra = (scalar("==", formula, Name(VALUE)), [VALUE]) if grundy else (formula, [])
        if names := sorted_names(claim):
            with suppress(Unsupported):  # Outside `where`, the formula might raise an error.
                anywhere = over_all_orders(
                    claim, names, lambda test: self.set_of(self.translator.test(test, ()), *extra)
                )
                return anywhere & self.domain
        return self.set_of(all_of([self.where, self.translator.test(claim, (self.where,))]), *extra)

    @cached_property
    def _exponent(self) -> Expr:
        """The Grundy value that the track `VALUE` holds as a power."""
        return Op("valuation", (scalar("+", Name(VALUE), 1), Num(self.numeration.radix)))

    @cached_property
    def _is_power(self) -> Expr:
        return scalar("==", Op(POWER, (self._exponent,)), scalar("+", Name(VALUE), 1))

    def powers_of(self, formula: Expr) -> Automaton:
        """Each position with the value of a flat formula, as a power."""
        claim = scalar("and", self._is_power, scalar("==", formula, self._exponent))
        return self.set_of(all_of([self.where, self.translator.test(claim, (self.where,))]), VALUE)

    def turns(self, clause: FlatClause) -> Context:
        """What the loops and guards of `clause` demand of the coordinates and the loop variables."""
        context: Context = (self.playing,)
        for step in clause.steps:
            if isinstance(step, If):
                tests = [step.test]
            else:
                tests = [scalar("<=", step.low, Name(step.name)), scalar("<=", Name(step.name), step.high)]
            context += tuple(self.translator.test(test, context) for test in tests)
        return context

    def legal(self, clause: FlatClause, context: Context) -> Formula:
        """Every part of the target is a position."""
        tests = [scalar(">=", x, 0) for part in clause.parts for x in part]
        for part in clause.parts if self.rule.where is not None else ():
            tests.append(replaced(self.rule.where or Num(1), dict(zip(self.names, part, strict=True))))
        return self.translator.test(scalar("and", *tests), context)

    def _lands(self, law: Automaton, numbers: Sequence[Expr], context: Context) -> Formula:
        """`law` accepts `numbers`. If these start with a `sort`, whose cases are many, the law is unsorted instead."""
        for count in range(_FEWEST_SORTED, min(len(numbers), MAX_SORTED) + 1):
            if (values := before_sorting(numbers[:count])) is not None:
                if self._unsorted is None or self._unsorted[:2] != (law, count):
                    self._unsorted = law, count, in_any_order(law, count)
                return self.translator.member(self._unsorted[2], [*values, *numbers[count:]], context)
        return self.translator.member(law, numbers, context)

    def reaches(self, clause: FlatClause, law: Automaton, *, grundy: bool) -> Formula:
        """The move at these loop values leads to a P-position, or to the Grundy value on the track `VALUE`."""
        context = self.turns(clause)
        if not grundy:
            if len(clause.parts) > 1:
                raise Unsupported
            lands = [self._lands(law, part, context) for part in clause.parts]
            return all_of([*context[1:], *(lands or [FALSE if self.misere else TRUE])])
        values = [fresh() for _ in clause.parts]
        lands = [self._lands(law, [*p, Name(v)], context) for p, v in zip(clause.parts, values, strict=True)]
        forms = [{name: 1} for name in (*values, VALUE)]
        if len(values) < 2:
            total = equal(forms[0], forms[-1] if values else {})
        elif self.numeration == BINARY:
            total = member(relations.bitwise("^", (False,) * len(forms)), forms)
        else:
            raise Unsupported
        return all_of([*context[1:], *lands, total], values)

    def _some_move(self, formulas: Sequence[Formula], *extra: str) -> Automaton:
        pairs = zip(self.rule.clauses, formulas, strict=True)
        return self.set_of(any_of(all_of([formula], [loop.name for loop in c.loops]) for c, formula in pairs), *extra)

    def flaws(self, law: Automaton, *, grundy: bool, as_powers: bool = False) -> Automaton:
        """The positions at which `law` breaks the defining equation. It proves nothing unless play ends."""
        if self.domain.empty or (grundy and (self.misere or self.rule.goals)) or (as_powers and self.rule.splits):
            raise Unsupported
        if grundy:
            law = law.arranged((*self.names, VALUE))
            options = self._some_move([self.reaches(c, law, grundy=True) for c in self.rule.clauses], VALUE)
            missing, below = ~options, fresh()
            if as_powers:
                missing &= self.set_of(self.translator.test(self._is_power, ()), VALUE)
            gap = member(missing, [{name: 1} for name in (*self.names, below)])
            too_high = self.set_of(all_of([gap, at_most({below: 1, "": 1}, {VALUE: 1})], [below]), VALUE)
            return (law ^ (self.domain & missing & ~too_high)).exists([VALUE]).arranged(self.names)
        law = law.arranged(self.names)
        losing = self.set_of(self.playing) & ~self._some_move(
            [self.reaches(c, law, grundy=False) for c in self.rule.clauses]
        )
        if self.misere:
            losing &= self._some_move([self.move(clause) for clause in self.rule.clauses])
        return (law ^ (losing if self.won is FALSE else losing | self.set_of(self.won))).arranged(self.names)

    def move(self, clause: FlatClause) -> Formula:
        """There is a move at these loop values, unless a goal has ended the game."""
        context = self.turns(clause)
        return all_of([*context[1:], self.legal(clause, context)])
