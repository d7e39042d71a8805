"""Help and usage errors in Chinese. In English, click writes them by itself.

click's own words, and the paragraphs of each command's docstring, are looked up in `model/chinese/help.toml`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from inspect import cleandoc
from typing import Any

import click

from nimber.cli.language import language, worded
from nimber.formats.text import padded, screen_width
from nimber.model.phrases import foreign, joined, phrase

_WIDEST_TERM = 30
_UNBROKEN = re.compile(r"\s*[（“]*(?:[!-~]+|\S)[，。；：、？）”]*")
"""Chinese may break between any two characters, but not before a closing mark or after an opening one."""


class _Option(click.Option):
    """Its help stays a phrase, of which click would keep only the English."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self._note: str = settings["help"]

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        if (record := super().get_help_record(ctx)) is None:
            return None
        term, text = record
        return term, self._note + foreign(text.removeprefix(self._note))


option = partial(click.option, cls=_Option)


def _chinese(text: str) -> str:
    return worded(foreign(text))


def _paragraph(text: str) -> str:
    return _chinese(" ".join(text.split()))


def _wrapped(text: str, width: int) -> Iterator[str]:
    """click breaks a line only at a space, and counts a Chinese character as one column."""
    line = ""
    for piece in _UNBROKEN.findall(text):
        if line and screen_width(line + piece) > width:
            yield line
            line = ""
        line = (line + piece).lstrip()
    yield line


class _ChineseFormatter(click.HelpFormatter):
    def _write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write((" " * self.current_indent + line).rstrip() + "\n")

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        words = " ".join(map(_chinese, args.split()))
        self._write_lines([_chinese("Usage: ") + f"{prog} {words}"])

    def write_heading(self, heading: str) -> None:
        self._write_lines([_chinese(heading + ":")])

    def write_text(self, text: str) -> None:
        for index, paragraph in enumerate(text.split("\n\n")):
            if index:
                self.write("\n")
            if paragraph.startswith("\b"):
                self._write_lines(map(_chinese, paragraph.splitlines()[1:]))
            else:
                self._write_lines(_wrapped(_paragraph(paragraph), self.width - self.current_indent))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = _WIDEST_TERM, col_spacing: int = 2) -> None:
        rows = list(rows)
        left = min(max(len(term) for term, _ in rows), col_max) + col_spacing
        for term, text in rows:
            lines = [" " * left + line for line in _wrapped(_chinese(text), self.width - self.current_indent - left)]
            if len(term) + col_spacing > left:
                lines.insert(0, term)
            else:
                lines[0] = padded(term, left) + lines[0][left:]
            self._write_lines(lines)


class Context(click.Context):
    def make_formatter(self) -> click.HelpFormatter:
        if language() == "en":
            return super().make_formatter()
        return _ChineseFormatter(width=self.terminal_width, max_width=self.max_content_width)


class Group(click.Group):
    context_class = Context

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """click cuts a long summary short, and it could then not be looked up."""
        if language() == "en":
            return super().format_commands(ctx, formatter)
        rows = []
        for name in self.list_commands(ctx):
            if (command := self.get_command(ctx, name)) is not None:
                rows.append((name, _paragraph(cleandoc(command.help or "").partition("\n\n")[0])))
        with formatter.section("Commands"):
            formatter.write_dl(rows)


def not_one_of(shown: str, choices: Iterable[str]) -> str:
    return phrase("{value} is not one of {choices}", value=shown, choices=joined(", ", choices))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(word, known, n=1)
    return phrase(" Did you mean {name!r}?", name=near[0]) if near else ""


def _reworded(message: str) -> str:
    """For what click tells only in words. Any that a later release words otherwise stay English."""
    if match := re.fullmatch(r"Option '(.*)' requires an argument\.", message):
        return phrase("Option {name} needs a value.", name=match[1])
    if match := re.fullmatch(r"Option '(.*)' does not take a value\.", message):
        return phrase("Option {name} takes no value.", name=match[1])
    if match := re.fullmatch(r"(?s)Got unexpected extra arguments? \((.*)\)", message):
        return phrase("Too many arguments: {words}", words=match[1])
    if match := re.fullmatch(r"(?s)No such command (['\"].*['\"])\.", message):
        return phrase("No such command {name}.", name=match[1])
    if match := re.fullmatch(r"(?s)(.*) is not one of ('.*')\.", message):
        return not_one_of(match[1], match[2].replace("'", "").split(", "))
    if match := re.fullmatch(r"(?s)(.*) is not a valid integer(?: range)?\.", message):
        return phrase("{value} is not an integer", value=match[1])
    if match := re.fullmatch(r"(.*) is not in the range (.*)\.", message):
        return phrase("{value} is outside the limits {limits}", value=match[1], limits=match[2])
    return foreign(message)


def _fault(error: click.ClickException) -> str:
    if isinstance(error, click.NoSuchOption):
        fault = phrase("No such option {name!r}.", name=error.option_name)
        return fault + did_you_mean(error.option_name, error.possibilities or ())
    if not isinstance(error, click.BadParameter) or error.param is None:
        return _reworded(error.message)
    is_option = isinstance(error.param, click.Option)
    name = error.param.opts[-1] if is_option else error.param.human_readable_name
    if not isinstance(error, click.MissingParameter):
        return phrase("Invalid value for {name}: {fault}", name=name, fault=_reworded(error.message))
    return phrase("Missing option {name}.", name=name) if is_option else phrase("Missing argument {name}.", name=name)


def show_error(error: click.ClickException) -> None:
    if language() == "en" or isinstance(error, click.exceptions.NoArgsIsHelpError):
        error.show()
        return
    if isinstance(error, click.UsageError) and error.ctx is not None:
        advice = phrase("Try '{command} --help' for help.", command=error.ctx.command_path)
        click.echo(f"{error.ctx.get_usage()}\n{worded(advice)}\n", err=True)
    click.echo(worded(phrase("Error: {fault}", fault=_fault(error))), err=True)
