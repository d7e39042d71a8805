from __future__ import annotations

from typing import Any

import click

from nimber.api.check import check
from nimber.cli import options
from nimber.cli.output import show_result


@click.command("check", context_settings=options.TAKES_NEGATIVE_NUMBERS)
@options.takes_game
@click.argument("formula")
@options.grundy_values
@options.heaps
@options.as_json
@options.budget()
def command(request: options.Request, formula: str, as_json: bool, **asked: Any) -> None:
    """Prove a formula, or find the smallest position where it is wrong.

    FORMULA is true exactly on P-positions, or with --grundy equals the Grundy value.

    \b
      nimber check bash "n % (m+1) == 0"
      nimber check wythoff "min(a, b) == 1618 * abs(a-b) // 1000"
    """
    result = check(request.game, formula, **asked)
    show_result(result, as_json)
    click.get_current_context().exit({"refuted": 1, "unknown": 3}.get(result.verdict, 0))
