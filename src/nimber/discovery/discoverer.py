"""The oracle that looks for a law when a position is too large to search. It answers only from a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nimber.discovery.symbolic import symbolic_twins
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message
from nimber.model.oracle import Declined, Oracle
from nimber.rules.evaluator import tree_of

_WORTH = 6.0
_LONGEST = 30.0
_MOST_COORDINATES = 6


class Discoverer(Oracle):
    basis = "proof"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._laws: dict[tuple[int, int, bool], Oracle | str] = {}

    def cost(self, parts: Parts) -> float:
        return 0.0 if any(isinstance(law, Oracle) for law in self._laws.values()) else _WORTH

    def _law(self, parts: Parts, *, grundy: bool) -> Oracle:
        """The law of one part, or of several heaps together where they do not add by xor."""
        numbers = [x for part in parts for x in part]
        together = len(parts) > 1 and self.game.one_coordinate and not self.game.adds_by_xor
        if not (len(parts) == 1 or together) or not 0 < len(numbers) <= _MOST_COORDINATES:
            raise Declined
        if not all(type(x) is int for x in numbers) or (grundy and not self.game.adds_by_xor):
            raise Declined
        if isinstance(with_values := self._laws.get((len(parts), len(numbers), True)), Oracle):
            return with_values
        if (key := (len(parts), len(numbers), grundy)) not in self._laws:
            budget = current()
            with budget.share(min(budget.work_left / 2, _LONGEST)):
                self._laws[key] = self._find(*key)
        if isinstance(law := self._laws[key], str):
            raise Declined(*[law] * bool(law))
        return law

    def _find(self, heaps: int, arity: int, grundy: bool) -> Oracle | str:
        """The oracle, or else what to tell the user."""
        if tree_of(self.game) is None:
            return ""
        from nimber.discovery.families import Derivation
        from nimber.discovery.guessing import Guessing
        from nimber.discovery.law_oracle import LawOracle
        from nimber.discovery.subject import Subject
        from nimber.rules.family import Family
        from nimber.rules.printer import expr_text

        message = ""
        for game in (*symbolic_twins(self.game), self.game):
            family = Family(game, heaps=heaps) if heaps > 1 else Family(game, arity=arity)
            base = Derivation(Subject(family, grundy=grundy)).base
            if base is None or not (guessing := Guessing(base, name=False)).provable:
                continue
            try:
                finding = guessing.run()
            except InputError:  # The rule fails somewhere in the table, which play from here may never reach.
                continue
            if finding.certificate is not None:
                return LawOracle(self.game, base, finding.certificate)
            message = "no law was found"
            if finding.formula is not None:
                message = f"the law '{expr_text(finding.formula)}' fits small positions, but is not proved"
        return message

    def outcome(self, parts: Parts) -> Outcome:
        return self._law(parts, grundy=False).outcome(parts)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return self._law(parts, grundy=False).winning_moves(parts)

    def grundy(self, part: Part) -> int:
        return self._law((part,), grundy=True).grundy(part)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return self._law((part,), grundy=True).moves_to(part, value)

    def explain(self, parts: Parts) -> Sequence[Message]:
        """Only from a law that has already been needed."""
        if self.cost(parts):
            raise Declined
        return self._law(parts, grundy=False).explain(parts)
