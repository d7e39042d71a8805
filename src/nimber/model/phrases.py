"""Errors, notes and reasons: English text that remembers how it was put together, so that it can be translated.

The Chinese for each template is in `chinese/`, one file for each package.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from string import Formatter
from typing import TypeVar

Text = TypeVar("Text", bound=str | None)

_CHINESE_SEPARATORS = {", ": "、", "; ": "；", ": ": "：", ". ": "。", " or ": " 或 ", " and ": " 和 "}
_CHINESE = re.compile("[\u4e00-\u9fff（），；：。、]")
_SHORTENED_NUMBER = re.compile(r"(?<=\.\.\.[0-9]{12}) \(([0-9]+) digits\)")
"""What `arith.decimal.brief` adds, on a floor that knows no languages."""
_FORMATTER = Formatter()


class Phrase(str):
    """It is its English text wherever a `str` will do.

    It survives `str`, `+`, and being a value of `phrase` or of a `Message`; `told` gets it back from an error. An
    f-string, a method of `str` or a copy gives plain English. So does the public API, by `english`.
    """

    def chinese(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (self[:],)

    def __add__(self, other: str, /) -> str:
        return joined("", (self, other)) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str, /) -> str:
        return joined("", (other, self)) if isinstance(other, str) else NotImplemented


class PhrasedError(Exception):
    """As a `str` it is plain English, which callers may keep and add to at no cost."""

    def _message(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return english(self._message())


def told(error: BaseException) -> str:
    """The message of any error, still translatable."""
    return error._message() if isinstance(error, PhrasedError) else str(error)


def english(text: Text) -> Text:
    """An exact `str`, or None."""
    return None if text is None else text[:]  # type: ignore[return-value]


class _Filled(Phrase):
    template: str
    blanks: Mapping[str, str]

    def chinese(self) -> str:
        if (template := chinese_templates().get(self.template)) is None:
            return self[:]
        return in_chinese(template, self.blanks)


def in_chinese(template: str, values: Mapping[str, object]) -> str:
    """A Chinese `template`, filled in with the translation of each value."""
    text = ""
    for literal, name, specification, conversion in _parsed(template):
        text = _followed_by(text, literal)
        if name is not None:
            text = _followed_by(text, translated(_text_of(values[name], specification, conversion), "zh"))
    return text


def _text_of(value: object, specification: str | None, conversion: str | None) -> str:
    value = _FORMATTER.convert_field(value, conversion)
    if isinstance(value, BaseException):
        return told(value)
    return format(value, specification) if specification else str(value)


def _followed_by(left: str, right: str) -> str:
    """A template sets a blank off by spaces, in case it is a name or a number. Chinese beside Chinese has none."""
    before, after = left.removesuffix(" "), right.removeprefix(" ")
    return before + after if _CHINESE.match(before[-1:]) and _CHINESE.match(after) else left + right


class _Joined(Phrase):
    separator: str
    pieces: tuple[str, ...]

    def chinese(self) -> str:
        separator = _CHINESE_SEPARATORS.get(self.separator, self.separator)
        return separator.join(translated(piece, "zh") for piece in self.pieces)


@lru_cache(maxsize=2048)
def _parsed(template: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(_FORMATTER.parse(template))


def _filled(text: str, template: str, blanks: Mapping[str, str]) -> Phrase:
    made = _Filled(text)
    made.template, made.blanks = template, blanks
    return made


def phrase(template: str, /, **values: object) -> str:
    """`template`, which is a literal, filled in as by `str.format`. Only the text of each value is kept.

    >>> said = phrase("line {number}: {error}", number=3, error=phrase("division by zero"))
    >>> said, translated(said, "zh")
    ('line 3: division by zero', '第 3 行：除数为 0')
    """
    pieces: list[str] = []
    blanks: dict[str, str] = {}
    for literal, name, specification, conversion in _parsed(template):
        pieces.append(literal)
        if name is not None:
            blanks[name] = _text_of(values[name], specification, conversion)
            pieces.append(blanks[name])
    return _filled("".join(pieces), template, blanks)


def foreign(text: str) -> str:
    """A message of Python or of the system. It is translated if `chinese/foreign.toml` has it."""
    return text if isinstance(text, Phrase) else _filled(text, text, {})


def joined(separator: str, pieces: Iterable[str]) -> str:
    """`separator.join(pieces)`, with each piece still translatable."""
    kept = tuple(pieces)
    made = _Joined(separator.join(kept))
    made.separator, made.pieces = separator, kept
    return made


def clauses(text: str) -> list[str]:
    """The pieces that were `joined` by semicolons. Any other phrase is one clause."""
    if isinstance(text, _Joined) and text.separator == "; ":
        return [clause for piece in text.pieces for clause in clauses(piece)]
    return [text] if isinstance(text, Phrase) else text.split("; ")


def translated(text: str, language: str) -> str:
    """Text that is no `Phrase`, such as a user's own, stays as it is."""
    if language != "zh":
        return text
    return _SHORTENED_NUMBER.sub(r"（\1 位）", text.chinese() if isinstance(text, Phrase) else text)


@cache
def chinese_templates() -> dict[str, str]:
    import tomllib
    from importlib.resources import files

    templates: dict[str, str] = {}
    for file in (files("nimber.model") / "chinese").iterdir():
        if file.name.endswith(".toml"):
            templates |= tomllib.loads(file.read_text(encoding="utf-8"))
    return templates
