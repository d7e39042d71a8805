"""What a worker process of the page does with one question."""

from __future__ import annotations

from collections.abc import Callable

from nimber.engines import compiled
from nimber.model.budget import Budget
from nimber.web import charts, laws, playing
from nimber.web.question import Question, Reply, failure, shape

_ANSWERS: dict[str, Callable[[Question], Reply]] = {
    "shape": shape,
    "chart": charts.chart,
    "cell": charts.cell,
    "formula": laws.formula,
    "code": laws.code,
    "opening": playing.opening,
    "turn": playing.turn,
    "move": playing.move,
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
        return {"error": failure(error)}


def set_up() -> None:
    """Load what the first keystroke would otherwise wait for."""
    compiled.interpret_up_to(_SECONDS_TO_COMPILE)
    fields = {"game": "a, b -> (a-k, b) for k in 1..a; [(a, b-1), (0, 0)]", "size": "2", "cell": "1,1", "at": "1 1"}
    for question in ("chart", "cell", "reply"):
        answer(question, fields, 10, None)
