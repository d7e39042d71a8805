"""What a worker process of the page does with one question."""

from __future__ import annotations

from collections.abc import Callable

from nimber.engines import compiled
from nimber.model.budget import Budget
from nimber.web import analysis, charts, laws, lengths, openings, playing, programs
from nimber.web.failures import Reply, failure
from nimber.web.question import Question, shape

_ANSWERS: dict[str, Callable[[Question], Reply]] = {
    "shape": shape,
    "chart": charts.chart,
    "cell": charts.cell,
    "lengths": lengths.lengths,
    "analysis": analysis.analysis,
    "formula": laws.formula,
    "quotient": laws.misere_quotient,
    "code": programs.code,
    "opening": openings.opening,
    "step": playing.step,
    "turn": playing.turn,
    "move": playing.move,
    "refusal": playing.refusal,
    "reply": playing.reply,
    "why": playing.why,
}

_SECONDS_TO_COMPILE = 2.0
"""A rule that is being typed is used once, so compiling it pays only if Python would take longer than this."""


def answer(question: str, fields: dict[str, str], seconds: float, memory: int | None) -> Reply:
    try:
        with Budget(seconds, memory):
            return _ANSWERS[question](Question(fields, memory))
    except Exception as error:
        return {"error": failure(error, fields.get("lang", ""))}


def set_up() -> None:
    """Load what the first keystroke would otherwise wait for."""
    compiled.interpret_up_to(_SECONDS_TO_COMPILE)
    fields = {"game": "a, b -> (a-k, b) for k in 1..a; [(a, b-1), (0, 0)]", "size": "2", "cell": "1,1", "at": "1 1"}
    for question in ("chart", "cell", "reply"):
        answer(question, fields, 10, None)
