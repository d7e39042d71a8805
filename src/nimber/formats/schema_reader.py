"""Reading and writing the cases of an input that a schema describes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from nimber.arith.decimal import brief, to_decimal
from nimber.formats.numbers import read_number, row_words
from nimber.formats.rows import Head, Line, check_order, content, read_head, wider_header
from nimber.formats.schema import Case, Field, Schema, every_field
from nimber.formats.text import at_line, clipped, counted
from nimber.formats.words import word_cells, word_content
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import foreign_letter, value_text
from nimber.model.phrases import joined, phrase, told

_SHORT = 600
"""`int` reads this many digits under every setting."""


class _Numbers:
    """The numbers of a text, and its words. No line is asked for before it is needed."""

    def __init__(self, schema: Schema, blocks: Iterable[str], limits: bool) -> None:
        names = [field.name for field in schema.fields]
        self._letters = next((field.letters for field in every_field(schema.fields) if field.letters), None)
        # Above words, no line can be told for a title.
        self._head = read_head(blocks, names) if self._letters is None else Head([], Line(1, ""), iter(blocks))
        check_order(self._head, names, phrase("the input, {names}", names=" ".join(names)))
        if wider_header(self._head, names) is not None:
            raise InputError(
                phrase(
                    "the header has other columns beside {names}: remove them, or use --columns",
                    names=joined(", ", names),
                )
            )
        self._counted = schema.repeat == "count"
        flat = all(field.count is None and not field.fields for field in schema.fields)
        self._lines = self._read(len(names) if flat else None)
        self._limits = limits
        self._words: list[str] = []
        self._at = 0
        self._ahead: list[tuple[int, list[str]]] = []
        self.line = 1

    def more(self) -> bool:
        while self._at == len(self._words):
            if not (line := self._ahead.pop(0) if self._ahead else next(self._lines, None)):
                return False
            (self.line, self._words), self._at = line, 0
        return True

    def _read(self, width: int | None) -> Iterator[tuple[int, list[str]]]:
        for first, lines, plain in self._head.numbered_blocks():
            for number, line in enumerate(lines, first):
                if plain:
                    words = line.split()
                elif self._letters is not None:
                    words = word_cells(word_content(line, number, self._letters), self._letters)
                else:
                    words = self._split(content(line, number), number, width)
                if words:
                    yield number, words

    def _split(self, text: str, number: int, width: int | None) -> list[str]:
        try:
            words = row_words(text, width)
            # Numbers run on from line to line, so in a table a lost or a spare cell would shift all that follow.
            counts = self._counted and number == self._head.first.number
            if width and len(words) % width and not counts and re.search("[,;|]", text):
                raise InputError(
                    phrase(
                        "a case has {width} numbers, so one is missing or spare in {text!r}",
                        width=width,
                        text=clipped(text),
                    )
                )
        except InputError as error:
            raise InputError(at_line(number, error) + self._head.hint(number)) from None
        return words

    def stops(self, end: Sequence[int]) -> bool:
        """Whether the input is over, or has the marker `end` next, which is then skipped."""
        if not self.more():
            return True
        if not end:
            return False
        words = self._words[self._at : self._at + len(end)]
        words += [word for _, line in self._ahead for word in line[: len(end)]]
        for index, number in enumerate(end):
            if index == len(words) and (line := next(self._lines, None)):
                self._ahead.append(line)
                words += line[1][: len(end)]
            try:
                if index == len(words) or read_number(words[index]) != number:
                    return False
                if self._letters is not None and words[index] != to_decimal(number):  # 00 is a word.
                    return False
            except InputError:
                return False
        self._take(Field(phrase("the end marker")), len(end), None, None)
        return True

    def _take(self, field: Field, count: int, low: int | None, high: int | None) -> list[int]:
        values: list[int] = []
        while len(values) < count:
            if not self.more():
                raise self._ends_too_soon(field.name, len(values), None if field.count is None else count)
            words = self._words[self._at : self._at + count - len(values)]
            self._at += len(words)
            digits = "".join(words)
            short = len(digits) < _SHORT or max(map(len, words)) < _SHORT
            try:
                fresh = list(map(int if short and digits.isascii() and digits.isdigit() else read_number, words))
            except InputError as error:
                raise type(error)(self._at_field(field.name, told(error)) + self._head.hint(self.line)) from None
            if low is not None and high is not None and not low <= min(fresh) <= max(fresh) <= high:
                value = next(value for value in fresh if not low <= value <= high)
                limits = f"{brief(low)}..{brief(high)}"
                fault = phrase("{value} is outside the limits {limits}", value=brief(value), limits=limits)
                raise InputError(self._at_field(field.name, fault))
            values += fresh
        return values

    def _word(self, field: Field, count: int | None, low: int | None, high: int | None) -> str:
        """A word of no letters may be left out, where its length is given."""
        assert field.letters is not None
        if count == 0 and self._words[self._at : self._at + 1] != [""]:
            return ""
        if not self.more():
            raise self._ends_too_soon(field.name)
        word = self._words[self._at]
        self._at += 1
        if (fault := _fault_in_word(word, field.letters, count, low, high)) is not None:
            raise InputError(self._at_field(field.name, fault))
        return word

    def _at_field(self, name: int | str | None, fault: str) -> str:
        return phrase("line {number}, {field}: {fault}", number=self.line, field=name, fault=fault)

    def _ends_too_soon(self, name: str, found: int = 0, count: int | None = None) -> InputError:
        lack = phrase("{field} is missing", field=name)
        if count is not None:
            lack = phrase("{field} has {found} of its {count} numbers", field=name, found=found, count=brief(count))
        return InputError(at_line(self.line, phrase("the input ends too soon: {lack}", lack=lack)))

    def case(self, fields: Sequence[Field], outer: Case) -> Case:
        current().tick()
        case: Case = {}
        known = dict(outer)
        for field in fields:
            count = amount(field.count, known)
            if count is not None and count < 0:
                raise InputError(self._at_field(field.count, phrase("a count cannot be {count}", count=brief(count))))
            if field.fields:
                group: list[Case] = case.setdefault(field.name, [])
                while not self.stops(field.end) if count is None else len(group) < count:
                    group.append(self.case(field.fields, known))
                continue
            limited = self._limits and field.low is not None
            low, high = (amount(field.low, known), amount(field.high, known)) if limited else (None, None)
            if field.letters is not None:
                case[field.name] = self._word(field, count, low, high)
                continue
            values = self._take(field, 1 if count is None else count, low, high)
            known[field.name] = case[field.name] = values[0] if count is None else values
        return case


def _fault_in_word(word: str, letters: str, count: int | None, low: int | None, high: int | None) -> str | None:
    if (fault := foreign_letter(word, letters)) is not None:
        return phrase("{word} is not a word of the game: {fault}", word=value_text(word), fault=fault)
    if count is not None and len(word) != count:
        shown, length = value_text(word), counted(len(word), "letter")
        return phrase("{word} has {length}, and should have {count}", word=shown, length=length, count=brief(count))
    if low is not None and high is not None and not low <= len(word) <= high:
        shown, length, limits = value_text(word), counted(len(word), "letter"), f"{brief(low)}..{brief(high)}"
        return phrase(
            "{word} has {length}, which is outside the limits {limits}", word=shown, length=length, limits=limits
        )
    return None


def amount(written: int | str | None, case: Case) -> int | None:
    """The value of a count or a limit in `case`."""
    return case[written] if isinstance(written, str) else written


def read_cases(schema: Schema, blocks: Iterable[str], *, limits: bool = True) -> Iterator[tuple[int, Case]]:
    r"""Each case as it arrives, after the number of the line where it starts.

    `blocks` hold whole lines that have been through `text.plain`. With `limits`, a number outside its limits
    is an error. So is anything after the last of a counted number of cases. Nothing after a marker is read.

    >>> from nimber.formats.schema import parse_schema
    >>> list(read_cases(parse_schema("k h[k] until 0"), ["2\n4 5\n1 7\n0\n"]))
    [(1, {'k': 2, 'h': [4, 5]}), (3, {'k': 1, 'h': [7]})]
    """
    numbers = _Numbers(schema, blocks, limits)
    if schema.repeat in ("eof", "marker"):
        while not numbers.stops(schema.end):
            yield numbers.line, numbers.case(schema.fields, {})
        return
    count = 1 if schema.tests is None else numbers.case([schema.tests], {})[schema.tests.name]
    if count < 0:
        raise InputError(at_line(numbers.line, phrase("the number of cases cannot be {count}", count=brief(count))))
    for index in range(count):
        if not numbers.more():
            fault = phrase("the input ends too soon, after {found} of {count} cases", found=index, count=brief(count))
            raise InputError(at_line(numbers.line, fault))
        yield numbers.line, numbers.case(schema.fields, {})
    if numbers.more():
        cases = counted(count, "case")
        raise InputError(at_line(numbers.line, phrase("the input goes on after its {cases}", cases=cases)))


def write_cases(schema: Schema, cases: Sequence[Case]) -> str:
    """The input that holds `cases`."""
    lines = [str(len(cases))] if schema.repeat == "count" else []
    lines += _lines(schema.fields, cases, schema.end)
    return "\n".join(lines) + "\n"


def _lines(fields: Sequence[Field], cases: Iterable[Case], end: Sequence[int]) -> Iterator[str]:
    for case in cases:
        words: list[str] = []
        for field in fields:
            if words and (field.new_line or field.fields):
                yield " ".join(words)
                words = []
            if field.fields:
                yield from _lines(field.fields, case[field.name], field.end)
            elif field.letters is not None:
                words.append(case[field.name] if case[field.name] or field.count else '""')
            else:
                words += map(to_decimal, [case[field.name]] if field.count is None else case[field.name])
        if words:
            yield " ".join(words)
    if end:
        yield " ".join(map(to_decimal, end))
