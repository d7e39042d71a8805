r"""The input format of a contest problem, as users type it after `--input`, and the words of `--say`.

    a b                       cases to the end of the input
    T: n m                    the number of cases comes first
    once: a b                 exactly one case
    n m until 0 0             cases up to an end marker
    T: k; h[k]                a count, and then a list of that many numbers
    h[3] _ m                  a list of three, and a number to ignore
    T=1..100: n=1..1e9 m=1..n limits, which include both ends; `k h[k]=1..1000` limits each item
    T: s                      a word, if the game calls its word `s`; `s=1..100` limits its length
    T: n; s[n]                a word of n letters, with no space in it

Any white space separates the numbers of an input. `;` only says where a generated input starts a new line.
A field is named after a coordinate or a parameter of the game, in any order. A list is the parameter that it
is named after, or else the heaps: the parts of a sum, or the coordinates of a `*h` rule. A name that starts
with `_` is ignored.

Judges also repeat groups, as in `m; (k h[k])[m]` and `(k h[k])[until 0]`. `bind` refuses those, so whoever
reads cases for a game meets only numbers, flat lists and one word. `schema_reader.read_cases` reads an input.

>>> schema = parse_schema("T: k m; h[k]=1..1e9")
>>> schema.repeat, schema.fields[2].count, schema.fields[2].high
('count', 'k', 1000000000)
>>> binding = bind(schema, ("n",), parameters=("m",))
>>> binding.parts({"k": 2, "m": 3, "h": [4, 5]}), binding.params({"k": 2, "m": 3, "h": [4, 5]})
(((4,), (5,)), {'m': 3})
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from nimber.formats.numbers import read_number
from nimber.formats.text import clipped, plain, unquoted
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Parts, header_text

Case = dict[str, Any]
"""The value of each field: an integer, a list of integers, a word, or for a group a list of cases."""


class Field(NamedTuple):
    """One number, or with `count` a list. A string in `count`, `low` or `high` names an earlier number.

    Names are distinct: each bare `_` is given a number. A group has `fields`, and a `count` or an `end`.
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


class Schema(NamedTuple):
    """The `fields` of one case, and how cases `repeat`.

    "count": the field `tests` comes first. "marker": the input stops, or a case that starts with the numbers
    `end` stops it. "eof": cases run to the end of the input. "once": there is one case.
    """

    fields: tuple[Field, ...]
    repeat: Literal["eof", "count", "marker", "once"] = "eof"
    tests: Field | None = None
    end: tuple[int, ...] = ()


class Binding(NamedTuple):
    """Which fields of a case make the position, and which set parameters.

    The position is one part: the fields `coordinates`, followed by the items of the list `rest` if there is
    one. Or, if `heaps` names a list, it is a sum with one part for each item. With `letters`, the field `rest`
    is a word over them, and is one coordinate.
    """

    coordinates: tuple[str, ...]
    rest: str | None
    heaps: str | None
    parameters: tuple[str, ...]
    letters: str | None = None

    def marked(self, schema: Schema) -> Schema:
        """`schema`, in which the field of the word has its letters."""
        fields = (field._replace(letters=self.letters) if field.name == self.rest else field for field in schema.fields)
        return schema._replace(fields=tuple(fields))

    def parts(self, case: Case) -> Parts:
        if self.heaps is not None:
            return tuple(zip(case[self.heaps]))
        numbers = tuple(case[name] for name in self.coordinates)
        if self.rest is None:
            return (numbers,)
        return ((*numbers, *case[self.rest]),) if self.letters is None else ((*numbers, case[self.rest]),)

    def params(self, case: Case) -> dict[str, int | tuple[int, ...]]:
        return {name: tuple(case[name]) if isinstance(case[name], list) else case[name] for name in self.parameters}


_NAME = r"[^\W\d]\w*"
_BOUND = r"(?:[\w^*+-]|\.(?!\.))+"
_LIMITS = rf"(?:\s*=\s*(?P<low>{_BOUND})\s*\.\.\s*(?P<high>{_BOUND}))?"
_FIELD = re.compile(rf"(?P<name>{_NAME})(?:\s*\[\s*(?P<count>{_BOUND})\s*\])?{_LIMITS}(?=[\s,;)]|$)")
_GROUP_END = re.compile(rf"\)\s*\[\s*(?:until\s(?P<end>[^\]]+)|(?P<count>{_BOUND})\s*)\]")
_EXAMPLES = 'write it like "a b", "T: n m", "n m until 0 0" or "T: k; h[k]=1..1e9"'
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
            return Field(name, _count(match["count"], numbers), fields=inner, end=_marker(match["end"], inner))
        match = self._take(_FIELD)
        low, high = (_amount(match[end], numbers) for end in ("low", "high"))
        if isinstance(low, int) and isinstance(high, int) and low > high:
            raise InputError(f"no number is within the limits of {clipped(match[0])}")
        return Field(self._claim(match["name"]), _count(match["count"], numbers), low, high)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := pattern.match(self._text, self._at)):
            ahead = self._text[self._at :].strip()
            raise InputError(f"{f'cannot read {clipped(ahead, 40)!r}' if ahead else 'a field is missing'}: {_EXAMPLES}")
        self._at = match.end()
        return match

    def _claim(self, name: str) -> str:
        if name == "_":
            name = f"_{len(self._names) + 1}"
            while name in self._names or name in self._text:
                name += "_"
        if name in self._names:
            raise InputError(f"two fields are named {name}")
        self._names.add(name)
        return name


def _amount(word: str | None, numbers: frozenset[str]) -> int | str | None:
    if word is None or word in numbers:
        return word
    if re.match(_NAME, word):
        raise InputError(f"{clipped(word, 40)} is neither a number nor the name of an earlier number of the case")
    return read_number(word)


def _count(word: str | None, numbers: frozenset[str]) -> int | str | None:
    if isinstance(count := _amount(word, numbers), int) and count < 1:
        raise InputError(f"a list cannot have the fixed length {word}")
    return count


def _marker(text: str | None, fields: Sequence[Field]) -> tuple[int, ...]:
    if text is None:
        return ()
    end = tuple(map(read_number, text.replace(",", " ").split()))
    if not end:
        raise InputError('"until" needs the end marker, as in "n m until 0 0"')
    shortest = sum(1 if field.count is None else field.count for field in fields if not isinstance(field.count, str))
    if len(end) > shortest:
        raise InputError(f"the end marker has {len(end)} numbers, but a case may have only {shortest}")
    return end


def parse_schema(text: str) -> Schema:
    """The schema that `text` describes, in the language above."""
    if len(text) > _LONGEST:
        raise LimitError(f"an input format passes the limit of {_LONGEST:,} characters")
    head, colon, body = unquoted(plain(text)).strip().rpartition(":")
    body, *marker = re.split(r"(?<!\[)\buntil\b", body, maxsplit=1, flags=re.IGNORECASE)
    fields = _Parser(body).fields()
    if not colon:
        return Schema(fields, "marker", end=_marker(marker[0], fields)) if marker else Schema(fields)
    if marker:
        raise InputError(f'"{clipped(head, 40)}:" and "until" both say where the input ends: keep one')
    if head.strip().lower() == "once":
        return Schema(fields, "once")
    tests, *others = _Parser(head).fields()
    if others or tests.count is not None or tests.fields:
        raise InputError(f'only the number of cases, or "once", stands before the colon: {_EXAMPLES}')
    return Schema(fields, "count", tests)


def spoken(outcome: str, words: tuple[str, str] | None) -> str:
    """The word for a win or a loss. A draw stays D."""
    if words is None or outcome == "D":
        return outcome
    return words[0] if outcome == "N" else words[1]


def parse_say(text: str) -> tuple[str, str]:
    """The words for when the player to move wins, and for when they lose. They are kept as typed.

    >>> parse_say("First win, Second win"), parse_say("Yes, sir|No")
    (('First win', 'Second win'), ('Yes, sir', 'No'))
    """
    if text.startswith("'"):
        text = unquoted(text)
    separator = next((mark for mark in "|,，" if mark in text), ",")
    words = [word.strip() for word in text.split(separator)]
    if len(words) != 2 or not all(word and word.isprintable() for word in words):
        raise InputError(
            f"{clipped(text)!r} is not two answers: write the one for a win and then the one for a loss, "
            "like First,Second (or with | between them, if they contain commas)"
        )
    if words[0] == words[1]:
        raise InputError(f"the answers for a win and for a loss are both {clipped(words[0])!r}")
    return words[0], words[1]


def bind(
    schema: Schema,
    names: Sequence[str],
    rest: str | None = None,
    parameters: Sequence[str] = (),
    *,
    fewest: int | None = None,
    letters: str | None = None,
) -> Binding:
    """How a case gives a position of a game with the coordinates `names` (then `*rest`) and `parameters`.

    If the game has an opening that needs only its first coordinates, `fewest` says how many. With `letters`, `rest`
    is a word. Whether each parameter ends up with exactly one value is for the caller to check.
    """
    if any(field.fields for field in schema.fields):
        raise InputError("--input takes numbers and lists, not groups in brackets")
    counts = {field.count for field in schema.fields}
    bounds = {bound for field in schema.fields for bound in (field.low, field.high)}
    parameters = [name for name in parameters if name not in (*names, rest)]  # A name of --start hides a parameter.
    for name in parameters:
        if name in counts:
            raise InputError(f"--input: {name} is the length of a list and a parameter of the game: rename the length")
    given = tuple(name for name in parameters if any(field.name == name for field in schema.fields))
    left = [field for field in schema.fields if field.name not in given]
    left = [field for field in left if field.name in (*names, rest) or not field.name.startswith("_")]
    word = None if letters is None else _word_field(schema, rest)
    left = [field for field in left if field is not word]
    lists = [field.name for field in left if field.count is not None]
    numbers = [field.name for field in left if field.count is None]
    signature = header_text(names, rest, letters)
    if len(lists) > 1 or (lists and word is not None) or (lists and rest is None and len(names) != 1):
        raise InputError(f"--input: the game ({signature}) has no place for the list {lists[-1]}")
    heaps = lists[0] if lists and rest is None else None
    coordinates = () if heaps else tuple(name for name in names if name in numbers)
    for name in numbers:
        if name not in coordinates and name not in counts and (name in names or name not in bounds):
            known = f"the game has ({signature})" + (f" and {', '.join(parameters)}" if parameters else "")
            place = f"{heaps} holds the heaps" if heaps and name in names else known
            raise InputError(f"--input: the field {name} has no use, since {place}: write _ to ignore a number")
    if not heaps and coordinates != tuple(names) and (not fewest or coordinates != tuple(names[:fewest])):
        missing = next(name for name in names if name not in coordinates)
        raise InputError(f"--input has no field for the coordinate {missing} of the game ({signature})")
    if word is not None:
        return Binding(coordinates, word.name, None, given, letters)
    if rest and not lists:
        raise InputError(f'--input has no list for *{rest}: write it like "k {rest}[k]" or "{rest}[3]"')
    return Binding(coordinates, lists[0] if rest else None, heaps, given)


def _word_field(schema: Schema, name: str | None) -> Field:
    word = next((field for field in schema.fields if field.name == name), None)
    if word is None:
        raise InputError(f'--input has no field for the word {name}: write it like "T: {name}" or "T: n; {name}[n]"')
    if any(name in (field.count, field.low, field.high) for field in schema.fields):
        raise InputError(f"--input: {name} is a word, so it cannot be the length or a limit of another field")
    if word.count is not None and word.low is not None:
        raise InputError(f'--input: the letters of {name} have no limits: limit its length, as in "n=1..9; {name}[n]"')
    return word
