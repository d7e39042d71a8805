"""Whether a rule, however it is spelled, is a take-and-break code or a finite subtraction set.

The code is guessed from the moves of small heaps. It counts only once automata show that the rule and the
code have the same moves at every size.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce
from itertools import islice, pairwise, permutations
from operator import or_

from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import Parts, Ruleset
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.checker import Checker
from nimber.proof.logic import FALSE, Formula, all_of, at_most
from nimber.proof.members import Solutions
from nimber.proof.numeration import BINARY
from nimber.proof.periods import Window
from nimber.proof.translate import Unsupported
from nimber.rules.codes import TWO_HEAPS, Code, code_rule
from nimber.rules.evaluator import TreeGame, evaluate, tree_of
from nimber.rules.flat import FlatClause, flat_rule
from nimber.rules.linear import difference
from nimber.rules.parser import parse_rule
from nimber.rules.scalars import scalar
from nimber.rules.tree import Expr, Name, Num, Rule, free_names, op, walk

_LONGEST_CODE = 300
_LONGEST_REACH, _MOST_AMOUNTS = 1 << 24, 1 << 17
_SECONDS = 5.0
_HEAPS = ("=small", "=middle", "=large")


class Shape:
    """`code` is the rule's code, if it has one. `window` is there if a move takes boundedly many stones."""

    def __init__(self, game: TreeGame) -> None:
        self._game = game
        self._rule = flat_rule(game) if game.one_coordinate and not game.unset and not game.has_goals else None

    @cached_property
    def window(self) -> Window | None:
        if (reach := self.reach) is not None:
            return Window(reach, 1)
        if (code := self.code) is None or code.repeat:
            return None
        return Window(len(code.digits) - 1, code.most_heaps, code.unequal)

    @cached_property
    def reach(self) -> int | None:
        """The largest amount, if each clause takes amounts that do not depend on the heap."""
        if (rule := self._rule) is None or rule.where is not None:
            return None
        for clause in rule.clauses:
            if len(clause.parts) != 1:
                return None
            terms = [*clause._replace(parts=()).expressions(), *difference(clause.parts[0][0], Name(rule.names[0]))]
            if any(rule.names[0] in free_names(term) for term in terms):
                return None
        heap = 1 << 128
        moves = islice((candidate.result for candidate in self._game.candidates((heap,))), _MOST_AMOUNTS + 1)
        amounts = within(_SECONDS, lambda: [heap - result[0][0] for result in moves])
        if amounts is None or len(amounts) > _MOST_AMOUNTS or not all(0 < k <= _LONGEST_REACH for k in amounts):
            return None
        return max(amounts, default=0)

    @property
    def splits(self) -> bool:
        return self._rule is not None and self._rule.splits

    @property
    def code_of_sums(self) -> Code | None:
        """The code from which a quotient takes its moves: one that splits, or on which the window rests."""
        return self.code if self.splits or (self.reach is None and self.window is not None) else None

    @cached_property
    def code(self) -> Code | None:
        try:
            return None if self._rule is None else within(_SECONDS, self._proved_code)
        except (InputError, Unsupported, TooLarge):
            return None

    def _proved_code(self) -> Code | None:
        rule = self._rule
        assert rule is not None
        expressions = [expr for clause in rule.clauses for expr in clause.expressions()]
        longest = max((abs(n.value) for e in expressions for n in walk(e) if isinstance(n, Num)), default=0)
        if longest > _LONGEST_CODE or self._width > len(_HEAPS):
            return None
        if (code := _guessed(self._game, 3 * longest + 12)) is None:
            return None
        written = parse_rule(code_rule(code))
        if written == self._game.rule:
            return code
        plain = flat_rule(TreeGame(written, "", {}))
        assert plain is not None
        ours, theirs = self._checker, Checker(plain, BINARY, misere=False)
        if not (ours.set_of(at_most({"": 1}, {rule.names[0]: 1})) & ~ours.domain).empty:
            return None
        moves = self._moves(ours)
        moves = (moves & ours.domain).arranged(moves.tracks)  # A heap of 0 that is no position has no move.
        return code if (moves ^ self._moves(theirs).renamed(moves.tracks)).empty else None

    @cached_property
    def _width(self) -> int:
        assert self._rule is not None
        return max([1, *(len(clause.parts) for clause in self._rule.clauses)])

    @cached_property
    def _checker(self) -> Checker:
        assert self._rule is not None
        return Checker(self._rule, BINARY, misere=False)

    def _leaves(self, checker: Checker, clause: FlatClause) -> Formula:
        """The move at these loop values leaves the heaps on the tracks `_HEAPS`: sorted, with zeros in front."""
        tracks = list(map(Name, _HEAPS[: self._width]))
        parts: list[Expr] = [*[Num(0)] * (len(tracks) - len(clause.parts)), *(part[0] for part in clause.parts)]
        orders = dict.fromkeys(permutations(parts))
        same = scalar("or", *(scalar("and", *map(scalar, ["=="] * 3, tracks, order)) for order in orders))
        rising = [at_most({low.id: 1}, {high.id: 1}) for low, high in pairwise(tracks)]
        return all_of([checker.move(clause), *rising, checker.translator.test(same, checker.turns(clause))])

    def _moves(self, checker: Checker) -> Automaton:
        clauses = checker.rule.clauses
        found = [all_of([self._leaves(checker, c)], [loop.name for loop in c.loops]) for c in clauses]
        return reduce(or_, (checker.set_of(formula, *_HEAPS[: self._width]) for formula in found or [FALSE]))

    @cached_property
    def _spellings(self) -> list[Solutions]:
        checker, heaps = self._checker, _HEAPS[: self._width]
        return [
            Solutions(checker.set_of(self._leaves(checker, c), *heaps, *(x.name for x in c.loops)), 1 + len(heaps))
            for c in checker.rule.clauses
        ]

    def spelled(self, heap: int, left: tuple[int, ...]) -> Iterator[Parts]:
        """Each way in which the rule writes the move of its code from `heap` to the rising heaps `left`."""
        given = (heap, *[0] * (self._width - len(left)), *left)
        for clause, solutions in zip(self._checker.rule.clauses, self._spellings, strict=True):
            for found in solutions.of(given):
                target = op("()", *(op("()", *part) for part in clause.parts))
                names = (*self._checker.names, *(loop.name for loop in clause.loops))
                yield evaluate(target, names)((heap, *found[len(given) :]))


def _guessed(game: Ruleset, count: int) -> Code | None:
    """The code whose first `count` digits the small heaps show. It may be wrong."""
    digits, halves = [0] * (count + 4), False
    for heap in range(count + 4):
        for result in () if game.fault((heap,)) else game.moves((heap,)):
            current().tick()
            left = [part[0] for part in result if part[0]]
            if not 0 <= (taken := heap - sum(left)) <= heap or (taken == 0 and len(left) < 2):
                return None
            digits[taken] |= 1 << len(left)
            halves |= taken == 0 and left == [heap // 2] * 2
    del digits[count:]
    unequal = bool(digits[0] & TWO_HEAPS) and not halves
    for period in range(1, count // 3 + 1):
        start = next((k + 1 for k in reversed(range(1, count - period)) if digits[k] != digits[k + period]), 1)
        if start <= count // 3 + 1:
            repeat = tuple(digits[start : start + period])
            return Code(tuple(digits[:start]), repeat if any(repeat) else (), unequal)
    return None


def shape_of(game: Ruleset) -> Shape | None:
    """None for a game that is not a rule on one heap."""
    tree = tree_of(game)
    return None if tree is None or game.signed or not game.one_coordinate else _shape(tree.rule)


def splitting_code(game: Ruleset) -> Code | None:
    """The code with which the heap engine gives the game's values: one that splits heaps, which add by xor."""
    shape = shape_of(game) if game.may_split and game.algebra.has_grundy else None
    return shape.code if shape is not None and shape.splits else None


@lru_cache(maxsize=64)
def _shape(rule: Rule) -> Shape:
    return Shape(TreeGame(rule, "", {}))
