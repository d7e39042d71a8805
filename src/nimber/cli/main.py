"""The group of commands: finds the command, and turns errors into messages and exit codes."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import zip_longest
from typing import Any, NoReturn

import click

from nimber import __version__
from nimber.cli import process, usage
from nimber.cli.language import language, worded
from nimber.cli.progress import ProgressBar
from nimber.model.budget import is_out_of_memory, reporting_to
from nimber.model.errors import NimberError, RefutedError, UndecidedError
from nimber.model.messages import LANGUAGES
from nimber.model.phrases import foreign, joined, phrase, told

COMMANDS = (
    "solve",
    "moves",
    "chart",
    "table",
    "period",
    "quotient",
    "count",
    "discover",
    "check",
    "verify",
    "export",
    "graph",
    "survey",
    "play",
    "serve",
    "games",
    "judge",
)
FAILED, BAD_INPUT, UNDECIDED, INTERRUPTED = 1, 2, 3, 130


def _language_named(name: str) -> str | None:
    named = name.lower().replace("_", "-").partition("-")[0]
    return named if named in LANGUAGES else None


def _chosen_language(args: Sequence[str]) -> str | None:
    """That of the last `--lang`. It is read before click parses anything, so that every error can be in it."""
    chosen = None
    for word, following in zip_longest(args, args[1:], fillvalue=""):
        flag, equals, value = word.partition("=")
        if flag.lower() == "--lang":
            chosen = _language_named(value if equals else following) or chosen
    return chosen


def _check_language(_: click.Context, __: click.Parameter, name: str | None) -> None:
    if name is not None and _language_named(name) is None:
        raise click.BadParameter(usage.not_one_of(repr(name), LANGUAGES))


_language = usage.option(
    "--lang",
    metavar="en|zh",
    expose_value=False,
    callback=_check_language,
    help=phrase("By default the locale's language."),
)


class _Commands(usage.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.lower()
        if name in COMMANDS:
            command: click.Command = import_module(f"nimber.cli.commands.{name}").command
            if not any("--lang" in param.opts for param in command.params):
                _language(command)
            command.context_class = usage.Context
            return command
        if not ctx.resilient_parsing and not name.startswith("-"):
            ctx.fail(phrase("No such command {name}.", name=repr(cmd_name)) + usage.did_you_mean(name, COMMANDS))
        return None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if (chosen := _chosen_language(args)) is not None:
            ctx.meta["language"] = chosen
        with _plain_failures():  # --help and --version print from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_failures(), ProgressBar(language()) as bar, reporting_to(bar.update):
            return super().invoke(ctx)


@contextmanager
def _plain_failures() -> Iterator[None]:
    """Turn a failure into one line and an exit code. Left to click, Ctrl-C and a closed pipe would exit with 1."""
    code = 0
    try:
        try:
            yield
        except click.exceptions.Exit as verdict:
            code = verdict.exit_code
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except click.ClickException as error:
        with suppress(OSError):
            usage.show_error(error)
        _stop(None, error.exit_code)
    except (Exception, KeyboardInterrupt) as error:
        if process.is_closed_pipe(error):
            _stop(None, code)
        if (failure := _failure(error)) is not None:
            _stop(*failure)
        raise


def _failure(error: BaseException) -> tuple[str, int] | None:
    """The message and exit code, unless `error` is click's own or a fault in nimber."""
    if isinstance(error, UndecidedError):
        return phrase("undecided: {error}", error=error), UNDECIDED
    if isinstance(error, NimberError):
        return told(error), FAILED if isinstance(error, RefutedError) else BAD_INPUT
    if isinstance(error, click.exceptions.Exit):
        return None
    if isinstance(error, KeyboardInterrupt) or process.interrupted:
        return phrase("interrupted"), INTERRUPTED
    if is_out_of_memory(error):
        return phrase("undecided: {error}", error=phrase("the machine ran out of memory")), UNDECIDED
    if isinstance(error, OSError) and error.strerror:
        return joined(": ", (str(error.filename or phrase("the output")), foreign(error.strerror))), BAD_INPUT
    return None


def _stop(message: str | None, code: int) -> NoReturn:
    process.last_words(sys.stdout)
    process.last_words(sys.stderr, "" if message is None else f"nimber: {worded(message)}\n")
    raise click.exceptions.Exit(code)


_SETTINGS = {"help_option_names": ["-h", "--help"], "token_normalize_func": lambda word: word.lower().replace("è", "e")}


@click.group("nimber", cls=_Commands, context_settings=_SETTINGS)
@_language
@click.version_option(__version__, message="nimber %(version)s")
def cli() -> None:
    """Give the rule of an impartial game. nimber says who wins and how, draws the P/N chart, finds the
    formula and proves it.

    \b
    GAME is a name from `nimber games`, a subtraction set, a code such as 0.77, a rule or a file:
      nimber solve wythoff 8 13
      nimber solve '{1,3,4}' 100
      nimber chart "a, b -> (a-1, b); (a, b-2); (a-2, b-1)" --max 12

    Exit codes: 0 answered, 1 a check failed, 2 bad input, 3 undecided, 130 interrupted.
    """


def main(args: Sequence[str] | None = None) -> None:
    process.prepare()
    try:
        # A * in a rule or a number is never a file pattern.
        cli.main(args, prog_name="nimber", windows_expand_args=False)
    finally:
        process.leave()
