"""What `judge --check` and `check --program` share."""

from __future__ import annotations

from typing import Any, NoReturn

import click

from nimber.cli.options import COUNT, SECONDS, Typed, stacked
from nimber.cli.output import show_result
from nimber.formats.numbers import read_numbers

options = stacked(
    click.option("--max", type=Typed("N[,M...]", read_numbers), help="Give the program no number above this."),
    click.option("--cases", type=COUNT, help="About how many cases (default 3000; 150 at one case a run)."),
    click.option("--seed", type=COUNT, help="Another seed gives other random cases (default 0)."),
    click.option("--time-limit", type=SECONDS, help="For each run of the program (default 5)."),
)


def finish(result: Any, as_json: bool) -> NoReturn:
    """Show a result, and exit with the code of its verdict."""
    show_result(result, as_json)
    click.get_current_context().exit({"refuted": 1, "unknown": 3}.get(result.verdict, 0))
