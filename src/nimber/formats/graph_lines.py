"""One line of a graph file: the names on it, and what those names may really be."""

from __future__ import annotations

import re

from nimber.formats.graph import NUMBER_DIGITS
from nimber.formats.text import FAILED_CELL
from nimber.model.errors import InputError

_NAME = r"""(?:(?!->)[^\s,;|"#()\[\]{}])+"""
_PIECE = re.compile(rf"""\s*(?:"((?:[^"]|"")*)"|({_NAME})|([,;|]|->)|(#.*)|(\S))""")
_SIMPLE = re.compile(r"([\w.+@-]+)(?:[ \t]*[,;][ \t]*|[ \t]+)([\w.+@-]+)")
_COMMENT = re.compile(r"#|//|%|```|sep=.$")
_BRACKETED = re.compile(r"(?:\((.*)\)|\[(.*)\]|(.*\s)\{\})[\s,;]*(?:#.*)?")
_RESPELT = re.compile(r"[+']?0*([0-9]{1,16})(?:\.0*)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[.,'_][0-9]{3}){1,5}")
_ROUNDED = re.compile(r"[0-9](?:\.[0-9]+)?[eE]\+[0-9]+")
_JOINED = re.compile(r"[0-9]+[-:>/=<]+[0-9]+")
_COLUMNS = re.compile(
    r"(?:from|source|src|start|tail|parent|origin)[_ ]?(\w*),(?:to|target|dst|dest|destination|end|head|child)[_ ]?\1"
    r"|(node|vertex|state|position)[_ ]?1,\2[_ ]?2|(?:node|vertex|state|position),(?:next|option|move|successor)"
    r"|起点,终点|从,到|u,v|n,m"
)


class _Quoted(str):
    """A name that was written in quotes."""


def vertex_name(word: str) -> int | str:
    """A natural number in its plain spelling is that number. Anything else is a word."""
    plain = word.isascii() and word.isdigit() and len(word) <= NUMBER_DIGITS and (word[0] != "0" or word == "0")
    return int(word) if plain else str(word)


def fields(line: str) -> list[str]:
    """The names on a line, which is stripped.

    >>> fields('a -> "New York"  # far'), fields("(1, 2),"), fields("// nothing")
    (['a', 'New York'], ['1', '2'], [])
    """
    if simple := _SIMPLE.fullmatch(line):
        return list(simple.groups())
    if _COMMENT.match(line):
        return []
    if bracketed := _BRACKETED.fullmatch(line):
        line = bracketed[bracketed.lastindex or 0].strip()
    names: list[str] = []
    marks: list[str] = []
    name_end = -1
    for piece in _PIECE.finditer(line):
        quoted, bare, mark, comment, stray = piece.groups()
        if mark:
            marks.append(mark)
            continue
        if stray or (piece.start() == name_end and not piece[0][0].isspace()):
            raise InputError('a name with a bracket, a quote or # in it goes in "double quotes"')
        if comment:
            break
        if quoted == "":
            continue
        if len(marks) > (1 if names else 0):
            raise InputError("a vertex is missing")
        if bare and bare.endswith(":"):
            raise InputError("an edge is written without a colon, as `from to`")
        names.append(bare or _Quoted(quoted.replace('""', '"')))
        marks, name_end = [], piece.end()
    if "->" in marks:
        raise InputError("a vertex is missing")
    return names


def edge_or_vertex(line: str) -> list[str]:
    """The two names of an edge, the name of a lone vertex, or none. Damaged numbers are refused."""
    if FAILED_CELL.search(line):
        raise InputError("a spreadsheet's error stands in place of a vertex")
    names = fields(line)
    if len(names) > 2:
        raise InputError(
            f"a line is an edge `from to` or one vertex, and this has {len(names)} names; "
            'a name with a space goes in "double quotes", and a remark after #'
        )
    for name in names:
        if is_bare(name) and _ROUNDED.fullmatch(name):
            raise InputError(f'{name} may have lost digits: write the number in full, or "{name}" for a word')
    if len(names) == 1 and is_bare(names[0]) and _JOINED.fullmatch(names[0]):
        raise InputError('write an edge as `from to`, or put the name of one vertex in "double quotes"')
    return names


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
    if _GROUPED.fullmatch(word):
        return int(re.sub("[^0-9]", "", word))
    return int(match[1]) if (match := _RESPELT.fullmatch(word)) else None


def is_placeholder(word: str) -> bool:
    """Whether `word` is what programs write for a missing value."""
    return word.lower() in ("nan", "inf", "infinity", "n/a", "na", "null", "-", "?")


def are_columns(names: list[str]) -> bool:
    """Whether these read like the names of the columns `from` and `to`."""
    return _COLUMNS.fullmatch(",".join(names).lower()) is not None
