"""The entry point: finds the command, and turns errors into messages and exit codes."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import Any, NoReturn

import click

from nimber import __version__
from nimber.cli.progress import ProgressBar
from nimber.model.budget import reporting_to
from nimber.model.errors import NimberError, RefutedError, UndecidedError
from nimber.model.messages import LANGUAGES

COMMANDS = (
    "solve",
    "moves",
    "chart",
    "table",
    "period",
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


def _choose_language(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
    if name is not None:
        if (language := name.lower().replace("_", "-").partition("-")[0]) not in LANGUAGES:
            raise click.BadParameter(f"{name!r} is not one of {', '.join(LANGUAGES)}")
        ctx.meta["language"] = language


_language = click.option(
    "--lang", metavar="en|zh", expose_value=False, callback=_choose_language, help="By default the locale's language."
)


class _Commands(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.lower()
        if name in COMMANDS:
            command: click.Command = import_module(f"nimber.cli.commands.{name}").command
            if not any("--lang" in param.opts for param in command.params):
                _language(command)
            return command
        if not ctx.resilient_parsing and not name.startswith("-"):
            from difflib import get_close_matches

            near = get_close_matches(name, COMMANDS, n=1)
            ctx.fail(f"No such command {cmd_name!r}." + "".join(f" Did you mean {word!r}?" for word in near))
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ProgressBar() as bar, reporting_to(bar.update):
                result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except UndecidedError as error:
            _stop(ctx, f"nimber: undecided: {error}", UNDECIDED)
        except RefutedError as error:
            _stop(ctx, f"nimber: {error}", FAILED)
        except NimberError as error:
            _stop(ctx, f"nimber: {error}", BAD_INPUT)
        except KeyboardInterrupt:
            _stop(ctx, "nimber: interrupted", INTERRUPTED)
        except MemoryError:
            _stop(ctx, "nimber: undecided: the machine ran out of memory", UNDECIDED)
        except BrokenPipeError:
            _stop(ctx, None, 0)
        except OSError as error:
            _stop(ctx, f"nimber: {error.filename or 'the output'}: {error.strerror}", BAD_INPUT)


def _stop(ctx: click.Context, message: str | None, code: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and print the failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message is not None:
        click.echo(message, err=True)
    ctx.exit(code)


@click.group("nimber", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A * in a rule or a number is never a file pattern.
    cli.main(args, prog_name="nimber", windows_expand_args=False)
