"""The worker process. It answers one question at a time, as lines of JSON over its pipes."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, NoReturn

from nimber.api.children import private_pipes
from nimber.engines import compiled
from nimber.model.budget import Budget, reporting_to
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


class _Unwanted(BaseException):
    """Nobody waits for the answer any more. Like Ctrl-C, it passes every handler."""


def answer(question: str, fields: dict[str, str], seconds: float, memory: int | None) -> Reply:
    try:
        with Budget(seconds, memory):
            return _ANSWERS[question](Question(fields, memory))
    except Exception as error:
        return {"error": failure(error)}


def _warm_up() -> None:
    """Load what the first keystroke would otherwise wait for."""
    fields = {"game": "a, b -> (a-k, b) for k in 1..a; [(a, b-1), (0, 0)]", "size": "2", "cell": "1,1", "at": "1 1"}
    for question in ("chart", "cell", "reply"):
        answer(question, fields, 10, None)


def work() -> NoReturn:
    """The process ends when its input does, so it does not outlive a server that is killed."""
    source, replies = private_pipes()
    questions: SimpleQueue[dict[str, Any]] = SimpleQueue()
    unwanted = Event()

    def listen() -> None:
        try:
            for message in map(json.loads, source):
                if message == "stop":
                    unwanted.set()
                else:
                    unwanted.clear()
                    questions.put(message)
        finally:
            os._exit(0)

    def progress(*_: object) -> None:
        if unwanted.is_set():
            raise _Unwanted

    Thread(target=listen, daemon=True).start()
    compiled.interpret_up_to(_SECONDS_TO_COMPILE)
    _warm_up()
    reply: Reply = {}  # The first line says that the worker is ready.
    while True:
        try:
            replies.write(json.dumps(reply, separators=(",", ":")) + "\n")
            replies.flush()
        except OSError:
            os._exit(0)
        try:
            with reporting_to(progress):
                reply = answer(**questions.get())
        except _Unwanted:
            reply = {}
