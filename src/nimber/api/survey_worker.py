"""What a survey's worker process does with one game."""

from __future__ import annotations

import os
from importlib import import_module
from typing import Any

import nimber
from nimber.formats.numbers import read_number
from nimber.formats.survey import FAULT, Row, read_line
from nimber.model.budget import Budget
from nimber.model.errors import InputError, NimberError
from nimber.model.phrases import told

_OF_A_QUOTIENT = ("verdict", "order", "p_portion", "period", "preperiod", "max", "note")
"""The monoid itself may be megabytes long, so a row leaves it out."""
_LIBRARIES = ("numpy", "llvmlite.binding", "numba", "z3")
"""A game loads these only when it needs them."""


def set_up() -> None:
    os.environ.setdefault("NIMBER_THREADS", "1")  # The other games have the other cores.


def answer(**request: Any) -> Row:
    if request["task"] == "check":
        return _check_libraries()
    try:
        return _result(**request)
    except NimberError as error:
        return {"error": told(error)}
    except Exception as error:
        return {"error": f"{FAULT}: {type(error).__name__}: {error}"}


def _check_libraries() -> Row:
    for library in _LIBRARIES:
        try:
            import_module(library)
        except Exception as error:
            return {"unfit": f"{library} does not load ({type(error).__name__}: {error})"}
    return {}


def _result(game: str, task: str, timeout: float | None, memory: int, **asked: Any) -> Row:
    spec, options = read_line(game)
    heaps = options.pop("heaps", None)
    with Budget(timeout, memory):
        made = nimber.game(spec, **options)
    if task == "discover":
        return nimber.discover(made, grundy=asked["grundy"], heaps=heaps, timeout=timeout, memory=memory).to_json()
    if heaps is not None:
        why = "a period is that of one heap" if task == "period" else "a quotient holds for any number of heaps"
        raise InputError(f"--heaps is for the task discover: {why}")
    maximum = asked["max"] and read_number(asked["max"])
    if task == "quotient":
        found = nimber.quotient(made, maximum, timeout=timeout, memory=memory)
        return {key: value for key, value in found.to_json().items() if key in _OF_A_QUOTIENT}
    return nimber.period(made, maximum, timeout=timeout, memory=memory).to_json()
