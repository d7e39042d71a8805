"""What a person can read of an automaton: its first P-positions or values, and a recurrence or a morphism for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from string import ascii_lowercase
from typing import Any, NamedTuple, TypeVar

from nimber.laws import morphisms, recurrences
from nimber.laws.first_terms import first_positions, first_values, is_symmetric
from nimber.laws.morphisms import Morphism
from nimber.laws.recurrences import Recurrence
from nimber.model.budget import OutOfBudget, within
from nimber.model.game import Part, part_text
from nimber.model.messages import Message, Wording
from nimber.model.phrases import joined, phrase
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.certify import Proof
from nimber.rules.tree import TRUE

T = TypeVar("T")

_POSITIONS_SHOWN, _VALUES_SHOWN, _TERMS = 24, 48, 1000
_SECONDS, _TO_GUESS = 1.5, 0.4
"""The work for each step. One that needs more is left out."""

say = Wording(
    "description",
    positions=("First P-positions: {terms}", "前几个必败点：{terms}"),
    sorted_positions=(
        "First P-positions, in any order of {names}: {terms}",
        "前几个必败点（{names} 的顺序任意）：{terms}",
    ),
    with_parameters=("First P-positions, as ({names}): {terms}", "前几个必败点（{names}）：{terms}"),
    values=("First values: {terms}", "前几个值：{terms}"),
    diagonals=("First values, by rising {total}: {terms}", "前几个值（按 {total} 从小到大）：{terms}"),
    mex=(
        "Call them (A_n, B_n) from n = 0. Then A_n is the least number not yet used (mex), and {formula}.",
        "记为 (A_n, B_n)，n 从 0 起。则 A_n 是此前未出现过的最小的数（mex），且 {formula}。",
    ),
    later_mex=(
        "Call them (A_n, B_n) from n = 0. For n >= {start}, A_n is the least number not yet used (mex), and {formula}.",
        "记为 (A_n, B_n)，n 从 0 起。当 n >= {start} 时，A_n 是此前未出现过的最小的数（mex），且 {formula}。",
    ),
    linear=(
        "Call them {letter}_n from n = {first}. For n >= {start}, {formula}.",
        "记为 {letter}_n，n 从 {first} 起。当 n >= {start} 时，{formula}。",
    ),
    differences_spelled=(
        "From {origin} on, their differences spell the fixed point of {images}, with {coding}.",
        "从 {origin} 起，相邻之差构成代换 {images} 的不动点，其中 {coding}。",
    ),
    outcomes_spelled=(
        "The outcomes from {origin} on spell the fixed point of {images}, with {coding}.",
        "从 {origin} 起，胜负序列构成代换 {images} 的不动点，其中 {coding}。",
    ),
    values_spelled=(
        "The values from {origin} on spell the fixed point of {images}, with {coding}.",
        "从 {origin} 起，函数值序列构成代换 {images} 的不动点，其中 {coding}。",
    ),
    fits_positions=(
        "  That fits the first {count} P-positions, and is not proved.",
        "  这与前 {count} 个必败点相符，但未证明。",
    ),
    fits_values=("  That fits the first {count} values, and is not proved.", "  这与前 {count} 个值相符，但未证明。"),
    exact=("  That is proved: it is the automaton, written out.", "  这已得到证明：它就是该自动机的另一种写法。"),
)


class Spelled(NamedTuple):
    """`morphism` spells the "differences", "outcomes" or "values" from the position `origin` on."""

    subject: str
    morphism: Morphism[str]
    origin: Part
    is_exact: bool = False


def _attempted(work: Callable[[], T], seconds: float = _SECONDS) -> T | None:
    """The law stands without its description, whatever becomes of the budget."""
    with suppress(OutOfBudget, TooLarge):
        return within(seconds, work)
    return None


def _listed(terms: Iterable[object]) -> str:
    return ", ".join(map(str, terms))


class Description:
    """`terms` are the first P-positions, or the first positions with their values. There may be none."""

    def __init__(self, proof: Proof) -> None:
        self._statement = statement = proof.statement
        self._verdict = proof.verdict
        self.terms: list[Part] = []
        self.symmetric = False
        self.recurrence: Recurrence | None = None
        self.spelled: Spelled | None = None
        if (automaton := _attempted(lambda: proof.automaton)) is None:
            return
        if not statement.grundy and not statement.parameters:
            self.symmetric = bool(_attempted(lambda: is_symmetric(automaton, len(statement.names))))
        self._read(automaton, _VALUES_SHOWN if statement.grundy else _POSITIONS_SHOWN)
        if self.terms and not statement.parameters and len(statement.names) <= (1 if statement.grundy else 3):
            self._read(automaton, _TERMS)
            self.recurrence = _attempted(self._recurrence)
            if self.recurrence is None or self.recurrence.mex:
                found = (
                    _attempted(lambda: self._exact_morphism(automaton)),
                    _attempted(self._fitting_morphism, _TO_GUESS),
                )
                self.spelled = min(filter(None, found), key=lambda each: each.morphism.size, default=None)

    def _read(self, automaton: Automaton, wanted: int) -> None:
        if self._statement.grundy:
            terms = _attempted(lambda: first_values(automaton, wanted))
        else:
            rising = len(automaton.tracks) if self.symmetric else 0
            terms = _attempted(lambda: first_positions(automaton, wanted, rising))
        self.terms = terms or self.terms

    @property
    def _values(self) -> list[Part]:
        """Those of one heap, unless some heaps are no positions."""
        has_gaps = self.terms[-1][0] - self.terms[0][0] >= len(self.terms)
        return [] if has_gaps else [term[1:] for term in self.terms]

    @property
    def _numbering(self) -> tuple[str, int]:
        """The letter for a term, and the index of the first."""
        if self._statement.grundy:
            return "G", self.terms[0][0]
        return "A" if len(self._statement.names) == 1 else "P", 0

    def _recurrence(self) -> Recurrence | None:
        if self._statement.grundy:
            return recurrences.linear(self._values, *self._numbering)
        found = recurrences.linear(self.terms, *self._numbering)
        return found or (recurrences.by_mex(self.terms) if len(self._statement.names) == 2 else None)

    def _exact_morphism(self, automaton: Automaton) -> Spelled | None:
        if len(automaton.tracks) > 1 or (exact := morphisms.of_automaton(automaton)) is None:
            return None
        others = "N" if self._statement.where == TRUE else phrase("not P")
        coding = tuple("P" if accepted else others for accepted in exact.coding)
        return Spelled("outcomes", Morphism(exact.images, coding), (0,), is_exact=True)

    def _fitting_morphism(self) -> Spelled | None:
        grundy = self._statement.grundy
        word = self._values if grundy else recurrences.differences(self.terms)
        if (guess := morphisms.fitting(list(map(part_text, word)))) is None:
            return None
        origin = self.terms[guess.start][: len(self._statement.names)]
        return Spelled("values" if grundy else "differences", guess, origin)

    def wording(self) -> list[Message]:
        if not self.terms:
            return []
        lines = [self._first_terms()]
        fits = say("fits_values" if self._statement.grundy else "fits_positions", count=len(self.terms))
        if (recurrence := self.recurrence) is not None:
            letter, first = self._numbering
            told = {"formula": recurrence.formula, "start": recurrence.start}
            if recurrence.mex:
                lines += [say("later_mex" if recurrence.start else "mex", **told), fits]
            else:
                lines += [say("linear", letter=letter, first=first, **told), fits]
        if (spelled := self.spelled) is not None:
            images, coding = _in_letters(spelled.morphism)
            line = say(
                f"{spelled.subject}_spelled",
                origin=part_text(spelled.origin),
                images=_listed(f"{letter} -> {image}" for letter, image in images.items()),
                coding=joined(", ", (f"{letter} = " + meaning for letter, meaning in coding.items())),
            )
            lines += [line, say("exact") if spelled.is_exact else fits]
        return lines

    def _first_terms(self) -> Message:
        names = self._statement.names
        if self._statement.grundy:
            terms = _listed(term[-1] for term in self.terms[:_VALUES_SHOWN])
            return (
                say("values", terms=terms)
                if len(names) == 1
                else say("diagonals", total=" + ".join(names), terms=terms)
            )
        terms = _listed(map(part_text, self.terms[:_POSITIONS_SHOWN]))
        if self.symmetric or self._statement.parameters:
            return say("sorted_positions" if self.symmetric else "with_parameters", names=_listed(names), terms=terms)
        return say("positions", terms=terms)

    def facts(self) -> dict[str, Any]:
        """The keys of `discover --json`."""
        facts: dict[str, Any] = {"recurrence": None, "morphism": None}
        fits = {"verdict": "checked", "terms": len(self.terms)}
        if (recurrence := self.recurrence) is not None:
            formula = f"A_n = mex, {recurrence.formula}" if recurrence.mex else recurrence.formula
            facts["recurrence"] = {"formula": formula, "from": recurrence.start, **fits}
        if (spelled := self.spelled) is not None:
            images, coding = _in_letters(spelled.morphism)
            told = {
                "images": images,
                "coding": coding,
                "spells": spelled.subject,
                "from": list(map(str, spelled.origin)),
            }
            facts["morphism"] = told | ({"verdict": self._verdict, "terms": None} if spelled.is_exact else fits)
        if self._statement.grundy:
            return {"values": [term[-1] for term in self.terms[:_VALUES_SHOWN]], **facts}
        positions = [list(map(str, term)) for term in self.terms[:_POSITIONS_SHOWN]]
        return {"p_positions": positions, "symmetric": self.symmetric, **facts}


def _in_letters(morphism: Morphism[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The image of each letter, and what it stands for."""
    images = ("".join(ascii_lowercase[letter] for letter in image) for image in morphism.images)
    return dict(zip(ascii_lowercase, images, strict=False)), dict(zip(ascii_lowercase, morphism.coding, strict=False))
