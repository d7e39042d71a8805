"""A test that fails, in plain words and with its numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from nimber.formats.text import clipped
from nimber.model.game import value_text
from nimber.model.messages import Wording
from nimber.model.oracle import Declined
from nimber.model.phrases import joined
from nimber.play.formulas import Formulas, Names, entered
from nimber.play.refusals.change import cell_text
from nimber.play.refusals.wording import FEW, either, said
from nimber.rules.printer import expr_text
from nimber.rules.tree import Comprehension, Expr, If, Name, Num, Op, Step, free_names, is_comparison, op, walk

_MOST_ITEMS = 100_000
_MOST_LETTERS = 70
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "in": "not in", "not in": "in"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_KEYS = {"<": "less", "<=": "at_most", ">": "more", ">=": "at_least", "==": "equal", "!=": "differ"}

must = Wording(
    "must",
    less=("{subject} must be less than {other}", "{subject} 必须小于 {other}"),
    at_most=("{subject} must be at most {other}", "{subject} 不能大于 {other}"),
    more=("{subject} must be more than {other}", "{subject} 必须大于 {other}"),
    at_least=("{subject} must be at least {other}", "{subject} 不能小于 {other}"),
    equal=("{subject} must be {other}", "{subject} 必须是 {other}"),
    differ=("{subject} must differ from {other}", "{subject} 不能等于 {other}"),
    even=("{subject} must be even", "{subject} 必须是偶数"),
    odd=("{subject} must be odd", "{subject} 必须是奇数"),
    multiple=("{subject} must be a multiple of {other}", "{subject} 必须是 {other} 的倍数"),
    no_multiple=("{subject} must not be a multiple of {other}", "{subject} 不能是 {other} 的倍数"),
    divisor=("{subject} must be a divisor of {other}", "{subject} 必须是 {other} 的约数"),
    no_divisor=("{subject} must not be a divisor of {other}", "{subject} 不能是 {other} 的约数"),
    remainder=("{subject} must leave {rest} when divided by {other}", "{subject} 除以 {other} 必须余 {rest}"),
    coprime=("{subject} must have no factor in common with {other}", "{subject} 必须与 {other} 互质"),
    prime=("{subject} must be a prime", "{subject} 必须是质数"),
    no_prime=("{subject} must not be a prime", "{subject} 不能是质数"),
    one_of=("{subject} must be {other}", "{subject} 必须是 {other}"),
    none_of=("{subject} must not be {other}", "{subject} 不能是 {other}"),
    among=("{subject} must be in {other}", "{subject} 必须在 {other} 之中"),
    not_among=("{subject} must not be in {other}", "{subject} 不能在 {other} 之中"),
    neighbour=("{subject} must be a neighbour of {other}", "{subject} 必须与 {other} 相邻"),
    rising=("{subject} must be in rising order", "{subject} 必须从小到大排列"),
    empty=("{subject} must be empty", "{subject} 必须为空"),
    not_empty=("{subject} must not be empty", "{subject} 不能为空"),
)
say = Wording(
    "test",
    but=("{need}, but it is {value}", "{need}，而它是 {value}"),
    twice=("{one} and {other} must differ, but both are {value}", "{one} 和 {other} 必须不同，而它们都是 {value}"),
    not_free=("{cell} is not free", "{cell} 不是空格"),
    gone=("{cell} is gone", "{cell} 已经不在了"),
    no_root=("{cell} is the root, and has no edge above it", "{cell} 是根，上面没有边"),
    valued=("{text} ({value})", "{text}（{value}）"),
    where=("{why} (with {values})", "{why}（其中 {values}）"),
    length=("the length of {name}", "{name} 的长度"),
    total=("the sum of {name}", "{name} 的总和"),
    holds=("{test} must hold, but does not", "必须满足 {test}，而它不成立"),
    fails=("{test} must not hold, but does", "不能满足 {test}，而它成立"),
    or_else=("{first}; or else {second}", "{first}；或者 {second}"),
)


def or_else(reasons: Sequence[str]) -> str:
    if len(reasons) == 1:
        return reasons[0]
    return said(say("or_else", first=reasons[0], second=or_else(reasons[1:])))


class Conditions:
    """The tests at some values of the `names`.

    The `chosen` names are the loops, about which a sentence is if it can be. `aliases` has words for those that the
    player has just been told the value of. With `covers`, a move only turns cells from 1 to 0.
    """

    def __init__(
        self,
        formulas: Formulas,
        names: Names,
        chosen: Collection[str] = (),
        aliases: Mapping[str, str] | None = None,
        *,
        covers: bool = False,
    ) -> None:
        self._formulas, self._names, self._chosen = formulas, names, set(chosen)
        self._aliases, self._covers = aliases or {}, covers
        self._tree = formulas.tree
        self._shown: set[str] = set()

    def unmet(self, test: Expr, *, wanted: bool = True) -> str:
        """Why `test` is not as `wanted`."""
        match test:
            case Op("not", (inner,)):
                return self.unmet(inner, wanted=not wanted)
            case Op("and" | "or" as word, args) if (word == "and") == wanted:
                return self.unmet(next(arg for arg in args if bool(self._value(arg)) != wanted), wanted=wanted)
            case Op("and" | "or", args):
                return or_else([self.unmet(arg, wanted=wanted) for arg in args])
            case Op("if", (choice, then, otherwise)):
                return self.unmet(then if self._value(choice) else otherwise, wanted=wanted)
            case Op("all" | "any" as word, (Comprehension() as items,)) if (word == "all") == wanted:
                return self._first_item(items, wanted=wanted)
            case Op(signs, args) if is_comparison(signs) and "," in signs:
                links = (Op(sign, args[at : at + 2]) for at, sign in enumerate(signs.split(",")))
                return self.unmet(Op("and", tuple(links)), wanted=wanted)
        self._shown = set()
        why = self._plain(test, wanted=wanted)
        values = [f"{name} = {self._name_value(name)}" for name in sorted(self._shown)]
        return said(say("where", why=why, values=joined(", ", values))) if values else why

    def _value(self, expr: Expr) -> Any:
        return self._formulas.value(expr, self._names)

    def _name_value(self, name: str) -> str:
        return clipped(value_text(self._names[name]))

    def _first_item(self, items: Comprehension, *, wanted: bool) -> str:
        for names in self._turns(items.steps, self._names):
            if bool(self._formulas.value(items.item, names)) != wanted:
                own = {name for step in items.steps if not isinstance(step, If) for name in step.names}
                aliases = {name: words for name, words in self._aliases.items() if name not in own}
                inner = Conditions(self._formulas, names, self._chosen | own, aliases, covers=self._covers)
                return inner.unmet(items.item, wanted=wanted)
        raise Declined

    def _turns(self, steps: Sequence[Step], names: Names) -> Iterator[Names]:
        if not steps:
            yield names
        elif not isinstance(step := steps[0], If):
            for item in self._formulas.items(step.values, names, _MOST_ITEMS):
                yield from self._turns(steps[1:], entered(step, item, names))
        elif self._formulas.value(step.test, names):
            yield from self._turns(steps[1:], names)

    def _plain(self, test: Expr, *, wanted: bool) -> str:
        match test:
            case Op("in" | "not in" as sign, (item, values)):
                return self._membership(item, values, is_in=(sign == "in") == wanted)
            case Op("==", (left, right)) if wanted and (name := _sorted_list(left, right)) is not None:
                return said(must("rising", subject=name))
            case Op(sign, (left, right)) if is_comparison(sign):
                return self._comparison(left, sign if wanted else _OPPOSITE[sign], right)
            case Op("is_prime", (number,)):
                return self._must(number, "prime" if wanted else "no_prime")
            case Op("all" | "any") | Num():
                self._shown |= free_names(test)
                return said(say("holds" if wanted else "fails", test=self._quoted(test)))
        if isinstance(self._value(test), int):
            return self._comparison(test, "!=" if wanted else "==", Num(0))
        return said(must("not_empty" if wanted else "empty", subject=self._text(test)))

    def _weight(self, expr: Expr) -> tuple[bool, bool, bool]:
        used = free_names(expr)
        return bool(used & self._chosen), bool(used), isinstance(expr, Op) and expr.op in ("%", "&", "gcd")

    def _comparison(self, left: Expr, sign: str, right: Expr) -> str:
        if self._weight(right) > self._weight(left):
            left, sign, right = right, _MIRRORED[sign], left
        if not self._weight(right)[0] and (special := self._special(left, sign, self._value(right))) is not None:
            return special
        return self._must(left, _KEYS[sign], right)

    def _special(self, left: Expr, sign: str, value: Any) -> str | None:
        shape, rest = self._tree.shape, self._tree.rest
        match left, sign, value:
            case ((Op("%", (number, Num(2))) | Op("&", (number, Num(1)))), "==" | "!=", 0 | 1):
                return self._must(number, "odd" if (sign == "==") == bool(value) else "even")
            case Op("%", (number, divisor)), "==" | "!=", 0:
                if self._weight(divisor)[0] and not self._weight(number)[0]:
                    return self._must(divisor, "divisor" if sign == "==" else "no_divisor", number)
                return self._must(number, "multiple" if sign == "==" else "no_multiple", divisor)
            case Op("%", (number, divisor)), "==", _:
                return self._must(number, "remainder", divisor, rest=value)
            case Op("gcd", (one, other)), "==", 1:
                one, other = sorted((one, other), key=self._weight, reverse=True)
                return self._must(one, "coprime", other)
            case Op("len", (Op("set", (Name(name),)),)), "==", _ if name == rest and value == len(self._names[name]):
                items = self._names[name]
                return self._twice(next(place for place, item in enumerate(items) if item in items[:place]))
            case Op("index", (Name(name), cell)), "==", 1 if name == rest and shape and self._covers:
                if self._value(left) == 0:
                    key = "not_free" if shape.kind == "grid" else "gone"
                    return said(say(key, cell=self._text(left), place=self._value(cell)))
            case (Op("parent", (cell,)), ">=", 0) | (Op("parent", (cell,)), "!=" | ">", -1) if shape is not None:
                return said(say("no_root", cell=cell_text(shape, self._value(cell))))
        return None

    def _twice(self, place: int) -> str:
        """The item at `place` of the position's list is there before it too."""
        rest = self._tree.rest
        assert rest is not None
        items = self._names[rest]
        one, other = (self._text(op("index", Name(rest), at)) for at in (items.index(items[place]), place))
        return said(say("twice", one=one, other=other, value=value_text(items[place])))

    def _membership(self, item: Expr, values: Expr, *, is_in: bool) -> str:
        match item, values, is_in:
            case Op("index", (Name(name), place)), Op("slice", (Name(other), Op("none"), stop, Op("none"))), False if (
                name == other == self._tree.rest and stop == place
            ):
                return self._twice(self._value(place))
            case _, Op("divisors", (number,)), _:
                return self._must(item, "divisor" if is_in else "no_divisor", number)
            case _, Op("neighbours", (cell,)), True if self._tree.shape is not None:
                return self._neighbour(item, cell)
        found, value = self._value(values), self._value(item)
        if isinstance(found, range) and found.step == 1 and isinstance(value, int) and is_in:
            if value < found.start:
                return self._must(item, "at_least", Num(found.start))
            return self._must(item, "at_most", Num(found.stop - 1))
        if not isinstance(found, str) and 0 < len(few := self._formulas.items(values, self._names, FEW + 1)) <= FEW:
            return self._must(item, "one_of" if is_in else "none_of", shown=either(few), allowed=few)
        return self._must(item, "among" if is_in else "not_among", values)

    def _neighbour(self, item: Expr, cell: Expr) -> str:
        shape, cells = self._tree.shape, (self._value(item), self._value(cell))
        if shape is None or not all(isinstance(each, int) and 0 <= each < shape.size for each in cells):
            raise Declined
        return said(must("neighbour", subject=cell_text(shape, cells[0]), other=cell_text(shape, cells[1])))

    def _must(self, subject: Expr, key: str, other: Expr | None = None, *, shown: str = "", **values: object) -> str:
        actual, bound = self._value(subject), None if other is None else self._value(other)
        if other is not None:
            shown = self._with_value(other, bound)
        need = said(must(key, subject=self._text(subject), other=shown, actual=actual, bound=bound, **values))
        is_told = isinstance(subject, Name) and subject.id in self._aliases
        is_told = is_told or not free_names(subject)
        if is_told or key == "differ" or not isinstance(actual, int | str | tuple | list):
            return need
        return said(say("but", need=need, value=_value_text(actual)))

    def _with_value(self, expr: Expr, value: Any) -> str:
        if not isinstance(value, int | str | tuple | list):
            return self._text(expr)
        if not free_names(expr):
            return _value_text(value)
        return said(say("valued", text=self._text(expr), value=_value_text(value)))

    def _text(self, expr: Expr) -> str:
        """A place in the position's list is named by its number."""
        rest, shape = self._tree.rest, self._tree.shape
        match expr:
            case Name(name):
                return self._aliases.get(name, name)
            case Op("len" | "sum" as word, (Name(name),)):
                return said(say("length" if word == "len" else "total", name=name))
            case Op("index", (Name(name), place)) if name == rest and shape is not None:
                return cell_text(shape, self._value(place) % shape.size)
            case Op("index" | "slice" as word, (Name(name), *places)):
                fixed = (place if place == Op("none") else Num(int(self._value(place))) for place in places)
                return expr_text(Op(word, (Name(name), *fixed)))
        self._shown |= free_names(expr) & self._chosen
        return self._quoted(expr)

    def _quoted(self, expr: Expr) -> str:
        """A `where` is never quoted, beyond a little arithmetic."""
        where = self._tree.rule.where
        is_code = expr == where or any(isinstance(node, Comprehension) for node in walk(expr))
        if where is not None and is_code and expr in walk(where):
            raise Declined
        return clipped(expr_text(expr), _MOST_LETTERS)


def _sorted_list(one: Expr, other: Expr) -> str | None:
    """The name of the list, if one side is that list and the other is it sorted."""
    for side, rest in ((one, other), (other, one)):
        if isinstance(side, Name) and expr_text(rest) in (f"tuple(sorted({side.id}))", f"sort(*{side.id})"):
            return side.id
    return None


def _value_text(value: Any) -> str:
    return clipped(value_text(int(value) if isinstance(value, bool) else value), _MOST_LETTERS)
