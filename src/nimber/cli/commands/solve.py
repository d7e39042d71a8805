from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Any

import click

from nimber.cli import options
from nimber.cli.dashes import PositionCommand
from nimber.cli.language import language
from nimber.cli.output import json_if_undecided, show, show_json, show_result, writing
from nimber.cli.usage import option
from nimber.formats.say import Say, parse_say
from nimber.formats.schema import every_field, parse_schema
from nimber.formats.text import plain
from nimber.model.budget import Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase
from nimber.positions.saying import beyond, questions_for, said
from nimber.positions.solution import solution_of, undecided_json

_EXTRAS = ("grundy", "genus", "all", "count", "take", "remoteness", "explain")


@click.command("solve", cls=PositionCommand)
@options.takes_game
@click.argument("position", nargs=-1)
@option("--grundy", is_flag=True, help=phrase("Give the Grundy value too."))
@option("--genus", is_flag=True, help=phrase("Give Conway's genus too, and say whether the position is tame."))
@option("--all", is_flag=True, help=phrase("List every winning move."))
@options.limit
@option("--count", is_flag=True, help=phrase("Count the winning moves without listing them."))
@option(
    "--take", type=click.Choice(["least", "most"]), help=phrase("Choose the winning move that takes least, or most.")
)
@option("--remoteness", is_flag=True, help=phrase("Say how long best play lasts, and give the quickest win."))
@option("--explain", is_flag=True, help=phrase("Show the reasoning."))
@option("--batch", metavar="FILE", help=phrase("Read a position a line (- for stdin), and print P, N or D a line."))
@option("--columns", metavar="NAMES", help=phrase("The coordinates and parameters on each line, such as n,lo,hi."))
@options.input_schema
@options.say
@options.as_json
@options.budget()
def command(
    request: options.Request,
    position: tuple[str, ...],
    batch: str | None,
    columns: str | None,
    input: str | None,
    say: str | None,
    as_json: bool,
    **asked: Any,
) -> None:
    """Say who wins a position, and how.

    \b
      nimber solve nim 3 4 5 --explain
      nimber solve wythoff 10^100 10^100+7
      nimber solve "n -> n-k for k in 1..m" 23 -p m=2
      nimber solve wythoff 8 13 + 3 5 + nim 4
      nimber solve kayles 5 9 --misere --genus
      nimber solve cram --on 3x4 --grundy
      nimber solve bash --input "T: n m" --say first,second < input.txt
      nimber solve nim --input "T: k; h[k]" --say "Case {case}: {move},Case {case}: lose"
    """
    words = None if say is None else parse_say(say)
    if (batch, columns, input) != (None, None, None):
        if position:
            raise InputError(
                phrase("the positions come from --batch or stdin, so {word} is one too many", word=position[0])
            )
        _batch(request, "-" if batch is None else batch, columns, input, words, as_json, asked)
        return
    with json_if_undecided(as_json, undecided_json(genus=asked["genus"])):
        with Budget(asked.pop("timeout"), asked.pop("memory")) as budget:
            answer = solution_of(
                request.position(position), **(asked if words is None else questions_for(words, asked))
            )
        with writing(budget):
            if words is None:
                show_result(answer, as_json)
            elif as_json:
                show_json(answer.to_json() | {"say": said(answer, words, 1)})
            else:
                word, more = said(answer, words, 1), beyond(words, asked)
                show(f"{word}\n{answer.text(language())}" if any(more[name] for name in _EXTRAS) else word)


class _Output:
    """Answers are written together while they come quickly, and always before a wait for more input."""

    def __init__(self) -> None:
        self._pending: list[str] = []
        self._due = 0.0

    def add(self, text: str) -> None:
        self._pending.append(text)
        if monotonic() > self._due:
            self.flush()

    def flush(self) -> None:
        text, self._pending, self._due = "".join(self._pending), [], monotonic() + 0.05
        if text:
            show(text, end="")
            sys.stdout.flush()

    def between(self, blocks: Iterable[str]) -> Iterator[str]:
        for block in blocks:
            yield block
            self.flush()


def _batch(
    request: options.Request,
    path: str,
    columns: str | None,
    input: str | None,
    words: Say | None,
    as_json: bool,
    asked: dict[str, Any],
) -> None:
    from nimber.batches.batch import Batch, column_schema
    from nimber.formats.files import text_blocks

    more = asked if words is None else beyond(words, asked)
    if not as_json and (more["all"] or more["explain"] or more["take"]):
        raise InputError(phrase("with many positions, --all, --explain and --take need --json"))
    if not as_json and more["count"] and (more["grundy"] or more["genus"] or more["remoteness"] or words):
        raise InputError(
            phrase(
                "with many positions, --count is the whole answer: put {{count}} in --say, or add --json, to ask "
                "for more"
            )
        )
    if columns is not None and input is not None:
        raise InputError(phrase("--columns and --input both describe the input: keep one"))
    if not asked["all"]:
        del asked["limit"]
    batch, output = Batch(request.setup, request.resolve, as_json=as_json, words=words, **asked), _Output()
    blocks = output.between(text_blocks(path))
    schema = parse_schema(input) if input is not None else None if columns is None else column_schema(plain(columns))
    coordinates = set(request.setup.header.names)  # A name of --start hides a parameter.
    if schema is None:
        answers = batch.answers(blocks)
    elif twice := [
        field.name for field in every_field(schema.fields) if field.name in set(request.params) - coordinates
    ]:
        raise InputError(phrase("the parameter {name} is set by -p and by the input: keep one", name=twice[0]))
    else:
        answers = batch.cases(schema, blocks) if columns is None else batch.rows(schema, blocks)
    try:
        for text in answers:
            output.add(text)
    finally:
        output.flush()
    if batch.undecided is not None:
        count, first = batch.undecided
        in_all = "" if count == 1 else phrase(" ({count} lines are undecided in all)", count=count)
        raise UndecidedError(first + in_all)
