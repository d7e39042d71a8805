"""What a guesser for lists and words offers to be tested."""

from __future__ import annotations

from typing import NamedTuple

from nimber.model.messages import Message
from nimber.rules.tree import Expr


class Guess(NamedTuple):
    """`formula` is over the family's names, and `kind` and `reading` are those of a `CheckedList`.

    `part_value`, where there is one, is the Grundy value of any part of the game, over the game's own names.
    `cost` is in the units of the grammar: the more was chosen to fit the examples, the more tests a guess needs.
    """

    formula: Expr
    kind: str = "formula"
    reading: tuple[Message, ...] = ()
    part_value: Expr | None = None
    cost: int = 0
