"""A Grundy value that counts digits, as `valuation` does. Its automaton holds a value g as g largest digits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from nimber.laws.by_automaton import AutomatonLaw
from nimber.model.game import Part, Parts
from nimber.proof.automaton import MAX_STATES, Automaton
from nimber.proof.claims import ByPowers


class PowerLaw(AutomatonLaw):
    def _proved_automaton(self) -> Automaton:
        assert isinstance(self.proof.evidence, ByPowers)
        return self.proof.evidence.powers

    def results(self, numbers: Part, value: int | None) -> Iterator[Parts]:
        assert value is not None
        numeration = self._automaton.numeration
        # An automaton that accepted a value so much longer than the position would accept endlessly many.
        if value > numeration.length(max(numbers)) + MAX_STATES:
            return iter(())
        return super().results(numbers, numeration.radix**value - 1)

    def facts(self) -> dict[str, Any]:
        return {"automaton": self._size}

    def _described(self) -> None:
        return None

    def stored(self) -> dict[str, Any]:
        """The formula alone, from which the automaton is built again."""
        assert self.formula is not None
        return {"formula": self.formula.text, "automaton": None}
