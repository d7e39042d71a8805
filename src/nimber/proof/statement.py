"""What a law is about: the game, the convention and the family of positions, as the user gave them."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from nimber.engines.resume import Resume
from nimber.model.errors import InputError
from nimber.model.game import Ruleset
from nimber.model.phrases import phrase
from nimber.proof.checker import VALUE, Checker
from nimber.proof.numeration import Numeration
from nimber.proof.prover import RULE_OUTSIDE, Prover
from nimber.proof.sequence import HeapSequence
from nimber.rules.binding import bind, integer_params, sequence_names
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.flat import FlatRule, flat_rule
from nimber.rules.flat_family import flat_family, written_parts
from nimber.rules.items import NotFlat
from nimber.rules.printer import expr_text
from nimber.rules.scalars import is_total, replaced, scalar
from nimber.rules.tree import Expr, Name, Op, free_names, substitute


class Shown(NamedTuple):
    """A formula as the user reads it, and the `tree` that this very `text` parses to."""

    text: str
    tree: Expr


def require_values_of_sequences(game: Ruleset) -> None:
    """Only a number can stay symbolic."""
    if (tree := tree_of(game)) is not None and (lists := sequence_names(tree.rule).intersection(game.unset)):
        raise InputError(
            phrase("the parameter {name} is a sequence, so it needs a value: -p {name}=1,3,4", name=min(lists))
        )


class Statement:
    """Which positions of `family` are P, or with `grundy` what their values are, for every symbolic parameter.

    `names` are the coordinates and then those parameters. `resume` stores the values of a heap between runs.
    """

    def __init__(self, family: Family, *, grundy: bool, resume: Resume | None = None) -> None:
        game = family.game
        game.refuse_shape("law")
        if grundy:
            game.require_grundy()
        self.tree = tree_of(game)
        """The rule as it is now. That of a Python function changes with the variables that the function reads."""
        require_values_of_sequences(game)
        self.family, self.game, self.grundy, self._resume = family, game, grundy, resume
        self.parameters = game.unset
        self.names = (*family.names, *game.unset)
        self.tracks = (*self.names, VALUE) if grundy else self.names
        """Those of an automaton that decides it."""

    @cached_property
    def key(self) -> Hashable:
        """Equal for two statements only if they say the same. An opaque function equals only itself."""
        game, family = self.game, self.family
        rule = id(game) if self.tree is None else self.tree.rule
        opening = None if family.opening is None else bind(family.opening, integer_params(game))
        return rule, game.misere, game.signed, opening, family.heaps, self.names, self.grundy

    def __getstate__(self) -> dict[str, object]:
        """A pickled law leaves the heap engine behind."""
        return {name: value for name, value in vars(self).items() if name != "sequence"}

    def shown(self, formula: Expr) -> Shown:
        """The tuple of all the coordinates of a `*h` is written as `h`, where that reads back the same."""
        read, names = self.family.read_formula, {items: Name(name) for name, items in self.family.lists.items()}
        shown = Shown(text := expr_text(formula), read(text))
        if names:
            text = expr_text(substitute(formula, {}, lambda sign, *args: names.get(Op(sign, args), Op(sign, args))))
            with suppress(InputError):
                if text != shown.text and read(text) == shown.tree:
                    return Shown(text, shown.tree)
        return shown

    @cached_property
    def rule(self) -> FlatRule | None:
        """The flat rule over `names`, where the family has one."""
        return flat_family(self.family)

    @cached_property
    def prover(self) -> Prover | None:
        """None where the positions have no defining equation of their own. After a split, only values have one."""
        if self.rule is None or (self.rule.splits and not self.grundy):
            return None
        return Prover(self.rule, misere=self.game.misere, grundy=self.grundy)

    @property
    def provable(self) -> bool:
        """Whether a claim about these very positions might pass their defining equation."""
        return self.prover is not None and self.prover.reads_rule

    @property
    def obstacle(self) -> str:
        """Why it is not `provable`."""
        game = self.game
        if self.base is not None and self.base is not self and self.base.provable:
            return phrase("it needs a law for the values of single parts, and none was proved")
        if self.base is not None or flat_rule(game, self.family.arity) is None:
            return RULE_OUTSIDE
        if self._written is None:
            return phrase("--start is outside the arithmetic that nimber can prove things about")
        if not game.algebra.has_grundy:
            return phrase("play reaches sums of parts, and these add only in normal play with no goal")
        return RULE_OUTSIDE

    @property
    def is_one_heap(self) -> bool:
        return self.family.plain and self.game.one_coordinate and not self.parameters

    @cached_property
    def sequence(self) -> HeapSequence:
        """Only for a statement that `is_one_heap`."""
        return HeapSequence(self.game, self._resume)

    # How the positions are made of parts

    @cached_property
    def _written(self) -> tuple[list[tuple[Expr, ...]], list[Expr]] | None:
        """The parts and the tests of the opening. Heaps that do not add by xor are one part together."""
        if self.family.opening is None and not self.game.algebra.has_grundy:
            return [tuple(map(Name, self.family.names))], []
        try:
            parts, tests = written_parts(self.family)
        except NotFlat:
            return None
        used = [*tests, *(x for part in parts for x in part)]
        return (parts, tests) if all(is_total(x) and free_names(x) <= set(self.names) for x in used) else None

    @property
    def has_written_parts(self) -> bool:
        return self._written is not None

    @property
    def parts(self) -> list[tuple[Expr, ...]]:
        assert self._written is not None
        return self._written[0]

    @cached_property
    def base(self) -> Statement | None:
        """The statement about single parts from which this one follows: perhaps itself, or None if there is none."""
        game = self.game
        if self.family.plain or (self.family.opening is None and not game.algebra.has_grundy):
            if self.prover is not None:
                return self
            return Statement(self.family, grundy=True) if self.rule is not None and game.algebra.has_grundy else None
        if self._written is None or len(arities := {len(part) for part in self.parts}) != 1:
            return None
        if not game.takes(arity := arities.pop()) or (rule := flat_rule(game, arity)) is None:
            return None
        needs_values = self.grundy or rule.splits or len(self.parts) > 1
        if needs_values and not game.algebra.has_grundy:
            return None
        return Statement(Family(game, arity=arity), grundy=needs_values)

    def scopes(self) -> list[dict[str, Expr]]:
        """For each part, what stands for each coordinate of `base`."""
        assert self.base is not None
        return [dict(zip(self.base.family.names, part, strict=True)) for part in self.parts]

    @cached_property
    def where(self) -> Expr:
        """Which values of the names are positions. It needs a `base`, or else written parts of one heap each."""
        assert self._written is not None
        rule = flat_rule(self.game) if self.base is None else self.base.rule
        assert rule is not None
        signs = [scalar(">=", x, 0) for part in self.parts for x in part if not isinstance(x, Name)]
        tests = [*self._written[1], *signs]
        if rule.where is not None:
            scopes = [{rule.names[0]: heap} for (heap,) in self.parts] if self.base is None else self.scopes()
            tests += [replaced(rule.where, scope) for scope in scopes]
        return scalar("and", *tests)

    def sets(self, numeration: Numeration) -> Checker:
        """What turns formulas into sets of these positions. It knows no move, and needs `where`."""
        return Checker(FlatRule(self.names, self.where, (), ()), numeration, misere=False)
