"""One line of a graph file: the names on it, and what those names may really be."""

from __future__ import annotations

import re
from typing import NamedTuple

from nimber.formats.graph import NUMBER_DIGITS
from nimber.formats.graph_arrows import FORWARD, with_plain_arrows
from nimber.formats.text import FAILED_CELL, composed
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

NO_EDGE = phrase('write an edge as `from to`, or put the name of one vertex in "double quotes"')

_NAME = r"""(?:(?!->)[^\s,;|"#()\[\]{}])++"""
_PIECE = re.compile(rf"""(\s*)(?:"((?:[^"]|"")*)"|({_NAME})|([,;|]|->)|(#.*)|(\S))""")
_PLAIN_NAME = r'((?![0-9.]++[eE]\+)(?:[\w.+@]++|-++(?![-.]*+>))++|"[^"#]++")'
_PLAIN_EDGE = re.compile(rf"{_PLAIN_NAME}(?: *+([,;|\t]|->) *+| ++){_PLAIN_NAME}([,;]?)(?: ++# [^#]*)?")
_NUMBERING = re.compile(r"#[0-9]+\s*(?:$|[,;|\t])")
_SHORT = re.compile(r"[-+]?[0-9][0-9.]*|[a-zA-Z][0-9]*|\W+")
_COMMENT = re.compile(r"#|//|%|```|sep=.$|\|[|: ]*+---[-|: ]*+$")
_BRACKETED = re.compile(r"(?:\((.*)\)|\[(.*)\]|\|(.*)\||(.*\s)\{\})[\s,;]*(?:#.*)?")
_RESPELT = re.compile(r"[+']?0*([0-9]{1,16})(?:\.0*)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[.,'_][0-9]{3}){1,5}")
_ROUNDED = re.compile(r"[0-9](?:\.[0-9]+)?[eE]\+[0-9]+")
_JOINED = re.compile(r"[0-9]+[-:>/=<]+[0-9]+")
_FROM, _TO = "(?:from|source|src|start|tail|parent|origin)", "(?:to|target|dst|dest|destination|end|head|child)"
_LIKE_COLUMNS = re.compile(rf"[^,]*\b{_FROM}\b[^,]*,.*\b{_TO}\b|[^,]*\b{_TO}\b[^,]*,.*\b{_FROM}\b")
_COLUMNS = re.compile(
    rf"{_FROM}[_ ]?(\w*),{_TO}[_ ]?\1"
    r"|(node|vertex|state|position)[_ ]?1,\2[_ ]?2|(?:node|vertex|state|position),(?:next|option|move|successor)"
    r"|起点,终点|从,到|u,v|n,m"
)


class _Quoted(str):
    """A name that was written in quotes."""


class Row(NamedTuple):
    """The `names` on a line, as they stand from left to right.

    `mark` is what stands between two of them, which is nothing for spaces, and `end` is a separator after the last.
    """

    names: list[str]
    mark: str = ""
    end: str = ""


def vertex_name(word: str) -> int | str:
    """A natural number in its plain spelling is that number. Anything else is a word."""
    plain = word.isascii() and word.isdigit() and len(word) <= NUMBER_DIGITS and (word[0] != "0" or word == "0")
    return int(word) if plain else str(word)


def fields(line: str) -> list[str]:
    """The names on a line.

    >>> fields('a -> "New York"  # far'), fields("(1, 2),"), fields("// nothing")
    (['a', 'New York'], ['1', '2'], [])
    """
    return read_row(line).names


def plain_edge(line: str) -> tuple[list[str], str, str] | None:
    """What `checked_row` gives for the commonest lines, in a fraction of its time. None for any other line."""
    if line[:1] in "([" or line[-1:] == "}":
        line = _unbracketed(line)
    if (match := _PLAIN_EDGE.fullmatch(line if line.isascii() else composed(line))) is None:
        return None
    left, mark, right, end = match.groups("")
    if '"' in line:
        left, right = (_Quoted(name[1:-1]) if name[0] == '"' else name for name in (left, right))
    return [left, right], mark, end


def _unbracketed(line: str) -> str:
    bracketed = _BRACKETED.fullmatch(line)
    return bracketed[bracketed.lastindex or 0].strip() if bracketed else line


def read_row(line: str) -> Row:
    """Spaces separate names only where nothing else does.

    >>> read_row("New York <-- Boston"), read_row("New York,")
    (Row(names=['New York', 'Boston'], mark='<-', end=''), Row(names=['New', 'York'], mark='', end=','))
    """
    last_tab, line = "\t" if line.endswith("\t") else "", composed(line.strip())
    if line.isalnum():
        return Row([line], "", last_tab)
    if _COMMENT.match(line):
        return Row([])
    arrow, line = with_plain_arrows(_unbracketed(line))
    words, gaps, end = _words(line)
    mark = next((gap for gap in gaps if gap.strip()), "\t" if "\t" in gaps else "")
    if not mark:
        return Row(words, "", end or last_tab)
    names = words[:1]
    for gap, word in zip(gaps, words[1:], strict=True):
        if gap.strip() or gap == mark or isinstance(word, _Quoted) or isinstance(names[-1], _Quoted):
            names.append(word)
        else:
            names[-1] += " " + word
    return Row(names, arrow if mark == FORWARD else mark, end or last_tab)


def _words(line: str) -> tuple[list[str], list[str], str]:
    """The words of a line; the mark, tab or space between each and the next; and a mark after the last."""
    words: list[str] = []
    gaps: list[str] = []
    marks: list[str] = []
    word_end = -1
    for piece in _PIECE.finditer(line):
        blanks, quoted, bare, mark, comment, stray = piece.groups()
        if mark:
            marks.append(mark)
            continue
        if stray == '"' and (blanks or piece.start() != word_end):
            raise InputError(phrase("the quotes around a name are not closed on its line"))
        is_numbering = comment and words and not marks and _NUMBERING.match(comment) and _is_long_word(words[-1])
        if stray or is_numbering or (piece.start() == word_end and not blanks):
            raise InputError(phrase('a name with a bracket, a quote or # in it goes in "double quotes"'))
        if comment:
            break
        if quoted == "":
            continue
        if len(marks) > (1 if words else 0):
            raise InputError(phrase("a vertex is missing"))
        if bare and bare.endswith(":"):
            raise InputError(phrase("an edge is written without a colon, as `from to`"))
        if words:
            gaps.append(marks[0] if marks else "\t" if "\t" in blanks else " ")
        words.append(bare or _Quoted(quoted.replace('""', '"')))
        marks, word_end = [], piece.end()
    if FORWARD in marks:
        raise InputError(phrase("a vertex is missing"))
    return words, gaps, marks[0] if marks else ""


def _is_long_word(word: str) -> bool:
    return is_bare(word) and not is_short(word)


def checked_row(line: str) -> Row:
    """`read_row`, but damaged numbers are refused."""
    if "#" in line and FAILED_CELL.search(line):
        raise InputError(phrase("a spreadsheet's error stands in place of a vertex"))
    row = read_row(line)
    for name in row.names:
        if "+" in name and is_bare(name) and _ROUNDED.fullmatch(name):
            raise InputError(
                phrase('{name} may have lost digits: write the number in full, or "{name}" for a word', name=name)
            )
    if len(row.names) == 1 and is_bare(row.names[0]) and _JOINED.fullmatch(row.names[0]):
        raise InputError(NO_EDGE)
    return row


def is_short(word: str) -> bool:
    """Whether `word` is a number, a letter or signs, which are more likely a vertex than a part of a name."""
    return _SHORT.fullmatch(word) is not None


def is_edge(line: str) -> bool:
    try:
        return len(fields(line)) == 2
    except InputError:
        return False


def is_bare(name: str) -> bool:
    """Whether `name` stood without quotes, and could stand so at the start of a line."""
    return type(name) is str and not _COMMENT.match(name)


def respelt_number(word: str) -> int | None:
    """The number that `word` would be to a person.

    >>> [respelt_number(word) for word in ("07", "7.0", "7,000", "7.5")]
    [7, 7, 7000, None]
    """
    if word[:1].isalpha():
        return None
    if _GROUPED.fullmatch(word):
        return int(re.sub("[^0-9]", "", word))
    return int(match[1]) if (match := _RESPELT.fullmatch(word)) else None


def is_placeholder(word: str) -> bool:
    """Whether `word` is what programs write for a missing value."""
    return word.lower() in ("nan", "inf", "infinity", "n/a", "na", "null", "-", "?")


def are_columns(names: list[str]) -> bool:
    """Whether these read like the names of the columns `from` and `to`."""
    return _COLUMNS.fullmatch(",".join(names).lower()) is not None


def may_be_columns(names: list[str]) -> bool:
    """Whether these are phrases about `from` and `to`, such as `Origin city,Destination`."""
    text = ",".join(names).lower()[:100]
    return len(names) == 2 and " " in text and _LIKE_COLUMNS.match(text) is not None
