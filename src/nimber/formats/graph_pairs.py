"""The quick way through a graph file: a block of lines that each hold two plain numbers, read with NumPy."""

from __future__ import annotations

import re

import numpy as np

from nimber.formats.graph import NUMBER_DIGITS, Array

_WORD = 8
_MARGIN = b"\n" * NUMBER_DIGITS
_BETWEEN = np.zeros(256, np.bool_)
_BETWEEN[list(b" \t,;")] = True
_LEAST = np.array([0, 0, *(10**digits for digits in range(1, NUMBER_DIGITS))], np.uint64)
_DIGITS = np.array([0x0F0F0F0F0F0F0F0F >> 8 * (_WORD - size) << 8 * (_WORD - size) for size in range(9)], np.uint64)
_SPACED = re.compile(r"[ \t]*[0-9]+(?:[ \t]*(?:[,;]|->)[ \t]*|[ \t]+)[0-9]+[ \t]*\n")


def number_pairs(text: str) -> Array | None:
    """The numbers of `text`, two for each line. None unless every line is a pair, with no leading zero.

    >>> number_pairs("1 2\\n30,1234567890123\\n").tolist(), number_pairs("1 2\\n3\\n")
    ([1, 2, 30, 1234567890123], None)
    """
    if not text.isascii() or not _SPACED.match(text):
        return None
    data = text.encode()
    pairs = _pairs(data)
    return _pairs(_squeezed(data)) if pairs is None else pairs


def _squeezed(data: bytes) -> bytes:
    """`data` less the blanks that are not all that stands between two numbers."""
    chars = np.frombuffer(b"\n" + data.replace(b"->", b","), np.uint8)
    blank = (chars == ord(" ")) | (chars == ord("\t"))
    digit = chars - ord("0") < 10
    chars = chars[1:][~blank[1:] | digit[:-1]]
    spare = ((chars[:-1] == ord(" ")) | (chars[:-1] == ord("\t"))) & (chars[1:] - ord("0") >= 10)
    return bytes(chars[np.append(~spare, True)].data)


def _pairs(data: bytes) -> Array | None:
    data = _MARGIN + data
    chars = np.frombuffer(data, np.uint8)[len(_MARGIN) :]
    ends = np.flatnonzero(chars - ord("0") >= 10)
    after = chars.take(ends)
    if len(ends) % 2 or (after[1::2] != ord("\n")).any() or not _BETWEEN.take(after[0::2]).all():
        return None
    sizes = np.empty_like(ends)
    sizes[0] = ends[0] + 1
    np.subtract(ends[1:], ends[:-1], out=sizes[1:])
    sizes -= 1
    if sizes.min() < 1 or (longest := sizes.max()) > NUMBER_DIGITS:
        return None
    values = _eight_digits(data, 0, ends, sizes)
    if longest > _WORD:
        values += _eight_digits(data, _WORD, ends, sizes - _WORD) * 10**_WORD
    if (values < _LEAST.take(sizes)).any():
        return None
    return values.view(np.int64)


def _eight_digits(data: bytes, skip: int, ends: Array, sizes: Array) -> Array:
    """Up to eight digits that stop `skip` bytes before each end, as one word, combined by twos, fours and eights."""
    windows = np.ndarray(len(data) - len(_MARGIN), "<u8", data, len(_MARGIN) - _WORD - skip, (1,))
    words: Array = windows[ends]
    words &= _DIGITS.take(sizes, mode="clip")
    for bits, scale, keep in ((8, 10, 0x00FF00FF00FF00FF), (16, 100, 0x0000FFFF0000FFFF), (32, 10_000, 0)):
        words *= (scale << bits) + 1
        words >>= bits
        if keep:
            words &= keep
    return words
