from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

import click

from nimber.cli import options
from nimber.cli.language import language_for
from nimber.cli.output import deliver, json_if_undecided, writing
from nimber.cli.usage import option
from nimber.formats.graph_lines import fields, is_bare, vertex_name
from nimber.formats.graph_reader import read_graph
from nimber.formats.graph_writer import FORMATS, format_for
from nimber.formats.text import plain
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.positions.graphs import SolvedGraph
from nimber.positions.solution import UNDECIDED_JSON


@click.command("graph", context_settings=options.TAKES_NEGATIVE_NUMBERS)
@click.argument("file")
@click.argument("more", nargs=-1, metavar="")
@option(
    "--tokens", multiple=True, metavar="V...", help=phrase("Solve one position: a token on each of these vertices.")
)
@option("--misere", is_flag=True, help=phrase("Who cannot move wins."))
@option("--header/--no-header", default=None, help=phrase("The first line is the counts `n m`, or is an edge."))
@option("--base", type=options.COUNT, metavar="0|1", help=phrase("The first vertex, with a header."))
@option("--format", "form", type=click.Choice(FORMATS, False), help=phrase("By default text, or the suffix of -o."))
@options.output("FILE", phrase("Write to a file."))
@options.as_json
@options.budget(open_ended=False)
def command(
    file: str,
    more: tuple[str, ...],
    tokens: tuple[str, ...],
    form: str | None,
    output: str | None,
    as_json: bool,
    timeout: float | None,
    memory: int | None,
    misere: bool,
    **asked: Any,
) -> None:
    """Solve a game given as a directed graph.

    FILE (- for stdin) has an edge `from to` a line. Each vertex gets its outcome, remoteness, best move and
    Grundy value. With --tokens, the timeout is 60 s by default.

    \b
      nimber graph moves.txt
      nimber graph contest.in --base 1 --tokens 3 5
      nimber graph moves.txt -o moves.dot
    """
    options.refuse_options((file, *more))
    if more and not tokens:
        raise InputError(
            phrase("graph reads one file, so {word} is one too many; vertices go after --tokens", word=more[0])
        )
    if as_json and form not in (None, "json"):
        raise InputError(phrase("--json and --format {form} ask for different things", form=form))
    output = None if output == "-" else output
    form = "json" if as_json else form or format_for(output or "")
    if tokens and form not in ("text", "json"):
        raise InputError(
            phrase("--tokens gives one answer, as text or JSON, and {form} is for the whole graph", form=form)
        )
    timeout = DEFAULT_TIMEOUT if tokens and timeout is None else timeout
    unknown = UNDECIDED_JSON if tokens else {"vertices": None, "basis": None}
    with json_if_undecided(form == "json" and output is None, unknown), Budget(timeout, memory) as budget:
        solved = SolvedGraph(read_graph(file, **asked), misere)
        if tokens:
            answer = solved.solve(_vertices(solved, (*tokens, *more)))
            texts: Iterable[str] = [
                json.dumps(answer.to_json()) if form == "json" else answer.text(language_for(output)),
                "\n",
            ]
        else:
            texts = solved.texts(form, language_for(output))
    with writing(budget):
        deliver(texts, output)


def _vertices(solved: SolvedGraph, words: Iterable[str]) -> Iterator[int | str]:
    """A word is a vertex as it stands, or else a list such as `3,5`. A free-standing + only joins, as in `solve`."""

    def is_vertex(name: str) -> bool:
        return solved.names.find(vertex_name(name)) is not None

    for word in map(plain, words):
        if is_vertex(word):
            yield vertex_name(word)
        elif word != "+":
            for name in _listed(word):
                is_several = " " in name and not is_vertex(name) and all(map(is_vertex, name.split()))
                yield from map(vertex_name, name.split() if is_several and is_bare(name) else [name])


def _listed(word: str) -> list[str]:
    try:
        return fields(word) or [word]
    except InputError:
        return [word]
