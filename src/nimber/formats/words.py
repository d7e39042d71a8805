"""Words as people write them. A mark that is a letter of the game is never a separator, a bracket or a comment."""

from __future__ import annotations

import re
from functools import lru_cache

from nimber.formats.rows import SAMPLE, refuse_failed_cell
from nimber.formats.text import plain
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

_SEPARATORS = ",;|()[]"
_BARE = re.compile(r"[\w+.,:=/@%-]+|[^\x00-\x7f]+")
_RULER = re.compile(r"```[\w+-]*|sep=.|(?=.*[-=]{3})[-=|: ]*")
_ALPHABET = re.compile(r"""\bof\s*["'“‘「＂＇]([^"'”’“‘」＂＇\n]*)""", re.IGNORECASE)


@lru_cache(maxsize=16)
def _cell(letters: str) -> re.Pattern[str]:
    marks = re.escape("".join(mark for mark in _SEPARATORS if mark not in letters))
    return re.compile(rf"""[^\s{marks}]+""")


def word_cells(text: str, letters: str) -> list[str]:
    """The numbers and words in `text`, less their quotes.

    >>> word_cells('(2, "0011"), ""', "01"), word_cells("(()) )(", "()")
    (['2', '0011', ''], ['(())', ')('])
    """
    return [cell.strip("\"'") for cell in _cell(letters).findall(text)]


def is_word(text: str, letters: str) -> bool:
    return not text.strip(letters)


def word_text(word: str) -> str:
    """`word` as a shell and a batch file both read it back.

    >>> print(*map(word_text, ["0011", "+-", "", "(())", "$"]))
    0011 +- "" "(())" '$'
    """
    if _BARE.fullmatch(word):
        return word
    return f"'{word}'" if re.search("[$`!]", word) else f'"{word}"'


def word_content(line: str, number: int, letters: str) -> str:
    """The data on a line of a file of words: none on a comment, a ruler or the heading of a sample.

    >>> word_content("ab # mine", 1, "ab"), word_content("#.#", 2, ".#"), word_content("---", 3, "ab")
    ('ab', '#.#', '')
    """
    if "#" in line and "#" not in letters:
        refuse_failed_cell(line, number)
        line = re.split(r"(?<!\S)#", line, maxsplit=1)[0]  # Inside a word it is a wrong letter.
    text = line.strip()
    if not (cells := word_cells(text, letters)):
        return ""
    if all(is_word(cell, letters) for cell in cells):
        return text
    is_comment = text.startswith("# ") or (text.startswith("//") and "/" not in letters)
    return "" if is_comment or _RULER.fullmatch(text) or SAMPLE.fullmatch(text.lower()) else text


def refuse_respelled_letters(rule: str, *, exact: bool = False) -> None:
    """A letter may have a plain form, such as + for ＋, but not a longer one. With `exact` it may have none."""
    if rule.isascii() or not (match := _ALPHABET.search(rule)):
        return
    for letter in match[1]:
        if len(read := plain(letter)) > 1 or (exact and read != letter):
            raise InputError(
                phrase(
                    "{letter} cannot be a letter, since nimber reads it as {read}: choose another",
                    letter=letter,
                    read=read.strip(),
                )
            )
