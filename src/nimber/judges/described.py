"""The judge that holds a program against a game, in the format that the user describes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.say import parse_say
from nimber.formats.schema import Case, Field, Schema, every_field, parse_schema
from nimber.formats.schema_reader import write_cases
from nimber.judges.judge import Judge, Listed, NotACase
from nimber.judges.playing import Playing
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.arguments import require
from nimber.positions.setup import Setup

_LENGTH = "*length"
"""The name of a length that the input does not show."""


def _a_position_a_line(game: Setup, heaps: int | None) -> tuple[Schema, Schema | None]:
    """What an export reads: the coordinates, and then the parameters that have no value.

    The second schema is what is written, if that leaves out the length of a `*h`.
    """
    header = game.header
    after = tuple(map(Field, game.rules.unset))
    if header.rest is None or heaps is not None:
        names = game.family(heaps).names
        return Schema(((Field("*heaps", heaps),) if heaps else tuple(map(Field, names))) + after), None
    if header.letters is not None:
        return Schema((*map(Field, header.names), Field(header.rest), *after)), None
    length: int | str = _LENGTH if game.arity is None else game.arity - len(header.names)
    if game.rules.shape is not None:
        length = game.rules.shape.size
    shown = (*map(Field, header.names), Field(header.rest, length), *after)
    return (Schema((Field(length), *shown)), Schema(shown)) if isinstance(length, str) else (Schema(shown), None)


def judge_for(game: Setup, *, input: str | None, say: str | None, grundy: bool, heaps: int | None) -> Judge:
    if input is not None and heaps is not None:
        raise InputError(phrase('--input says how many heaps there are, as in "h[3]": leave out --heaps'))
    for text, example in ((input, "'T: n m'"), (say, "'First,Second'")):
        require("" if text is None else text, str, example)
    words = parse_say(say) if say is not None else parse_say("{grundy}") if grundy else None
    shows_values = words is not None and "grundy" in words.blanks
    if grundy and not shows_values:
        raise InputError(
            phrase("--say names outcomes, and --grundy asks for numbers: keep one, or put {{grundy}} in --say")
        )
    schema, written = _a_position_a_line(game, heaps) if input is None else (parse_schema(input), None)
    playing = Playing(game, schema, grundy=shows_values)
    binding = playing.binding
    fields = _replaced(schema.fields, lambda field: [_from_one(field) if field.name in binding.parameters else field])
    judge = playing.judge(words, written=written)._replace(schema=schema._replace(fields=fields))
    if (rest := binding.rest) is None:
        return judge
    if binding.letters is not None:
        return _on_letters(judge, playing, rest, binding.letters)
    listed = next((field for field in fields if field.name == rest and not binding.items), None)
    if listed is not None and (game.start is not None or (isinstance(listed.count, str) and not game.rules.oracles)):
        return judge._replace(listed=Listed(rest, None, playing.is_position)) if _is_flat(schema) else judge
    return judge


def _is_flat(schema: Schema) -> bool:
    return not any(field.fields for field in schema.fields)


def _replaced(fields: Sequence[Field], change: Callable[[Field], list[Field]]) -> tuple[Field, ...]:
    """`fields`, with what `change` gives for each, inside groups too."""
    changed: list[Field] = []
    for field in fields:
        changed += [field._replace(fields=_replaced(field.fields, change))] if field.fields else change(field)
    return tuple(changed)


def _from_one(parameter: Field) -> Field:
    """A parameter that is a list holds amounts to take, so without limits it starts from 1."""
    return parameter._replace(low=1) if parameter.count and parameter.low is None else parameter


def _on_letters(judge: Judge, playing: Playing, word: str, letters: str) -> Judge:
    """The judge whose cases have a list of small numbers for the word, so that it grows and shrinks as lists do."""
    written = playing.binding.marked(judge.schema)
    groups = {field.name for field in every_field(written.fields) if field.fields}
    marker = list(map(to_decimal, written.end))

    def as_list(field: Field) -> list[Field]:
        if field.name != word:
            return [field]
        places = field._replace(count=field.count or _LENGTH, low=0, high=len(letters) - 1)
        if field.count is not None:
            return [places]
        least = max(field.low, 1) if isinstance(field.low, int) else field.low  # No input can show an empty word so.
        return [Field(_LENGTH, low=least, high=field.high), places]

    def with_words(case: Case, change: Callable[[Any], Any]) -> Case:
        rounds = {name: [with_words(inner, change) for inner in case[name]] for name in groups.intersection(case)}
        return case | rounds | ({word: change(case[word])} if word in case else {})

    def spelled(case: Case) -> Case:
        return with_words(case, lambda places: "".join(map(letters.__getitem__, places)))

    def ends_the_input(case: Case) -> bool:
        return bool(marker) and write_cases(written, [case]).split()[: len(marker)] == marker

    def admits(case: Case) -> bool:
        return not ends_the_input(text := spelled(case)) and playing.is_position(text)

    def positions(case: Case) -> list[Case]:
        if ends_the_input(text := spelled(case)):
            raise NotACase(phrase("it reads as the end of the input"))
        return judge.positions(text)

    def after_win(case: Case) -> Case | None:
        after = playing.after_win(spelled(case))
        return None if after is None else with_words(after, lambda text: list(map(letters.index, text)))

    return judge._replace(
        schema=written._replace(fields=_replaced(written.fields, as_list), end=()),
        written=written,
        listed=Listed(word, letters, admits) if _is_flat(written) else None,
        spelled=spelled,
        positions=positions,
        after_win=after_win,
    )
