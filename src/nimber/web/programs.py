"""The code that answers for a game: by its law, or else by a table or a search."""

from __future__ import annotations

from functools import partial

from nimber.model.errors import UndecidedError
from nimber.model.phrases import phrase
from nimber.positions.programs import exported
from nimber.web.charts import chart, chart_limits, searches_whole
from nimber.web.failures import Reply
from nimber.web.laws import SHARE
from nimber.web.question import Question

_TABLE_CELLS = 10_000


def _table_limits(question: Question) -> list[int] | None:
    """A table covers the chart. Where each cell is a search of whole sums, it claims no more than the chart reached."""
    if question.game.rules.unset or question.charted.lists is not None or question.kind == "shape":
        return None
    if searches_whole(question):
        return list(chart(question)["max"])
    charted = chart_limits(question)
    usual = round(_TABLE_CELLS ** (1 / len(charted)))
    return [max(limit, usual) for limit in charted]


def code(question: Question) -> Reply:
    """`note` says what the program does not promise. With no proved law, it needs a value for every parameter."""
    limits = _table_limits(question)
    export = partial(
        exported,
        question.charted,
        target=question["target"] or "python",
        grundy=question.grundy,
        function_only=False,
        heaps=question.heaps,
        input=None,
        say=None,
        **question.budget(SHARE),
    )
    program = None
    if question.kind != "shape":
        try:
            program = export(max=limits)
        except UndecidedError:
            if question.charted.lists is None or question.game.rules.unset:
                raise
    if program is None:
        note = phrase("No law is known, so the program searches. Only small positions are quick.")
        return {"code": export(max=None, search=True).code, "note": question.worded(note)}
    if program.warning is None and program.max:
        bounds = ", ".join(f"{name} ≤ {limit}" for name, limit in zip(question.family.names, program.max, strict=False))
        note = phrase("No law is proved for every size, so the program answers only for {bounds}.", bounds=bounds)
        return {"code": program.code, "note": question.worded(note)}
    return {"code": program.code, "note": program.warning and question.worded(program.warning)}
