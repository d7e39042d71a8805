"""Growing a quotient part by part."""

from __future__ import annotations

from itertools import zip_longest

import numpy as np

from nimber.discovery.quotients import kernels
from nimber.discovery.quotients.candidate import Candidate
from nimber.discovery.quotients.monoid import Counter, Monoid, Sum
from nimber.discovery.quotients.pace import Pace, charge
from nimber.engines.part_lists import PartList
from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array

_FIRST_COUNTER = Counter(3, 2)


def _counter_beyond(count: int) -> Counter:
    """Where failures go on rising, the period may be what is wrong."""
    return Counter(count + 1, 2 if count < 7 else 4 if count < 13 else 12)


def _weights(monoid: Monoid, place: int) -> Array:
    """The part at `place` counts once, and a later part as its least sum does, so that the two stay alike."""
    elements, which = np.unique(monoid.elements[place:], return_inverse=True)
    charge(10 + 2 * len(elements), 8 * monoid.parts)
    copies = [each == monoid.elements[place] or monoid.least_sum(each).count(place) for each in elements]
    return np.concatenate([np.zeros(place, np.intp), np.array(copies, np.intp)[which]])


class QuotientSearch:
    """`monoid` is the quotient of the first `monoid.parts` of `parts`. If work runs out, only a round is lost."""

    def __init__(self, parts: PartList, *, misere: bool) -> None:
        self._parts, self._pace = parts, Pace()
        self._right = Candidate(Monoid.trivial(losing=not misere), parts, self._pace)
        self._trial: tuple[Monoid, Sum] | None = None
        """A monoid with the next part in it, and a sum before which it is right."""

    @property
    def monoid(self) -> Monoid:
        return self._right.monoid

    @property
    def order_on_trial(self) -> int | None:
        return None if self._trial is None else self._trial[0].order

    def take_next_part(self) -> None:
        """It never ends, but by the budget, if the quotient is infinite."""
        place = self.monoid.parts
        if self._trial is None:
            if self._right.take_next_part():
                return
            weights = np.zeros(place + 1, np.intp)
            weights[place] = 1
            finer = self.monoid.counting(_FIRST_COUNTER, weights)
            self._trial = self._labelled(finer, self.monoid.order).minimised(), (place,)
        while True:
            monoid, known_right = self._trial
            candidate = Candidate(monoid, self._parts, self._pace)
            if (failure := candidate.least_failure(known_right)) is None:
                self._right, self._trial = candidate, None
                return
            del candidate  # Its table is large.
            self._trial = self._refined(monoid, failure), failure

    def _refined(self, monoid: Monoid, failure: Sum) -> Monoid:
        """Count more, until `failure` is the least sum of its element. That is then labelled from its options."""
        while (least := monoid.least_sum(element := monoid.product(failure))) != failure:
            place = next(ours for ours, theirs in zip_longest(failure, least) if ours != theirs)
            weights = _weights(monoid, place)
            monoid = monoid.counting(_counter_beyond(int(weights[list(failure)].sum())), weights)
        return self._labelled(monoid, element).minimised()

    def _labelled(self, monoid: Monoid, first: int) -> Monoid:
        """`monoid`, with new labels from the element `first` on."""
        all_options = [self._parts.options(place) for place in monoid.generators]
        reached = list(map(monoid.option_elements, monoid.generators, all_options))
        cells = monoid.order * len(monoid.generators)
        charge(10, cells)
        current().reserve(4 * cells, phrase("a monoid of {order:,} elements", order=monoid.order))
        job = kernels.Labelling(
            effort=0,
            done=1,
            first=first,
            generators=len(monoid.generators),
            steps=monoid.steps.ravel(),
            parent=monoid.parent,
            last=monoid.last,
            option_starts=np.cumsum([0, *map(len, reached)], dtype=np.int64),
            options=np.concatenate(reached, dtype=np.int64),
            wins=np.array([options.wins for options in all_options], np.uint8),
            without=np.zeros(cells, np.int32),
            losing=monoid.losing.view(np.uint8),
        )
        self._pace.run(kernels.label, job)
        return monoid
