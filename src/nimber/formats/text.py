"""The one reader that all text input passes through: encodings, line ends and what keyboards type."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedIOBase
from itertools import islice
from select import select
from typing import Literal, TypeVar

from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import phrase

T = TypeVar("T")

_BLOCK = 1 << 16
_WAIT = 0.1
_LONGEST_LINE = 1 << 28
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱʲᵏᵐⁿ", "0123456789+-ijkmn", strict=True))
# NFKC will not do: it misses several of these, and turns 10⁹ into 109.
_PLAIN: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u3000\u2000\u2001\u2002\u2003\u2004\u2005\u2008\u205f"), " "),
    **dict.fromkeys(map(ord, "\u2006\u2007\u2009\u200a\u202f"), "\u00a0"),
    **dict.fromkeys(map(ord, "\x1a\u00ad\ufeff\u200b\u200e\u200f\u202a\u202c\u2060"), ""),
    **dict.fromkeys(map(ord, "\v\f\x1c\x1d\x1e\x85\u2028\u2029"), "\n"),
    **dict.fromkeys(map(ord, "−–—‐‑‒﹣"), "-"),
    **dict.fromkeys(map(ord, "×·⋅∗✕✖"), "*"),
    **dict.fromkeys(map(ord, "→⟶↦⇒➔➝"), "->"),
    **dict.fromkeys(map(ord, "‘’‚"), "'"),
    **dict.fromkeys(map(ord, "“”„«»「」"), '"'),
    **dict.fromkeys(map(ord, "≤⩽≦"), "<="),
    **dict.fromkeys(map(ord, "≥⩾≧"), ">="),
    **{ord(typed): meant for typed, meant in zip("、。【】〔〕ˆ÷ℎ", ",.[]()^/h", strict=True)},
    ord("≠"): "!=",
    ord("…"): "..",
    ord("∈"): " in ",
    ord("∉"): " not in ",
}
_CONTROLS = [chr(code) for code in _PLAIN if code < 128]
_THOUSANDS_OR_SPACE = r"(?<![0-9])([1-9][0-9]{0,2}(?:\xa0[0-9]{3})+)(?![0-9])|\xa0"
_QUOTED_CELL = re.compile(r"""(?<![^\s,;|(\[])(?:"(?:[^"]|"")*+"|'[^',;|\t]*+')(?![^\s,;|)\]=])""")

FAILED_CELL = re.compile(r'(?:^|[,;\t])[ "]*#(?:N/A|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL)!)[ "]*(?:$|[,;\t])')
"""What a spreadsheet writes for an error, and a reader would take for a comment."""


def plain(text: str) -> str:
    """`text` as it would be typed in ASCII, where it has such a form, with LF for every line end.

    A no-break space stays where it may stand between the thousands of a number.

    >>> plain("ｎ → ｎ−１，10⁹，٨，2ᵏ⁻¹")
    'n -> n-1,10**9,8,2**(k-1)'
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() and not any(control in text for control in _CONTROLS):
        return text
    if (text := text.translate(_PLAIN)).isascii():
        return text
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    text = re.sub("[\U0001d400-\U0001d6a3]", lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    text = re.sub(_THOUSANDS_OR_SPACE, lambda match: match[1] or " ", text)
    return re.sub(f"([{''.join(_RAISED)}]+)([0-9_]?)", _exponent, text)


def _exponent(match: re.Match[str]) -> str:
    if match[2]:  # 10²3 is not 10**23.
        return match[0]
    lowered = "".join(map(_RAISED.__getitem__, match[1]))
    return f"**{lowered}" if lowered.isdigit() else f"**({lowered})"


def composed(name: T) -> T | str:
    """What all spellings of a name share: é is one character, or e and an accent. Only text has spellings.

    >>> composed("cafe\\u0301") == "caf\\u00e9", composed(7)
    (True, 7)
    """
    return unicodedata.normalize("NFC", name) if isinstance(name, str) else name


def unquoted(text: str) -> str:
    """`text` less the quotes around it, which cmd.exe and a paste from a page leave in place.

    >>> unquoted("'{1,3,4}' "), unquoted("grundy's")
    ('{1,3,4}', "grundy's")
    """
    inner = text.strip()
    for quote in "\"'`":
        if len(inner) > 1 and inner[0] == inner[-1] == quote and quote not in inner[1:-1]:
            text = inner = inner[1:-1].strip()
    return text


def clipped(text: str, most: int = 60) -> str:
    """`text` for a message, with a visible cut if it is long."""
    return text if len(text) <= most else text[:most] + "..."


def first_few(words: Iterable[str], most: int, separator: str = " ") -> str:
    """A list for a message, with a visible cut if it is long.

    >>> first_few("abc", 2, " + ")
    'a + b + ...'
    """
    shown = list(islice(words, most + 1))
    return separator.join(shown if len(shown) <= most else [*shown[:most], "..."])


def at_line(number: int, fault: object) -> str:
    return phrase("line {number}: {error}", number=number, error=fault)


def screen_width(text: str) -> int:
    """The columns that `text` takes in a terminal, where a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def padded(text: str, width: int) -> str:
    """
    >>> padded("顶点", 6), padded("move", 6)
    ('顶点  ', 'move  ')
    """
    return text + " " * (width - screen_width(text))


def counted(count: int, noun: Literal["case", "cell", "column", "letter", "move", "number", "row"]) -> str:
    match noun:
        case "case":
            return phrase("1 case") if count == 1 else phrase("{count} cases", count=count)
        case "cell":
            return phrase("1 cell") if count == 1 else phrase("{count} cells", count=count)
        case "column":
            return phrase("1 column") if count == 1 else phrase("{count} columns", count=count)
        case "letter":
            return phrase("1 letter") if count == 1 else phrase("{count} letters", count=count)
        case "move":
            return phrase("1 move") if count == 1 else phrase("{count} moves", count=count)
        case "number":
            return phrase("1 number") if count == 1 else phrase("{count} numbers", count=count)
        case "row":
            return phrase("1 row") if count == 1 else phrase("{count} rows", count=count)


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" in start[:200]:
        return "utf-16-le" if start[1:200:2].count(0) >= start[:200:2].count(0) else "utf-16-be"
    return None


def decode(data: bytes, name: str) -> str:
    """Read UTF-8, UTF-16, UTF-32 or GB18030."""
    wide = _wide_encoding(data)
    for encoding in (wide,) if wide else ("utf-8-sig", "gb18030"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise _not_text(name)


def _not_text(name: str) -> InputError:
    return InputError(phrase("{name} is not text in UTF-8, UTF-16 or GB18030: save it as UTF-8", name=name))


def _arriving(stream: BufferedIOBase) -> bytes:
    """The next bytes. A Ctrl-C that lands just before a read does not end it, so the wait is made of short ones."""
    with suppress(OSError, ValueError):  # Not every stream can be waited for, and on Windows no file can.
        while not select([stream], [], [], _WAIT)[0]:
            pass
    return stream.read1(_BLOCK)


def read_blocks(stream: BufferedIOBase, name: str) -> Iterator[str]:
    """The text of `stream` through `plain`, as it arrives, in blocks of whole lines."""
    data = _arriving(stream)
    if len(data) == 1 and data != b"\n":
        data += _arriving(stream)
    wide = _wide_encoding(data)
    decoder = codecs.getincrementaldecoder(wide)() if wide else None
    pending = bytearray()
    while True:
        try:
            fresh = decoder.decode(data, final=not data).encode() if decoder else data
        except UnicodeError:
            raise _not_text(name) from None
        last_break = max(fresh.rfind(b"\n"), fresh.rfind(b"\r", 0, -1))  # A final CR may be half of CRLF.
        pending += fresh
        cut = len(pending) - len(fresh) + last_break + 1 if data else len(pending)
        if pending and (last_break >= 0 or not data):
            yield plain(decode(bytes(pending[:cut]), name)).removesuffix("\n") + "\n"
            del pending[:cut]
        if not data:
            return
        if len(pending) > _LONGEST_LINE:
            raise LimitError(phrase("{name} has a line longer than {size} MB", name=name, size=_LONGEST_LINE >> 20))
        data = _arriving(stream)


def outside_quotes(line: str) -> str:
    """`line` with a letter in place of each character of a quoted cell, so that its own marks can be found."""
    return _QUOTED_CELL.sub(lambda cell: "x" * len(cell[0]), line) if '"' in line or "'" in line else line


def without_comment(line: str) -> str:
    """A comment runs from `#`, or is a line that starts with `//`. So is the fence of a Markdown block.

    >>> without_comment('8,"x #1",3  # a "5" here')
    '8,"x #1",3'
    """
    start = outside_quotes(line).find("#") if "#" in line else -1
    text = (line if start < 0 else line[:start]).strip()
    return "" if text.startswith("//") or re.fullmatch(r"```[\w+-]*", text) else text


def rule_line(line: str) -> str:
    """A line of a rule less its comment, or nothing if it is all comment. A `#` in quotes is a letter.

    >>> rule_line('  s[i] == "#"  # a wall'), rule_line("// Kayles' rule")
    ('  s[i] == "#"  ', '')
    """
    if not without_comment(line):
        return ""
    marks = re.finditer(r""""[^"\s]*"|'[^'\s]*'|#""", line)
    return line[: next((mark.start() for mark in marks if mark[0] == "#"), None)]
