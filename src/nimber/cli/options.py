"""The arguments and options that commands share, so that each means the same everywhere."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from nimber.api.game import Game, public_game, setup_in
from nimber.cli.dashes import with_dashes
from nimber.cli.language import language
from nimber.cli.output import warn
from nimber.cli.usage import option
from nimber.formats.numbers import read_number, read_numbers, read_parameters, read_size
from nimber.formats.say import misspelt_blanks, parse_say
from nimber.formats.schema import parse_schema
from nimber.formats.text import plain, unquoted
from nimber.formats.words import is_word
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.game import header_text
from nimber.model.phrases import joined, phrase, told
from nimber.positions.naming import NEEDS_NO_SHAPE, build, names_a_file, variant
from nimber.positions.reading import read_position
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum
from nimber.rules.binding import refuse_unused

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

TAKES_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
"""Context settings for a command with a POSITION. `refuse_options` refuses what is left over."""

if TYPE_CHECKING:
    from nimber.model.shape import Shape

    _ParamType = click.ParamType[Any]
else:  # It is generic only in later releases of click.
    _ParamType = click.ParamType


class _Typed(_ParamType):
    """An option whose text goes through one of nimber's readers."""

    def __init__(self, name: str, read: Callable[[str], Any]) -> None:
        self.name, self._read = name, read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._value(value) if isinstance(value, str) else value
        except InputError as error:
            raise type(error)(joined(": ", (param.opts[-1] if param else self.name, told(error)))) from None

    def _value(self, text: str) -> Any:
        return self._read(unquoted(plain(text)).strip())


class _Checked(_Typed):
    """It refuses what the reader cannot read, and passes the text on as it was typed."""

    def _value(self, text: str) -> str:
        self._read(text)
        return text


_BLANKS = joined(" and ", (joined(", ", ("{case}", "{move}", "{part}", "{take}", "{count}")), "{grundy}"))


def _answers(text: str) -> None:
    parse_say(text)
    for word in misspelt_blanks(text)[:1]:
        warn(phrase("{word} is printed as it is: the blanks of --say are {blanks}", word=word, blanks=_BLANKS))


def _count(text: str) -> int:
    if (number := read_number(text)) < 0:
        raise InputError(phrase("{text} is negative", text=text))
    return number


def _seconds(text: str) -> float:
    if not (match := re.fullmatch(r"([0-9]*\.?[0-9]+(?:e[0-9])?) *(s|m|min|h|)", text.lower())):
        raise InputError(phrase("{text!r} is not a time: write seconds, such as 90, or 5m, or 2h", text=text))
    return float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1)


COUNT = _Typed("N", _count)
NUMBERS = _Typed("N[,M...]", read_numbers)
SECONDS = _Typed("SECONDS", _seconds)
SIZE = _Typed("SIZE", read_size)


def given_budget() -> Budget:
    """What the command's `--timeout` and `--memory` allow, from now on."""
    given = click.get_current_context().params
    return Budget(given.get("timeout"), given.get("memory"))


def refuse_options(words: Sequence[str]) -> None:
    """A command that takes negative numbers is given its unknown options as arguments too."""
    ctx = click.get_current_context()
    for word in words:
        if word.startswith("-") and re.match(r"--?[a-zA-Z]", word):
            known = [name for param in ctx.command.params for name in (*param.opts, *param.secondary_opts)]
            raise click.NoSuchOption(word.partition("=")[0], possibilities=known, ctx=ctx)


class Request:
    """The GAME argument and the options that shape it."""

    def __init__(self, spec: str, settings: Sequence[str], law: str | None, on: object, **options: Any) -> None:
        self.params = read_parameters(settings)
        self._options, self._on = options, on
        self._shapes: dict[str, Shape] = {}
        self._games: dict[str, Setup] = {}
        self._first = self._games[spec] = self._build(spec, options)
        if law is not None:
            from nimber.api.law import attach, verify

            given = click.get_current_context().params
            verified = verify(law, timeout=given.get("timeout"), memory=given.get("memory"))
            with given_budget():
                attach(verified, public_game(self._first))

    def _build(self, spec: str, options: dict[str, Any]) -> Setup:
        """Every game of a sum that needs a shape takes that of `--on`."""
        game = self._unshaped(spec, options)
        if self._on is None or (kind := game.rules.on) is None:
            return game
        if kind not in self._shapes:
            from nimber.positions.shapes import shape_for

            with given_budget():
                self._shapes[kind] = shape_for(kind, self._on)
        return variant(game, {}, on=self._shapes[kind], name=game.rules.name)

    def _unshaped(self, spec: str, options: dict[str, Any]) -> Setup:
        if names_a_file(spec) or (re.search(r"[/\\]", spec) and "->" not in spec and os.path.exists(spec)):
            from nimber.positions.loading import build_from_file
            from nimber.rules.streams import kept_apart

            click.get_current_context().with_resource(kept_apart())
            return build_from_file(spec, self.params, setup_in, language=language(), **options)
        return build(spec, self.params, **options)

    def resolve(self, spec: str) -> Setup:
        """Another game in the same sum. It shares the parameters and the convention."""
        if spec not in self._games:
            self._games[spec] = self._build(spec, {"misere": self._options["misere"]})
        return self._games[spec]

    @property
    def game(self) -> Game:
        return public_game(self.setup)

    @property
    def setup(self) -> Setup:
        if self._on is not None and not self._shapes:
            raise InputError(NEEDS_NO_SHAPE)
        known = (name for game in self._games.values() for name in game.rules.parameters)
        refuse_unused(self.params, dict.fromkeys(known))
        return self._first

    def position(self, words: Sequence[str]) -> Sum:
        game, position = self._first, None
        letters = game.header.letters or game.rules.letters or ""
        refuse_options([word for word in words if not is_word(word, letters)])
        with given_budget():  # It evaluates the rule's `where`.
            if "-" in letters and (dashed := with_dashes(words)) is not None:
                with suppress(InputError):
                    position = read_position(game, dashed, self.resolve)
            if position is None and not words and not _has_first_position(game):
                header = game.header if game.header.rest else game.rules
                signature = header_text(header.names, header.rest, header.letters, header.on)
                if header.letters:
                    raise InputError(
                        phrase("no position given: write it ({signature}) after the game", signature=signature)
                    )
                raise InputError(
                    phrase("no position given: write its numbers ({signature}) after the game", signature=signature)
                )
            if position is None:
                position = read_position(game, words, self.resolve, files=True)
        _ = self.setup  # Only now are all the games known that might use a parameter.
        return position


def _has_first_position(game: Setup) -> bool:
    """On a shape every cell starts at 1, but a leading number has no default."""
    return game.rules.on is not None and not game.header.names and game.header.letters is None


def stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def takes_game(command: Command) -> Command:
    """Adds GAME and its options, and passes them on as one `Request`, the first argument."""

    @stacked(
        click.argument("game"),
        option("-p", "--param", "settings", multiple=True, metavar="NAME=VALUE", help=phrase("Set a parameter.")),
        option("--misere", is_flag=True, help=phrase("Who cannot move wins.")),
        option("--start", metavar="RULE", help=phrase('A family of openings, such as "n -> (n, n-1)".')),
        option("--arity", type=COUNT, metavar="K", help=phrase("The number of coordinates of a *h rule.")),
        option("--on", metavar="SHAPE", help=phrase("The grid, such as 5x7, or the file of a graph or a tree.")),
        option(
            "--header/--no-header", default=None, help=phrase("That file starts with the counts `n m`, or an edge.")
        ),
        option("--base", type=COUNT, metavar="0|1", help=phrase("Its first vertex, with a header.")),
        option("--law", metavar="LAW.json", help=phrase("Answer from a saved law, once it is verified.")),
        option("--signed", is_flag=True, help=phrase("Let coordinates go below 0.")),
    )
    @wraps(command)
    def with_request(game: str, settings: Sequence[str], **rest: Any) -> Any:
        options = {name: rest.pop(name) for name in ("misere", "start", "arity", "signed", "law")}
        on, header, base = rest.pop("on"), rest.pop("header"), rest.pop("base")
        if header is not None or base is not None:
            from nimber.positions.shapes import described

            on = described(on, header, base)
        return command(Request(game, settings, on=on, **options), **rest)

    return with_request


def budget(*, open_ended: bool = True) -> Decorator:
    """`--timeout` and `--memory`. Open-ended work has a deadline unless it is told otherwise."""
    default = DEFAULT_TIMEOUT if open_ended else None
    note = phrase("Give up after this long.")
    if default:
        note = phrase("Give up after this long (default {default:g}; 0 for never).", default=default)
    return stacked(
        option("--timeout", type=SECONDS, default=default, help=note),
        option("--memory", type=SIZE, help=phrase("Such as 4G (default: half of what is free).")),
    )


as_json = option("--json", "as_json", is_flag=True, help=phrase("Print JSON."))
heaps = option("--heaps", type=COUNT, metavar="K", help=phrase("Take K parts of a one-coordinate game as a position."))
limit = option("--limit", type=COUNT, default=1000, help=phrase("List at most this many (default 1000; 0 for all)."))
checkpoint = option("--checkpoint", metavar="FILE", help=phrase("Keep the values in FILE, and go on from them."))
grundy_values = option("--grundy", is_flag=True, help=phrase("Grundy values, not outcomes."))
input_schema = option(
    "--input",
    type=_Checked("FORMAT", parse_schema),
    help=phrase('The input format, such as "T: n m", "n m until 0 0", "T: k; h[k]=1..1e9" or "T: k; (a b)[k]".'),
)
say = option(
    "--say",
    type=_Checked("WIN,LOSE", _answers),
    help=phrase(
        "The answers for a win, a loss and perhaps a draw, such as First,Second. {{case}}, {{move}}, "
        "{{take}}, {{part}}, {{count}} and {{grundy}} are filled in."
    ),
)
stress_test = stacked(
    option("--max", type=NUMBERS, help=phrase("Give the program no number above this.")),
    option("--cases", type=COUNT, help=phrase("About how many cases (default 3000; 150 at one case a run).")),
    option("--seed", type=COUNT, help=phrase("Another seed gives other random cases (default 0).")),
    option("--time-limit", type=SECONDS, help=phrase("For each run of the program (default 5).")),
    option("--ignore-case", is_flag=True, help=phrase("Take YES, Yes and yes for the same word.")),
)


def output(metavar: str, note: str) -> Decorator:
    """`-o`. A path that cannot be written is refused before the work, not after it."""

    def callback(ctx: click.Context, _: click.Parameter, path: str | None) -> str | None:
        if path is not None and path != "-" and not ctx.resilient_parsing:
            from nimber.formats.files import require_writable

            require_writable(path)
        return path

    return option("-o", "--output", metavar=metavar, callback=callback, help=note)


def maximum(*, required: bool = True, note: str | None = None) -> Decorator:
    note = note or phrase("The largest value of each coordinate.")
    return option("--max", type=NUMBERS, required=required, help=note)
