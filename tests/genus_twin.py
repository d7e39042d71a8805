"""The genus, tameness and nim-heaps from their definitions, by recursion on whole positions."""

from functools import cache
from itertools import count

TAME_SWAPS = {(0, 1), (1, 0)}
GAMES = {}


def mex(values):
    values = set(values)
    return next(value for value in count() if value not in values)


@cache
def is_nim_heap(game):
    return all(map(is_nim_heap, game)) and set(map(len, game)) == set(range(len(game)))


@cache
def normal_value(game):
    return mex(map(normal_value, game))


@cache
def misere_value(game):
    return mex(map(misere_value, game)) if game else 1


@cache
def is_tame(game):
    values = normal_value(game), misere_value(game)
    if values[0] != values[1] and values not in TAME_SWAPS:
        return False
    for value in (normal_value, misere_value) if game else ():
        if mex(map(value, filter(is_tame, game))) != value(game):
            return False
        if not all(is_tame(option) or value(game) in map(value, filter(is_tame, option)) for option in game):
            return False
    return True


class GenusTwin:
    """A position is a sorted tuple of parts. `moves` gives what each move leaves of one part."""

    def __init__(self, moves):
        self.moves = cache(lambda part: set(moves(part)))
        for name in ("options", "grundy", "misere", "simplest"):
            setattr(self, name, cache(getattr(self, name)))

    def options(self, parts):
        found = (parts[:i] + left + parts[i + 1 :] for i, part in enumerate(parts) for left in self.moves(part))
        return {tuple(sorted(filter(self.moves, option))) for option in found}

    def grundy(self, parts):
        return mex(map(self.grundy, self.options(parts)))

    def misere(self, parts, twos=0, ones=0):
        """The misère Grundy value, with so many nim-heaps of 2 and of 1 beside the parts."""
        values = [self.misere(option, twos, ones) for option in self.options(parts)]
        if twos:
            values += [self.misere(parts, twos - 1, ones), self.misere(parts, twos - 1, ones + 1)]
        if ones:
            values.append(self.misere(parts, twos, ones - 1))
        return mex(values) if values else 1

    def simplest(self, parts):
        """Conway's simplest form, as nested sets."""
        game = frozenset(map(self.simplest, self.options(parts)))
        for simpler in {second for option in game for second in option}:
            reverses = simpler <= game and all(simpler in option for option in game - simpler)
            if reverses and (simpler or self.misere(parts)):
                return simpler
        return GAMES.setdefault(game, game)  # Equal sets that are one object compare at once.

    def check(self, genus, parts):
        parts = tuple(sorted(parts))
        exponents = tuple(self.misere(parts, twos) for twos in range(len(genus.exponents)))
        assert (genus.grundy, genus.exponents) == (self.grundy(parts), exponents), parts
        game = self.simplest(parts)
        assert (genus.tame, "^" not in str(genus)) == (is_tame(game), is_nim_heap(game)), parts
