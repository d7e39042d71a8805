"""The automaton of one linear equation or inequality, in any numeration.

A state holds the value of the left side so far if 0, 1, 2... zeros follow. With r digits to come, these add between
-falls*u[r] and rises*u[r]. The value so far and u[r] obey one recurrence, so a margin in the first few r can
show that there is one at every r, which settles the answer. If the states do not stay few, `TooLarge` is raised.
"""

from __future__ import annotations

from functools import reduce

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import MAX_ENTRIES, Array, Automaton, TooLarge, everything, symbol_digits
from nimber.proof.numeration import Numeration

_MOST_STATES = 1 << 19
"""Before they are merged."""
_LARGEST_VALUE = 1 << 40
_NEVER, _ALWAYS = 1, 2
"""The states in which the answer is settled."""


def weighed(numeration: Numeration, factors: tuple[int, ...], constant: int, *, equal: bool, loose: bool) -> Automaton:
    """`sum(factor * track) == constant`, or `<= constant`. The tracks are named by their numbers."""
    tracks = tuple(map(str, range(len(factors))))
    sums = symbol_digits(numeration.radix, len(factors)) @ np.array(factors)
    if len(numeration.factors) <= 2:  # Symbols with one sum are one input, and validity comes afterwards.
        inputs, columns = np.unique(sums, return_inverse=True)
        guide = Automaton(numeration, tracks, np.zeros((1, len(inputs)), np.int32), np.array([True]))
    else:  # Invalid digits would reach many times as many values.
        inputs, columns, guide = sums, np.arange(len(sums)), everything(numeration, tracks)
    table, values = _explored(numeration, factors, constant, inputs, guide, equal=equal)
    accepting = values == constant if equal else values <= constant
    accepting[_NEVER], accepting[_ALWAYS] = False, True
    small = _reached(Automaton(numeration, (), table, accepting)).minimal()
    found = Automaton(numeration, tracks, small.table[:, columns], small.accepting)
    return found if loose or numeration.is_base else found & everything(numeration, tracks)


def _explored(
    numeration: Numeration, factors: tuple[int, ...], constant: int, inputs: Array, guide: Automaton, *, equal: bool
) -> tuple[Array, Array]:
    """The table, a layer of states at a time, and the value of each state. Only what `guide` may accept is followed."""
    weights, recurrence = np.array(numeration.start), np.array(numeration.factors[::-1])
    rises, falls = sum(f for f in factors if f > 0), -sum(f for f in factors if f < 0)
    ceiling, floor = max(constant, 0) + falls * weights, min(constant, 0) - rises * weights
    gains, dead = np.multiply.outer(inputs, weights), guide.dead()
    layer = np.zeros((1, len(weights) + 1), np.int64)  # The values, and then the state of the guide.
    numbers = {layer.tobytes(): 0}
    rows, values = [], [np.zeros(3, np.int64)]
    while len(layer):
        current().tick(64 + len(layer) * len(inputs) // 4)
        shifted = np.column_stack([layer[:, 1:-1], layer[:, :-1] @ recurrence])
        after, guides = shifted[:, None, :] + gains, guide.table[layer[:, -1]]
        row = np.zeros(guides.shape, np.int32)
        row[_stays_positive(numeration, floor - after)] = _NEVER if equal else _ALWAYS
        row[_stays_positive(numeration, after - ceiling) | (guides == dead)] = _NEVER
        unsettled = row == 0
        states = np.column_stack([after[unsettled], guides[unsettled]])
        keys, known = states.view(f"V{8 * states.shape[1]}").reshape(-1).tolist(), len(numbers)
        found = np.array([numbers.setdefault(key, len(numbers) + 2) for key in keys], np.int32)
        row[unsettled] = found
        distinct, firsts = np.unique(found, return_index=True)
        layer = states[firsts[distinct >= known + 2]]
        rows.append(row)
        values.append(layer[:, 0])
        too_many = len(numbers) > _MOST_STATES or len(numbers) * len(inputs) > MAX_ENTRIES
        if too_many or np.abs(layer).max(initial=0) > _LARGEST_VALUE:
            raise TooLarge
    rows[1:1] = [np.full((1, len(inputs)), settled, np.int32) for settled in (_NEVER, _ALWAYS)]
    return np.concatenate(rows), np.concatenate(values)


def _stays_positive(numeration: Numeration, margins: Array) -> Array:
    """The last axis holds the first terms of a sequence."""
    least = reduce(np.minimum, numeration.bounds(list(np.moveaxis(margins - 1, -1, 0))))
    return np.asarray(least >= 0)


def _reached(automaton: Automaton) -> Automaton:
    """Without a settled state that nothing leads to."""
    kept = np.ones(len(automaton), np.bool_)
    for settled in (_NEVER, _ALWAYS):
        kept[settled] = np.count_nonzero(automaton.table == settled) > automaton.table.shape[1]
    numbers = (np.cumsum(kept) - 1).astype(np.int32)
    return Automaton(automaton.numeration, automaton.tracks, numbers[automaton.table[kept]], automaton.accepting[kept])
