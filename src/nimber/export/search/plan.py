"""What an exported search computes, in terms that no target language shapes."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from nimber.export.dialogue.plan import Calls
from nimber.export.lists.plan import Function, ListPlan, Signature, all_of
from nimber.export.moves.replies import Algebra, Replying
from nimber.export.names import Names
from nimber.export.search.signs import is_never_negative
from nimber.export.search.targets import Form, Scope, Targets, coordinates
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
from nimber.rules.clip import clipped
from nimber.rules.evaluator import TreeGame
from nimber.rules.hoisting import without_repeats
from nimber.rules.parser import BARE_LIST
from nimber.rules.scalars import conjuncts, scalar
from nimber.rules.strides import strided
from nimber.rules.tree import (
    Clause,
    Comprehension,
    Expr,
    For,
    Name,
    Num,
    Op,
    Rule,
    expressions,
    is_star,
    map_rule,
    op,
    quoted_words,
    substitute,
    walk,
)
from nimber.rules.unchanged import unchanged


class Given(NamedTuple):
    """A parameter, or a name that no move changes. A global `variable` holds it, and each case sets that to `value`."""

    variable: str
    form: Form
    is_word: bool
    value: Expr


class SearchPlan(NamedTuple):
    """The header of `rule` has only the names that make a key, and its targets are those of `targets.py`.

    `entry` says how a case is read and tested. Its answer is the target at which play starts. With `splits`, the
    targets of the rule are sums, and with `opens_sum` so is that one. `values` asks for Grundy values, and `whole`
    for sums that are searched as one position. `words` has every letter that the program may meet, if it has words.

    `header` is the game's own. With `draws`, play may return to a position. With `replying`, a case is answered by
    `reply_to`. A `law` of the `header` gives the value of a part in place of any search.
    """

    rule: Rule
    given: dict[str, Given]
    entry: ListPlan
    splits: bool
    opens_sum: bool
    values: bool
    whole: bool
    misere: bool
    may_be_negative: bool
    words: str | None
    shape: Shape | None
    header: Signature
    draws: bool = False
    replying: Replying | None = None
    law: Function | None = None

    @property
    def algebra(self) -> Algebra:
        return "whole" if self.whole else "xor" if self.values else "alone"

    @property
    def calls(self) -> Calls:
        calls = self.entry.calls
        return calls if self.replying is None else calls._replace(kind="reply", has_draws=self.draws)

    @property
    def ranks(self) -> dict[str, int]:
        ranks = {name: int(name == self.rule.rest) for name in self.rule.bound}
        return ranks | {name: int(given.form == "tuple" or given.is_word) for name, given in self.given.items()}

    def prepared(self, expr: Expr) -> Expr:
        return without_repeats(expr, self.ranks)

    def moves(self) -> list[Comprehension]:
        """Each clause, with nothing computed again in a loop that cannot change it."""
        clauses = (self.prepared(Comprehension(*clause, is_list=True)) for clause in self.rule.clauses)
        return [clause for clause in clauses if isinstance(clause, Comprehension)]

    @property
    def goal_at(self) -> Expr:
        """The number of goals before the first one that holds."""
        first: Expr = Num(len(self.rule.goals))
        for index, goal in reversed(list(enumerate(self.rule.goals))):
            first = op("if", goal.test, index, first)
        return first

    @property
    def at_goals(self) -> list[int]:
        """The value of a position at each goal."""
        return [0 if goal.wins else 1 for goal in self.rule.goals]

    @property
    def has_foreign_letters(self) -> bool:
        """Whether the word of a target may have a letter outside the alphabet."""
        return self.rule.letters is not None and not set(self.words or "") <= set(self.rule.letters)

    @property
    def width(self) -> int | None:
        """The coordinates of a key, unless it has a list of any length."""
        if self.rule.rest is None or self.rule.letters is not None:
            return len(self.rule.bound)
        return None if self.shape is None else len(self.rule.names) + self.shape.size

    @property
    def may_misfit(self) -> bool:
        """Whether a target may prove to have other than `width` coordinates as the program runs."""
        if self.width is None or self.shape is not None:
            return self.width is not None
        targets = [self.entry.answer.body, *(clause.target for clause in self.rule.clauses)]
        return not all(_has_plain_parts(target) for target in targets)

    @property
    def misfit(self) -> str:
        """What is wrong with a target of another length."""
        if self.shape is not None and self.rule.rest is not None:
            return f"a position must have one number for each of the {self.shape.size} cells"
        more = " or more" if self.width is None else ""
        return f"a position must have {self.width or len(self.rule.names)}{more} coordinate(s)"

    @property
    def can_drop(self) -> bool:
        """Whether some target may be no move."""
        return self.may_be_negative or self.rule.where is not None


def _has_plain_parts(target: Expr) -> bool:
    match target:
        case Op("()", items):
            return not any(map(is_star, items))
        case Op("[]" | "star", items) | Op("if", (_, *items)):
            return all(map(_has_plain_parts, items))
        case Comprehension(part):
            return _has_plain_parts(part)
    return False


def _scope(header: Rule, parameters: Collection[str], lists: Collection[str]) -> Scope:
    forms: dict[str, Form] = {name: "tuple" if name in lists else "single" for name in parameters}
    forms |= dict.fromkeys(header.names, "single")
    if header.rest is not None:
        forms[header.rest] = "tuple" if header.letters is None else "single"
    return Scope({name: int(form == "tuple" or name == header.rest) for name, form in forms.items()}, forms)


def _clipped(clause: Clause, scope: Scope) -> Clause:
    """`clause` without the turns in which a coordinate of its target is negative."""
    inner, target = scope.after(clause.steps), clause.target
    if isinstance(target, Op) and target.op == "sort" and len(target.args) > 1:
        target = Op("()", target.args)
    parts = target.args if isinstance(target, Op) and target.op == "[]" else (target,)
    items = [item for part in parts if not is_star(part) for item in coordinates(part, inner) or ()]
    numbers = [item for item in items if all(map(_is_plain, walk(item))) and inner.form(item) == "single"]
    return clause._replace(steps=clipped(clause.steps, numbers, scope.ranks, signed=False))


def _is_plain(node: Expr) -> bool:
    return isinstance(node, Name | Num) or (isinstance(node, Op) and node.op in ("+", "-", "*", "neg"))


def _tidy(name: str, *args: Expr) -> Expr:
    """An operator as a program spells it best: `0..n-1` is `range(0, n)`, with no `n - 1 + 1`."""
    match name, args:
        case "..", (low, Op("-", (stop, Num(less)))) if less > 0:
            return op("range", low, scalar("-", stop, less - 1))
        case "..", (low, high):
            return op("range", low, scalar("+", high, 1))
        case "+", (Op("-", (number, Num(less))), Num(more)) if less == more:
            return number
        case "+" | "-", (Num(), Num()):
            return scalar(name, *args)
    return Op(name, args)


def _opened(game: TreeGame, opening: Rule, scope: Scope) -> dict[str, Expr]:
    """The value with which each name of the game's header starts, if the form of the opening shows them all."""
    items, rule = coordinates(opening.clauses[0].target, scope), game.rule
    singles = rule.names if rule.letters is None else rule.bound
    if items is None or any(map(is_star, items[: len(singles)])):
        return {}
    rest = items[len(singles) :]
    if not any(map(is_star, items)) and not game.takes(len(items)):
        raise InputError(
            phrase(
                "in --start: the target has {count} coordinate(s), but a position is ({signature})",
                count=len(items),
                signature=game.signature,
            )
        )
    if len(items) < len(singles) or (rest and len(singles) == len(rule.bound)):
        return {}
    values = dict(zip(singles, items, strict=False))
    if rule.rest is not None and rule.letters is None:
        is_own_list = opening.letters is None and rest == [op("star", Name(opening.rest or ""))]
        values[rule.rest] = Name(opening.rest or "") if is_own_list else Op("()", tuple(rest))
    return values


def _refuse_bare_lists(rule: Rule, target: Expr, scope: Scope) -> None:
    if rule.rest is None or rule.letters is not None:
        return
    if scope.form(target) == "list" and target != Op("[]") and scope.after([For(("",), target)]).ranks[""] == 0:
        raise InputError(BARE_LIST)


def _tests_of(given: Given, shape: Shape | None) -> list[Expr]:
    """That a value which stays out of the keys is fit for a position."""
    value, tests = given.value, []
    if not isinstance(value, Name) and not given.is_word:
        least = op("min", value, op("default=", 0)) if given.form == "tuple" else value
        tests.append(scalar(">=", least, 0))
    if given.form == "tuple" and shape is not None:
        tests.append(op("==", op("len", value), shape.size))
    return [test for test in tests if test != Num(1)]


def _words(rule: Rule, opening: Rule) -> str | None:
    texts = quoted_words([*expressions(rule), *expressions(opening)])
    texts += [letters for letters in (rule.letters, opening.letters) if letters is not None]
    return "".join(texts) if texts else None


def _left_out(game: TreeGame, opening: Rule, outside: Scope) -> dict[str, Expr]:
    """The names of the header that stay out of the keys, and the values with which they open."""
    rule, first = game.rule, _opened(game, opening, outside)
    names = unchanged(rule).intersection(first)
    if rule.letters is not None and not set(_words(rule, opening) or "") <= set(rule.letters):
        names -= {rule.rest}  # Its letters are tested where those of a key are.
    if len(names) == len(rule.bound):
        return {}
    return {name: value for name, value in first.items() if name in names}


def _keyed(rule: Rule, targets: Targets, scope: Scope, *, as_sums: bool) -> Rule:
    """`rule` with short loops, and with only the names that make a key."""
    shortened = (each if is_never_negative(each, scope.ranks) else _clipped(each, scope) for each in rule.clauses)
    clauses = []
    for target, steps in strided(rule._replace(clauses=tuple(shortened))).clauses:
        written = (targets.sum if as_sums else targets.part)(target, scope.after(steps))
        clauses.append(Clause(written, steps))
    names = tuple(name for name in rule.names if name not in targets.left_out)
    keyed = map_rule(rule._replace(names=names, clauses=tuple(clauses)), lambda expr: substitute(expr, {}, _tidy))
    return keyed._replace(rest=None, letters=None) if rule.rest in targets.left_out else keyed


def search_plan(
    game: TreeGame,
    opening: Rule,
    lists: frozenset[str],
    can_test: Callable[[Signature, Expr], bool],
    *,
    grundy: bool,
    draws: bool = False,
    many: bool = False,
) -> SearchPlan:
    """`opening` maps a case to its position, and `lists` are the parameters that a case gives as lists.

    `can_test` says whether the program can make a test of the `where` of the opening. With `many`, the parts of
    many openings are one position.
    """
    rule, start = game.rule, opening.clauses[0].target
    inside, outside = _scope(rule, game.unset, lists), _scope(opening, game.unset, lists)
    starts_and_moves = [(opening.clauses[0], outside), *((clause, inside) for clause in rule.clauses)]
    for clause, scope in starts_and_moves:
        _refuse_bare_lists(rule, clause.target, scope.after(clause.steps))
    splits = not all(inside.is_one_part(*clause) for clause in rule.clauses)
    opens_sum = many or not outside.is_one_part(start)
    whole = (splits or opens_sum) and (draws or not game.algebra.has_grundy)

    left_out = {} if opens_sum else _left_out(game, opening, outside)
    given, names = {}, Names()
    for name, value in (left_out | {name: Name(name) for name in game.unset}).items():
        is_word = name == rule.rest and rule.letters is not None
        given[name] = Given(f"given_{names[name]}", inside.forms[name] or "single", is_word, value)

    signature = Signature(opening.names, opening.rest, opening.letters, game.unset, lists)
    tests = [] if opening.where is None else conjuncts(opening.where)
    made = [test for test in tests if can_test(signature, test)]
    waived = tuple(test for test in tests if test not in made)
    made += [test for name in left_out for test in _tests_of(given[name], game.shape)]
    valid = Function("is_position", all_of(made), is_test=True) if made else None

    targets = Targets(rule, frozenset(left_out))
    first = (targets.sum if opens_sum or whole else targets.part)(start, outside)
    answer = Function("grundy" if grundy else "is_p", first, is_test=not grundy)
    return SearchPlan(
        rule=_keyed(rule, targets, inside, as_sums=splits or whole),
        given=given,
        entry=ListPlan(signature, answer, valid, waived),
        splits=splits or whole,
        opens_sum=opens_sum or whole,
        values=grundy or ((splits or opens_sum) and not whole),
        whole=whole,
        misere=game.misere,
        may_be_negative=not all(is_never_negative(clause, scope.ranks) for clause, scope in starts_and_moves),
        words=_words(rule, opening),
        shape=game.shape,
        header=Signature(rule.names, rule.rest, rule.letters, game.unset, lists),
        draws=draws,
    )
