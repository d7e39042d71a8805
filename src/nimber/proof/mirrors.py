"""Seeing that one formula is another with its variables renamed, as the moves of a symmetric game are."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations, product

from nimber.model.budget import current
from nimber.proof.automaton import Automaton
from nimber.proof.logic import Formula, Join, Member, Test, variables

_MOST_HIDDEN, _MOST_PERMUTED = 4, 3


def renaming(source: Formula, target: Formula) -> dict[str, str] | None:
    """A name in `target` for each in `source`, under which they say the same; or None if none is found."""
    free, hidden = sorted(variables(source)), sorted(_hidden(source))
    their_free, their_hidden = sorted(variables(target)), sorted(_hidden(target))
    sizes_agree = (len(free), len(hidden)) == (len(their_free), len(their_hidden))
    names_clash = {*free} & {*hidden} or {*their_free} & {*their_hidden}
    if not sizes_agree or names_clash or len(hidden) > _MOST_HIDDEN:
        return None
    shapes = _Shapes()
    wanted = shapes.of(target, {name: name for name in their_free + their_hidden})
    for outer, inner in product(_arrangements(their_free), permutations(their_hidden)):
        names = dict(zip(free + hidden, (*outer, *inner), strict=True))
        if shapes.of(source, names) == wanted:
            return names
    return None


def _hidden(formula: Formula) -> frozenset[str]:
    return formula.hidden.union(*map(_hidden, formula.parts)) if isinstance(formula, Join) else frozenset()


def _arrangements(names: Sequence[str]) -> Iterator[Sequence[str]]:
    """Every order of a few names; of more, the rotations and reflections."""
    if len(names) <= _MOST_PERMUTED:
        return permutations(names)
    return ((*way[turn:], *way[:turn]) for way in (names, names[::-1]) for turn in range(len(names)))


class _Shapes:
    """Two formulas with one shape say the same."""

    def __init__(self) -> None:
        self._sets: list[Automaton] = []
        self._set_number = cache(self._numbered)

    def _numbered(self, automaton: Automaton, ranks: tuple[int, ...]) -> int:
        """The same number for the same set of tuples, once the tracks are put in the order of their `ranks`."""
        ranked = automaton.renamed(list(map(str, ranks)))
        for number, known in enumerate(self._sets):
            if (len(known), len(known.tracks)) == (len(ranked), len(ranks)) and (known ^ ranked).empty:
                return number
        self._sets.append(ranked)
        return len(self._sets) - 1

    def of(self, formula: Formula, names: Mapping[str, str]) -> Hashable:
        current().tick(2)
        if isinstance(formula, Test):
            signs = (1, -1) if formula.equal else (1,)
            terms = [(name and names[name], factor) for name, factor in formula.form.items()]
            forms = frozenset(frozenset((name, sign * factor) for name, factor in terms) for sign in signs)
            return forms, formula.equal, formula.modulus, formula.allowed
        if isinstance(formula, Member):
            own = [names[name] for name in formula.names]
            return frozenset(own), self._set_number(formula.automaton, tuple(map(sorted(own).index, own)))
        parts = frozenset(self.of(part, names) for part in formula.parts)
        return formula.kind, parts, frozenset(names[name] for name in formula.hidden)
