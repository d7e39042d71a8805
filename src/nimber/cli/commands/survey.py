from __future__ import annotations

import json
import logging
import sys
import warnings
from collections import Counter
from typing import Any

import click

from nimber.api.survey import survey
from nimber.cli import options, progress
from nimber.cli.language import worded
from nimber.cli.output import warn
from nimber.cli.usage import option
from nimber.formats.survey import TASKS
from nimber.model.phrases import joined, phrase


def _show_row(row: dict[str, Any]) -> None:
    if sys.stdout.isatty():
        progress.clear()
    print(json.dumps(row), flush=True)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    warn(message)


def _with_verdict(count: int, verdict: str) -> str:
    """A stored row may have any verdict."""
    known = {
        "proved": phrase("{count:,} proved", count=count),
        "checked": phrase("{count:,} checked", count=count),
        "partial": phrase("{count:,} partial", count=count),
        "unknown": phrase("{count:,} unknown", count=count),
        "failed": phrase("{count:,} failed", count=count),
    }
    return known.get(verdict, f"{count:,} {verdict}")


@click.command("survey")
@click.argument("file")
@option("--task", type=click.Choice(list(TASKS)), default="period", help=phrase("Default: period."))
@options.grundy_values
@option("--max", type=options.COUNT, help=phrase("The largest heap that `period` or `quotient` looks at."))
@option("-j", "--jobs", type=options.COUNT, help=phrase("Games at once (default: one for each core)."))
@option("-o", "--output", metavar="FILE", help=phrase("Add the rows to this file, and skip the games that it holds."))
@option("--scheduler", metavar="ADDRESS", help=phrase("Run on this Dask cluster."))
@option("--json", is_flag=True, expose_value=False, help=phrase("Rows are JSON with or without this."))
@options.budget()
def command(file: str, output: str | None, **asked: Any) -> None:
    """Run one task over many games.

    FILE has a game a line, with its options; - is standard input. Each game has its own --timeout and
    --memory, and gives one row of JSON.

    \b
      nimber survey codes.txt -o periods.jsonl
      nimber survey rules.txt --task discover --timeout 10
    """
    if asked["scheduler"] is not None:  # Dask logs a traceback for each lost connection.
        logging.disable()
        click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
        click.get_current_context().with_resource(warnings.catch_warnings())
        warnings.showwarning = _show_warning
    printing = output in (None, "-")
    rows = survey(file, output=None if printing else output, on_row=_show_row if printing else None, **asked)
    counts = Counter(row.get("verdict", "failed") for row in rows)
    tally = joined(", ", (_with_verdict(count, verdict) for verdict, count in counts.most_common()))
    progress.clear()
    games = phrase("1 game") if len(rows) == 1 else phrase("{count:,} games", count=len(rows))
    click.echo(worded(joined(": ", (games, tally)) if rows else games), err=True)
