from __future__ import annotations

from typing import Any

import click

from nimber.api.judge import judge
from nimber.cli import options
from nimber.cli.language import worded
from nimber.cli.output import finish, json_if_undecided, show, show_json
from nimber.cli.usage import option
from nimber.formats.files import text_blocks
from nimber.judges.judge import refuse_without_program
from nimber.judges.problems import PROBLEMS, find_judge
from nimber.model.errors import InputError
from nimber.model.phrases import phrase


@click.command("judge")
@click.argument("problem", metavar="[ID]", required=False)
@option("--check", "program", metavar="PROGRAM", help=phrase("Test this solution, given as a command line."))
@options.stress_test
@options.as_json
@options.budget()
def command(
    problem: str | None, program: str | None, as_json: bool, timeout: float, memory: int | None, **asked: Any
) -> None:
    """Answer a contest problem in its judge's format, or test a solution.

    It reads the judge's input from stdin. With --check it runs PROGRAM on generated inputs, and shows the
    smallest on which it fails. With no ID it lists the problems.

    \b
      nimber judge hdu1846 < input.txt
      nimber judge poj1067 --check "python sol.py"
    """
    if program is not None:
        if problem is None:
            raise InputError(phrase("--check needs the ID of a problem: `nimber judge` lists them"))
        finish(judge(problem, check=program, timeout=timeout, memory=memory, **asked), as_json)
    refuse_without_program("--check", **asked)
    if problem is None and as_json:
        show_json({"problems": [{"id": key, "title": p.title, "summary": p.summary} for key, p in PROBLEMS.items()]})
    elif problem is None:
        show("\n".join(f"{key:10}{found.title:21}{worded(found.summary)}" for key, found in PROBLEMS.items()))
    elif as_json:
        with json_if_undecided(as_json, {"output": None}):
            show_json({"output": "".join(find_judge(problem).answers(text_blocks("-"), options.given_budget()))})
    else:
        for text in find_judge(problem).answers(text_blocks("-"), options.given_budget()):
            show(text, end="")
