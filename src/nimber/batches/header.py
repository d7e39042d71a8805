"""What the header of a batch file says about its columns."""

from __future__ import annotations

import re

from nimber.formats.rows import TITLE_HINT, Head, cells, name_for, numbered, separator
from nimber.formats.text import clipped
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.setup import Setup

BESIDE_A_POSITION = frozenset(
    ("id", "no", "index", "case", "test", "row", "answer", "outcome", "grundy", "result", "expected", "序号", "编号")
)


def known_names(game: Setup) -> tuple[str, ...]:
    return (*game.header.names, *game.rules.parameters, *filter(None, [game.header.rest]))


def named_columns(game: Setup, head: Head) -> list[str] | None:
    """The columns, as `--columns` would list them, or None if each row is a position as it stands.

    Where a row may have any number of numbers, a column that might not belong to the position is refused.
    """
    rules, coordinates = game.rules, game.header.names
    has_list = game.header.rest is not None
    any_width = len(coordinates) == 1 or has_list or game.opening is not None
    width = head.width
    for number, text in reversed(head.titles):
        if not rules.misere and re.search("mis[eè]re", text, re.IGNORECASE):
            raise InputError(
                phrase("line {number}: a file cannot ask for misère play: give --misere", number=number) + TITLE_HINT
            )
        words, mark = cells(text), separator(text)
        names = [name_for(word, known_names(game)) for word in words]
        if len(words) != width and not all(names) and not (mark and any(names)):
            continue
        if names == list(coordinates) and (game.opening is None or width > len(names)):
            return None
        settings = [name for name in names if name in rules.parameters]
        if twice := [name for name in settings if name not in rules.unset]:
            raise InputError(
                phrase(
                    "line {number}: the parameter {name} is set by -p and by the header: keep one",
                    number=number,
                    name=twice[0],
                )
            )
        found = list(filter(None, names))
        if found and set(coordinates) <= set(found) and len(set(found)) == len(found) and not has_list:
            if len(coordinates) > 1 or settings or all(names):
                return [name or "_" for name in names]
        elif not settings and all(name in (None, *coordinates[at : at + 1]) for at, name in enumerate(names)):
            labels = numbered(words) or all(len(word) == 1 and word.isascii() for word in words)
            foreign = any(word.lower() in BESIDE_A_POSITION for word in words)
            if not any_width or all(names) or width == 1 or labels or not (mark or foreign):
                continue
        elif len(words) == 1 and not settings:
            continue
        raise InputError(
            phrase(
                "line {number}: the header {text!r} does not say which columns hold ({signature}): name them "
                "with --columns, with _ for one to ignore",
                number=number,
                text=clipped(text),
                signature=rules.signature,
            )
            + TITLE_HINT
        )
    return None
