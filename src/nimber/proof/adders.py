"""Proving that an automaton adds, by induction over the dictionary order of digits, which needs no arithmetic.

Valid digit strings in dictionary order are the natural numbers in theirs, so the next string is the number plus 1.
One relation has x + 0 = x and x + (y + 1) = (x + y) + 1, and it is addition.
"""

from __future__ import annotations

from functools import lru_cache

from nimber.proof import relations
from nimber.proof.automaton import Automaton, TooLarge, everything
from nimber.proof.numeration import Numeration


def adder(numeration: Numeration) -> Automaton:
    """`x + y == z`, as every linear equation of a proof is built."""
    return relations.linear(numeration, {"x": 1, "y": 1, "z": -1}, 0, equal=True).arranged("xyz")


def adds(candidate: Automaton) -> bool:
    """Whether it is proved that `candidate` accepts exactly the triples with x + y == z. Raises `TooLarge`."""
    numeration = candidate.numeration
    less = relations.dictionary_order(numeration).renamed("yx").arranged("xy")
    successor = less & ~(less.renamed("xz") & less.renamed("zy")).exists("z")
    if not (~successor.exists("y")).empty:
        return False
    if not (successor ^ relations.linear(numeration, {"x": 1, "y": -1}, -1, equal=True)).empty:
        return False
    zero = everything(numeration, ("y",)) & ~less.exists("x")
    same = ~less.renamed("xz") & ~less.renamed("zx")
    if not ((candidate.renamed("xyz") & zero).exists("y") ^ same).empty:
        return False
    of_next = (candidate.renamed("xvw") & successor.renamed("yv")).exists("v")
    next_of = (candidate.renamed("xyz") & successor.renamed("zw")).exists("z")
    return (of_next ^ next_of).empty


@lru_cache(maxsize=16)
def has_proved_adder(numeration: Numeration) -> bool:
    try:
        return adds(adder(numeration))
    except TooLarge:
        return False
