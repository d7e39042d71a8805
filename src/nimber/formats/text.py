"""The one reader that all text input passes through: encodings, line ends and what keyboards type."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from io import BufferedIOBase

from nimber.model.errors import InputError, LimitError

_BLOCK = 1 << 16
_LONGEST_LINE = 1 << 28
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# NFKC will not do: it misses several of these, and turns 10⁹ into 109.
_PLAIN: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u3000\u00a0\u2002\u2003\u2009\u202f"), " "),
    **dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"), ""),
    **dict.fromkeys(map(ord, "−–—"), "-"),
    **dict.fromkeys(map(ord, "×·⋅∗"), "*"),
    **dict.fromkeys(map(ord, "→⟶↦"), "->"),
    **{ord(typed): meant for typed, meant in zip("、。【】〔〕", ",.[]()", strict=True)},
    ord("≤"): "<=",
    ord("⩽"): "<=",
    ord("≥"): ">=",
    ord("⩾"): ">=",
    ord("≠"): "!=",
    ord("…"): "..",
    ord("∈"): " in ",
}


def plain(text: str) -> str:
    """`text` as it would be typed in ASCII, where it has such a form, with LF for every line end.

    >>> plain("ｎ → ｎ−１，10⁹")
    'n -> n-1,10**9'
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    text = re.sub(f"[{_RAISED}]+", lambda m: "**" + "".join(str(_RAISED.index(c)) for c in m[0]), text)
    return text.translate(_PLAIN)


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
    return InputError(f"{name} is not text in UTF-8, UTF-16 or GB18030: save it as UTF-8")


def read_blocks(stream: BufferedIOBase, name: str) -> Iterator[str]:
    """The text of `stream` through `plain`, as it arrives, in blocks of whole lines."""
    data = stream.read1(_BLOCK)
    if len(data) == 1 and data != b"\n":
        data += stream.read1(_BLOCK)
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
            raise LimitError(f"{name} has a line longer than {_LONGEST_LINE >> 20} MB")
        data = stream.read1(_BLOCK)


def without_comment(line: str) -> str:
    return line.partition("#")[0].strip()
