from __future__ import annotations

from typing import Any

import click

from nimber.api.check import check
from nimber.cli import options
from nimber.cli.output import finish
from nimber.cli.usage import option
from nimber.model.phrases import phrase


@click.command("check", context_settings=options.TAKES_NEGATIVE_NUMBERS)
@options.takes_game
@click.argument("formula", required=False)
@options.grundy_values
@options.heaps
@option("--program", metavar="PROGRAM", help=phrase("Test this solution, given as a command line."))
@options.input_schema
@options.say
@options.stress_test
@options.as_json
@options.budget()
def command(request: options.Request, as_json: bool, **asked: Any) -> None:
    """Prove a formula or test a program, or find where it is wrong.

    FORMULA is true exactly on P-positions, or with --grundy equals the Grundy value. PROGRAM reads a position a
    line and prints P or N, unless --input and --say give its format.

    \b
      nimber check bash "n % (m+1) == 0"
      nimber check wythoff "min(a, b) == 1618 * abs(a-b) // 1000"
      nimber check "*h -> put(h, i, h[i]-1) for i in range(len(h))" "sum(h) % 2 == 0"
      nimber check nim --program ./sol --input "T: k; h[k]" --say First,Second
    """
    finish(check(request.game, **asked), as_json)
