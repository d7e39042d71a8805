r"""What a judge wants printed for a position, as users type it after `--say`.

    First,Second                        the answer when the player to move wins, and when they lose
    Alice,Bob,Draw                      a third is for a draw
    Yes, sir|No                         answers that hold commas are separated by |
    Case {case}: Yes\n{move},Case {case}: No        blanks are filled in, and \n beside them starts a line
    {grundy}                            one answer serves every outcome, if it has a blank for a value

Any other text is kept as it was typed, braces too.

>>> say = parse_say("Case {case}: {move},Case {case}: lose")
>>> filled(say.of("N"), {"case": "1", "move": "1 4 5"}), say.of("D")
('Case 1: 1 4 5', 'D')
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from nimber.formats.text import clipped, unquoted
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

_OF_A_MOVE = frozenset(("move", "take", "part"))
"""The blanks that tell of one winning move."""
NO_MOVE = {"move": "", "take": "0", "part": "0"}
NO_PARTS = "(nothing)"
"""The `{move}` that leaves no part."""

_BLANK = re.compile(r"\{(case|move|take|part|count|grundy)\}")


class Say(NamedTuple):
    win: str = "N"
    lose: str = "P"
    draw: str | None = None

    def of(self, outcome: str) -> str:
        """The answer, with its blanks. A draw that has none stays D."""
        if outcome == "D":
            return self.draw or "D"
        return self.win if outcome == "N" else self.lose

    @property
    def blanks(self) -> frozenset[str]:
        return _blanks_of(self)

    @property
    def shows_a_move(self) -> bool:
        return bool(self.blanks & _OF_A_MOVE)

    @property
    def needs_moves(self) -> bool:
        return self.shows_a_move or "count" in self.blanks


@lru_cache(maxsize=16)
def _blanks_of(say: Say) -> frozenset[str]:
    """They are asked for with each answer of a batch."""
    return frozenset(name for answer in filter(None, say) for name in _BLANK.findall(answer))


def pieces(answer: str) -> list[str]:
    """Text and the names of blanks in turn, with text at both ends.

    >>> pieces("Case {case}: {move}")
    ['Case ', 'case', ': ', 'move', '']
    """
    return _BLANK.split(answer)


def misspelt_blanks(text: str) -> list[str]:
    """What looks like a blank, but is printed as it is.

    >>> misspelt_blanks("{Case}: {moves} {count} {0}")
    ['{Case}', '{moves}']
    """
    return [word for word in re.findall(r"\{ *[A-Za-z_]{2,} *\}", text) if not _BLANK.fullmatch(word)]


def filled(answer: str, values: Mapping[str, str]) -> str:
    """A blank with no value stays."""
    return _BLANK.sub(lambda blank: values.get(blank[1], blank[0]), answer)


def parse_say(text: str) -> Say:
    """
    >>> parse_say("First win, Second win")[:2], parse_say("Yes, sir|No|Draw")[:]
    (('First win', 'Second win'), ('Yes, sir', 'No', 'Draw'))
    """
    if text.startswith("'"):
        text = unquoted(text)
    blanks = set(_BLANK.findall(text))
    tells_a_value = bool(blanks - {"case"})
    separator = next((mark for mark in "|,，" if mark in text), ",")
    answers = [answer.strip() for answer in text.split(separator)]
    if blanks:
        answers = [answer.replace("\r\n", "\n").replace(r"\n", "\n").strip() for answer in answers]
    if tells_a_value and len(answers) == 1:
        answers *= 2
    lines = [line for answer in answers for line in (answer.split("\n") if blanks else [answer])]
    if len(answers) not in (2, 3) or not all(answers) or not all(map(str.isprintable, lines)):
        raise InputError(
            phrase(
                "{text!r} is not two answers: write the one for a win and then the one for a loss, like "
                "First,Second, and perhaps a third for a draw (with | between them, if they contain commas)",
                text=clipped(text),
            )
        )
    if len(answers) == 3 and separator != "|" and text.count(separator + " ") == 1:
        raise InputError(
            phrase(
                "{text!r} could be three answers, or two of which one holds a comma: put | between the answers",
                text=clipped(text),
            )
        )
    if answers[0] == answers[1] and not tells_a_value:
        raise InputError(phrase("the answers for a win and for a loss are both {answer!r}", answer=clipped(answers[0])))
    return Say(*answers)
