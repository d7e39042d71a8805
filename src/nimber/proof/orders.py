"""A formula that sorts some coordinates, taken in one order of them at a time.

Sorting is many `min` and `max`, whose cases multiply. Under a given order each of them is just a name. If the law is
symmetric, every order leaves the same formula up to names, and one automaton serves them all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import pairwise, permutations

from nimber.model.budget import current
from nimber.proof.automaton import Automaton
from nimber.proof.relations import linear
from nimber.rules.scalars import replaced, scalar
from nimber.rules.tree import Expr, Name, Op, free_names

_FEWEST, _MOST = 4, 5
"""The cases of fewer names stay few, and more names have too many orders."""


def _is_selection(expr: Expr) -> bool:
    """Whether it is made of names, `min` and `max` alone."""
    if isinstance(expr, Op):
        return expr.op in ("min", "max") and all(map(_is_selection, expr.args))
    return isinstance(expr, Name)


def _selections(expr: Expr) -> Iterator[Op]:
    if isinstance(expr, Op):
        if _is_selection(expr):
            yield expr
        else:
            for arg in expr.args:
                yield from _selections(arg)


def sorted_names(expr: Expr) -> list[str]:
    """The names to take in order; none if that is not worth it."""
    nested = [each for each in _selections(expr) if any(isinstance(arg, Op) for arg in each.args)]
    names = sorted(set().union(*map(free_names, nested)))
    return names if _FEWEST <= len(names) <= _MOST else []


def _selected(selection: Expr, ranks: Mapping[str, int]) -> int:
    if isinstance(selection, Name):
        return ranks[selection.id]
    assert isinstance(selection, Op)
    return (min if selection.op == "min" else max)(_selected(arg, ranks) for arg in selection.args)


def _with_holes(expr: Expr, holes: dict[Expr, str], names: set[str]) -> Expr:
    """With a new name for each selection among `names`. `holes` gains them."""
    if not isinstance(expr, Op):
        return expr
    if _is_selection(expr) and free_names(expr) <= names:
        return Name(holes.setdefault(expr, f"=hole {len(holes)}"))
    return Op(expr.op, tuple(_with_holes(arg, holes, names) for arg in expr.args))


def over_all_orders(test: Expr, names: list[str], set_of: Callable[[Expr], Automaton]) -> Automaton:
    """What `set_of` would give for `test`. It is asked only about tests in which `names` rise."""
    holes: dict[Expr, str] = {}
    outline = _with_holes(test, holes, set(names))
    rising = [scalar("<=", Name(low), Name(high)) for low, high in pairwise(names)]
    of_rising = cache(set_of)

    def under(order: tuple[str, ...]) -> Automaton:
        current().tick(50 * len(holes))
        ranks = {name: rank for rank, name in enumerate(order)}
        ranks |= {hole: _selected(selection, ranks) for selection, hole in holes.items()}
        plain = replaced(outline, {name: Name(names[rank]) for name, rank in ranks.items()})
        found, back = of_rising(scalar("and", *rising, plain)), dict(zip(names, order, strict=True))
        return found.renamed([back.get(track, track) for track in found.tracks]).arranged(found.tracks)

    return _union(list(map(under, permutations(names))))


def in_any_order(automaton: Automaton, count: int) -> Automaton:
    """The tuples that `automaton` accepts once their first `count` numbers are sorted."""
    tracks = automaton.tracks
    first, others = tracks[:count], tracks[count:]
    rising = automaton
    for low, high in pairwise(first):
        rising &= linear(automaton.numeration, {low: 1, high: -1}, 0, equal=False)
    return _union([rising.renamed([*order, *others]).arranged(tracks) for order in permutations(first)])


def _union(sets: list[Automaton]) -> Automaton:
    while len(sets) > 1:  # Neighbours are alike, so their unions stay small.
        sets = [sets[at] | sets[at + 1] if at + 1 < len(sets) else sets[at] for at in range(0, len(sets), 2)]
    return sets[0]
