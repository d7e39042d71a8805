from __future__ import annotations

from typing import Any

import click

from nimber.cli import options
from nimber.cli.output import deliver, json_if_undecided, show_json, warn
from nimber.cli.usage import option
from nimber.model.game import OUTCOMES
from nimber.model.phrases import phrase
from nimber.positions.programs import TARGETS, exported
from nimber.positions.requests import Exported

_KEYS = tuple(Exported.__annotations__)


@click.command("export")
@options.takes_game
@option("--target", type=click.Choice(TARGETS), default="python", help=phrase("What to write (default python)."))
@option("--grundy", is_flag=True, help=phrase("Use Grundy values, so that a line may hold a sum of heaps."))
@option("--search", is_flag=True, help=phrase("Write a memoised search, for a game with no law."))
@option("--function-only", is_flag=True, help=phrase("Leave out input and output."))
@options.maximum(required=False, note=phrase("With no proved law, export a quotient or a table up to here."))
@options.heaps
@options.input_schema
@options.say
@option(
    "--count", is_flag=True, help=phrase("Write a program that counts the P-positions up to a number that it reads.")
)
@option("--min", type=options.NUMBERS, help=phrase("With --count: the least value of each coordinate."))
@option("--where", metavar="TEST", help=phrase("With --count: count only where TEST holds."))
@option("--outcome", type=click.Choice(OUTCOMES, False), help=phrase("With --count: which positions (default P)."))
@option("--sorted", is_flag=True, help=phrase("With --count: only coordinates that do not fall."))
@option("--mod", type=options.COUNT, metavar="M", help=phrase("With --count: give the remainder mod M."))
@options.output("FILE", phrase("Write it to a file."))
@options.as_json
@options.budget()
def command(request: options.Request, output: str | None, as_json: bool, **asked: Any) -> None:
    """Write a game's law as a program, a proof or a theorem.

    The targets python and cpp are programs. With mona and walnut, that prover checks the law. dot draws its automaton,
    and latex states it as a theorem.

    \b
      nimber export wythoff --target cpp -o wythoff.cpp
      nimber export bash --input "T: n m" --say first,second --target cpp
      nimber export nim --input "T: k; h[k]" --say "Case {case}: {move},Case {case}: lose"
      nimber export nim --say "{grundy}" --target python
      nimber export wythoff --count --input "T: n" --target cpp
      nimber export kayles --misere --input "T: n; h[n]" --target cpp
      nimber export "n -> n-k*k for k in 1..isqrt(n)" --max 10^5 --target cpp
      nimber export "*h -> put(h, i, h[i]-1) for i in range(len(h))" --input "T: k; h[k]"
      nimber export "n -> [i, n-i] for i in 1..(n-1)//2" --search --target cpp
      nimber export wythoff --target mona -o wythoff.mona
    """
    unknown = dict.fromkeys(_KEYS) | {"target": asked["target"], "verdict": "unknown"}
    with json_if_undecided(as_json, unknown):
        result = exported(request.setup, **asked)
    if output not in (None, "-") or not as_json:
        deliver([result.code], output)
    if as_json:
        show_json(dict(zip(_KEYS, result, strict=True)))
    if result.warning is not None:
        warn(result.warning)
