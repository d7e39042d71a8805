"""The arrows that people draw between two vertices, and the signs that only look like one."""

from __future__ import annotations

import re

from nimber.model.errors import InputError
from nimber.model.phrases import phrase

FORWARD, BACKWARD, BOTH_WAYS, UNDIRECTED = "->", "<-", "<->", "--"
ARROWS = (FORWARD, BACKWARD, BOTH_WAYS, UNDIRECTED)

_SPELLINGS = {
    FORWARD: re.compile(r"[-=~]++>{1,2}|-\.+->|[⟹⟼➜➞➡⇨⇾]"),
    BACKWARD: re.compile(r"<{1,2}[-=~]++|[←⟵⇐⟸↤⬅⇦]"),
    BOTH_WAYS: re.compile(r"<[-=~]++>|[↔⟷⇔⟺⇄⇆]"),
    UNDIRECTED: re.compile(r"-++"),
}
_SIGNS = re.compile(r"-\.++->|[-=~<>←⟵⇐⟸↤⬅⇦↔⟷⇔⟺⇄⇆⟹⟼➜➞➡⇨⇾]++")
_QUOTED_OR_COMMENT = re.compile(r'("[^"]*+")|#.*')
_LETTER = re.compile(r"[^\W_]")


def with_plain_arrows(line: str) -> tuple[str, str]:
    """Which of `ARROWS` joins the names on a stripped line, and the line with `->` in its place.

    Signs may be names too. So an arrow has a space on each side, or else letters, and a row of cells has none.

    >>> [with_plain_arrows(line) for line in ("a<--b", "++-- -> ----", "o--o o--x")]
    [('<-', 'a -> b'), ('->', '++--  ->  ----'), ('->', 'o--o o--x')]
    """
    if not _SIGNS.search(line):
        return FORWARD, line
    outline = _QUOTED_OR_COMMENT.sub(lambda match: "x" * len(match[1] or ""), line).rstrip(",; \t")
    if re.search("[,;|]", outline):
        return FORWARD, line
    may_lack_a_name = _LETTER.search(outline) is not None and line[-1] not in ",;"
    found = _apart(outline, may_lack_a_name) or _between_letters(outline)
    for _, start, stop in reversed(found[:2]):  # Two are enough to show that the line is no edge.
        line = f"{line[:start]} -> {line[stop:]}"
    return found[0][0] if found else FORWARD, line


def _arrow(signs: str) -> str | None:
    return next((arrow for arrow, spelling in _SPELLINGS.items() if spelling.fullmatch(signs)), None)


def _apart(line: str, may_lack_a_name: bool) -> list[tuple[str, int, int]]:
    """Each arrow that has spaces around it, with its start and stop. A dash is one where nothing else separates."""
    arrows: list[tuple[str, int, int]] = []
    dashes: list[tuple[str, int, int]] = []
    for word in re.finditer(r"\S+", line):
        arrow, is_inside = _arrow(word[0]), word.start() > 0 and word.end() < len(line)
        if arrow == UNDIRECTED:
            if is_inside and "\t" not in line and "->" not in line:
                dashes.append((arrow, *word.span()))
        elif arrow is not None and (is_inside or may_lack_a_name):
            arrows.append((arrow, *word.span()))
    return arrows or dashes


def _between_letters(line: str) -> list[tuple[str, int, int]]:
    """The same for arrows that touch a name, and have a letter or digit somewhere on each side."""
    letters = [letter.start() for letter in _LETTER.finditer(line)]
    found: list[tuple[str, int, int]] = []
    for match in _SIGNS.finditer(line, letters[0], letters[-1]) if letters else ():
        signs, (start, stop) = match[0], match.span()
        if signs.endswith(">-") and line[stop].isdigit():  # The sign of a negative number.
            signs, stop = signs[:-1], stop - 1
        if (arrow := _arrow(signs)) is None and "-->" in signs:
            raise InputError(
                phrase(
                    "{signs} could be an arrow, or hold part of a name: write -> with a space on each side", signs=signs
                )
            )
        if arrow not in (None, UNDIRECTED):
            found.append((arrow, start, stop))
    return found
