"""Sums as they are typed, with or without spaces around their signs."""

from __future__ import annotations

import re

from nimber.formats.text import plain

NO_PARTS = ("∅", "(nothing)")
"""How the page and the terminal write a position with no parts."""

_QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")
_WORD = re.compile(r"[^\s,;:|()\[\]]+")
_ANY_SIGN = re.compile(r"(?<![0-9][eE])\+")


def spaced_sum(text: str, letters: str = "") -> str:
    """`text` with spaces around each + that plainly joins two parts. `letters` are those of the game's words.

    A position with no parts is blank.

    >>> [spaced_sum(text) for text in ("1+4+5", "(3,5)＋4", "10^9+7", "∅")]
    ['1 + 4 + 5', '(3,5) + 4', '10^9+7', '']
    >>> spaced_sum("ab+c", "abc"), spaced_sum("++-", "+-"), spaced_sum('"+"+"--"', "+-")
    ('ab + c', '++-', '"+" "--"')
    """
    text = plain(text).strip()
    if text in NO_PARTS and text[0] not in letters:
        return ""
    pieces = _QUOTED.split(text)
    for place in range(0, len(pieces), 2):
        between = pieces[place]
        if not letters:
            pieces[place] = _WORD.sub(_spaced_digits, between)
        elif len(pieces) > 1 and _is_punctuation(between, letters, is_inside=0 < place < len(pieces) - 1):
            pieces[place] = re.sub("[+,()]", " ", between)
        elif "+" not in letters:
            pieces[place] = between.replace("+", " + ")
    return " ".join("".join(pieces).split()) if "+" in text or letters else text


def _is_punctuation(text: str, letters: str, *, is_inside: bool) -> bool:
    """Of what stands beside a word in quotes. Where + is a letter, only a lone one between two such words is a sign."""
    if "+" in letters and text.count("+") > is_inside:
        return False
    return re.fullmatch(r"[\s0-9:+,()]*", text) is not None


def _spaced_digits(word: re.Match[str]) -> str:
    return word[0].replace("+", " + ") if re.fullmatch(r"[0-9+]+", word[0]) else word[0]


def readings(text: str, letters: str) -> list[str]:
    """What a typed move may mean: as it stands, and then with more and more of its signs taken to join parts."""
    text = plain(text).strip()
    if (mark := next((mark for mark in NO_PARTS if text.endswith(mark)), None)) and mark[0] not in letters:
        return [text.removesuffix(mark) + ('""' if letters else "()")]
    found = [text, spaced_sum(text, letters)]
    if not letters:
        found.append(_ANY_SIGN.sub(" + ", text))
    distinct: dict[tuple[str, ...], str] = {}
    for reading in found:
        distinct.setdefault(tuple(reading.split()), reading)
    return list(distinct.values())
