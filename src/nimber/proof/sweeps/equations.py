"""A question about all lists as equations between each frame and the next, over exact numbers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import inf

from nimber.proof.folds.simplify import made, negated
from nimber.proof.folds.terms import LENGTH, Fold, item, names
from nimber.proof.sweeps.frames import LEFT, PLACE, Frames, Window, in_some_window, terms_at
from nimber.proof.sweeps.questions import Constants, Question
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import Expr, Name, Op, Text, op


class Equations:
    """A list passes the question only if its frames pass `always`, and its last frame passes `at_end`.

    - `forward` gives names of the next frame from this one, and `backward` names of the frame before.
    - `readings` gives a test and a value for some `constants`. The others are the question's free names.
    - `cells` has the greatest value of each item of the window.
    - `watched` are some terms that mention `PLACE`, over the names of a frame.
    """

    def __init__(self, question: Question, watched: Sequence[Expr], window: Window) -> None:
        constants = Constants()
        given, test = constants.named(question.given), constants.named(question.test)
        outputs = [constants.named(output) for output, _ in question.outputs]
        watched = list(map(constants.named, watched))
        self.constants = names(given, test, *outputs, *watched) - {LENGTH, PLACE}
        self.meanings = {name: constants.meaning(name) for name in sorted(self.constants, key=repr)}
        self.frames = frames = Frames(window, self.constants)
        self.always, self.at_end = list(map(frames.local, constants.conditions())), list[Expr]()
        self._demand(given, at_end=False)
        self._demand(test, at_end=True)
        self.outputs = [frames.local(output, at_end=True) for output in outputs]
        self.watched = list(map(frames.local, watched))
        used = (each for each in constants.readings.items() if each[0] in self.constants)
        self.readings = {name: (frames.local(when), frames.local(value)) for name, (when, value) in used}
        self.forward: dict[Name, Expr] = {PLACE: op("+", PLACE, 1)}
        self.backward: dict[Name, Expr] = {LEFT: op("+", LEFT, 1)}
        self._add_registers()
        self.zero_at_start, self.zero_at_end = list(self.forward), list(self.backward)
        self.cells: dict[Name, float] = {}
        self._add_cells()

    def _demand(self, test: Expr, *, at_end: bool) -> None:
        """That no place is so-and-so is asked of each frame in turn. Any other test is asked of the whole list."""
        for part in conjuncts(test):
            match part:
                case Op("not", (Op("fold", (_, Text("any"), *_)) as never,)):
                    self.always += conjuncts(negated(self.frames.local(terms_at(Fold.of(never), PLACE)[0])))
                case _:
                    (self.at_end if at_end else self.always).extend(conjuncts(self.frames.local(part, at_end=at_end)))

    def _mentioned(self) -> set[Name]:
        readings = (term for pair in self.readings.values() for term in pair)
        steps = (*self.forward.values(), *self.backward.values())
        return names(*self.always, *self.at_end, *self.outputs, *self.watched, *readings, *steps)

    def _add_registers(self) -> None:
        registers = self.frames.registers
        while new := self._mentioned().intersection(registers).difference(self.forward, self.backward):
            for name in sorted(new, key=repr):
                (self.forward if registers[name].side < 0 else self.backward)[name] = self.frames.step(name)

    def _add_cells(self) -> None:
        """At each step the items move one cell to the left. A cell outside the list holds 0."""
        mentioned = self._mentioned()
        used = [cell for name, cell in self.frames.cells.items() if name in mentioned]
        for array, kinds in sorted({(cell.array, cell.kinds) for cell in used}):
            offsets = [cell.offset for cell in used if cell.array == array]
            earlier = None
            for offset in range(min(offsets), max(offsets) + 1):
                place = made("+", PLACE, offset)
                cell = self.frames.local(item(place, array, kinds))
                assert isinstance(cell, Name)
                self.cells[cell] = (kinds or inf) - 1
                is_inside = op("and", op(">=", place, 0), op("<", place, LENGTH))
                self.always.append(self.frames.local(op("or", is_inside, op("==", cell, 0))))
                if earlier is not None:
                    self.forward[earlier] = cell
                earlier = cell


def equations_of(question: Question, watched: Sequence[Expr] = ()) -> Equations:
    return in_some_window(partial(Equations, question, watched))
