"""Printing answers."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from nimber.api.result import Result
from nimber.cli import progress
from nimber.cli.language import language, worded
from nimber.model.budget import Budget, OutOfBudget
from nimber.model.errors import UndecidedError
from nimber.model.phrases import phrase, told
from nimber.positions.solution import Solution

_SECONDS_TO_WRITE = 1.0


def show(text: str, end: str = "\n") -> None:
    progress.clear()
    sys.stdout.write(text + end)


def show_json(data: Mapping[str, Any]) -> None:
    from nimber.formats.long_json import json_text

    show(json_text(data))


def show_result(result: Result | Solution, as_json: bool) -> None:
    if as_json:
        show_json(result.to_json(language()))
    else:
        show(result.text(language()))


def finish(result: Any, as_json: bool) -> NoReturn:
    """Show a result, and exit with the code of its verdict."""
    show_result(result, as_json)
    click.get_current_context().exit({"refuted": 1, "unknown": 3}.get(result.verdict, 0))


def deliver(pieces: Iterable[str | bytes], output: str | None) -> None:
    """To the file `output`, or else to standard output: in UTF-8, whatever the console takes."""
    from nimber.formats.files import save, write_pieces

    if output is None or output == "-":
        progress.clear()
        write_pieces(sys.stdout.buffer, pieces)
    else:
        save(output, pieces)


@contextmanager
def writing(budget: Budget) -> Iterator[None]:
    """Write finished work in the rest of `budget`. Work that has used up its time still gets a moment."""
    try:
        with budget.overtime(max(budget.seconds_left, _SECONDS_TO_WRITE)):
            yield
    except OutOfBudget as error:
        raise type(error)(phrase("the answer is too long to write out: {error}", error=error)) from None


def warn(warning: object) -> None:
    progress.clear()
    click.echo(worded(phrase("Warning: {warning}", warning=warning)), err=True)


def use_colour() -> bool:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # Its older console prints the escape codes as text.
        from rich.console import Console

        return not Console().legacy_windows
    return True


@contextmanager
def json_if_undecided(wanted: bool, keys: Mapping[str, Any]) -> Iterator[None]:
    """With `--json`, exit code 3 prints an object too: `keys`, and the message as `error`."""
    try:
        yield
    except UndecidedError as error:
        if wanted:
            show_json({**keys, "error": told(error)})
        raise
