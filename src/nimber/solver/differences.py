"""Where two rules differ, in words. Small positions are looked at, and those near the numbers in the rules."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice, product

from nimber.model.budget import current, within
from nimber.model.errors import InputError, LimitError
from nimber.model.game import Part, Parts, part_text, sum_text, value_text
from nimber.model.phrases import joined, phrase
from nimber.proof.renaming import Values
from nimber.proof.same_moves import Differs
from nimber.rules.constants import constants
from nimber.rules.evaluator import TreeGame
from nimber.rules.tree import Num

_POSITIONS, _LARGE_POSITIONS, _LONGEST_LIST = 120, 24, 5
_SETTINGS = ((2, 3, 5), (3, 1, 2), (1, 4, 0))
"""Values to try for the symbolic parameters."""
_SECONDS_A_POSITION = 0.002
_GOALS = {"P": phrase("a goal that wins"), "N": phrase("a goal that loses"), None: phrase("no goal")}


class Comparison:
    """The user's rule and the law's, with `values` for the law's parameters. `arity` fixes the length of a list."""

    def __init__(self, ours: TreeGame, theirs: TreeGame, values: Values, arity: int | None) -> None:
        self._ours, self._theirs, self._values, self._arity = ours, theirs, values, arity
        self.agreed = 0
        """The positions at which no difference was seen."""

    def first_difference(self, least: int = 0) -> str | None:
        """None proves nothing. The symbolic parameters start from `least`."""
        unset = self._ours.unset
        for setting in _SETTINGS if unset else _SETTINGS[:1]:
            given = {name: max(setting[at % len(setting)], least) for at, name in enumerate(unset)}
            games = self._games(given)
            for part in self._positions():
                if (found := within(_SECONDS_A_POSITION, partial(_difference, *games, part))) is not None:
                    return self._with(given) + found
                self.agreed += 1
        return None

    def worded(self, found: Differs, names: tuple[str, ...]) -> str:
        """What a proof has found, at values of `names`."""
        given = {name: x for name, x in zip(names, found.numbers, strict=True) if name in self._ours.unset}
        part = found.numbers[: len(names) - len(set(names) & set(self._ours.unset))]
        if found.result is not None:
            return self._with(given) + _move_text(part, found.result, is_ours=found.is_ours)
        games = self._games(dict.fromkeys(self._ours.unset, 0) | given)
        parts = (part,) if games[0].takes(len(part)) else tuple(zip(part))
        difference = _in_standing(*games, parts) or phrase("they differ at {part}", part=part_text(part))
        return self._with(given) + difference

    def _games(self, given: dict[str, int]) -> tuple[TreeGame, TreeGame]:
        theirs = {name: x.value if isinstance(x, Num) else given.get(x.id, 0) for name, x in self._values.items()}
        return self._ours.with_params(given), self._theirs.with_params(theirs)

    def _with(self, given: dict[str, int]) -> str:
        settings = [f"{name} = {value_text(value)}" for name, value in given.items()]
        for name, value in self._values.items():
            if (shown := value_text(value.value) if isinstance(value, Num) else value.id) != name:
                settings.append(phrase("the law's {name} = {value}", name=name, value=shown))
        listed = joined(" and ", settings)
        return phrase("with {settings}, ", settings=listed) if settings else ""

    def _positions(self) -> Iterator[Part]:
        game = self._ours
        if game.letters is not None:
            words = ("".join(word) for length in count() for word in product(game.letters, repeat=length))
            leading = list(islice(_tuples(len(game.names)), 4))
            yield from islice(((*numbers, word) for word in words for numbers in leading), _POSITIONS)
        elif self._arity is None:
            for length in range(_LONGEST_LIST):
                yield from islice(_tuples(len(game.names) + length), _POSITIONS // 2)
        else:
            yield from islice(_tuples(self._arity), _POSITIONS)
            numbers = {abs(x) for each in (game, self._theirs) for x in constants(each.rule)}
            near = (x + step for x in sorted(numbers, reverse=True) for step in (0, 1, -1) if x + step >= 0)
            yield from ((x,) * self._arity for x in islice(near, _LARGE_POSITIONS))


def _tuples(length: int) -> Iterator[Part]:
    """By their largest number."""
    if not length:
        yield ()
    for top in count() if length else ():
        for first in range(length):
            before, after = [range(top)] * first, [range(top + 1)] * (length - first - 1)
            yield from product(*before, (top,), *after)


def _move_text(part: Part, result: Parts, *, is_ours: bool) -> str:
    start, end = part_text(part), sum_text(result) or "[]"
    if is_ours:
        return phrase("this rule has a move from {start} to {end}, which the law's lacks", start=start, end=end)
    return phrase("the law's rule has a move from {start} to {end}, which this one lacks", start=start, end=end)


def _in_standing(ours: TreeGame, theirs: TreeGame, parts: Parts) -> str | None:
    """A difference in what is a position, or a goal."""
    here, there = (not any(map(game.fault, parts)) for game in (ours, theirs))
    if here and not there:
        return phrase("{position} is a position of this rule, but not of the law's", position=sum_text(parts))
    if there and not here:
        return phrase("{position} is a position of the law's rule, but not of this one", position=sum_text(parts))
    if here and (goal := ours.goal(parts)) != (their_goal := theirs.goal(parts)):
        return phrase(
            "{position} is {ours} in this rule, but {theirs} in the law's",
            position=sum_text(parts),
            ours=_GOALS[goal],
            theirs=_GOALS[their_goal],
        )
    return None


def _difference(ours: TreeGame, theirs: TreeGame, part: Part) -> str | None:
    current().tick(20)
    try:
        if (found := _in_standing(ours, theirs, (part,))) or ours.fault(part) or ours.goal((part,)):
            return found
        here, there = _results(ours, part), _results(theirs, part)
    except LimitError:
        return None
    except InputError as error:
        with suppress(InputError):
            if not (theirs.fault(part) or theirs.goal((part,))):
                list(theirs.moves(part))
            return phrase("unlike the law's, this rule fails {error}", error=error)
        return None
    for own, other in ((here, there), (there, here)):
        for key, result in own.items():
            if key not in other:
                return _move_text(part, result, is_ours=own is here)
    return None


def _results(game: TreeGame, part: Part) -> dict[Parts, Parts]:
    """Each move, under a key that has neither the order of its parts nor those of zeros."""
    found = {}
    for result in game.moves(part):
        current().tick(2)
        found[tuple(sorted(each for each in result if any(each)))] = result
    return found
