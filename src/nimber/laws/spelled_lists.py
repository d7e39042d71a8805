"""Answers about a list or a word, from the law of the same rule in other names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nimber.laws.list_oracles import ListOracle, SweepOracle
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.messages import Message
from nimber.proof.certify import BySpelling, ListProof
from nimber.proof.list_checker import BySweeps
from nimber.rules.tree import Name, Num


class SpelledOracle(ListOracle):
    """The two rules have the same moves, so the oracle of one finds them for the other."""

    def __init__(self, game: Ruleset, proof: ListProof, evidence: BySpelling) -> None:
        super().__init__(game, proof.statement.parameters, proof.least, has_values=proof.statement.grundy)
        premise, values = evidence
        assert isinstance(premise.evidence, BySweeps) and premise.statement.tree is not None
        given = {name: x.value if isinstance(x, Num) else game.params[x.id] for name, x in values.items()}
        theirs = premise.statement.tree.with_params(given)
        self._oracle = SweepOracle(theirs, premise, premise.evidence)
        ours = (Name(name) for name in (*game.names, game.rest or ""))
        self._scope = {**values, **dict(zip(theirs.rule.bound, ours, strict=True))}

    def value(self, part: Part) -> int:
        return self._oracle.value(part)

    def results(self, part: Part, value: int | None) -> Iterator[Parts]:
        return self._oracle.results(part, value)

    def explain(self, parts: Parts) -> Sequence[Message]:
        for part in parts:
            self.value(self._covered(part))  # It declines where the law does not hold.
        return self._oracle.stated(self._scope)
