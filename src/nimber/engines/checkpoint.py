"""Keeping the values of a long run in a file, so that another run can go on from them."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from hashlib import sha256
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.resume import Resume
from nimber.formats.checkpoint import read_checkpoint, write_checkpoint
from nimber.formats.files import PathName, path_name
from nimber.model.errors import InputError
from nimber.model.game import UNDECIDED
from nimber.model.interrupts import uninterrupted
from nimber.model.phrases import phrase
from nimber.rules.binding import bind
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.opening import parse_start
from nimber.rules.parser import parse_rule
from nimber.rules.printer import rule_text

_LEAST_GAP = 1.0
_WORK_PER_SAVE = 20
"""Saving takes at most about this part of the time."""


def _identity(family: Family) -> dict[str, Any]:
    family.game.refuse_shape(phrase("checkpoint"))
    if (tree := tree_of(family.game)) is None:
        raise InputError(
            phrase("a checkpoint needs a rule that can be recognised later, and {opacity}", opacity=family.game.opacity)
        )
    facts = {
        "rule": rule_text(tree.rule),
        "start": None if family.opening is None else rule_text(bind(family.opening, tree.params)),
        "options": {"misere": tree.misere, "signed": tree.signed, "arity": len(family.names), "heaps": family.heaps},
    }
    return facts | {"hash": sha256(json.dumps(facts).encode()).hexdigest()}


def _same_game(header: dict[str, Any], identity: dict[str, Any]) -> bool:
    """Where the hashes differ the texts are parsed, since another release may print the same rule another way."""

    def meaning(facts: dict[str, Any]) -> tuple[object, ...]:
        return parse_rule(facts["rule"]), facts["start"] and parse_start(facts["start"]), facts["options"]

    try:
        return header["hash"] == identity["hash"] or meaning(header) == meaning(identity)
    except (InputError, KeyError, TypeError, AttributeError):
        return False


def _decided(values: NDArray[Any]) -> int:
    return values.size if values.dtype.kind == "u" else int(np.count_nonzero(values != UNDECIDED))


class Checkpoint(Resume):
    """Leaving `with checkpoint:` saves it, for whatever reason. A file never trades its values for fewer."""

    def __init__(self, path: PathName, family: Family, *, grundy: bool) -> None:
        self._path, name = path, path_name(path)
        self._about = {"game": " ".join(family.game.name.split())[:200], **_identity(family), "grundy": grundy}
        self._snapshot: Callable[[], NDArray[Any]] | None = None
        self._due, self._stored = monotonic() + _LEAST_GAP, 0
        if not os.path.lexists(path):
            write_checkpoint(path, self._about, np.zeros((0,) * len(family.names), np.int8))  # Fail now, not later.
            return
        header, self.known = read_checkpoint(path)
        if not _same_game(header, self._about):
            game, options = header.get("game"), json.dumps(header.get("options"))
            reason = phrase(
                "{name} is for another game, or for other options: it was made for {game}, with {options}",
                name=name,
                game=game,
                options=options,
            )
            raise InputError(reason)
        if header.get("grundy") != grundy:
            if grundy:
                raise InputError(phrase("{name} holds outcomes, and this run computes Grundy values", name=name))
            raise InputError(phrase("{name} holds Grundy values, and this run computes outcomes", name=name))
        self._stored = _decided(self.known)

    def __enter__(self) -> Checkpoint:
        return self

    def __exit__(self, *_: object) -> None:
        self._save()

    def offer(self, snapshot: Callable[[], NDArray[Any]]) -> None:
        self._snapshot = snapshot
        if (started := monotonic()) >= self._due:
            self._save()
            self._due = monotonic() + max(_LEAST_GAP, _WORK_PER_SAVE * (monotonic() - started))

    def _save(self) -> None:
        with uninterrupted():
            if self._snapshot is not None and (count := _decided(values := self._snapshot())) > self._stored:
                write_checkpoint(self._path, self._about, values)
                self._stored = count
