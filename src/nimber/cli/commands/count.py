from __future__ import annotations

from typing import Any

import click

from nimber.api.count import count
from nimber.cli import options
from nimber.cli.output import json_if_undecided, show_result, writing
from nimber.cli.usage import option
from nimber.model.game import OUTCOMES
from nimber.model.phrases import phrase


@click.command("count")
@options.takes_game
@options.maximum()
@option("--min", type=options.NUMBERS, default="0", help=phrase("The least value of each one."))
@option("--heaps", type=options.COUNT, metavar="K", help=phrase("Count ordered sums of K parts."))
@option("--mod", type=options.COUNT, metavar="M", help=phrase("Give the remainder mod M."))
@option("--where", metavar="TEST", help=phrase("Count only where TEST holds; with --heaps, in each part."))
@option("--outcome", type=click.Choice(OUTCOMES, False), default="P", help=phrase("Which positions (default P)."))
@option("--sorted", is_flag=True, help=phrase("Only coordinates that do not fall; with --heaps, unordered heaps."))
@option("--sum", metavar="EXPR", help=phrase("Add up a linear expression too; with --heaps, over each part."))
@option("--list", is_flag=True, help=phrase("List the positions too."))
@options.limit
@options.as_json
@options.budget()
def command(request: options.Request, as_json: bool, **asked: Any) -> None:
    """Count the P-positions in a box.

    `nimber export GAME --count` writes a program that does so for many boxes.

    \b
      nimber count wythoff --max 10^18
      nimber count nim --max 1000 --min 1 --heaps 10^18 --mod 10^9+7
      nimber count wythoff --max 100 --sorted --sum a+b --list
    """
    budget = options.given_budget()
    with json_if_undecided(as_json, {"count": None, "basis": None}):
        result = count(request.game, **asked)
        with writing(budget):
            show_result(result, as_json)
