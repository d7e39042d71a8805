"""The input format of a contest problem, as users type it after `--input`.

    a b                       cases to the end of the input
    T: n m                    the number of cases comes first
    once: a b                 exactly one case
    n m until 0 0             cases up to an end marker
    T: k; h[k]                a count, and then a list of that many numbers
    h[3] _ m                  a list of three, and a number to ignore
    T=1..100: n=1..1e9 m=1..n limits, which include both ends; `k h[k]=1..1000` limits each item
    T: s                      a word, if the game calls its word `s`; `s=1..100` limits its length
    T: n; s[n]                a word of n letters, with no space in it
    k; (a b)[k]               a group, which is repeated k times
    (k h[k])[until 0]         a group that is repeated up to an end marker

Any white space separates the numbers of an input. `;` only says where a generated input starts a new line.
`schema_reader.read_cases` reads an input, and `binding.bind` says what its fields are to a game.

>>> schema = parse_schema("T: k m; h[k]=1..1e9")
>>> schema.repeat, schema.fields[2].count, schema.fields[2].high
('count', 'k', 1000000000)
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from nimber.formats.numbers import read_number
from nimber.formats.text import clipped, plain, unquoted
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import joined, phrase

Case = dict[str, Any]
"""The value of each field: an integer, a list of integers, a word, or for a group a list of cases."""


class Field(NamedTuple):
    """One number, or with `count` a list. A string in `count`, `low` or `high` names an earlier number.

    Names are distinct: each bare `_` is given a number. A group has `fields`, and a `count` or an `end`.
    Its `role` is given where the format says whether its rounds are positions or the parts of one.
    A word has `letters`, which only the game knows: `Binding.marked` puts them in.
    """

    name: str
    count: int | str | None = None  # type: ignore[assignment]
    low: int | str | None = None
    high: int | str | None = None
    new_line: bool = False
    fields: tuple[Field, ...] = ()
    end: tuple[int, ...] = ()
    letters: str | None = None
    role: str | None = None


class Schema(NamedTuple):
    """The `fields` of one case, and how cases `repeat`.

    "count": the field `tests` comes first. "marker": the input stops, or a case that starts with the numbers
    `end` stops it. "eof": cases run to the end of the input. "once": there is one case.
    """

    fields: tuple[Field, ...]
    repeat: Literal["eof", "count", "marker", "once"] = "eof"
    tests: Field | None = None
    end: tuple[int, ...] = ()


_NAME = r"[^\W\d]\w*"
_BOUND = r"(?:[\w^*+-]|\.(?!\.))+"
_LIMITS = rf"(?:\s*=\s*(?P<low>{_BOUND})\s*\.\.\s*(?P<high>{_BOUND}))?"
_FIELD = re.compile(rf"(?P<name>{_NAME})(?:\s*\[\s*(?P<count>{_BOUND})\s*\])?{_LIMITS}(?=[\s,;)]|$)")
_GROUP_END = re.compile(rf"\)\s*\[\s*(?:(?P<role>each|sum)\s+)?(?:until\s(?P<end>[^\]]+)|(?P<count>{_BOUND})\s*)\]")
_EXAMPLES = phrase('write it like "a b", "T: n m", "n m until 0 0" or "T: k; h[k]=1..1e9"')
_DEEPEST = 4
_LONGEST = 2000


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._names: set[str] = set()

    def fields(self, numbers: frozenset[str] = frozenset(), depth: int = 0) -> tuple[Field, ...]:
        """The fields up to a closing bracket or the end. `numbers` names the single numbers before them."""
        found: list[Field] = []
        while True:
            ahead = self._text[self._at :]
            gap = ahead[: len(ahead) - len(ahead.lstrip(" \t\n,;"))]
            self._at += len(gap)
            if found and (self._text.startswith(")", self._at) if depth else gap == ahead):
                return tuple(found)
            field = self._field(numbers, depth)._replace(new_line=";" in gap or "\n" in gap)
            if field.count is None and not field.fields:
                numbers |= {field.name}
            found.append(field)

    def _field(self, numbers: frozenset[str], depth: int) -> Field:
        if self._text.startswith("(", self._at) and depth < _DEEPEST:
            self._at += 1
            inner = self.fields(numbers, depth + 1)
            match = self._take(_GROUP_END)
            name = self._claim(inner[-1].name + "_groups")
            count, end = _count(match["count"], numbers), _marker(match["end"], inner)
            return Field(name, count, fields=inner, end=end, role=match["role"])
        match = self._take(_FIELD)
        low, high = (_amount(match[end], numbers) for end in ("low", "high"))
        if isinstance(low, int) and isinstance(high, int) and low > high:
            raise InputError(phrase("no number is within the limits of {field}", field=clipped(match[0])))
        return Field(self._claim(match["name"]), _count(match["count"], numbers), low, high)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := pattern.match(self._text, self._at)):
            ahead = self._text[self._at :].strip()
            fault = phrase("cannot read {text!r}", text=clipped(ahead, 40)) if ahead else phrase("a field is missing")
            raise InputError(joined(": ", (fault, _EXAMPLES)))
        self._at = match.end()
        return match

    def _claim(self, name: str) -> str:
        if name == "_":
            name = f"_{len(self._names) + 1}"
            while name in self._names or name in self._text:
                name += "_"
        if name in self._names:
            raise InputError(phrase("two fields are named {name}", name=name))
        self._names.add(name)
        return name


def _amount(word: str | None, numbers: frozenset[str]) -> int | str | None:
    if word is None or word in numbers:
        return word
    if re.match(_NAME, word):
        raise InputError(
            phrase("{word} is neither a number nor the name of an earlier number of the case", word=clipped(word, 40))
        )
    return read_number(word)


def _count(word: str | None, numbers: frozenset[str]) -> int | str | None:
    if isinstance(count := _amount(word, numbers), int) and count < 1:
        raise InputError(phrase("a list cannot have the fixed length {word}", word=word))
    return count


def _marker(text: str | None, fields: Sequence[Field]) -> tuple[int, ...]:
    if text is None:
        return ()
    end = tuple(map(read_number, text.replace(",", " ").split()))
    if not end:
        raise InputError(phrase('"until" needs the end marker, as in "n m until 0 0"'))
    shortest = sum(1 if field.count is None else field.count for field in fields if not isinstance(field.count, str))
    if len(end) > shortest:
        raise InputError(
            phrase(
                "the end marker has {count} numbers, but a case may have only {shortest}",
                count=len(end),
                shortest=shortest,
            )
        )
    return end


def parse_schema(text: str) -> Schema:
    """The schema that `text` describes, in the language above."""
    if len(text) > _LONGEST:
        raise LimitError(phrase("an input format passes the limit of {limit:,} characters", limit=_LONGEST))
    head, colon, body = unquoted(plain(text)).strip().rpartition(":")
    body, *marker = re.split(r"\buntil\b(?![^\[]*\])", body, maxsplit=1, flags=re.IGNORECASE)
    fields = _Parser(body).fields()
    if not colon:
        return Schema(fields, "marker", end=_marker(marker[0], fields)) if marker else Schema(fields)
    if marker:
        raise InputError(
            phrase('"{head}:" and "until" both say where the input ends: keep one', head=clipped(head, 40))
        )
    if head.strip().lower() == "once":
        return Schema(fields, "once")
    tests, *others = _Parser(head).fields()
    if others or tests.count is not None or tests.fields:
        raise InputError(
            phrase(
                'only the number of cases, or "once", stands before the colon. One header for many positions is '
                'written like "m q; (n)[q]"'
            )
        )
    return Schema(fields, "count", tests)


def every_field(fields: Sequence[Field]) -> Iterator[Field]:
    """With those inside groups, in the order of the input."""
    for field in fields:
        yield field
        yield from every_field(field.fields)
