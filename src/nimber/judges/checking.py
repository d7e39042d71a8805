"""The judge that holds a program against a game, in the format that the user describes."""

from __future__ import annotations

from nimber.formats.schema import Field, Schema, parse_say, parse_schema
from nimber.judges.judge import Judge
from nimber.judges.playing import Playing
from nimber.model.errors import InputError
from nimber.positions.arguments import require
from nimber.positions.setup import Setup


def _a_position_a_line(game: Setup, heaps: int | None) -> tuple[Schema, Schema | None]:
    """What an export reads: the coordinates, and then the parameters that have no value.

    The second schema is what is written, if that leaves out the length of a `*h`.
    """
    rules = game.rules
    after = tuple(map(Field, rules.unset))
    if game.start is not None or rules.rest is None or heaps is not None:
        names = game.family(heaps).names
        return Schema(((Field("*heaps", heaps),) if heaps else tuple(map(Field, names))) + after), None
    length = "*length" if game.arity is None else game.arity - len(rules.names)
    shown = (*map(Field, rules.names), Field(rules.rest, length), *after)
    return (Schema((Field(length), *shown)), Schema(shown)) if isinstance(length, str) else (Schema(shown), None)


def judge_for(
    game: Setup, *, input: str | None, say: str | None, grundy: bool, heaps: int | None
) -> tuple[Judge, list[str]]:
    """The judge, and the fields that hold a set of amounts, which start from 1."""
    if input is not None and heaps is not None:
        raise InputError('--input says how many heaps there are, as in "h[3]": leave out --heaps')
    if grundy and say is not None:
        raise InputError("--say names outcomes, and --grundy asks for numbers: keep one")
    for text, example in ((input, "'T: n m'"), (say, "'First,Second'")):
        require("" if text is None else text, str, example)
    schema, written = _a_position_a_line(game, heaps) if input is None else (parse_schema(input), None)
    playing = Playing(game, schema, grundy=grundy)
    judge = playing.judge(None if say is None else parse_say(say), written=written)
    sets = [field.name for field in schema.fields if field.count and field.name in playing.binding.parameters]
    return judge._replace(answer=playing.grundy) if grundy else judge, sets
