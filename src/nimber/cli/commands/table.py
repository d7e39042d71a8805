from __future__ import annotations

import sys
from functools import wraps
from typing import Any

import click

from nimber.api.table import Table, pieces_of, table
from nimber.cli import options
from nimber.cli.language import language_for
from nimber.cli.output import deliver, json_if_undecided, writing
from nimber.cli.usage import option
from nimber.formats.numbers import read_parameters
from nimber.formats.tables import FORMATS, format_for, require_bfile_shape
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import UNDECIDED
from nimber.model.phrases import phrase


def _keeping_lists(command: options.Command) -> options.Command:
    """Parameters with several values go to `table`, not to the game, whose theorem may want one number."""

    @wraps(command)
    def without_lists(settings: tuple[str, ...], **rest: Any) -> Any:
        given = read_parameters(settings)
        lists = {name: value for name, value in given.items() if isinstance(value, tuple) and rest["law"] is None}
        others = [setting for name, setting in zip(given, settings, strict=True) if name not in lists]
        return command(settings=others, params=lists, **rest)

    return without_lists


@click.command("table")
@_keeping_lists
@options.takes_game
@options.maximum()
@options.grundy_values
@option("--genus", is_flag=True, help=phrase("Add Conway's genus, and say whether all positions are tame."))
@options.heaps
@option("--format", "form", type=click.Choice(FORMATS, False), help=phrase("By default text, or the suffix of -o."))
@options.output("FILE", phrase("Write to a file."))
@options.checkpoint
@options.as_json
@options.budget(open_ended=False)
def command(request: options.Request, form: str | None, output: str | None, as_json: bool, **asked: Any) -> None:
    """Tabulate outcomes or Grundy values.

    \b
      nimber table '{1,3,4}' --max 30 --grundy
      nimber table bash -p m=1..6 --max 20
      nimber table kayles --max 20 --genus
      nimber table wythoff --max 1000 -o wythoff.npy
    """
    if as_json and form not in (None, "json"):
        raise InputError(phrase("--json and --format {form} ask for different things", form=form))
    form, budget = "json" if as_json else form or format_for(output or ""), options.given_budget()
    to_file = output not in (None, "-")
    undecided = {"values": None, "basis": None}
    if asked["genus"]:
        from nimber.formats.genus_tables import require_genus_format

        require_genus_format(form)
        undecided["genus"] = None
    if form == "npy" and not to_file and sys.stdout.isatty():
        raise InputError(phrase("npy is a binary format: give it a file with -o"))
    if form == "bfile":
        require_bfile_shape(len(request.setup.family(asked["heaps"]).names))
    with json_if_undecided(form == "json" and not to_file, undecided):
        result = table(request.game, **asked)
    with writing(budget):
        deliver(pieces_of(result, form, language_for(output)), output)
    refuse_undecided(result)


def refuse_undecided(result: Table) -> None:
    """The table has been shown with its gaps, and the exit code says that it has some."""
    if result.values.min() == UNDECIDED:
        count = int((result.values == UNDECIDED).sum())
        raise UndecidedError(phrase("the search left {count:,} cells open; --timeout gives it more time", count=count))
