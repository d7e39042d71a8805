from __future__ import annotations

from math import prod
from typing import Any

import click

from nimber.api.chart import chart, chart_format, refuse_past_limit
from nimber.api.table import data_of
from nimber.cli import options
from nimber.cli.commands.table import refuse_undecided
from nimber.cli.language import language
from nimber.cli.output import deliver, json_if_undecided, show, use_colour, writing
from nimber.cli.usage import option
from nimber.formats.tables import table_json
from nimber.model.phrases import phrase
from nimber.solver.tables import box_for


@click.command("chart")
@options.takes_game
@options.maximum(required=False, note=phrase("The largest value of each coordinate (default: what fits a screen)."))
@options.grundy_values
@option("--steps", is_flag=True, help=phrase("Show the rounds of P/N marking one by one."))
@options.heaps
@options.output("FILE", phrase("Write the chart to FILE.svg, FILE.png or FILE.txt."))
@options.as_json
@options.budget(open_ended=False)
def command(request: options.Request, output: str | None, as_json: bool, **asked: Any) -> None:
    """Draw the P/N chart.

    The first coordinate runs to the right, and the second upwards.

    \b
      nimber chart kiki --max 7,7 --steps
      nimber chart wythoff --max 60 -o wythoff.svg
      nimber chart wythoff --max 2000 --grundy -o wythoff.png
    """
    family, budget = request.setup.family(asked["heaps"]), options.given_budget()
    form = None if output is None else chart_format(output)
    if asked["max"] is None:
        coordinates = len(family.names)
        asked["max"] = [{1: 19, 2: 7}.get(coordinates, 2) if asked["steps"] else {1: 59, 2: 20}.get(coordinates, 3)]
    box = box_for(family, asked["max"])
    if form == "png":
        from nimber.views.pictures import require_few_panels

        require_few_panels(prod(box[2:]))
    else:
        refuse_past_limit(prod(box))
    with json_if_undecided(as_json, {"values": None, "basis": None}):
        picture = chart(request.game, **asked)
    with writing(budget):
        if output is not None:
            picture.save(output, language())
        if as_json:
            rounds = {} if picture.rounds is None else {"rounds": picture.rounds}
            deliver(table_json(data_of(picture.table), **rounds), None)
        elif output is None:
            show(picture.text(language(), colour=use_colour()))
    refuse_undecided(picture.table)
