"""From the law of single parts to the law of a family: openings, sums of heaps, or outcomes from values.

Nothing here guesses. Each step is a substitution, the Sprague-Grundy theorem, or logic on automata.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from nimber.discovery.law import Certificate
from nimber.discovery.subject import Subject
from nimber.proof import relations
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.checker import VALUE, Checker
from nimber.proof.logic import all_of, equal
from nimber.proof.numeration import BINARY, Numeration
from nimber.proof.translate import Unsupported, fresh, member
from nimber.rules.binding import bind, integer_params
from nimber.rules.family import Family
from nimber.rules.flat import FlatRule, flat_expr, flat_rule
from nimber.rules.scalars import is_total, replaced, scalar
from nimber.rules.tree import Expr, Name, Op, free_names, substitute
from nimber.rules.unroll import Items, NotFlat, number, sequence, test, unroll


def written_parts(family: Family) -> tuple[list[tuple[Expr, ...]], list[Expr]]:
    """The parts that the family's names stand for, and the tests of its opening. Raises `NotFlat`."""
    names: tuple[Expr, ...] = tuple(map(Name, family.names))
    pieces: list[tuple[Expr, ...]] = [(name,) for name in names] if family.heaps else [names]
    if family.opening is None:
        return pieces, []
    rule, parts, tests = bind(family.opening, integer_params(family.game)), [], []
    for piece in pieces:
        scope = dict(zip(rule.names, piece, strict=True))
        target = unroll(rule.clauses[0].target, scope)
        for part in target.values if isinstance(target, Items) and target.is_list else [target]:
            parts.append(tuple(map(number, sequence(part).values if isinstance(part, Items) else [part])))
        tests += [] if rule.where is None else [test(rule.where, scope)]
    return parts, tests


class Derivation:
    """How the positions of `subject` are made of parts. `base` is None if no law of parts can give its law."""

    def __init__(self, subject: Subject) -> None:
        self.subject, family = subject, subject.family
        game = family.game
        self.base: Subject | None = None
        self._tests: list[Expr] = []
        self._parts: list[tuple[Expr, ...]] = [tuple(map(Name, family.names))]
        if family.plain or (family.opening is None and not game.adds_by_xor):
            splits = subject.rule is not None and subject.rule.splits
            if subject.rule is not None and (not splits or game.adds_by_xor):
                self.base = Subject(family, grundy=True) if splits and not subject.grundy else subject
            return
        with suppress(NotFlat):
            parts, tests = written_parts(family)
            used = [*tests, *(x for part in parts for x in part)]
            if not all(is_total(x) and free_names(x) <= set(subject.names) for x in used):
                raise NotFlat
            self._parts, self._tests = parts, tests
            arities = {len(part) for part in self._parts}
            rule = flat_rule(game, arity := arities.pop()) if len(arities) == 1 else None
            if rule is not None and game.takes(arity):
                values = subject.grundy or rule.splits or len(self._parts) > 1
                if game.adds_by_xor or not values:
                    self.base = Subject(Family(game, arity=arity), grundy=values)

    def _scopes(self) -> list[dict[str, Expr]]:
        assert self.base is not None
        return [dict(zip(self.base.family.names, part, strict=True)) for part in self._parts]

    @cached_property
    def where(self) -> Expr:
        """Which values of the names are positions."""
        assert self.base is not None and self.base.rule is not None
        tests = [*self._tests, *(scalar(">=", x, 0) for part in self._parts for x in part if not isinstance(x, Name))]
        if (where := self.base.rule.where) is not None:
            tests += [replaced(where, scope) for scope in self._scopes()]
        return scalar("and", *tests)

    def formula(self, certificate: Certificate) -> Expr | None:
        if certificate.formula is None or self.base is self.subject:
            return certificate.formula
        terms = [substitute(certificate.formula, scope) for scope in self._scopes()]
        total = terms[0]
        for term in terms[1:]:
            total = Op("^", (total, term))
        return scalar("==", total, 0) if certificate.grundy and not self.subject.grundy else total

    def _checker(self, numeration: Numeration) -> Checker:
        return Checker(FlatRule(self.subject.names, self.where, (), ()), numeration, misere=False)

    def automaton(self, certificate: Certificate) -> Automaton | None:
        law = certificate.automaton
        if law is None or self.base is self.subject:
            return law
        with suppress(Unsupported, TooLarge):
            checker, grundy = self._checker(law.numeration), self.subject.grundy
            values = [fresh() for _ in self._parts] if certificate.grundy else []
            claims = [checker.where]
            for index, part in enumerate(self._parts):
                tracks = [*part, *map(Name, (*self.subject.parameters, *values[index : index + 1]))]
                claims.append(checker.translator.member(law, tracks, (checker.where,)))
            forms = [*({name: 1} for name in values), {VALUE: 1} if grundy else {}]
            if len(values) > 1 and law.numeration != BINARY:
                return None
            if values:
                by_xor = relations.bitwise("^", (False,) * len(forms))
                claims.append(member(by_xor, forms) if len(values) > 1 else equal(*forms))
            return checker.set_of(all_of(claims, values), *[VALUE] * grundy)
        return None

    def differences(self, formula: Expr, law: Automaton) -> Automaton | None:
        """The positions where `formula` and the family's `law` differ, or None if automata cannot say."""
        if (flat := flat_expr(formula)) is not None:
            with suppress(Unsupported, TooLarge):
                claimed = self._checker(law.numeration).law_of(flat, grundy=self.subject.grundy)
                return (claimed ^ law).exists([VALUE]).arranged(self.subject.names)
        return None

    def same(self, formula: Expr, law: Automaton) -> bool:
        return (found := self.differences(formula, law)) is not None and found.empty
