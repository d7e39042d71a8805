"""Pieces of a sentence, each of which is still the message that it was made from."""

from __future__ import annotations

from collections.abc import Iterable

from nimber.model.game import value_text
from nimber.model.messages import Message, Wording
from nimber.model.phrases import Phrase, joined

FEW = 6
"""The most values that a sentence lists."""


class Said(Phrase):
    message: Message

    def chinese(self) -> str:
        return self.message.text("zh")


def said(message: Message) -> Said:
    """Values that its templates do not show are kept too, so that a test can check the claim."""
    made = Said(message.text())
    made.message = message
    return made


def either(values: Iterable[object]) -> str:
    """
    >>> either([1, 3, 4])
    '1, 3 or 4'
    """
    return _series(list(map(value_text, values)), " or ")


def together(pieces: Iterable[str]) -> str:
    return _series(list(pieces), " and ")


def _series(pieces: list[str], last: str) -> str:
    return pieces[0] if len(pieces) == 1 else joined(last, (joined(", ", pieces[:-1]), pieces[-1]))


say = Wording("refusal", because=("You {did}; {why}.", "你{did}；{why}。"))


def because(did: str, why: str) -> Message:
    return say("because", did=did, why=why)
