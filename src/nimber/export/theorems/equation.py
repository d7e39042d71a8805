"""The rule restated in a script, with the claims that make an automaton its law.

If play always ends, one set satisfies the defining equation. So the claims are that equation, and that every move
lowers a ranking function.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from nimber.export.theorems.digits import is_natural
from nimber.export.theorems.expressions import Expressions
from nimber.export.theorems.narrowing import narrowed
from nimber.export.theorems.script import FALSE, TRUE, Formula, Predicate, all_of, any_of, iff, implies, negation
from nimber.export.theorems.ways import Way, ways_of, whole_way
from nimber.proof.automaton import Automaton
from nimber.proof.termination import Ranking
from nimber.rules.flat import FlatRule
from nimber.rules.printer import expr_text
from nimber.rules.scalars import fold, replaced, scalar
from nimber.rules.tree import Expr, Name, Num, Op

_Parts: TypeAlias = list[list[str]]
"""The variables of each part of a target."""


def tuple_text(items: Sequence[Expr]) -> str:
    return expr_text(items[0] if len(items) == 1 else Op("()", tuple(items)))


class Restatement:
    """`variables` has one for each name of the rule. Methods raise `Unsayable`."""

    def __init__(self, expressions: Expressions, rule: FlatRule, variables: Mapping[str, str]) -> None:
        self._expressions, self._numbers, self._script = expressions, expressions.numbers, expressions.script
        self._names = rule.names
        self.scope: dict[str, Expr] = {name: Name(variables[name]) for name in rule.names}
        self.source = [variables[name] for name in rule.names]
        self._source_text = tuple_text(list(self.scope.values()))
        where = TRUE if rule.where is None else self._test(rule.where)
        self.position = self._define("position", all_of(*map(self._numbers.valid, self.source), where), "is a position")
        self._playing, self._won = self.position(*self.source), FALSE
        for goal in rule.goals:
            meaning = f"is a goal: whoever moves there {'wins' if goal.wins else 'loses'}"
            reached = self._define(self._script.numbered("goal"), self._test(goal.test), meaning)(*self.source)
            if goal.wins:
                self._won = any_of(self._won, all_of(self._playing, reached))
            self._playing = all_of(self._playing, negation(reached))
        wholes = [whole_way(clause, self.scope, lambda: self._script.variable("k")) for clause in rule.clauses]
        self._ways = [way for whole in wholes for way in ways_of(whole)]
        self._moves = self._narrowed(self._ways)

    def _test(self, expr: Expr) -> Formula:
        return self._expressions.test(replaced(expr, self.scope))

    def _define(self, name: str, body: Formula, meaning: str) -> Predicate:
        return self._script.define(name, self.source, body, f"{self._source_text} {meaning}")

    def _narrowed(self, ways: Sequence[Way]) -> list[Way]:
        return [move for way in ways for move in narrowed(way, self.source, self._script.variable)]

    def _each_way(
        self, moves: Sequence[Way], name: str, meaning: str, arrives: Callable[[_Parts], Formula], *extra: str
    ) -> list[Formula]:
        """For each way, that it has a target that `arrives` accepts. Their comments start with `meaning`."""
        variables, found = [*self.source, *extra], []
        for number, move in enumerate(moves, 1):
            target = " + ".join(map(tuple_text, move.parts)) or "nothing"
            tests = ", ".join(map(expr_text, move.tests))
            says = f"{meaning}: {self._source_text} -> {target}{' with ' if tests else ''}{tests}"
            parts = [[value.id for value in part if isinstance(value, Name)] for part in move.parts]
            body = self._numbers.some(move.loops, *map(self._expressions.test, move.tests), arrives(parts))
            found.append(self._script.define(f"{name}{number}", variables, body, says)(*variables))
        return found

    def _are_positions(self, parts: _Parts) -> Formula:
        return all_of(*(self.position(*part) for part in parts))

    def law(self, automaton: Automaton, *, grundy: bool, misere: bool) -> Predicate:
        """Define the law as what `automaton` accepts, and claim its defining equation."""
        script, source = self._script, self.source
        tracks = [*source, script.variable("g")] if grundy else source
        meaning = f"has the Grundy value {tracks[-1]}" if grundy else "is a P-position"
        law = script.automaton("law", tracks, automaton, f"The law: {self._source_text} {meaning}")
        if grundy:
            says, right = "each position has the least value that no move leads to", self._mex(law, tracks[-1])
        else:
            says, right = (
                "the law holds of just the positions from which no move leads into it",
                self._lost(law, misere),
            )
            says += ", except those with no move" if misere else ""
        script.claims.append(("equation", says, self._numbers.every(tracks, iff(law(*tracks), right))))
        return law

    def _lost(self, law: Predicate, misere: bool) -> Formula:
        nothing_left = FALSE if misere else TRUE
        wins = self._each_way(
            self._moves, "wins", "A move into the law", lambda parts: law(*parts[0]) if parts else nothing_left
        )
        lost = all_of(self._playing, *map(negation, wins))
        if misere:
            lost = all_of(lost, any_of(*self._each_way(self._moves, "moves", "A move", self._are_positions)))
        return any_of(self._won, lost)

    def value_of_sum(self, law: Predicate, parts: Sequence[Sequence[Expr]], total: Expr) -> Formula:
        """The xor of the values that `law` gives to `parts` is `total`."""
        if len(parts) == 1:
            return self._expressions.holds(law, [*parts[0], total])
        values = [self._script.variable("g") for _ in parts]
        lands = [self._expressions.holds(law, [*part, Name(g)]) for part, g in zip(parts, values, strict=True)]
        if values:
            self._script.trust("the Sprague-Grundy theorem: the value of a sum is the xor of the values of its parts")
        xor = self._expressions.test(Op("==", (total, fold("^", map(Name, values)))))
        return self._numbers.some(values, xor, *lands)

    def _mex(self, law: Predicate, value: str) -> Formula:
        script, source = self._script, self.source

        def arrives(parts: _Parts) -> Formula:
            return self.value_of_sum(law, [[*map(Name, part)] for part in parts], Name(value))

        reaches = self._each_way(self._moves, "reaches", f"A move to the value {value}", arrives, value)
        option = script.define("option", [*source, value], any_of(*reaches), f"Some move leads to the value {value}")
        smaller = script.variable("h")
        below = self._numbers.every([smaller], implies(script.less(smaller, value), option(*source, smaller)))
        return all_of(self._playing, negation(option(*source, value)), below)

    def claim_that_play_ends(self, ranking: Ranking) -> None:
        before = [replaced(measure, self.scope) for measure in ranking]
        failing = []
        for way in self._ways:
            falls = scalar("and", *(self._falls(ranking, before, part) for part in way.parts))
            failing.append(way._replace(tests=(*way.tests, scalar("not", falls))))
        meaning = "A move that does not lower the rank"
        rises = self._each_way(self._narrowed(failing), "rises", meaning, self._are_positions)
        order = " in dictionary order" if len(ranking) > 1 else ""
        says = f"play ends: every move lowers {tuple_text(before)}{order}" if ranking else "play ends: there is no move"
        self._script.claims.append(
            ("ends", says, self._numbers.every(self.source, negation(all_of(self._playing, any_of(*rises)))))
        )

    def _falls(self, ranking: Ranking, before: Sequence[Expr], part: Sequence[Expr]) -> Expr:
        scope = dict(zip(self._names, part, strict=True))
        falls: Expr = Num(0)
        for measure, old in zip(reversed(ranking), reversed(before), strict=True):
            new, is_measure = replaced(measure, scope), is_natural(measure)
            lower = scalar("and", scalar("<", new, old), 1 if is_measure else scalar(">=", new, 0))
            falls = lower if falls == Num(0) else scalar("or", lower, scalar("and", scalar("==", new, old), falls))
        return falls
